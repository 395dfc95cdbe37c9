"""Finds the cues of each action's frames in a message."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.model.action import WORKLOAD, Action, Frame
from bot.nlu.repairs import REPAIRS
from bot.nlu.sentence import NOTHING, Sentence, Span
from bot.operations import OPERATIONS
from bot.questions import QUESTIONS

_MOST_CUES = 4


class Recover(Action):
    """Ends a drill or a temporary change. It is a decision on a task, and no operation."""

    name = "recover"
    takes = WORKLOAD | {"node"}
    frames = (
        Frame("recover", "recover node-1"),
        Frame("stop|undo|reject|rollback|step|harm|withdraw|ending drill|fault|inject|strain|full", "abort the drill"),
        Frame("stop|reject|suspend drain|drill", "stop the drain"),
        Frame("stop|undo", "end now", alone=True),
    )


CHANGES: dict[str, type[Action]] = {name: action for name, action in OPERATIONS.items() if action.frames}
CHANGES |= {Recover.name: Recover, **REPAIRS}
SPOKEN: dict[str, type[Action]] = CHANGES | {name: action for name, action in QUESTIONS.items() if action.frames}
_GROUPS = {
    frame.pattern: [frozenset(group.split("|")) for group in frame.pattern.split() if group != "^"]
    for action in SPOKEN.values()
    for frame in action.frames
}


class Cue(NamedTuple):
    """The word at which a message may ask for an action."""

    action: str
    span: Span
    frame: Frame | None
    """None if no frame fits. Then a change can be offered, but only a repair can be sure."""


def cues_in(sentence: Sentence) -> Iterator[Cue]:
    return (cue for action in SPOKEN.values() for cue in cues_of(action, sentence))


def cues_of(action: type[Action], sentence: Sentence) -> list[Cue]:
    """The cues of its surest frames. Failing those, another word stands in, as the verb may be a new one."""
    found: dict[Span, Frame | None] = {}
    for frame in action.frames:
        if not any(map(sentence.possible_kinds.isdisjoint, _GROUPS[frame.pattern])):
            found |= {span: frame for span in _fitting(frame, sentence)[-_MOST_CUES:] if span not in found}
    cues = list(found.items())[:_MOST_CUES] or [(span, None) for span in _stand_ins(action, sentence)]
    return [Cue(action.name, span, frame) for span, frame in cues]


def _stand_ins(action: type[Action], sentence: Sentence) -> list[Span]:
    """The last target. A repair is often described after the story that names it, so later clauses stand in too."""
    if action.name in REPAIRS and not sentence.may_have(*REPAIRS[action.name].signs.split()):
        return []
    target = (sentence.targets or sentence.spans)[-1]
    if action.name not in REPAIRS:
        return [target]
    later = [clause.spans[-1] for clause in sentence.clauses[target.clause + 1 :] if clause.opening is not NOTHING]
    return [target, *later[-_MOST_CUES:]]


def _fitting(frame: Frame, sentence: Sentence) -> list[Span]:
    spans = [span for span in sentence.spans if not _GROUPS[frame.pattern][0].isdisjoint(span.meanings)]
    return [span for span in spans if "^" not in frame.pattern or sentence.clauses[span.clause].opening is span]
