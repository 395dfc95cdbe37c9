"""Words the evidence that several causes share."""

from collections.abc import Iterable

from bot.model.base import Json
from bot.model.kube import KubeObject, epoch, last_seen
from bot.model.phrase import Phrase, say
from bot.model.redaction import one_line

LONGEST_MESSAGE = 260
MOST_LISTED = 4


def brief(message: str | None) -> str:
    return one_line(message or "", LONGEST_MESSAGE)


def listed(names: Iterable[object]) -> str:
    distinct = list(dict.fromkeys(map(str, names)))
    return ", ".join([*distinct[:MOST_LISTED], *(["…"] if len(distinct) > MOST_LISTED else [])]) or "–"


def message_of(event: KubeObject) -> str:
    return str(event.body.get("message", ""))


def event_line(event: KubeObject) -> Phrase:
    return say("change.row", at=last_seen(event), what=brief(message_of(event)))


def changed_at(condition: Json) -> float | None:
    return epoch(condition["lastTransitionTime"]) if condition.get("lastTransitionTime") else None


def ended_at(end: Json) -> float | None:
    return epoch(end["finishedAt"]) if end.get("finishedAt") else None
