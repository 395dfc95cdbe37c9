"""The shapes of what WeCom sends, as far as it is read. A `quote` is left out: quoted text is never a request."""

from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator

from bot.model.base import Json
from bot.model.message import Conversation, Sender

PLATFORM = "wecom"


class Content(BaseModel):
    content: str = ""


class MixedItem(BaseModel):
    text: Content = Content()


class Mixed(BaseModel):
    msg_item: list[MixedItem] = []


class OptionIds(BaseModel):
    option_id: list[str] = []


class Selection(BaseModel):
    question_key: str
    option_ids: OptionIds = OptionIds()


class Selections(BaseModel):
    selected_item: list[Selection] = []


class Click(BaseModel):
    event_key: str
    task_id: str
    selected_items: Selections = Selections()

    def picked(self, question_key: str) -> str:
        asked = (item for item in self.selected_items.selected_item if item.question_key == question_key)
        return next((option for item in asked for option in item.option_ids.option_id), "")


class Event(BaseModel):
    template_card_event: Click | None = None


class Stream(BaseModel):
    id: str


class Author(BaseModel):
    userid: str = Field(min_length=1)


class Callback(BaseModel):
    """A message, an event or a poll for a stream. It is the same in both modes."""

    msgid: str = Field(min_length=1)
    aibotid: str
    chattype: Literal["group", "single"] = "single"
    chatid: str = ""
    author: Author = Field(alias="from")
    response_url: str = Field("", repr=False)
    compat_info: Json | None = None
    text: Content = Content()
    voice: Content = Content()
    mixed: Mixed = Mixed()
    event: Event = Event()
    stream: Stream | None = None

    @model_validator(mode="after")
    def _names_its_group(self) -> Self:
        if self.chattype == "group" and not self.chatid:
            raise ValueError("a group has a chatid")
        return self

    @property
    def words(self) -> str:
        parts = [self.text, self.voice, *(item.text for item in self.mixed.msg_item)]
        return " ".join(part.content for part in parts if part.content)

    @property
    def sender(self) -> Sender:
        # With `compat_info`, an AI assistant or a channel wrote it in the person's name.
        return Sender(user_id=self.author.userid, external=self.compat_info is not None, caseless=True)

    @property
    def conversation(self) -> Conversation:
        if self.chattype == "group":
            return Conversation(platform=PLATFORM, channel=self.chatid)
        return direct_chat(self.author.userid)


class Answer(BaseModel):
    """The answer to a call over HTTP. Failures come with status 200 too."""

    errcode: int


class Headers(BaseModel):
    req_id: str = ""


class Frame(BaseModel):
    """A callback on the socket or, with no `cmd`, the answer to a frame of ours."""

    cmd: str = ""
    headers: Headers = Headers()
    body: Json = {}
    errcode: int | None = None

    @property
    def evicts(self) -> bool:
        event = self.body.get("event")
        return isinstance(event, dict) and event.get("eventtype") == "disconnected_event"


def direct_chat(user_id: str) -> Conversation:
    return Conversation(platform=PLATFORM, channel=user_id, direct=True)
