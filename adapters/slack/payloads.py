"""The shapes of what Slack sends, as far as it is read. A payload that does not fit them is malformed."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter, model_validator

from bot.model.base import Json

JSON_OBJECT = TypeAdapter(Json)

Id = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9._-]{1,100}$")]
Timestamp = Annotated[str, StringConstraints(pattern=r"^[0-9]{1,12}\.[0-9]{1,9}$")]
Text = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$")]  # PostgreSQL cannot store a NUL


class Payload(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)


class Typed(Payload):
    type: str


class Frame(Typed):
    """What Socket Mode sends: a `hello`, a `disconnect`, or an envelope around a payload."""

    num_connections: int = 0
    reason: str = ""
    envelope_id: str = ""
    payload: Json = {}
    accepts_response_payload: bool = False


class ActionOutline(Payload):
    action_id: str


class Outline(Payload):
    """What Bolt reads, unchecked, to choose a listener."""

    type: str = ""
    command: str = ""
    ssl_check: str = ""
    challenge: str = ""
    event: Typed | None = None
    actions: list[ActionOutline] = []

    @model_validator(mode="after")
    def _has_what_its_type_needs(self) -> Self:
        needed = {
            "": self.command or self.ssl_check,
            "url_verification": self.challenge,
            "event_callback": self.event,
            "block_actions": self.actions,
        }
        if not needed.get(self.type, True):
            raise ValueError("a field is missing")
        return self


class EventKind(Typed):
    """Enough of a message event to tell whether a person has just said something to the bot."""

    subtype: str | None = None
    channel_type: str | None = None
    bot_id: str | None = None
    edited: Json | None = None


class MessageEvent(Payload):
    user: Id
    channel: Id
    ts: Timestamp
    text: Text
    thread_ts: Timestamp | None = None
    team: str | None = None
    user_team: str | None = None


class Authorization(Payload):
    """The installation that an event was sent to."""

    user_id: Id
    team_id: str | None = None
    enterprise_id: str | None = None


class EventCallback(Payload):
    event: MessageEvent
    authorizations: list[Authorization] = Field(min_length=1)
    is_ext_shared_channel: bool = False


class Command(Payload):
    user_id: Id
    channel_id: Id
    trigger_id: Id
    text: Text = ""


class Organisation(Payload):
    id: Id


class Tapper(Payload):
    id: Id
    team_id: str | None = None


class Container(Payload):
    channel_id: Id
    message_ts: Timestamp
    thread_ts: Timestamp | None = None


class TappedMessage(Payload):
    thread_ts: Timestamp | None = None


class Action(Payload):
    action_ts: Timestamp
    value: Text | None = None


class Input(Payload):
    value: Text | None = None


class State(Payload):
    values: dict[str, dict[str, Input]] = {}


class BlockActions(Payload):
    user: Tapper
    team: Organisation | None = None
    enterprise: Organisation | None = None
    container: Container
    message: TappedMessage = TappedMessage()
    """Absent from a tap on an ephemeral message."""
    actions: list[Action]
    state: State = State()


class Profile(Payload):
    email: str | None = None


class User(Payload):
    team_id: str | None = None
    profile: Profile = Profile()
    deleted: bool = False
    is_bot: bool = False
    is_restricted: bool = False
    is_ultra_restricted: bool = False
    is_stranger: bool = False
    is_email_confirmed: bool = True

    def is_full_member_of(self, team: str) -> bool:
        guest = self.is_restricted or self.is_ultra_restricted or self.is_stranger
        return self.team_id == team and not (guest or self.is_bot or self.deleted)
