from collections.abc import Iterable

from bot.model.intent import Doubt, Intent
from bot.nlu.spans import Span, wording

_MOST_QUOTED = 80


class Unsettled(Exception):
    """The text cannot be taken as it stands, so the person has to be asked."""

    def __init__(
        self, kind: str, spans: Iterable[Span] = (), partial: Intent | None = None, candidates: tuple[str, ...] = ()
    ) -> None:
        super().__init__(kind)
        self.doubt = Doubt.model_validate(
            {"kind": kind, "words": wording(spans)[:_MOST_QUOTED], "partial": partial, "candidates": candidates}
        )

    @property
    def intent(self) -> Intent:
        return Intent(action="clarify", doubt=self.doubt)
