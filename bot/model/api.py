"""What the HTTP API and its clients send each other."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, StrictFloat, model_validator

from bot.model.action import Count, Duration, Name, Words
from bot.model.base import Env, Frozen, Json
from bot.model.card import Card, Held
from bot.model.kinds import WorkloadKind
from bot.model.message import MAX_TEXT_LENGTH, Outcome
from bot.model.states import State

ROOT = "/api/v1"
KEY_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._:-]{0,199}$"
MOST_FILES = 500
LONGEST_PATH = 300

ReportFormat = Literal["html", "junit"]
Text = Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]


class OnRevision(Frozen):
    revision: Count = Field(
        description="The revision that was seen. If it is not the present one, nothing is done.", examples=[1]
    )


class Confirm(OnRevision):
    glass: Text = Field("", description="Why a freeze should be broken, if the card asks.")


class Reject(OnRevision):
    feedback: Text = Field("", description="What to change instead. It may lead to a new revision.")


class Answer(OnRevision):
    """Either `choice` or `text`."""

    choice: Count | None = Field(None, description="An index into the task's `choices`, from 0.")
    text: Text = ""

    @model_validator(mode="after")
    def _is_one_or_the_other(self) -> Self:
        if (self.choice is None) != bool(self.text):
            raise ValueError("give either choice or text")
        return self


class Extend(Confirm):
    duration_s: Duration | None = Field(None, description="By default, the task's own duration once more.")


class Recover(Frozen):
    glass: Text = Field("", description="Why a freeze should be broken, if there is one.")


class TaskView(BaseModel):
    """A task as the caller may see it."""

    id: str
    revision: int
    state: State
    final: bool
    settled: bool = Field(description="It is final, and a permanent change has been looked at again 10 s later.")
    verified: bool = Field(description="Its effect was measured and, if it has been undone, so was the recovery.")
    held: Held | None = Field(
        None, description="Of a finished drill: whether the service held. `unknown` is not measured."
    )
    reason_code: str | None = Field(description="Why it did not end as `done`.")
    altered_by: list[str] = Field(description="Others who amended the request, and whoever ended it early or kept it.")
    read_by: str | None = Field(description="The model that read the sentence, if one did.")
    exact: bool = Field(description="No word of the sentence was left over or corrected, and no model read it.")
    dry_run: bool
    drill: bool = Field(description="It is a drill, or a game day.")
    parent: str | None = Field(None, description="The game day that it is a step of.")
    steps: list[str] = Field([], description="Of a game day: the tasks that its steps have become so far.")
    ends_at: float | None = Field(description="When what is in force will be undone, in Unix time.")
    question: str | None = Field(description="What has to be answered. Null in `asking` while a worker is planning.")
    choices: list[str]
    may_confirm: bool = Field(description="It waits for a confirmation that the caller may give.")
    approvers: list[str] = Field(description="Some who may confirm, if the person who asked may not.")
    card: Card
    answer: Card | None = Field(description="If the request was the caller's own question.")

    @property
    def reference(self) -> str:
        return f"{self.id}.{self.revision}"

    @property
    def waits(self) -> bool:
        """Whether it waits for a person."""
        return self.state == "planned" or self.question is not None


class TaskPage(BaseModel):
    tasks: list[TaskView]
    next: str | None = Field(description="Pass it as `before` to go on. A page may be short, or empty, and have one.")


class Result(BaseModel):
    id: str = Field(description="The Idempotency-Key, or one that was made up.")
    outcome: Outcome | Literal["pending"]
    card: Card | None = Field(description="The reply, unless the outcome is `task`.")
    task: TaskView | None = Field(description="As it is now, if the outcome is `task` or `decided`.")


class NewRelease(Frozen):
    """The workload has to exist, and to be the only one that these fields leave open."""

    service: Name = Field(examples=["cart"])
    kind: WorkloadKind | None = None
    env: Env | None = None
    cluster: Annotated[Words, Field(min_length=1)] | None = None
    namespace: Name | None = None
    title: Text = Field(pattern=r"\S", examples=["Tidy db config"])
    commit: str = Field("", pattern=r"^([0-9a-fA-F]{4,64})?$", description="Its hash.")
    files: list[Annotated[str, Field(max_length=LONGEST_PATH)]] = Field([], max_length=MOST_FILES)
    at: StrictFloat | None = Field(None, ge=0, description="When it was released, in Unix time. By default, now.")


class ReleaseView(BaseModel):
    """A release as it is stored: on one line, and with any secret masked."""

    service: str
    kind: str
    env: Env
    cluster: str
    namespace: str
    title: str
    commit: str
    files: list[str]
    at: float


class Problem(BaseModel):
    detail: str


class RawRequest(Frozen):
    """Either `text` or `intent`. The server checks the intent against the declared actions."""

    text: Annotated[Text, Field(min_length=1, examples=["scale cart to 5 for 1h in staging"])] | None = None
    intent: Json | None = None
    conversation: Annotated[str, Field(pattern=KEY_PATTERN)] | None = Field(
        None, description="Requests that share this can refer to each other. Without it, a request has no context."
    )

    @model_validator(mode="after")
    def _is_one_or_the_other(self) -> Self:
        if (self.text is None) == (self.intent is None):
            raise ValueError("give either text or intent")
        return self
