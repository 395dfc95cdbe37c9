"""Decides what comes of a ranking: one reading that is sure, a few that are likely, or the reason for having none."""

from collections.abc import Iterable, Iterator
from itertools import chain

from bot.model.base import Json
from bot.nlu.amending import SAID_ONCE
from bot.nlu.candidates import Candidate
from bot.nlu.doubts import (
    after_the_order,
    grounds_of,
    is_a_drill_by_hearsay,
    is_a_remark,
    is_doubtful,
    is_open_to_question,
    leaves_over,
)
from bot.nlu.frames import CHANGES, Cue, cues_in
from bot.nlu.literals import core_of
from bot.nlu.ranking import Option, Ranking
from bot.nlu.reading import Reading, understood, unsure
from bot.nlu.repairs import FOR_JOBS, FOR_NODES, REPAIRS
from bot.nlu.sentence import (
    ASKING,
    NAMES,
    PADDING,
    PLACES,
    STOPPING,
    TARGETS,
    Sentence,
    kinds,
    wording,
)
from bot.nlu.vetoes import FORBIDDING, NO_REQUEST, Veto, may_be_past
from bot.operations import OPERATIONS

SURE_OF_A_CHANGE = 0.85
SURE_OF_A_LAST_WORD = 0.5
"""A repair that ends a message is seldom chatter, whatever story led up to it."""
SURE_OF_WHICH_REPAIR = 0.9
"""Its share among the requests. Many repairs have an opposite, which one word more can mean: "take it off pause"."""
SURE_OF_A_REPAIR_AND_MORE = 0.975
"""Words that follow an order can turn it into a remark, unless it is asked for or they give its reason."""
SURE_OF_A_DESCRIBED_REPAIR = 0.98
"""With no verb for it, as in "no new pods should land on node-2"."""
SURE_OF_A_DESCRIBED_LAST_WORD = 0.95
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

_OF_A_SYMPTOM = kinds("symptom metric resource fault because copula whether past duration")
_TELLING = kinds("past participle inflected subject said whether which copula not aspect after doubt")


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
    taken = [role for role in grounds_of(candidate) if role.slot != "service"]
    if any(role.is_a_guess or (role.span.can_be("misspelt") and role.slot != "env") for role in taken):
        return False
    is_told = may_be_past(candidate.cue.span, ranking.sentence) and "dry_run" not in candidate.slots
    if is_told or is_doubtful(ranking.sentence, candidate.cue):
        return False
    if leaves_over(ranking, candidate, candidate.cue) or is_a_drill_by_hearsay(
        ranking.sentence, candidate, candidate.cue
    ):
        return False
    if candidate.cue.action in REPAIRS and is_open_to_question(ranking, candidate, candidate.cue):
        return False
    reading = ranking.reading(candidate)
    has_a_reason = (known := understood(reading)) is not None and known.inexact and bool(known.reason)
    has_no_verb = candidate.cue.action != "amend" and all(frame.alone and has_a_reason for frame in option.frames)
    if has_no_verb and (candidate.action not in REPAIRS or reading.doubt):
        return False
    rivals = (
        each for each in ranking.options if each.candidate.action == candidate.action and not each.candidate.lacks
    )
    named = (
        each for each in rivals if not any(role.is_a_guess and role.slot == "fault" for role in each.candidate.roles)
    )
    if candidate.lacks and any(each.probability >= PLAUSIBLE for each in named):
        return False  # a button is quicker than a question
    if reading.doubt:  # it goes on to ask, so only the action has to be right
        alike = (each.probability for each in ranking.options if each.candidate.action == candidate.action)
        return sum(alike) >= SURE_OTHERWISE
    if candidate.cue.action in REPAIRS and (has_a_reason or not all(frame.alone for frame in option.frames)):
        return _is_sure_of_a_repair(ranking, option, candidate.cue, has_no_verb)
    return option.probability >= (SURE_OF_A_DESCRIBED_REPAIR if has_no_verb else SURE_OF_A_CHANGE)


def _is_sure_of_a_repair(ranking: Ranking, option: Option, cue: Cue, has_no_verb: bool) -> bool:
    rest = after_the_order(ranking.sentence, option.candidate)
    if has_no_verb:
        return option.probability >= (SURE_OF_A_DESCRIBED_REPAIR if rest.spans else SURE_OF_A_DESCRIBED_LAST_WORD)
    is_asked_for = ranking.sentence.clauses[cue.span.clause].has("request") or "dry_run" in option.candidate.slots
    least = SURE_OF_A_REPAIR_AND_MORE
    is_explained = rest.has("symptom") and (rest.spans[0].clause > cue.span.clause or rest.spans[0].can_be("resource"))
    if not rest.spans or (is_explained and rest.kinds <= _OF_A_SYMPTOM):
        least = SURE_OF_A_LAST_WORD
    elif is_asked_for or is_explained or len(rest.spans) <= 2 or rest.spans[0].kind == "because":
        least = SURE_OF_WHICH_REPAIR
    rivals = (each for each in ranking.options if each.candidate.cue and not _is_a_poorer_form(each, option))
    requests = sum(each.probability for each in rivals)
    return option.probability >= max(least, SURE_OF_WHICH_REPAIR * requests)


def _is_a_poorer_form(other: Option, best: Option) -> bool:
    """Whether it is the same repair with a value missing, or with one in a role that no word gives it."""
    is_guessed = any(role.is_a_guess for role in grounds_of(other.candidate))
    return (
        other is not best
        and other.candidate.action == best.candidate.action
        and bool(other.candidate.lacks or is_guessed)
    )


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
        is_for_later = veto.kind == "condition" and not (is_told or sentence.may_have("unknown", "past"))
        is_meant = veto.kind == "conflict" or is_for_later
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
    own = [] if veto or _only_speaks_of_a_repair(ranking) else _for_the_target(ranking)
    first = [each for each in likely if each is likely[0] or any(each.action == other.action for other in own)]
    last = _last_resort(ranking) if looks and not (stops or own or likely) else []
    return [*stops, *(looks[:1] if is_a_symptom else []), *first, *own, *likely, *looks, *last]


def _last_resort(ranking: Ranking) -> list[Reading]:
    """A repair that has all its values. Only a score near 1 says that a word for the past or a veto was misread."""
    is_told = ranking.sentence.may_have("past", "participle", "inflected", "not")
    for option in (each for each in ranking.options if each.candidate.action in REPAIRS and not each.candidate.lacks):
        candidate, vetoed = option.candidate, option.veto and option.veto.kind
        least = SURE_OF_A_DESCRIBED_REPAIR if is_told or vetoed in FORBIDDING else POSSIBLE / 2
        is_refused = vetoed in ("negation", "quotation") or is_a_remark(ranking.sentence, candidate)
        if option.probability >= least and not is_refused:
            return [reading for reading in [ranking.reading(candidate)] if not reading.doubt]
    return []


def _likely(ranking: Ranking, meant: str | None) -> Iterator[Reading]:
    """The readings that are worth a button. Those of the action that is `meant` need no score."""
    stops = [option for option in _stops(ranking)[:1] if option.probability >= STOP_IS_OFFERED_FIRST]
    whole = {option.candidate.action for option in ranking.options[:MOST_OFFERS] if not option.candidate.lacks}
    least = RIVAL if _only_speaks_of_a_repair(ranking) else 0
    for option in (*stops, *ranking.options):
        candidate = option.candidate
        is_meant = candidate.action == meant and not (
            candidate.lacks or any(role.is_a_guess for role in candidate.roles)
        )
        is_likely = is_meant or option.probability >= _least_to_offer(ranking, option)
        if is_likely and candidate.action in CHANGES and candidate.action != "recover":
            is_spoken_of = candidate.action in REPAIRS and is_a_remark(ranking.sentence, candidate)
            is_likely = option.probability >= (SURE_OF_WHICH_REPAIR if is_spoken_of else least)
        if is_likely and _may_be_offered(ranking, option) and not (candidate.lacks and candidate.action in whole):
            reading = ranking.reading(candidate)
            is_usable = understood(reading) or reading.action == "help"
            yield from reading.choices or ([reading] if is_usable and not _changes_nothing(ranking, reading) else [])
            if is_usable and any(role.slot == "value" and role.span.can_be("loose") for role in candidate.roles):
                yield reading.each(lambda each: each.but(value=core_of(str(each.values["value"]))))


def _only_speaks_of_a_repair(ranking: Ranking) -> bool:
    """Whether the likeliest change is a repair that is not asked for. Then a less likely one is hardly meant."""
    best = next((option for option in ranking.options if option.candidate.action in CHANGES), None)
    if best is None or best.candidate.action not in REPAIRS or ranking.sentence.has("request"):
        return False
    return is_a_remark(ranking.sentence, best.candidate)


def _least_to_offer(ranking: Ranking, option: Option) -> float:
    """A button needs more than a chance if it names nothing, or if the message may well say no, or only report."""
    candidate, sentence = option.candidate, ranking.sentence
    clause = sentence.clauses[candidate.cue.span.clause] if candidate.cue else sentence
    says_no = clause.may_have("not") or sentence.may_have("withdraw", "reject")
    is_a_report = (sentence.spans[-1].kind == "aspect" and not option.frames) or clause.may_have("past", "participle")
    is_refused = ranking.options[0].candidate.action == "none" and (says_no or is_a_report)
    is_spelt_out = option.frames and not (candidate.lacks or any(role.is_a_guess for role in candidate.roles))
    is_spelt_out = is_spelt_out and not (clause.may_have(*_TELLING) or sentence.has("mark"))
    if candidate.action in REPAIRS and is_spelt_out and (clause.has(*TARGETS) or not sentence.has("past")):
        return LIKELY if is_refused else POSSIBLE / 2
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
