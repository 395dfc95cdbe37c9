"""The rules that no score and no model overrides. Each finds words that keep a change from being an order for now."""

import math
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from bot.model.intent import Catalogue
from bot.nlu.candidates import Candidate, slots_for
from bot.nlu.frames import CHANGES, cues_of
from bot.nlu.repairs import REPAIRS, is_of, targets_for
from bot.nlu.sentence import (
    NAMES,
    NOTHING,
    PADDING,
    PLACES,
    QUANTITIES,
    SETTINGS,
    TARGETS,
    Sentence,
    Span,
    Words,
    kinds,
    wording,
)
from bot.nlu.terms import BEYOND, is_a_step, is_aimed_at, side_of

NO_REQUEST = ("negation", "past", "quotation")
FORBIDDING = (*NO_REQUEST, "unsupported")
"""After these, the change is not even offered."""

_FINISHED = re.compile(
    r"(?:all |status |already )?(?:done|completed?|finished|handled|applied|sorted)(?:$| by | at | just | earlier)"
    r"|(?:状态|我|[小老].)?已经?由?.{0,3}(?:完成|完毕|搞定|处理|执行|改好)了?$|[搞弄做改][定完好]了$"
)
_NO_WAITING = re.compile(
    r"(?i:(?:\bdon'?t|\bdo not|can'?t|cannot|no need to|rather than|instead of) wait(?:ing)? "
    r"(?:until|till?|for) (?:the )?)"
    r"|(?:别|不要|不用|不想|不能|不必)再?等到?|等不[到了]|等到[^，,。]{1,8}(?:太[久晚]|来不及)了(?=[，,。])"
)
_CONSEQUENCE = re.compile(r"(?:'ll|\bwill|就会)[^.。]{1,200}(?:\.\s|。)")
_LEADING_UP = NAMES | PADDING | kinds("subject pods set run all")
_PLAIN = NAMES | QUANTITIES | SETTINGS | PADDING | kinds("to for at by pods and doubt also")
_ITS_FIRST_STEP = {"drain": "cordon", "replace-pod": "blunt"}
_VALUES = NAMES | QUANTITIES | SETTINGS
_ORDERING = _PLAIN | kinds("restart rollback scale step factor inject fault version way more")


class Case(NamedTuple):
    sentence: Sentence
    candidate: Candidate
    cue: Span
    clause: Words
    catalogue: Catalogue

    @property
    def taken(self) -> dict[str, Span]:
        """The span that fills each slot."""
        return {role.slot: role.span for role in self.candidate.roles if role.slot}

    @property
    def amends(self) -> bool:
        """Feedback has no verb, so its cue is only its last value."""
        return self.candidate.cue is not None and self.candidate.cue.action == "amend"

    @property
    def is_framed(self) -> bool:
        return self.candidate.cue is not None and self.candidate.cue.frame is not None

    @property
    def lead(self) -> Span:
        """The word before the order, which in Chinese begins well before its verb: 别把 cart 的内存调到 1Gi."""
        earlier = self.sentence.walk(self.cue, -1, _LEADING_UP | {"variable"})
        is_a_word = (span for span in earlier if span.can_be("not", "past") or not is_of(self.candidate.action, span))
        return next(is_a_word, NOTHING)

    def is_plain(self, words: Words) -> bool:
        """Whether they are only values, and the words that this order is made of."""
        return all(span.kind in _PLAIN or is_of(self.candidate.action, span) for span in words.spans)

    @property
    def is_asked_for(self) -> bool:
        """Whether a request follows, as in "the runbook says restart it, so please do"."""
        return any(span.index > self.cue.index for span in self.sentence.of_kind("request"))


class Veto(NamedTuple):
    kind: str
    spans: list[Span]


def veto_of(sentence: Sentence, candidate: Candidate, catalogue: Catalogue) -> Veto | None:
    assert candidate.cue is not None
    cue, clause = candidate.cue.span, sentence.clauses[candidate.cue.span.clause]
    # "Don't scale cart to 5" is negated at "scale", even if it is read at "to", and 给 cart 别注入 at 注入.
    others = (each.span for each in cues_of(CHANGES[candidate.action], sentence) if each.frame)
    near = (span for span in others if span.clause == cue.clause and abs(cue.index - span.index) < 6)
    verb = next((span for span in near if span.index < cue.index or span.kind == candidate.action != cue.kind), cue)
    cases = [Case(sentence, candidate, span, clause, catalogue) for span in dict.fromkeys((cue, verb))]
    return next((Veto(kind, spans) for kind, rule in _VETOES for case in cases if (spans := list(rule(case)))), None)


def _negation(case: Case) -> Iterable[Span]:
    """As in "don't restart cart", 回滚先不用了, and "restart cart. never mind"."""
    sentence, cue, last = case.sentence, case.cue, case.sentence.clauses[-1]
    # "Don't let the HPA take cart above 14" gives a bound.
    is_a_bound = case.candidate.action == "set-autoscaler" and any(
        span.kind == "threshold" or span.text.lower() in BEYOND for span in case.clause.spans
    )
    lead = NOTHING if case.amends else case.lead
    is_corrected = lead.can_be("correction") and sentence.may_have("replacement")  # "30, no make it 50"
    is_over = is_corrected or any(  # "that didn't help can you undo it"
        lead.index < span.index < cue.index and span.text.lower() in ("can you", "could you")
        for span in case.clause.spans
    )
    if lead.can_be("not") or lead.text.startswith("先不"):
        yield from () if is_over or (is_a_bound and sentence.after(lead).text == "let") else [lead]
    # "I don't think we should restart cart" says no from afar. "Cart can't connect we should restart it" does not.
    if not case.amends and case.lead.kind in ("to", "doubt"):
        leading = Words(list(sentence.walk(cue, -1)))
        yield from () if leading.has(*TARGETS, "pods", "symptom") or case.is_asked_for else leading.of_kind("not")
    if case.is_framed and (following := sentence.after(cue)).kind == "not":
        yield from () if sentence.after(following).text == "让" else [following]  # 封上别让新的过去 says why
    # "Not in prod" and "not 8" deny a value, and "don't run it" ends a what-if.
    ending = [
        span for span in last.spans if span.index > cue.index and span.kind not in PADDING | {"aspect", "correction"}
    ]
    while ending and ending[0].kind in NAMES | QUANTITIES | SETTINGS | kinds("to for pods drill fault"):
        del ending[0]
    refusing = {"withdraw"} if case.candidate.action == "undo" else {"not", "withdraw"}  # "undo it, it didn't help"
    is_a_question = [span.text for span in ending] == ["不"] and any("能" in span.text for span in last.spans)
    if Words(ending).kinds <= refusing and not is_a_question and "dry_run" not in case.candidate.slots:
        yield from ending


def _past(case: Case) -> Iterable[Span]:
    """As in "I already restarted cart" and 重启过了. "I need cart restarted" asks, and "restart cart: done" tells."""
    cue, lead, following = case.cue, case.lead, case.sentence.after(case.cue)
    is_passive = lead.text.lower() in ("be", "should be")
    if "dry_run" in case.candidate.slots or case.amends:
        return
    later = case.sentence.clauses[cue.clause + 1 :]
    if stamp := next((each for each in later if _FINISHED.match(wording(each.spans).lower())), None):
        yield from stamp.spans
    elif lead.kind == "past" and case.candidate.action not in ("recover", "undo", "uncordon", "put-back"):
        yield lead
    elif following.text in ("过", "過", "完") or (following.kind == "of" and case.clause.spans[-1].kind == "past"):
        yield from (cue, following)
    elif may_be_past(cue, case.sentence) and case.clause.has("past"):
        yield cue
    elif cue.can_be("inflected") and (lead.can_be("copula") or lead.text.endswith("'s")):
        yield from (lead, cue)
    elif (
        cue.can_be("participle")
        and not case.clause.may_have("request", "needing", "whatif", "if", "look")
        and not is_passive
    ):
        yield cue


def may_be_past(verb: Span, sentence: Sentence) -> bool:
    """Whether the verb has a subject, and is spelt as its own past: "Dave put the ports back"."""
    lead = sentence.before(verb)
    has_a_subject = lead.text.lower() in ("i", "we", "he", "she", "they", "someone", "somebody")
    has_a_subject |= lead.kind == "unknown" and lead.text.istitle()
    return has_a_subject and verb.text.lower().partition(" ")[0] in ("put", "set", "reset", "cut")


def _quotation(case: Case) -> Iterable[Span]:
    """The order stands in quotes, or is what someone said."""
    is_reported = case.is_framed and case.lead.kind == "said"
    if case.cue.quoted or (is_reported and not case.is_asked_for and "dry_run" not in case.candidate.slots):
        yield from case.clause.spans


def _unsupported(case: Case) -> Iterable[Span]:
    """The order is for a place that is not known, a part of a service, or a value that its action does not take."""
    action = case.candidate.action
    takes = CHANGES[action].takes | (TARGETS if action in ("inject", "recover") or "pod" in case.taken else set())
    tags = [span.value for span in case.taken.values() if span.kind == "tag"]
    for span in case.clause.spans:
        is_amiss = span.kind in ("pod", "node") and span.kind not in takes
        is_amiss |= span.kind == "size" and action != "set-resources"
        is_pointed_at = span.text.lower() in ("this one", "that one") or case.sentence.before(span).kind == "copula"
        is_its_target = action in REPAIRS and span.can_be("lone") and is_pointed_at  # "that's the one with the fix"
        is_amiss |= span.kind in ("elsewhere", "except") and not (is_of(action, span) or is_its_target)
        # "Roll back cart to 2.13.4" is no rollback to the revision before.
        is_amiss |= span.kind == "tag" and span.value not in tags and is_aimed_at(span, case.sentence)
        # "Restart cart for 5 minutes" must not get a plain restart.
        is_amiss |= (
            span.can_be("lifetime") and "duration_s" not in CHANGES[action].takes and span.index > case.cue.index
        )
        # "Set cart's timeout to 30" is no scale, and "fix cart's DNS" no drill.
        is_set = case.sentence.after(span).kind in ("to", "set", "scale") and not case.clause.has("pods", "count")
        is_amiss |= action == "scale" and span.can_be("metric", "resource") and span.kind not in NAMES and is_set
        is_amiss |= action == "inject" and span.can_be("mending") and not case.amends
        if is_amiss:
            yield span


def _beyond_a_repair(case: Case) -> Iterable[Span]:
    """As a step is ("512Mi more"), a disk's size, two pods, and a new value for what can only be put back."""
    action, sentence = case.candidate.action, case.sentence
    for slot in case.taken.keys() & {"amount", "min_replicas", "max_replicas"}:
        yield from [case.taken[slot]] if is_a_step(case.taken[slot], sentence) else []
    # In "drain node-2 before it takes cart down", the order has ended by then.
    later = (span.index for span in case.clause.of_kind("hedge", "subject") if span.index > case.cue.index)
    end = next(later, len(sentence.spans))
    for span in case.clause.spans:
        is_amiss = action == "set-resources" and span.can_be("storage") and not span.can_be(*NAMES, "container")
        is_amiss |= action == "set-autoscaler" and span.can_be("compute") and span.index > case.cue.index
        is_amiss |= (
            action == "drain"
            and span.index < end
            and not (span.kind == "service" and "dry_run" in case.candidate.slots and case.clause.has("node"))
            and (span.kind in ("service", "pod", "logs") or (span.can_be("storage") and not case.cue.can_be("drain")))
        )
        is_amiss |= action == "set-image" and span.kind in ("percent", "half") and span.index > case.cue.index
        is_amiss |= action == "drain" and span.kind == "drill" and span.text != "故障"
        is_many = span.kind == "all" or (span.kind in ("number", "count") and 1 < span.value < 100)
        is_many &= sentence.before(span, ("article",)).kind != "of"  # "one of the 6 pods"
        is_amiss |= action == "replace-pod" and is_many and sentence.after(span, NAMES | PADDING).kind == "pods"
        is_amiss |= action == "put-back" and span.kind in ("number", "literal") and sentence.before(span).kind == "to"
        if is_amiss:
            yield span


def _condition(case: Case) -> Iterable[Span]:
    """As in "if it crashes again", "at 3pm" and "in 10 minutes"."""
    sentence, slots = case.sentence, case.candidate.slots
    # A what-if has a question to go with its "if".
    if "dry_run" in slots and (sentence.may_have("whatif", "mark", "which", "whether") or case.amends):
        return
    # In 一小时后缩回去 the time is that of the end.
    ends = "duration_s" in slots and sentence.may_have("back", "recover", "stop", "undo")
    for span in case.clause.spans:
        is_a_time = span.kind in ("time", "after") or (span.kind == "duration" and sentence.before(span).kind == "in")
        if (span.kind in ("if", "condition") or (is_a_time and not ends)) and not _sets_no_time(span, sentence):
            yield from case.clause.spans[max(0, span.index - case.clause.spans[0].index - 1) :][:6]
            return
    first = max(0, case.cue.clause - 1)
    first -= first > 0 and sentence.clauses[first].spans[0].text.lower() == "and"  # "when A and B, drain it"
    for clause in sentence.clauses[first : case.cue.clause + 2]:
        opening = next((span for span in clause.spans if span.kind not in _LEADING_UP | {"and"}), NOTHING)
        is_earlier = opening.clause < case.cue.clause
        is_waiting = is_earlier and wording(clause.spans).lower().startswith(("wait until", "wait till", "wait for"))
        if is_waiting or (opening.kind in ("if", "condition") and not _sets_no_time(opening, sentence)):
            yield from () if is_earlier and is_a_reason(clause, sentence, case.cue) else clause.spans


def is_a_reason(earlier: Words, sentence: Sentence, cue: Span) -> bool:
    """Whether its "if" has a consequence other than the order: "if it runs we'll pay twice. Pause it", or "…, so"."""
    lead = sentence.clauses[cue.clause].spans[0]
    is_closed = _CONSEQUENCE.search(sentence.text, earlier.spans[0].start, lead.start)
    return lead.text.lower() in ("so", "所以") or bool(is_closed)


def _sets_no_time(word: Span, sentence: Sentence) -> bool:
    """As in "run it once" and "don't wait until tonight", and not in "once the bank is back"."""
    if word.text.lower() == "once":
        return sentence.after(word, PLACES | PADDING).kind in ("nothing", "more", "by")
    waits = _NO_WAITING.finditer(sentence.text, max(0, word.start - 30), word.end + 30)
    return sentence.before(word).text == "since" or any(wait.start() <= word.start <= wait.end() for wait in waits)


def _what_if(case: Case) -> Iterable[Span]:
    """A what-if is never taken for real. One word of it inside a reason, as in 预估 5 万人下单, may be no what-if."""
    sentence, words = case.sentence, case.sentence.of_kind("whatif")
    if "dry_run" not in case.candidate.slots:
        return words
    clauses = [sentence.clauses[word.clause] for word in words]
    in_reasons = all(
        clause is not case.clause and clause.has(*QUANTITIES, "volume", "metric", "symptom", "occasion")
        for clause in clauses
    )
    return words if in_reasons and not (sentence.may_have("plan_only", "if") or case.amends) else ()


def _taken_back(case: Case) -> Iterable[Span]:
    """The reading rests on the 8 of "8, no wait, 10", or the prod of "not prod"."""
    spans = (*case.taken.values(), *([case.cue] if case.is_framed and case.cue.kind not in QUANTITIES else []))
    return (span for span in spans if span.can_be("retracted", "denied"))


def _two_values(case: Case) -> Iterable[Span]:
    """A second value for a slot, beside the first or in a clause by itself, that neither corrects nor is corrected."""
    sentence, candidate, taken = case.sentence, case.candidate, case.taken
    for span in (role.span for role in candidate.roles if role.slot is None and role.span.kind in _VALUES):
        for first in (taken[slot] for slot, _, _ in slots_for(span, candidate.action) if slot in taken):
            pair = sorted((span, first), key=lambda each: each.index)
            between = Words(sentence.spans[pair[0].index : pair[1].index])
            if first.kind in SETTINGS and span.kind not in SETTINGS and span.clause < first.clause:
                continue  # "exit code 137. memory limit 1Gi"
            is_bare = span.clause == first.clause or case.is_plain(sentence.clauses[span.clause])
            is_a_rival = span.family == "target" and span.clause == first.clause == case.cue.clause
            is_former = sentence.before(span, PADDING).kind == "from" or span.can_be("retracted", "denied")
            is_former |= span is pair[0] and (between.has("to") or between.may_have("present"))
            is_former |= span.kind in SETTINGS and sentence.clauses[span.clause].may_have("present") and span is pair[0]
            differs = (span.value or span.text) != (first.value or first.text)
            if differs and (is_a_rival or (is_bare and case.is_plain(between))) and not is_former:
                return pair
    if candidate.slots.get("min_replicas", 0) > candidate.slots.get("max_replicas", math.inf):
        return [span for slot, span in taken.items() if slot.endswith("_replicas")]
    cluster = case.catalogue.clusters.get(candidate.slots.get("cluster", ""))
    is_elsewhere = cluster and candidate.slots.get("env", cluster.env) != cluster.env
    return [taken[slot] for slot in ("env", "cluster") if is_elsewhere and slot in taken]


def _half_of_it(case: Case) -> Iterable[Span]:
    """The reading leaves out a second variable or pod, or one of an autoscaler's two bounds."""
    sentence, left = case.sentence, [role.span for role in case.candidate.roles if role.slot is None]
    left = [span for span in left if not span.can_be("retracted", "denied") and sentence.before(span).kind != "from"]
    left = [span for span in left if span.clause == case.cue.clause or case.is_plain(sentence.clauses[span.clause])]
    if case.candidate.action == "set-variable":
        yield from (
            span for span in left if span.kind == "variable" and span.value != case.candidate.slots.get("variable")
        )
    if pod := case.candidate.slots.get("pod") if case.candidate.action == "replace-pod" else None:
        others = (span for span in sentence.of_kind("pod") if span.text.lower() != pod and not span.can_be("retracted"))
        yield from (span for span in others if case.is_plain(sentence.clauses[span.clause]))
    if case.candidate.action == "set-autoscaler":
        given = {side_of(span, sentence) for span in case.taken.values() if span.kind in QUANTITIES}
        yield from (span for span in left if span.kind in ("number", "count") and side_of(span, sentence) not in given)
        if len(given) == 1 and case.clause.may_have("most") and case.clause.may_have("least") and not case.amends:
            yield from (span for span in case.clause.spans if span.can_be("most", "least"))  # "min and max both 4"


def _two_targets(case: Case) -> Iterable[Span]:
    """The target comes from another clause, but the order has an unknown name, or "it" is one of several."""
    if not case.clause.has(*TARGETS) and case.candidate.lacks is None:
        yield from () if case.amends else case.clause.of_kind("stranger")
        named = targets_for(case.candidate.action, case.sentence)
        meant = {span.value: span for span in named if not span.can_be("retracted", "denied")}
        yield from meant.values() if len(meant) > 1 and case.taken.keys() & TARGETS else ()


def _another_fault(case: Case) -> Iterable[Span]:
    """With no skill for them, "cpu throttling" must not become a CPU load, nor 杀一个容器 the kill of a pod."""
    if (fault := case.taken.get("fault")) and fault.can_be("fault"):
        word = case.sentence.after(fault, ("count",))
        is_unknown = word.kind == "unknown" and word.text.endswith("ing")
        yield from (fault, word) if is_unknown or word.kind == "unsupported" or word.text in ("容器", "进程") else ()


def _two_changes(case: Case) -> Iterable[Span]:
    """The clause beside the order is plainly an order too, or one word orders either, as in 砍掉一个 pod."""
    if (
        case.cue.can_be("harm")
        and "pod" not in case.candidate.slots
        and not (case.candidate.action == "replace-pod" and case.clause.has("symptom"))
        and case.cue.can_be("step")
        and not case.sentence.has("drill", "random", "half", "percent")
        and not case.sentence.may_have("staged")
    ):
        yield case.cue
    action = case.candidate.action
    for clause in case.sentence.clauses[max(0, case.cue.clause - 1) : case.cue.clause + 2]:
        verbs = [span for span in clause.spans if span.can_be("restart", "rollback", "scale", "harm")]
        is_one_repair = action == "drain" or (action == "replace-pod" and not clause.has(*TARGETS, "pods", "all"))
        verbs = [verb for verb in verbs if not (is_one_repair and verb.can_be(_ITS_FIRST_STEP[action]))]
        verbs += clause.of_kind("fault") if clause.has("step", "inject") else []
        if clause is not case.clause and _orders_a_repair(clause, case):
            yield from clause.spans
        same = all(verb.kind in (case.cue.kind, case.candidate.action) for verb in verbs) and not clause.has(*TARGETS)
        used = any(role.slot and role.span.clause == clause.spans[0].clause for role in case.candidate.roles)
        told = clause.may_have("participle", "inflected") or case.clause.has("correction") or used
        if clause is not case.clause and verbs and clause.kinds <= _ORDERING and not (same or told):
            yield from clause.spans


def _orders_a_repair(clause: Words, case: Case) -> bool:
    is_used = any(
        role.slot and role.span in clause.spans and role.span.kind not in NAMES for role in case.candidate.roles
    )
    verbs = [
        span
        for span in clause.spans
        if span.can_be("drain", "rerun", "suspend") and not is_of(case.candidate.action, span)
    ]
    is_an_order = verbs or (clause.has(*SETTINGS) and clause.opening.can_be("set", "scale", "deploying"))
    is_bare = all(span.kind in _PLAIN or any(is_of(name, span) for name in REPAIRS) for span in clause.spans)
    is_told = clause.may_have("participle", "inflected", "retracted", "copula")
    return bool(is_an_order) and is_bare and not (is_used or is_told)


_VETOES: list[tuple[str, Callable[[Case], Iterable[Span]]]] = [
    ("quotation", _quotation),
    ("negation", _negation),
    ("past", _past),
    ("unsupported", _unsupported),
    ("unsupported", _beyond_a_repair),
    ("condition", _condition),
    ("what_if", _what_if),
    ("conflict", _taken_back),
    ("conflict", _two_values),
    ("conflict", _half_of_it),
    ("conflict", _two_targets),
    ("conflict", _another_fault),
    ("several", _two_changes),
]
