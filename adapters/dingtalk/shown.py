"""Remembers what each card offers, since a click brings back only a card's id and a button's name."""

from typing import Self

from adapters.dingtalk import PLATFORM
from adapters.dingtalk.layout import named_buttons
from bot.model.base import Frozen
from bot.model.card import Card
from bot.model.chat import Memos
from bot.model.message import Conversation

KEEP_S = 14 * 24 * 3600


class Shown(Frozen):
    conversation: Conversation
    reference: str
    values: dict[str, str] = {}
    """Of each button that the card has ever had, by name, since a client may be behind."""
    has_input: bool = False
    replaced: bool = False

    @classmethod
    def recall(cls, memos: Memos, track_id: str) -> Self | None:
        memo = memos.get(f"{PLATFORM}:card:{track_id}")
        return cls.model_validate_json(memo) if memo else None

    def remember(self, memos: Memos, track_id: str) -> None:
        memos.put(f"{PLATFORM}:card:{track_id}", self.model_dump_json(), KEEP_S)

    def can_show(self, card: Card) -> bool:
        """Whether each click would still mean what it meant to someone who saw an earlier state."""
        same_values = all(self.values.get(name, value) == value for name, value in _values(card).items())
        return card.reference == self.reference and same_values and not self.replaced

    def showing(self, card: Card) -> Self:
        return self.model_copy(update={"values": self.values | _values(card), "has_input": bool(card.feedback_hint)})


def _values(card: Card) -> dict[str, str]:
    return {name: button.value for name, button in named_buttons(card).items()}
