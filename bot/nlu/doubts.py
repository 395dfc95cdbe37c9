from collections.abc import Iterable, Sequence

from bot.nlu.reading import Reading, ReadingDoubt
from bot.nlu.spans import Span, wording
from bot.nlu.vocabulary import Vocabulary

_MOST_QUOTED = 80


class Unsettled(Exception):
    """The text cannot be taken as it stands, so the person has to be asked. The arguments make a `ReadingDoubt`."""

    def __init__(self, kind: str, spans: Iterable[Span] = (), **details: object) -> None:
        super().__init__(kind)
        self.doubt = ReadingDoubt.model_validate({"kind": kind, "words": wording(spans)[:_MOST_QUOTED], **details})

    @property
    def intent(self) -> Reading:
        return Reading(action="clarify", doubt=self.doubt)


def unknown_name(name: Sequence[Span], intent: Reading, vocabulary: Vocabulary) -> Unsettled:
    candidates = vocabulary.services_like(wording(name))
    return Unsettled("unknown_name", name, partial=intent.but(service=None, pod=None), candidates=candidates)
