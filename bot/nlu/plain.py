"""Tells an order that has no word to spare. Nothing in it can take it back, so a lower score makes it sure."""

from bot.nlu.candidates import Candidate
from bot.nlu.frames import CHANGES
from bot.nlu.repairs import is_of
from bot.nlu.sentence import NAMES, NOTHING, VERBS, Sentence, Span, Words, kinds

_COURTESY = kinds("polite request urge greeting ticket plea")
_LINKS = _COURTESY | kinds("to for by in of way pods article kind filler whatif")
_EVIDENCE = kinds("symptom metric resource occasion fault")
_OF_A_REASON = _COURTESY | _EVIDENCE | kinds("because copula filler article of in aspect strain")


def is_plain(sentence: Sentence, candidate: Candidate) -> bool:
    """Whether the message is a verb with its values, and beside that only courtesy and a reason in known words."""
    if (cue := candidate.cue) is None or candidate.action not in CHANGES:
        return False
    used = {cue.span, *(role.span for role in candidate.roles if role.slot)}
    used.update(span for span in sentence.clauses[cue.span.clause].spans if is_of(candidate.action, span))
    used.update(span for span in sentence.spans if candidate.action == "recover" and span.can_be("drain"))
    for former in (span for span in sentence.of_kind("tag", "size") if sentence.before(span).kind == "from"):
        used |= {former, sentence.before(former)}
    rests = [Words([span for span in clause.spans if span not in used]) for clause in sentence.clauses]
    if cue.action == "amend":  # "make it 3"
        return (
            len(rests) == 1 and rests[0].kinds <= _LINKS - {"by", "way"} | {"set"} and not sentence.may_have("present")
        )
    if cue.span.can_be("ordered"):  # its clause was matched as a whole: "drain node-2, it's a drill"
        return all(rest.kinds <= _LINKS | {"drill", "copula"} for rest in rests)
    if cue.frame is None or cue.frame.alone or not _is_imperative(sentence, cue.span):
        return False
    if candidate.action == "replace-pod" and "pod" not in candidate.slots:
        return False  # "restart the cart pod" may be about all of them
    if any(role.is_a_guess and role.span.kind == "tag" for role in candidate.roles):
        return False  # v12 may be a tag or a revision
    others = (rest for index, rest in enumerate(rests) if index != cue.span.clause)
    return rests[cue.span.clause].kinds <= _LINKS and all(rest.kinds <= _LINKS or _is_a_reason(rest) for rest in others)


def _is_imperative(sentence: Sentence, verb: Span) -> bool:
    """Chinese puts the names first. "Set" and "take" order a change only with "to"."""
    leading = sentence.before(verb, _COURTESY | {"whatif"} | (set() if verb.text.isascii() else NAMES))
    is_a_verb = verb.kind in VERBS and (verb.kind != "set" or sentence.clauses[verb.clause].has("to"))
    return is_a_verb and leading is NOTHING and not verb.can_be("everyday", "inflected", "participle")


def _is_a_reason(words: Words) -> bool:
    """As "connection leak" is. In "cart's database is down", the target may be something else."""
    is_of_the_target = not words.may_have("neighbour", "harm")
    return words.kinds <= _OF_A_REASON and words.has(*_EVIDENCE) and is_of_the_target
