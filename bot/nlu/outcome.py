"""Decides what comes of a ranking: one reading that is sure, a few that are likely, or the reason for having none."""

from collections.abc import Iterable, Iterator
from itertools import chain

from bot.model.base import Json
from bot.nlu.amending import SAID_ONCE
from bot.nlu.candidates import Candidate, slots_for
from bot.nlu.frames import CHANGES, Cue, cues_in
from bot.nlu.ranking import Option, Ranking
from bot.nlu.reading import Reading, understood, unsure
from bot.nlu.repairs import FOR_JOBS, FOR_NODES, REPAIRS
from bot.nlu.sentence import (
    ASKING,
    NAMES,
    NOTHING,
    PADDING,
    PLACES,
    QUANTITIES,
    STOPPING,
    TARGETS,
    Sentence,
    Span,
    Words,
    wording,
)
from bot.nlu.vetoes import FORBIDDING, NO_REQUEST, Veto, may_be_past
from bot.operations import OPERATIONS

SURE_OF_A_CHANGE = 0.85
SURE_OF_A_WORDY_REPAIR = 0.92
"""Many repairs have an opposite, which one word more can mean: "take it off pause"."""
SURE_OF_A_DESCRIBED_REPAIR = 0.99
"""With no verb for it, as in "no new pods should land on node-2"."""
SURE_OTHERWISE = 0.55
"""A question changes nothing, and nor does asking for what a change lacks."""
SURE_OF_A_FINER_QUESTION = 0.5
"""Its own words bear it out."""
LIKELY_CHATTER = 0.7
PLAUSIBLE = 0.08
LIKELY = 0.01
POSSIBLE = 0.002
"""Enough for a button, if a known verb asks for it and nothing sounds like a report."""
RIVAL = 0.2
"""A question is not sure while another request is this likely."""
STOP_IS_OFFERED_FIRST = 0.02
STOP_CASTS_DOUBT = 0.1
MOST_OFFERS = 3

# Beside these orders, a word of such a kind may be the object, and then a repair is meant.
_OF_A_REPAIR = {"scale": ("most", "least", "variable"), "rollback": ("piece",)}
_INTENDING = ("i'll", "we'll", "i will", "we will", "我来", "我去", "我会")


def outcome_of(ranking: Ranking) -> Reading:
    if ranking.sentence.kinds <= {"mark"}:
        return Reading(action="none" if ranking.previous else "help")
    best = ranking.options[0]
    if not _is_sure(ranking, best):
        return _unsure(ranking, best.candidate)
    reading = ranking.reading(best.candidate)
    return Reading(action="none") if _changes_nothing(ranking, reading) else reading


def _is_sure(ranking: Ranking, option: Option) -> bool:
    candidate = option.candidate
    if candidate.cue is None or option.veto or not _may_be_offered(ranking, option):
        return False
    if candidate.action != "recover" and sum(stop.probability for stop in _stops(ranking)) >= STOP_CASTS_DOUBT:
        return False
    if candidate.action not in CHANGES:
        is_founded = candidate.action != "diagnose" or bool(option.frames) or ranking.sentence.has(*NAMES, "symptom")
        others = (each for each in ranking.options if each.candidate.cue and each.candidate.action != candidate.action)
        is_rivalled = any(each.probability >= RIVAL and each.frames for each in others)
        least = SURE_OF_A_FINER_QUESTION if candidate.topic else SURE_OTHERWISE
        return is_founded and not is_rivalled and option.probability >= least
    # A mistyped service is asked about by name.
    taken = [role for role in candidate.roles if role.slot not in (None, "service")]
    if any(role.is_a_guess or (role.span.can_be("misspelt") and role.slot != "env") for role in taken):
        return False
    if _is_doubtful(ranking.sentence, candidate.cue) or may_be_past(candidate.cue.span, ranking.sentence):
        return False
    if _leaves_over(ranking, candidate, candidate.cue):
        return False
    reading = ranking.reading(candidate)
    has_a_reason = (known := understood(reading)) is not None and known.inexact and bool(known.reason)
    has_no_verb = candidate.cue.action != "amend" and all(frame.alone and has_a_reason for frame in option.frames)
    if has_no_verb and (candidate.action not in REPAIRS or reading.doubt):
        return False
    rivals = (
        each for each in ranking.options if each.candidate.action == candidate.action and not each.candidate.lacks
    )
    if candidate.lacks and any(each.probability >= PLAUSIBLE for each in rivals):
        return False  # a button is quicker than a question
    if reading.doubt:  # it goes on to ask, so only the action has to be right
        alike = (each.probability for each in ranking.options if each.candidate.action == candidate.action)
        return sum(alike) >= SURE_OTHERWISE
    if has_no_verb:
        return option.probability >= SURE_OF_A_DESCRIBED_REPAIR
    is_wordy = candidate.action in REPAIRS and has_a_reason
    return option.probability >= (SURE_OF_A_WORDY_REPAIR if is_wordy else SURE_OF_A_CHANGE)


def _leaves_over(ranking: Ranking, candidate: Candidate, cue: Cue) -> bool:
    """Whether the order's own clause has a value or a word that may belong to the order, and the reading has not."""
    sentence, slots = ranking.sentence, candidate.slots
    clause = sentence.clauses[cue.span.clause]
    used = {role.span for role in candidate.roles if role.slot}
    for span in (role.span for role in candidate.roles if role.span not in used and role.span in clause.spans):
        is_spare = span.can_be("retracted", "denied", "symptom") or sentence.before(span).kind == "from"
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
    is_a_job = cue.action in ("restart", "rollback", "scale") and entry is not None and entry.is_job
    return is_a_job or clause.may_have(*_OF_A_REPAIR.get(cue.action, ()))


def _is_doubtful(sentence: Sentence, cue: Cue) -> bool:
    """Whether the words around the verb give reason to ask, whatever the score."""
    heading = sentence.clauses[cue.span.clause - 1] if cue.span.clause else Words([NOTHING])
    is_quoted = heading.spans[-1].kind == "said" and heading.spans[-1].text != "要求"  # 按审计要求 gives a reason
    if is_quoted or heading.has("if"):  # "Suggested action:", "Next steps if it fails:"
        return True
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


def _unsure(ranking: Ranking, best: Candidate) -> Reading:
    """The offers, and why nothing is done. The likeliest change tells that, even if "no request" is likelier."""
    sentence = ranking.sentence
    bare = [Candidate({"action": cue.action}, [], 0, cue) for cue in cues_in(sentence) if cue.frame]
    framed = (
        each for each in chain(ranking.candidates, bare) if each.action in CHANGES and each.cue and each.cue.frame
    )
    change = best if best.cue else next(framed, best)
    veto = ranking.veto(change) or (ranking.veto(bare[0]) if bare and not best.cue else None)
    offers = distinct(_offers(ranking, change, veto))
    if veto:
        action = "none" if veto.kind in NO_REQUEST and not offers else "clarify"
        return unsure(veto.kind, wording(veto.spans), action, offers=offers)
    openings = [clause.opening for clause in sentence.clauses]
    unsupported = [
        span for span in (sentence.spans if best.action == "clarify" else openings) if span.can_be("unsupported")
    ]
    unsupported = unsupported or sentence.of_kind("size")
    if unsupported and best.cue is None:
        return unsure("unsupported", wording(unsupported), offers=offers)
    if offers:
        return unsure("guess", offers=offers)
    if change.lacks and (doubt := ranking.reading(change).doubt) and doubt.kind == "unknown_name":
        return unsure("unknown_name", doubt.words)
    return Reading(action="none") if best.action == "none" else unsure("unread")


def _offers(ranking: Ranking, change: Candidate, veto: Veto | None) -> list[Reading]:
    """Ending a drill comes first, if it may be meant at all. A symptom is likelier a complaint than a drill."""
    sentence = ranking.sentence
    is_told = sentence.has("subject", "copula", "aspect", "past", "hedge", "not", "doubt", "mark", "said")
    # With two values, a later time or a stray word, no reading is likely, and yet one of them is meant.
    if veto:
        is_meant = veto.kind == "conflict" or (veto.kind == "condition" and not (is_told or sentence.has("unknown")))
    else:
        is_meant = (
            not is_told and change.cue is not None and [change.cue.span] == [each.opening for each in sentence.clauses]
        )
    is_assigned = sentence.has("variable") and sentence.may_have("literal") and not sentence.has("past", "mark")
    meant = change.action if is_meant else "set-variable" if is_assigned else None
    likely, looks = list(_likely(ranking, meant)), list(_looks_into_it(ranking))
    stops = [each for each in likely if each.action == "recover"][:1]
    if not (stops or is_told or veto) and sentence.has("stop", "recover", "undo"):
        stops = [Reading(action="recover")]
    is_a_symptom = likely and likely[0].action == "inject" and not sentence.may_have("inject", "drill", "harm", "step")
    own = [] if veto else _for_the_target(ranking)
    first = [each for each in likely if each is likely[0] or any(each.action == other.action for other in own)]
    return [*stops, *(looks[:1] if is_a_symptom else []), *first, *own, *likely, *looks]


def _likely(ranking: Ranking, meant: str | None) -> Iterator[Reading]:
    """The readings that are worth a button. Those of the action that is `meant` need no score."""
    stops = [option for option in _stops(ranking)[:1] if option.probability >= STOP_IS_OFFERED_FIRST]
    whole = {option.candidate.action for option in ranking.options[:MOST_OFFERS] if not option.candidate.lacks}
    for option in (*stops, *ranking.options):
        candidate = option.candidate
        is_meant = candidate.action == meant and not (
            candidate.lacks or any(role.is_a_guess for role in candidate.roles)
        )
        is_likely = is_meant or option.probability >= _least_to_offer(ranking, option)
        is_likely &= candidate.action != "undo"  # a button holds a request, and which one is not known yet
        if is_likely and _may_be_offered(ranking, option) and not (candidate.lacks and candidate.action in whole):
            reading = ranking.reading(candidate)
            is_usable = understood(reading) or reading.action == "help"
            yield from reading.choices or ([reading] if is_usable and not _changes_nothing(ranking, reading) else [])


def _least_to_offer(ranking: Ranking, option: Option) -> float:
    """A button needs more than a chance if it names nothing, or if the message may well say no, or only report."""
    candidate, sentence = option.candidate, ranking.sentence
    clause = sentence.clauses[candidate.cue.span.clause] if candidate.cue else sentence
    says_no = clause.may_have("not") or sentence.may_have("withdraw", "reject")
    is_a_report = (sentence.spans[-1].kind == "aspect" and not option.frames) or clause.may_have("past", "participle")
    is_refused = ranking.options[0].candidate.action == "none" and (says_no or is_a_report)
    if candidate.action in REPAIRS and ranking.options[0].candidate.action == "none":
        return RIVAL if is_refused else LIKELY if option.frames else PLAUSIBLE
    is_vague = candidate.action != "recover" and candidate.slots.keys().isdisjoint(NAMES)
    if is_vague or (is_refused and candidate.action in CHANGES):
        return PLAUSIBLE
    is_told = sentence.may_have("past", "participle", "subject", "doubt")
    return POSSIBLE if option.frames and not (candidate.lacks or is_told) else LIKELY


def _looks_into_it(ranking: Ranking) -> Iterator[Reading]:
    """Whatever else was meant, someone who speaks of a service that is unwell can use these."""
    sentence = ranking.sentence
    is_wondering = ranking.options[0].candidate.action != "none" or sentence.may_have("symptom", "fault")
    if sentence.has(*TARGETS) and is_wondering and ranking.previous is None:
        yield from (Reading(action=action, **_names(sentence)) for action in ("diagnose", "status"))


def _for_the_target(ranking: Ranking) -> list[Reading]:
    """A node and a CronJob have three operations each, so all are offered unless the message only tells or asks."""
    sentence, best = ranking.sentence, ranking.options[0]
    targets = sentence.of_kind(*TARGETS)
    if not targets or ranking.previous or sentence.has("inject", "percent", "latency"):
        return []
    is_told = sentence.has(*ASKING, "mark", "whatif", "copula", "past") or not sentence.has("unknown")
    is_told |= best.candidate.action == "none" and best.probability >= LIKELY_CHATTER
    if (is_told and best.candidate.action not in CHANGES) or sentence.clauses[targets[0].clause].has("not"):
        return []
    actions = FOR_NODES if targets[0].kind == "node" else FOR_JOBS if targets[0].can_be("job") else ()
    refused = {each.candidate.action for each in ranking.options if each.veto}
    names = _names(sentence) | {"dry_run": sentence.has("whatif"), "inexact": True}
    return [Reading(action=action, **names) for action in actions if action not in refused]


def _names(sentence: Sentence) -> Json:
    """The slots of the first target, and of the places."""
    spans = (*sentence.of_kind(*PLACES), sentence.of_kind(*TARGETS)[0])
    names = {span.kind.replace("pod", "service"): span for span in spans}
    corrected = ", ".join(f"{span.text} → {span.taken_for}" for span in names.values() if span.taken_for)
    return {slot: span.value for slot, span in names.items()} | {"corrected": corrected}


def _may_be_offered(ranking: Ranking, option: Option) -> bool:
    sentence = ranking.sentence
    if option.candidate.cue is None or (option.veto and option.veto.kind in FORBIDDING):
        return False
    is_unknown = sentence.kinds <= {"unknown", "stranger", "mark", *PADDING - {"greeting"}}
    if is_unknown and not (ranking.previous or option.candidate.topic):
        return False  # no known word asks for it, so any other reading would do as well
    if option.candidate.action == "recover" and not option.frames:
        is_about_one = sentence.may_have("drill", "fault", "node") and not sentence.has("inject")
        return (is_about_one or sentence.may_have(*STOPPING)) and not sentence.has("past")
    if any(role.slot and role.span.can_be("denied") for role in option.candidate.roles):
        return False
    # "Give cart more memory" asks for a repair.
    is_dosed = sentence.has("percent", "full", "duration", "strain", "drill") or sentence.may_have("staged")
    is_dosed |= any(not verb.can_be("everyday") for verb in sentence.of_kind("inject"))
    faults = [role for role in option.candidate.roles if role.slot == "fault"]
    if sentence.has("resource") and any(role.is_a_guess for role in faults):
        return False  # no skill has that resource among its words, so each is about another
    is_a_resource = any(
        role.span.can_be("resource") or (role.is_a_guess and sentence.may_have("resource")) for role in faults
    )
    return is_dosed or not is_a_resource or bool(ranking.previous)


def _stops(ranking: Ranking) -> list[Option]:
    return [option for option in ranking.options if option.candidate.action == "recover" and not option.veto]


def _changes_nothing(ranking: Ranking, reading: Reading) -> bool:
    before = {slot: value for slot, value in (ranking.previous or {}).items() if slot != "reason"}
    return reading.model_dump(exclude_defaults=True, exclude={*SAID_ONCE, "reason"}) == before


def taken_up(reading: Reading) -> Reading:
    """What feedback on this reading is about: the reading itself, or the first change among its buttons."""
    return next(chain((each for each in reading.offers if each.action in OPERATIONS), reading.offers), reading)


def _telling(offer: Reading) -> tuple[Json, str | None, object]:
    known = understood(offer) or offer
    return known.slots(), known.pod if known.action == "replace-pod" else None, known.values.get("container")


def distinct(offers: Iterable[Reading]) -> tuple[Reading, ...]:
    """The first few that differ in a slot."""
    found: list[Reading] = []
    for offer in offers:
        if all(_telling(offer) != _telling(each) for each in found):
            found.append(offer)
        if len(found) == MOST_OFFERS:
            break
    return tuple(found)
