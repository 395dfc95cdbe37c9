"""The shapes of what DingTalk sends, as far as it is read."""

from typing import Literal

from pydantic import AliasPath, BaseModel, ConfigDict, Field, Json
from pydantic.alias_generators import to_camel


class Payload(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True, hide_input_in_errors=True)


class Text(Payload):
    content: str = ""


class RichNode(Payload):
    text: str = ""


class Content(Payload):
    rich_text: list[RichNode] = []
    recognition: str = ""


class RobotMessage(Payload):
    msg_id: str = Field(min_length=1, max_length=200)
    create_at: int = Field(ge=0, lt=10**13)
    conversation_id: str = Field(min_length=1)
    conversation_type: Literal["1", "2"]
    sender_id: str = ""
    sender_staff_id: str | None = None
    sender_corp_id: str | None = None
    chatbot_user_id: str | None = None
    chatbot_corp_id: str | None = None
    robot_code: str | None = None
    is_in_at_list: bool = True
    text: Text = Text()
    content: Content | Json[Content] | str | None = Field(None, union_mode="left_to_right")
    rich_text_list: list[RichNode] = Field([], validation_alias=AliasPath("richText", "richTextList"))
    error_code: int | str | None = None
    error_message: str | None = None

    @property
    def rich_content(self) -> Content:
        """The rich text or transcript. It comes as an object, as a string of JSON, or under `richText`."""
        content = self.content if isinstance(self.content, Content) else Content()
        return content.model_copy(update={"rich_text": content.rich_text or self.rich_text_list})


class Params(Payload):
    action: str | None = None
    feedback: str | None = None


class Pressed(Payload):
    action_ids: list[str] = []
    params: Params = Params()

    @property
    def name(self) -> str:
        return self.params.action or next(iter(self.action_ids), "")


class ClickContent(Payload):
    card_private_data: Pressed


class Click(Payload):
    out_track_id: str = Field(pattern=r"^[!-~]{1,100}$")
    user_id: str = Field(min_length=1)
    corp_id: str | None = None
    content: Json[ClickContent]


class FrameHeaders(Payload):
    topic: str
    message_id: str


class Frame(Payload):
    headers: FrameHeaders
    data: str = "{}"


class Gateway(Payload):
    endpoint: str
    ticket: str
