"""Turns Slack's verified payloads into messages and taps, and hands them to the host."""

import logging
import re
import traceback
from collections.abc import Callable
from functools import partial
from typing import get_args
from xml.sax.saxutils import unescape

from pydantic import ValidationError
from slack_bolt import Ack, App, BoltRequest, BoltResponse
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.error import BoltUnhandledRequestError
from slack_sdk import WebClient

from adapters.chat import words
from adapters.slack.cards import action_of
from adapters.slack.payloads import BlockActions, Command, EventCallback, EventKind, Outline
from bot.model.base import Json
from bot.model.chat import Host
from bot.model.errors import StoreUnavailable
from bot.model.message import CardAction, Conversation, Message, Sender, Tap

log = logging.getLogger(__name__)
# Bolt warns of things that are meant, such as its being given no token.
bolt_log = logging.getLogger("adapters.slack.bolt")
bolt_log.setLevel(logging.ERROR)

ANY_NAME = re.compile(".*")
BOLT_TYPES = ("url_verification", "block_actions", "")  # a command has no type

PLATFORM = "slack"
SLACKBOT = "USLACKBOT"
HUMAN_SUBTYPES = (None, "file_share", "thread_broadcast")
TOKEN = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
QUOTE = re.compile(r"^(?:&gt;){3}(?s:.*)|^&gt;.*\n?", re.MULTILINE)  # three marks quote all that follows
CODE = re.compile(r"(```|`)([^`]+)\1")
# Strike-through is left alone: dropping its marks would revive words that were crossed out.
EMPHASES = (
    re.compile(r"(?<![A-Za-z0-9*])\*(?!\s)([^*\n]+)(?<!\s)\*(?![A-Za-z0-9*])"),
    re.compile(r"(?<![A-Za-z0-9_])_(?!\s)([^_\n]+)(?<!\s)_(?![A-Za-z0-9_])"),
)
OPTION_DASH = re.compile(r"(?<!\S)[—–](?=[A-Za-z])")


Dispatch = Callable[[Json], BoltResponse]
"""Handles a payload. The status is 200 only once whatever it asks for is stored."""


def dispatcher(host: Host, api_url: str, on_lost_tap: Callable[[Tap], None]) -> Dispatch:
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

    @app.command(ANY_NAME)
    def on_command(body: Json, ack: Ack) -> None:
        host.receive(read_command(body, host.now()))
        ack(text=words.COMMAND_RECEIPT, response_type="ephemeral")

    @app.block_action(ANY_NAME)
    def on_tap(body: Json, ack: Ack) -> None:
        if tap := read_tap(body):
            try:
                host.tap(tap)
            except StoreUnavailable:
                on_lost_tap(tap)  # Slack sends an event again, but never a tap
                raise
        ack()

    return partial(_dispatch, app, host)


def _dispatch(app: App, host: Host, payload: Json) -> BoltResponse:
    try:
        outline = Outline.model_validate(payload)
        if outline.type == "event_callback":
            return _on_event(host, payload)
        if outline.type not in BOLT_TYPES:
            return BoltResponse(status=200)
        # "socket_mode" is Bolt's name for a body that is already verified and decoded.
        # It gets no headers: they are not signed, and one of them would skip the listener.
        request = BoltRequest(body=payload, mode="socket_mode")
    except (ValueError, TypeError, LookupError, AttributeError):  # Bolt reads a body without checking its types
        return BoltResponse(status=400)
    return app.dispatch(request)


def _on_event(host: Host, body: Json) -> BoltResponse:
    """An event needs no `ack`, and Bolt's middleware would be a fifth of the time to its acknowledgement."""
    try:
        if body["event"]["type"] in ("app_mention", "message") and (message := read_event(body)):
            host.receive(message)
    except Exception as error:  # noqa: BLE001
        return _answer_error(error)
    return BoltResponse(status=200)


def _authorize() -> AuthorizeResult:
    """Authorize with no token, which no listener needs. Given one, Bolt would call `auth.test`."""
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


def message_key(channel: str, ts: str) -> str:
    """A message's unique key. The `event_id` is none: one message can arrive under several."""
    return f"{channel}:{ts}"


def read_event(body: Json) -> Message | None:
    """The message in an event, or None unless a person has just addressed the bot."""
    kind = EventKind.model_validate(body["event"])
    direct = kind.channel_type == "im"
    addressed = direct or kind.type == "app_mention"
    if not addressed or kind.subtype not in HUMAN_SUBTYPES or kind.bot_id or kind.edited is not None:
        return None
    callback = EventCallback.model_validate(body)
    event, installation = callback.event, callback.authorizations[0]
    if event.user in (installation.user_id, SLACKBOT):
        return None
    # The envelope's own `team_id` is no guide: in a shared channel it can be the sender's.
    external = _is_external(
        event.user_team or event.team,
        installation.team_id,
        installation.enterprise_id,
        if_unclear=callback.is_ext_shared_channel,
    )
    thread = event.thread_ts if direct else event.thread_ts or event.ts
    return Message(
        key=message_key(event.channel, event.ts),
        sender=Sender(user_id=event.user, external=external),
        conversation=Conversation(platform=PLATFORM, channel=event.channel, thread=thread, direct=direct),
        text=as_typed(event.text, bot_user=installation.user_id),
        sent_at=float(event.ts),
    )


def read_command(body: Json, now: float) -> Message:
    """The message in a slash command. Slack offers one to nobody outside the organisation, and never in a thread."""
    command = Command.model_validate(body)
    direct = _is_direct(command.channel_id)
    # A direct channel may be between two people. A post to the user's id reaches their own one with the bot.
    channel = command.user_id if direct else command.channel_id
    return Message(
        key=f"command:{command.trigger_id}",
        sender=Sender(user_id=command.user_id),
        conversation=Conversation(platform=PLATFORM, channel=channel, direct=direct),
        text=as_typed(command.text),
        sent_at=now,
    )


def read_tap(body: Json) -> Tap | None:
    """The tap in a block action, or None unless one of a card's buttons was tapped."""
    action = action_of(body["actions"][0]["action_id"])
    if action not in get_args(CardAction):
        return None
    payload = BlockActions.model_validate(body)
    user, card, button = payload.user, payload.container, payload.actions[0]
    external = _is_external(
        user.team_id,
        payload.team.id if payload.team else None,
        payload.enterprise.id if payload.enterprise else None,
        if_unclear=False,
    )
    typed = (field.value or "" for block in payload.state.values.values() for field in block.values())
    return Tap(
        key=f"{card.channel_id}:{user.id}:{button.action_ts}",
        sender=Sender(user_id=user.id, external=external),
        conversation=_place_of_card(payload),
        action=action,
        value=button.value or "",
        feedback=undo_autocorrect(next(typed, "")).strip(),
    )


def _place_of_card(payload: BlockActions) -> Conversation:
    card = payload.container
    thread = card.thread_ts or payload.message.thread_ts
    # A card that has replies names itself as its thread, yet it stands in the channel.
    inside = None if thread == card.message_ts else thread
    return Conversation(platform=PLATFORM, channel=card.channel_id, thread=inside, direct=_is_direct(card.channel_id))


def _is_direct(channel: str) -> bool:
    return channel.startswith("D")


def _is_external(origin: str | None, team: str | None, enterprise: str | None, *, if_unclear: bool) -> bool:
    """Whether a sender is an outsider. On Enterprise Grid, `origin` may be a sibling workspace, or `E…` for an org."""
    if not origin:
        return if_unclear
    if origin in (team, enterprise):
        return False
    return if_unclear if enterprise and not origin.startswith("E") else True


STRAIGHTENED = str.maketrans("“”‘’\N{NO-BREAK SPACE}", "\"\"'' ")


def as_typed(text: str, bot_user: str | None = None) -> str:
    """What the person typed, without quotes, markup, autocorrection or the bot's mention."""
    text = QUOTE.sub("", text)
    text = TOKEN.sub(lambda token: _spell(token[1], token[2], bot_user), text)
    text = CODE.sub(r"\2", text)
    for emphasis in EMPHASES:
        text = emphasis.sub(r"\1", text)
    # Entities come last, so that a typed "<" is never read as a token. Slack has only XML's three.
    return undo_autocorrect(unescape(text)).strip()


def undo_autocorrect(text: str) -> str:
    return OPTION_DASH.sub("--", text.translate(STRAIGHTENED))


def _spell(target: str, label: str | None, bot_user: str | None) -> str:
    sigil, name = target[0], target[1:]
    if sigil == "@" and name == bot_user:
        return ""
    if sigil in "@#":
        return sigil + (label or name)
    if sigil == "!":
        return label or f"@{name}"
    return label or target
