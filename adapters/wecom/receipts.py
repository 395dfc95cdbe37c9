from adapters.wecom.text import digest
from bot.model.card import Card
from bot.model.chat import Host, Posted
from bot.model.message import Conversation

# Past this the text has scrolled away, and had better come again with its buttons.
KEEP_S = 3600


class Receipts:
    """Remembers that a card's text has arrived, so that its buttons may follow alone: in another try, or on Refresh."""

    def __init__(self, host: Host) -> None:
        self._host = host

    def note_text(self, posted: Posted) -> None:
        self._host.memos.put(_key(posted), "sent", KEEP_S)

    def has_text(self, posted: Posted) -> bool:
        return self._host.memos.get(_key(posted)) is not None

    def note_plan(self, chat: Conversation, card: Card) -> None:
        """Record that the chat was shown this card's whole plan, though without buttons."""
        if key := _plan_key(chat, card):
            self._host.memos.put(key, "sent", KEEP_S)

    def has_plan(self, chat: Conversation, card: Card) -> bool:
        key = _plan_key(chat, card)
        return key is not None and self._host.memos.get(key) is not None

    def unsent(self, posted: Posted) -> Card:
        """What is still to be shown of the card."""
        only_buttons = {"lines": (), "excerpt": "", "chart": None, "stages": ()}
        return posted.card.model_copy(update=only_buttons) if self.has_text(posted) else posted.card


def _key(posted: Posted) -> str:
    return f"wecom:text:{posted.key}"


def _plan_key(chat: Conversation, card: Card) -> str | None:
    confirm = next((button for button in card.buttons if button.action == "confirm"), None)
    return f"wecom:plan:{digest(f'{chat.channel} {confirm.value}')}" if confirm else None
