"""A request of the API: a sentence, or fields that are derived from the declared operations and questions."""

from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, StrictBool, create_model, model_validator

from bot.model.action import Action, Duration, Name, Words, slots_of
from bot.model.api import RawRequest
from bot.model.base import Env, Frozen
from bot.model.intent import Intent
from bot.model.kinds import WorkloadKind
from bot.operations import OPERATIONS
from bot.questions import QUESTIONS

ACTIONS: dict[str, type[Action]] = {name: action for name, action in (QUESTIONS | OPERATIONS).items() if action.takes}
SLOTS = slots_of(ACTIONS.values())


class BaseOrder(Frozen):
    """A typed intent, with exact names. What is missing is asked for, and what is of no use is refused."""

    action: str
    service: Name | None = None
    kind: WorkloadKind | None = None
    pod: Name | None = None
    node: Name | None = None
    zone: Annotated[str, Field(min_length=1, max_length=63)] | None = None
    env: Env | None = None
    cluster: Annotated[Words, Field(min_length=1)] | None = None
    namespace: Name | None = None
    duration_s: Duration | None = None
    dry_run: StrictBool = False
    reason: Words = ""
    glass: Words = Field("", description="Why a freeze should be broken.")

    @model_validator(mode="after")
    def _leaves_nothing_unused(self) -> Self:
        """Whoever asks for a restart "for an hour" must not get a plain one."""
        action, given = ACTIONS[self.action], self.model_dump(exclude_defaults=True).keys()
        if idle := given - {"action", *action.takes, *action.public_slots()}:
            raise ValueError(f"{self.action} takes no {', '.join(sorted(idle))}")
        for rivals in (("node", "zone", "service"), *action.exclusive):
            if len(both := [name for name in rivals if name in given]) > 1:
                raise ValueError(f"give only one of {', '.join(both)}")
        return self

    @property
    def intent(self) -> Intent:
        return Intent.model_validate(self.model_dump())


if TYPE_CHECKING:
    Order = BaseOrder
else:
    Order = create_model(
        "Order",
        __base__=BaseOrder,
        __doc__=BaseOrder.__doc__,
        action=Literal[*ACTIONS],
        **{name: (slot.annotation, slot) for name, slot in SLOTS.items()},
    )


class NewRequest(RawRequest):
    """Either `text` or `intent`."""

    intent: Order | None = None  # type: ignore[assignment]
