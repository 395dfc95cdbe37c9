"""The rules that make a change a button, however well it scores. Unlike a veto, none says that it is not meant."""

import re

from bot.nlu.candidates import Candidate, Role, slots_for
from bot.nlu.frames import Cue
from bot.nlu.ranking import Ranking
from bot.nlu.repairs import FOR_JOBS, FOR_NODES, REPAIRS, is_of
from bot.nlu.sentence import (
    NAMES,
    NOTHING,
    PADDING,
    PLACES,
    QUANTITIES,
    SETTINGS,
    TARGETS,
    VERBS,
    Sentence,
    Span,
    Words,
    kinds,
)
from bot.nlu.terms import side_of
from bot.nlu.text import fold
from bot.nlu.vetoes import is_a_reason

# Beside these orders, a word of such a kind may be the object, and then a repair is meant.
_OF_A_REPAIR = {"scale": ("most", "least", "variable"), "rollback": ("piece",)}
_INTENDING = ("i'll", "we'll", "i will", "we will", "我来", "我去", "我会")
_CLOSING = PADDING | kinds("aspect mark ticket whatif plea")
# How a sentence goes on when the order is its subject or its premise: "was Ana's idea", 纯属浪费钱, "and you get".
_PREDICATE = re.compile(
    r" ?(?:(?:honestly|really|just|only|never|always|already) )?"
    r"(?:(?:is|was|has|had|did|does|would(?! y)|will|won't|isn't|wasn't|didn't|doesn't|made|took|helps|helped|fixed)\b"
    r"|(?:need|require|take|seem|look|mean|fail|succeed|finish|complete|time|work)(?:s|e?d)\b(?! to\b)|in progress|ok$"
    r"|(?<![ -~])中(?![\u3400-\u9fff])|失败|报错(?!的)|成功|超时了|需要.{0,4}(?:审批|权限|批准)"
    r"|(?:too \w+ )?and (?:you|it'll|it will|watch|hope|pray|an? new)\b"
    r"|的(?:是|人|那|时候|事|单)|[以之]后|那(?:次(?!调整|修改|操作|变更|改动)|会|哥|位|天)|这(?:种|事|个决定)|[真纯也可]?[是属](?!不是|吧|吗)"
    r"|简直|肯定|根本|一共|也(?:就|没|不|撑)|[没有]啥|没用|有什么用|太.{1,4}了|我(?:看|觉得))"
)
_OPINION = re.compile(
    r"(?<!\bi )\b(?:thinks?|reckons?|believes?|proposed|proposes|recommends|planning to|plans to|gonna|was going to)\b"
    r"|\bmeant to\b|[本原]来[想要打是]|原本[想要打是]|提议|认为|的意见是|之所以"
)
_CITING = re.compile(
    r"(?:\b(?:runbook|playbook|wiki|docs?|title|current(?:ly)?|example|history|commit|step [0-9]+)"
    r"|手册|文档|标题|当前|现状|例如)"
    r" ?: ?$|办法就?是|\b(?:fix|answer|trick) was\b"
)
_NO_OBJECT = kinds("and unknown fault")
_LIFTING = kinds("stop undo reject")
_DETERMINERS = ("the", "that", "this", "its")
_WONDERING = ("who", "did", "谁")
_JEST = re.compile(r"\b(?:lol|lmao|haha+|smh|classic|story of my)\b|哈哈|呵呵|笑死|[😂🤣🙃🙄]")
_CORRECTIONS = NAMES | QUANTITIES | SETTINGS | VERBS | kinds("cordon compute bound piece most least")
_SECOND_THOUGHTS = re.compile(r"\b(?:apologies|pardon|argh)\b|还是|讲错|贴错|不是(?![^，,。]{1,12}[嘛吗])")


def grounds_of(candidate: Candidate) -> list[Role]:
    """The roles that fill its slots, without those in other clauses that only repeat a value of the order's own."""
    assert candidate.cue is not None
    own = [role for role in candidate.roles if role.slot and role.span.clause == candidate.cue.span.clause]
    filled = {None, *(role.slot for role in own)}
    return [*own, *(role for role in candidate.roles if role.slot not in filled)]


def after_the_order(sentence: Sentence, candidate: Candidate) -> Words:
    """What the message goes on to say after the order's last word, but for courtesy."""
    return Words(
        [span for span in sentence.spans[_last_word(sentence, candidate).index + 1 :] if span.kind not in _CLOSING]
    )


def _last_word(sentence: Sentence, candidate: Candidate) -> Span:
    """A name that only a later clause has is borrowed from there, and does not make that a part of the order."""
    assert candidate.cue is not None
    cue = candidate.cue.span
    taken = [role.span for role in candidate.roles if role.slot]
    own = (span for span in taken if span.clause <= cue.clause or not _is_a_story(sentence.clauses[span.clause], span))
    last = max((cue, *own), key=lambda span: span.index)
    while is_of(candidate.action, following := sentence.after(last)) and following.kind not in _NO_OBJECT:
        last = following
    return last


def _is_a_story(clause: Words, name: Span) -> bool:
    return name.kind in TARGETS and len(clause.spans) > 3 and not name.can_be("replacement")


def is_a_remark(sentence: Sentence, candidate: Candidate) -> bool:
    """Whether a repair is only spoken of: as a subject, a question, an opinion or a jest, or to be taken back."""
    assert candidate.cue is not None
    cue, text = candidate.cue.span, fold(sentence.text)
    clause, *later = sentence.clauses[cue.clause :]
    is_asked_for = clause.has("request") or any(each.has("request") and len(each.spans) < 4 for each in later)
    if is_asked_for or "dry_run" in candidate.slots:
        return False
    if _OPINION.search(text, clause.spans[0].start, cue.start) or clause.opening.text.lower() in _WONDERING:
        return True
    last = _last_word(sentence, candidate)
    end = last.end
    if any(each.kinds == {"withdraw"} for each in sentence.clauses[last.clause + 1 :]):
        return True
    is_in_jest = _JEST.search(text, end) and len(after_the_order(sentence, candidate).spans) > 4
    values = (role.span for role in candidate.roles if role.slot and role.span.kind in QUANTITIES | SETTINGS)
    ends = (end, *(span.end for span in values if span.clause == cue.clause and span.index > cue.index))
    return bool(is_in_jest or (candidate.cue.frame and any(_PREDICATE.match(text, each) for each in ends)))


def _has_second_thoughts(sentence: Sentence, candidate: Candidate) -> bool:
    """Whether a correction follows that the reading has not taken up. "Sorry about the noise" corrects nothing."""
    rest = after_the_order(sentence, candidate)
    is_mending = candidate.action in ("undo", "put-back") or sentence.may_have("replacement")
    for word in rest.of_kind("correction", "withdraw"):
        is_an_aside = word.text.lower() in ("no", "不") or word is not sentence.clauses[word.clause].opening
        explains = word.text.lower() == "sorry" or (is_mending and word.kind == "correction")
        if not is_an_aside and (not explains or rest.may_have(*_CORRECTIONS)):
            return True
    return bool(_SECOND_THOUGHTS.search(fold(sentence.text), _last_word(sentence, candidate).end))


def is_open_to_question(ranking: Ranking, candidate: Candidate, cue: Cue) -> bool:
    """Whether a repair may be no order, or be corrected further on, or have a value or a verb that is not its own."""
    sentence = ranking.sentence
    start = sentence.clauses[cue.span.clause].spans[0].start
    if is_a_remark(sentence, candidate) or _has_second_thoughts(sentence, candidate):
        return True
    if (
        cue.frame
        and cue.span.can_be("inflected")
        and sentence.clauses[cue.span.clause].opening is cue.span
        and not sentence.has("request", "whatif")
    ):
        return True  # "rerunning settlement now"
    if any(_CITING.search(fold(sentence.text[max(0, end - 40) : end])) for end in (start, cue.span.start)):
        return True
    values = (role.span for role in candidate.roles if role.slot and role.span.kind in QUANTITIES | SETTINGS)
    if any(sentence.before(span).text == "是" for span in values) and not sentence.may_have("set", "step", "request"):
        return True  # 上限是 20
    elsewhere = {role.span: role.slot for role in grounds_of(candidate) if role.span.clause != cue.span.clause}
    if any(_is_of_the_story(sentence, span, elsewhere, cue) for span in elsewhere):
        return True
    if cue.action in ("cordon", "drain", "suspend-job") and _may_be_lifted(sentence, cue.span):
        return True
    # The verb of "rerun settlement so that people stop asking" is the one beside the name.
    family = FOR_JOBS if cue.action in FOR_JOBS else FOR_NODES if cue.action in FOR_NODES else ()
    named = {
        span.clause for span in elsewhere if span.family == "target" and sentence.clauses[span.clause].has("request")
    }
    rivals = (each.cue for each in ranking.candidates if each.action in family and each.action != cue.action)
    return any(rival and rival.frame and rival.span.clause in named for rival in rivals)


def _may_be_lifted(sentence: Sentence, word: Span) -> bool:
    """Whether it is the object of a verb that ends it, or of an unknown one: "stop suspending", "yank the cordon"."""
    if (determiner := sentence.before(word)).text.lower() in _DETERMINERS:
        return sentence.before(determiner).kind in _LIFTING | {"unknown"}
    return sentence.before(word, ("article",)).kind in _LIFTING


def _is_of_the_story(sentence: Sentence, span: Span, borrowed: dict[Span, str | None], cue: Cue) -> bool:
    """Whether a value from another clause may only be told of there, as the place of "it passed in staging" is."""
    clause = sentence.clauses[span.clause]
    if borrowed[span] == "undone":  # "undo that, memory is full"
        return span.can_be("compute") and not clause.may_have("set", "scale", "step", "edit")
    if span.kind not in PLACES:
        return cue.action in FOR_JOBS and span.kind == "service" and not span.can_be("job")
    is_a_noun = sentence.before(span).text == "the" and sentence.after(span).kind not in ("filler", "nothing", *TARGETS)
    if span.can_be("misspelt") or is_a_noun:  # "I have been staring at it", "every time the shop opens"
        return True
    # 验证 opens a clause of its own.
    words = Words([*clause.spans, *sentence.spans[span.index + 1 :][:2]] if len(clause.spans) == 1 else clause.spans)
    has_the_target = any(each.kind in TARGETS and each.clause == span.clause for each in borrowed)
    return words.may_have("past", "participle", "copula") and not (has_the_target or span.can_be("replacement"))


def is_a_drill_by_hearsay(sentence: Sentence, candidate: Candidate, cue: Cue) -> bool:
    """Whether only a word in the story, such as "test case", makes a drill of a cordon or of a named pod's kill."""
    fault = candidate.slots.get("fault")
    if "duration_s" in candidate.slots or not (fault == "node-cordon" or (fault == "pod-kill" and sentence.has("pod"))):
        return False
    staging = [clause for clause in sentence.clauses if clause.may_have("drill", "staged")]
    return bool(staging) and all(
        each is not sentence.clauses[cue.span.clause] and len(each.spans) > 5 for each in staging
    )


def leaves_over(ranking: Ranking, candidate: Candidate, cue: Cue) -> bool:
    """Whether the order's own clause has a value or a word that may belong to the order, and the reading has not."""
    sentence, slots = ranking.sentence, candidate.slots
    clause = sentence.clauses[cue.span.clause]
    used = {role.span for role in candidate.roles if role.slot}
    for span in (role.span for role in candidate.roles if role.span not in used and role.span in clause.spans):
        is_spare = span.can_be("retracted", "denied", "symptom") or sentence.before(span).kind == "from"
        is_spare |= sentence.after(span).kind == "to" and side_of(span, sentence) == "most"  # "ceiling 16 -> 28"
        free = ({slot: value} for slot, _, value in slots_for(span, candidate.action) if slot not in slots)
        if span.kind in QUANTITIES and not is_spare and any(ranking.search.is_coherent(slots | each) for each in free):
            return True
    for word in (span for span in clause.of_kind("unknown") if not span.can_be("container")):
        if cue.action == "set-resources" and "bound" not in slots and sentence.before(word).can_be("compute"):
            return True  # "memory lmt"
        is_a_share = sentence.after(word).text == "of" and clause.has("pods")  # "wan of the pods"
        if cue.action == "inject" and is_a_share and slots.keys().isdisjoint({"pods", "pods_percent"}):
            return True
    if any(word.index > cue.span.index and sentence.after(word).kind == "pods" for word in clause.of_kind("not")):
        return True
    if cue.action == "scale" and not (clause.has("pods") or cue.span.text.lower().startswith(("scale", "扩", "缩"))):
        has_an_amount = sentence.may_have("compute") and "replicas_factor" in slots  # "short of memory, double it"
        is_at_its_max = any("hpa-at-max" in span.meanings.get("fault", ()) for span in sentence.spans)
        if has_an_amount or is_at_its_max or sentence.has("variable") or sentence.may_have("autoscaler"):
            return True
    entry = ranking.catalogue.services.get(slots.get("service", ""))
    is_of_a_limit = any(span.meanings.get("bound") == "limit" and span.index > cue.span.index for span in clause.spans)
    if cue.action == "scale" and is_of_a_limit and "replicas_factor" in slots:
        return True
    is_a_job = cue.action in ("restart", "rollback", "scale") and entry is not None and entry.is_job
    return is_a_job or clause.may_have(*_OF_A_REPAIR.get(cue.action, ()))


def is_doubtful(sentence: Sentence, cue: Cue) -> bool:
    """Whether the words around the verb give reason to ask, whatever the score."""
    heading = sentence.clauses[cue.span.clause - 1] if cue.span.clause else Words([NOTHING])
    is_quoted = heading.spans[-1].kind == "said" and heading.spans[-1].text != "要求"  # 按审计要求 gives a reason
    if is_quoted or (heading.has("if") and not is_a_reason(heading, sentence, cue.span)):
        return True  # "Suggested action:", "Next steps if it fails:"
    if cue.action in REPAIRS and _is_told_of(sentence, cue.span):
        return True
    if cue.action in ("set-variable", "set-image") and not sentence.may_have("replacement"):
        later = (span for span in sentence.of_kind("correction") if span.index > cue.span.index)
        return any(later)  # "debug, no wait, info"
    if cue.action == "inject":  # "Packet loss 30% on cart. That's our drill, end it"
        untimed = (each for each in sentence.clauses[cue.span.clause + 1 :] if not each.has("duration", "after", "if"))
        return any(clause.opening.kind in ("stop", "recover") for clause in untimed)
    # A stop that rests on one corrected word.
    is_borne_out = any(span.can_be("drill", "fault", "stop") for span in sentence.spans if span is not cue.span)
    return cue.action == "recover" and bool(cue.span.taken_for) and not is_borne_out


def _is_told_of(sentence: Sentence, word: Span) -> bool:
    """Whether someone says what they did or will do: "Ana turned it back on", "I'll pause it"."""
    leading = list(sentence.walk(word, -1))[:4]
    is_asked_for = sentence.clauses[word.clause].may_have("request", "needing", "addressed", "whatif")
    return not is_asked_for and any(span.can_be("participle") or span.text.lower() in _INTENDING for span in leading)
