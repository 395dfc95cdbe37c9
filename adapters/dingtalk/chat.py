"""The `Chat` port for DingTalk."""

from adapters.chat.base import BaseChat, needing_store
from adapters.dingtalk.api import Api
from adapters.dingtalk.inbound import Clicks
from adapters.dingtalk.sending import CardSender
from adapters.dingtalk.settings import DingTalkSettings
from adapters.dingtalk.socket_mode import SocketMode
from adapters.dingtalk.webhook import Webhook
from bot.model.card import Card
from bot.model.chat import Abilities, Credentials, Host, Posted

CLICK_ANSWERED_WITHIN_S = 2


class DingTalkChat(BaseChat):
    Settings = DingTalkSettings
    SOCKET_ENTRANCE = "Stream mode, which needs no public address"

    def __init__(self, settings: DingTalkSettings, host: Host) -> None:
        self._api = api = Api(settings, host.now)
        self._cards = CardSender(settings, api, host)
        self.abilities = _abilities(settings)
        if settings.mode == "socket":
            self.link = SocketMode(settings, api, host, Clicks(settings, host, self._cards))
        else:
            self.mount, self._webhook = "/hooks/dingtalk", Webhook(settings, host).handle
        if settings.directory:
            self.directory = api.look_up

    def check(self) -> Credentials:
        self._api.tokens.get()
        return Credentials(accepted=("client_id", "client_secret"), untried=("corp_id",))

    def post(self, posted: Posted) -> str:
        with needing_store("a card's buttons cannot be recorded"):
            return self._cards.post(posted)

    def update(self, handle: str, card: Card) -> None:
        with needing_store("a card's buttons cannot be recorded"):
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
