"""The `Chat` port for WeCom."""

from typing import ClassVar

from pydantic import BaseModel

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
    Settings: ClassVar[type[BaseModel]] = WeComSettings
    SOCKET_ENTRANCE = "connects out, and needs no address"

    def __init__(self, settings: BaseModel, host: Host) -> None:
        wecom = WeComSettings.model_validate(settings)
        self.abilities = ABILITIES[wecom.mode]
        self._keys = ("bot_id", *wecom.SECRETS_OF_MODE[wecom.mode])
        self._sender = SocketMode(wecom, host) if wecom.mode == "socket" else ReplySender(wecom, host)
        if isinstance(self._sender, SocketMode):
            self.link = self._sender.link
        else:
            self.mount, self._webhook = "/hooks/wecom", Webhook(wecom, host).handle
        if wecom.directory:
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
