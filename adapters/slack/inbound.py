"""From Slack's payloads to messages and taps. A malformed payload raises `ValidationError`."""

from typing import get_args

from adapters.slack.blocks import action_of
from adapters.slack.markup import as_typed, undo_autocorrect
from adapters.slack.payloads import BlockActions, Command, EventCallback, EventKind
from bot.model.base import Json
from bot.model.message import CardAction, Conversation, Message, Sender, Tap

PLATFORM = "slack"
SLACKBOT = "USLACKBOT"
HUMAN_SUBTYPES = (None, "file_share", "thread_broadcast")


def message_key(channel: str, ts: str) -> str:
    """Not the `event_id`: one message can arrive under several."""
    return f"{channel}:{ts}"


def read_event(body: Json) -> Message | None:
    """None unless a person has just addressed the bot."""
    kind = EventKind.model_validate(body["event"])
    direct = kind.channel_type == "im"
    addressed = direct or kind.type == "app_mention"
    if not addressed or kind.subtype not in HUMAN_SUBTYPES or kind.bot_id or kind.edited is not None:
        return None
    callback = EventCallback.model_validate(body)
    said, installation = callback.event, callback.authorizations[0]
    if said.user in (installation.user_id, SLACKBOT):
        return None
    # The envelope's own `team_id` is no guide: in a shared channel it can be the sender's.
    external = _is_external(
        said.user_team or said.team,
        installation.team_id,
        installation.enterprise_id,
        if_unclear=callback.is_ext_shared_channel,
    )
    thread = said.thread_ts if direct else said.thread_ts or said.ts
    return Message(
        key=message_key(said.channel, said.ts),
        sender=Sender(user_id=said.user, external=external),
        conversation=Conversation(platform=PLATFORM, channel=said.channel, thread=thread, direct=direct),
        text=as_typed(said.text, bot_user=installation.user_id),
        sent_at=float(said.ts),
    )


def read_command(body: Json, now: float) -> Message:
    """Slack offers a command to nobody outside the organisation, and never in a thread."""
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
    """None unless one of a card's buttons was tapped."""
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
    """On Enterprise Grid, a sender's origin is an organisation (`E…`), or a workspace that may be a sibling of ours."""
    if not origin:
        return if_unclear
    if origin in (team, enterprise):
        return False
    return if_unclear if enterprise and not origin.startswith("E") else True
