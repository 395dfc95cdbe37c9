"""The `Chat` port for DingTalk."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import ClassVar

from pydantic import BaseModel

from adapters.dingtalk.api import Api
from adapters.dingtalk.clicks import Clicks
from adapters.dingtalk.directory import look_up
from adapters.dingtalk.frames import Frames
from adapters.dingtalk.sending import CardSender
from adapters.dingtalk.settings import DingTalkSettings
from adapters.dingtalk.stream import Stream
from adapters.dingtalk.webhook import Webhook
from bot.model.card import Card
from bot.model.chat import Abilities, Credentials, Directory, Host, Link, Posted, WebRequest, WebResponse
from bot.model.errors import DeliveryError, StoreUnavailable

CLICK_ANSWERED_WITHIN_S = 2


class DingTalkChat:
    Settings: ClassVar[type[BaseModel]] = DingTalkSettings
    mount: str | None = None
    link: Link | None = None
    directory: Directory | None = None

    def __init__(self, settings: BaseModel, host: Host) -> None:
        dingtalk = DingTalkSettings.model_validate(settings)
        self._api = api = Api(dingtalk, host.now)
        self._cards = CardSender(dingtalk, api, host)
        self._webhook = Webhook(dingtalk, host)
        self.abilities = _abilities(dingtalk)
        if dingtalk.mode == "socket":
            self.link = Stream(dingtalk, api, Frames(dingtalk, host, Clicks(dingtalk, host, self._cards)))
        else:
            self.mount = "/hooks/dingtalk"
        if dingtalk.directory:
            self.directory = partial(look_up, api)

    def entrance(self, base_url: str) -> str:
        return f"{base_url.rstrip('/')}{self.mount}" if self.mount else "Stream mode, which needs no public address"

    def check(self) -> Credentials:
        self._api.token()
        return Credentials(accepted=("client_id", "client_secret"), untried=("corp_id",))

    def handle(self, request: WebRequest) -> WebResponse:
        return self._webhook.handle(request) if self.mount else WebResponse(404)

    def post(self, posted: Posted) -> str:
        with _later_without_the_store():
            return self._cards.post(posted)

    def update(self, handle: str, card: Card) -> None:
        with _later_without_the_store():
            self._cards.update(handle, card)


def _abilities(settings: DingTalkSettings) -> Abilities:
    streams = settings.mode == "socket"
    own_template = streams and settings.card_template_id is not None
    return Abilities(
        progress_updates=1,
        whispers="directly",
        buttons=streams,
        confirms=streams,
        takes_text=own_template,
        answers_taps=own_template,
        settle_s=CLICK_ANSWERED_WITHIN_S if streams else 0,
    )


@contextmanager
def _later_without_the_store() -> Iterator[None]:
    try:
        yield
    except StoreUnavailable as error:
        raise DeliveryError("The database is unavailable, so a card's buttons cannot be recorded") from error
