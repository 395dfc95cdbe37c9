"""The `Chat` port for Slack."""

from contextlib import suppress
from functools import partial

from adapters.chat import words
from adapters.chat.base import BaseChat, needing_store
from adapters.slack.api import Api, SlackDirectory
from adapters.slack.inbound import PLATFORM, dispatcher, message_key
from adapters.slack.settings import SlackSettings
from adapters.slack.socket_mode import SocketMode
from adapters.slack.webhook import Webhook
from bot.model.card import Card
from bot.model.chat import Abilities, Credentials, Host, Posted
from bot.model.errors import DeliveryError
from bot.model.message import Conversation, Message, Tap

RECENT_ENTRIES = 100
TAP_AGAIN = Card(title=words.SLACK_TAP_LOST, tone="warning")


class SlackChat(BaseChat):
    Settings = SlackSettings
    SOCKET_ENTRANCE = "Socket Mode, which needs no address"
    abilities = Abilities(progress_updates=2)  # all cards share about 50 updates a minute

    def __init__(self, settings: SlackSettings, host: Host) -> None:
        self._host, self._app_token = host, settings.app_token
        self._api = Api(settings)
        dispatch = dispatcher(host, str(settings.api_url), self._ask_to_tap_again)
        if settings.mode == "socket":
            assert settings.app_token is not None
            self.link = SocketMode(dispatch, partial(self._api.socket_address, settings.app_token), host.now)
        else:
            assert settings.signing_secret is not None
            self.mount, self._webhook = "/hooks/slack", Webhook(dispatch, settings.signing_secret, host.now).handle
        if settings.directory:
            self.directory = SlackDirectory(self._api)

    def check(self) -> Credentials:
        self._api.own_team()
        if self._webhook:
            return Credentials(accepted=("bot_token",), untried=("signing_secret",))
        assert self._app_token is not None
        self._api.socket_address(self._app_token)  # an address that is never opened takes no events
        return Credentials(accepted=("bot_token", "app_token"))

    def post(self, posted: Posted) -> str:
        place = posted.conversation
        if posted.private_to and not place.direct:
            return self._post_privately(posted.card, place, posted.private_to)
        answer = self._api.send(
            "chat.postMessage",
            posted.card,
            channel=place.channel,
            thread_ts=place.thread,
            mrkdwn=False,
            unfurl_links=False,
            unfurl_media=False,
        )
        # Slack's channel, not ours: a post to a user's id lands in a direct channel, which an update has to name.
        return message_key(answer.get("channel", ""), answer.get("ts", ""))

    def update(self, handle: str, card: Card) -> None:
        channel, _, ts = handle.partition(":")
        self._api.send("chat.update", card, channel=channel, ts=ts)

    def _ask_to_tap_again(self, tap: Tap) -> None:
        place, user = tap.conversation, tap.sender.user_id
        with suppress(DeliveryError):  # Slack still marks the tap as failed
            self._api.send("chat.postEphemeral", TAP_AGAIN, channel=place.channel, user=user, thread_ts=place.thread)

    def _post_privately(self, card: Card, place: Conversation, user: str) -> str:
        # Slack accepts an ephemeral message for a thread that has no reply yet, and never shows it.
        thread = place.thread if self._has_reply(place) else None
        answer = self._api.send("chat.postEphemeral", card, channel=place.channel, user=user, thread_ts=thread)
        return message_key(place.channel, answer.get("message_ts", ""))

    def _has_reply(self, place: Conversation) -> bool:
        """Whether the thread is known to hold more than the mention that would start it."""
        if place.thread is None:
            return False
        with needing_store("a private card cannot be placed"):
            recent = self._host.history(PLATFORM, RECENT_ENTRIES)
        public = (entry for entry in recent if isinstance(entry, Message) or not entry.private_to)
        root = message_key(place.channel, place.thread)
        return any(entry.conversation == place and entry.key != root for entry in public)
