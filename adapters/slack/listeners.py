"""The Bolt app. It takes payloads that are known to be Slack's, by whichever transport they came."""

import logging
import re
import traceback
from collections.abc import Callable

from pydantic import ValidationError
from slack_bolt import Ack, App, BoltRequest, BoltResponse
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.error import BoltUnhandledRequestError
from slack_sdk import WebClient

from adapters.slack import inbound
from adapters.slack.payloads import Outline
from bot.model.base import Json
from bot.model.chat import Host
from bot.model.errors import StoreUnavailable
from bot.model.message import Tap

log = logging.getLogger(__name__)
# Bolt warns of things that are meant, such as its being given no token.
bolt_log = logging.getLogger("adapters.slack.bolt")
bolt_log.setLevel(logging.ERROR)

ANY_NAME = re.compile(".*")
USED_TYPES = ("url_verification", "event_callback", "block_actions", "")  # a command has no type

# A command also arrives from places where the bot cannot post, and nothing in it tells them apart.
COMMAND_RECEIPT = (
    "No answer here? Invite me to this channel, or look in our direct messages.\n"
    "没有回复？请邀请我加入本频道，或查看私信。"
)


def build_app(host: Host, api_url: str, on_lost_tap: Callable[[Tap], None]) -> App:
    app = App(
        name="muster",
        logger=bolt_log,
        client=WebClient(base_url=api_url),
        process_before_response=True,
        raise_error_for_unhandled_request=True,
        authorize=_authorize,
        request_verification_enabled=False,
        ssl_check_enabled=False,
        ignoring_self_events_enabled=False,
        attaching_function_token_enabled=False,
        attaching_conversation_kwargs_enabled=False,
    )
    app.error(_answer_error)

    @app.event("app_mention")
    @app.event("message")
    def on_message(body: Json) -> None:
        if message := inbound.read_event(body):
            host.receive(message)

    @app.command(ANY_NAME)
    def on_command(body: Json, ack: Ack) -> None:
        host.receive(inbound.read_command(body, host.now()))
        ack(text=COMMAND_RECEIPT, response_type="ephemeral")

    @app.block_action(ANY_NAME)
    def on_tap(body: Json, ack: Ack) -> None:
        if tap := inbound.read_tap(body):
            try:
                host.tap(tap)
            except StoreUnavailable:
                on_lost_tap(tap)  # Slack sends an event again, but never a tap
                raise
        ack()

    return app


def dispatch(app: App, payload: Json) -> BoltResponse:
    """The status is 200 only once whatever the payload asks for is stored."""
    try:
        if Outline.model_validate(payload).type not in USED_TYPES:
            return BoltResponse(status=200)
        # "socket_mode" is Bolt's name for a body that is already verified and decoded.
        # It gets no headers: they are not signed, and one of them would skip the listener.
        request = BoltRequest(body=payload, mode="socket_mode")
    except (ValueError, TypeError, LookupError, AttributeError):  # Bolt reads a body without checking its types
        return BoltResponse(status=400)
    return app.dispatch(request)


def _authorize() -> AuthorizeResult:
    """Listeners never call Slack, so they get no token. Given one, Bolt would call `auth.test`."""
    return AuthorizeResult(enterprise_id=None, team_id=None)


def _answer_error(error: Exception) -> BoltResponse:
    if isinstance(error, BoltUnhandledRequestError):
        # Slack turns off a subscription that keeps failing.
        return BoltResponse(status=200)
    if isinstance(error, ValidationError):
        return BoltResponse(status=400)
    if isinstance(error, StoreUnavailable):
        log.warning("A delivery from Slack was turned away, because the database is unavailable")
        return BoltResponse(status=503)
    # The error's own text is left out, since it may quote the request.
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("A delivery from Slack failed with %s\n%s", type(error).__name__, frames)
    return BoltResponse(status=500)
