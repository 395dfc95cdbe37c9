"""The `Chat` port for WeCom."""

from typing import ClassVar

from pydantic import BaseModel

from adapters.wecom import markdown, template
from adapters.wecom.settings import WeComSettings
from adapters.wecom.socket_mode import SocketMode
from adapters.wecom.webhook_mode import WebhookMode
from bot.model.card import Card
from bot.model.chat import (
    Abilities,
    Credentials,
    Directory,
    DirectoryEntry,
    Host,
    Link,
    Posted,
    WebRequest,
    WebResponse,
)
from bot.model.errors import CardGone, DeliveryError, StoreUnavailable

ABILITIES = {
    "socket": Abilities(edits=False, takes_text=False, answers_taps=True, whispers="directly", one_connection=True),
    "webhook": Abilities(edits=False, buttons_unprompted=False, takes_text=False, answers_taps=True, whispers="never"),
}


class WeComChat:
    Settings: ClassVar[type[BaseModel]] = WeComSettings
    mount: str | None = None
    link: Link | None = None
    directory: Directory | None = None

    def __init__(self, settings: BaseModel, host: Host) -> None:
        wecom = WeComSettings.model_validate(settings)
        self.abilities = ABILITIES[wecom.mode]
        self._keys = ("bot_id", *wecom.SECRETS_OF_MODE[wecom.mode])
        self._mode = SocketMode(wecom, host) if wecom.mode == "socket" else WebhookMode(wecom, host)
        if isinstance(self._mode, SocketMode):
            self.link = self._mode.link
        else:
            self.mount = "/hooks/wecom"
        if wecom.directory:
            self.directory = _userid_as_staff_id

    def entrance(self, base_url: str) -> str:
        return f"{base_url.rstrip('/')}{self.mount}" if self.mount else "connects out, and needs no address"

    def check(self) -> Credentials:
        """WeCom takes the secret only in a subscription, and that would throw out the Muster that is connected."""
        return Credentials(untried=self._keys)

    def handle(self, request: WebRequest) -> WebResponse:
        return self._mode.webhook.handle(request) if isinstance(self._mode, WebhookMode) else WebResponse(404)

    def post(self, posted: Posted) -> str:
        posted = posted.model_copy(update={"card": markdown.confirmable_if_whole(posted.card)})
        try:
            self._mode.post(posted)
        except StoreUnavailable as error:
            raise DeliveryError("The database is unavailable, so what was sent is not known") from error
        return template.task_id(posted)

    def update(self, handle: str, card: Card) -> None:
        raise CardGone("WeCom lets a card be replaced only in answer to a tap")


def _userid_as_staff_id(user_id: str) -> DirectoryEntry:
    """Only an administrator sets a userid."""
    return DirectoryEntry(staff_id=user_id)
