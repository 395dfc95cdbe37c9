"""The `Chat` port for WeCom."""

from adapters.chat.base import BaseChat, needing_store
from adapters.wecom import cards
from adapters.wecom.sending import ReplySender
from adapters.wecom.settings import WeComSettings
from adapters.wecom.socket_mode import SocketMode
from adapters.wecom.webhook import Webhook
from bot.model.card import Card
from bot.model.chat import Abilities, Credentials, DirectoryEntry, Host, Posted
from bot.model.errors import CardGone

ABILITIES = {
    "socket": Abilities(edits=False, takes_text=False, answers_taps=True, whispers="directly", one_connection=True),
    "webhook": Abilities(edits=False, buttons_unprompted=False, takes_text=False, answers_taps=True, whispers="never"),
}


class WeComChat(BaseChat):
    Settings = WeComSettings
    SOCKET_ENTRANCE = "connects out, and needs no address"

    def __init__(self, settings: WeComSettings, host: Host) -> None:
        self.abilities = ABILITIES[settings.mode]
        self._keys = ("bot_id", *settings.SECRETS_OF_MODE[settings.mode])
        self._sender = SocketMode(settings, host) if settings.mode == "socket" else ReplySender(settings, host)
        if isinstance(self._sender, SocketMode):
            self.link = self._sender.link
        else:
            self.mount, self._webhook = "/hooks/wecom", Webhook(settings, host).handle
        if settings.directory:
            self.directory = _userid_as_staff_id

    def check(self) -> Credentials:
        """Try nothing: WeCom checks the secret only in a subscription, which would evict a running Muster."""
        return Credentials(untried=self._keys)

    def post(self, posted: Posted) -> str:
        posted = posted.model_copy(update={"card": cards.confirmable_if_whole(posted.card)})
        with needing_store("what was sent is not known"):
            self._sender.post(posted)
        return cards.task_id(posted)

    def update(self, handle: str, card: Card) -> None:
        raise CardGone("WeCom lets a card be replaced only in answer to a tap")


def _userid_as_staff_id(user_id: str) -> DirectoryEntry:
    """The `Directory` port. A userid can be trusted, since only an administrator sets it."""
    return DirectoryEntry(staff_id=user_id)
