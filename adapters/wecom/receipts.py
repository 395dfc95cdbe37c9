from bot.model.card import Card
from bot.model.chat import Host, Posted

# Past this the text has scrolled away, and had better come again with its buttons.
KEEP_S = 3600


class Receipts:
    """Remembers that a card's text has arrived, so that another try sends only its buttons."""

    def __init__(self, host: Host) -> None:
        self._host = host

    def note_text(self, posted: Posted) -> None:
        self._host.memos.put(_key(posted), "sent", KEEP_S)

    def has_text(self, posted: Posted) -> bool:
        return self._host.memos.get(_key(posted)) is not None

    def unsent(self, posted: Posted) -> Card:
        """What is still to be shown of the card."""
        only_buttons = {"lines": (), "excerpt": "", "chart": None, "stages": ()}
        return posted.card.model_copy(update=only_buttons) if self.has_text(posted) else posted.card


def _key(posted: Posted) -> str:
    return f"wecom:text:{posted.key}"
