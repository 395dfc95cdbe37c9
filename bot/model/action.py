"""What operations and questions have in common: a name, a target and typed slots."""

from collections.abc import Iterable
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated, Any, ClassVar, NamedTuple, Self, TypeVar, cast, get_args

from pydantic import BaseModel, ConfigDict, Field, StrictInt
from pydantic.fields import FieldInfo

from bot.model.intent import Intent

LONGEST_S = 366 * 86400

# A name goes into a URL or a field selector of the cluster, and no catalogue has vouched for it.
Name = Annotated[str, Field(pattern=r"^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$", max_length=253)]
Words = Annotated[str, Field(max_length=400)]
Count = Annotated[StrictInt, Field(ge=0, le=1_000_000)]
Duration = Annotated[StrictInt, Field(ge=1, le=LONGEST_S)]
Grep = Annotated[Words | None, Field(min_length=1, description="Plain text to look for. `a|b` finds either.")]

PLACE = frozenset({"env", "cluster", "namespace"})
WORKLOAD = PLACE | {"service", "kind"}


class InWordsOnly:
    """Marks a slot that only a sentence fills. It is no field of the API, no flag, and not in a model's schema."""


class Frame(NamedTuple):
    """One way of asking for an action, by the kinds of word in `bot/nlu/lexicon.yaml`.

    In `inject|drill fault` the first group is the cue, a word of either kind. The message needs a word of each other
    group too. The group `^` means that the cue opens its clause.
    """

    pattern: str
    example: str
    alone: bool = False
    """An alert or a complaint may have these words too, so they are sure only if nothing is left over."""


class Action(BaseModel):
    """The class declares an action, and its fields are the slots. An instance holds the values of one request."""

    model_config = ConfigDict(frozen=True)

    name: ClassVar[str]
    rank: ClassVar[int] = 100
    """Its place in lists such as `help`. Equal ranks go by name."""
    takes: ClassVar[frozenset[str]] = frozenset()
    """The fields of `Intent` that it uses. The API offers only actions that take some, and refuses other fields."""
    exclusive: ClassVar[tuple[tuple[str, ...], ...]] = ()
    """Groups of fields and slots, of which a request may give only one each."""
    examples: ClassVar[tuple[str, ...]] = ()
    """The wording keys of the sentences that `help` shows."""
    frames: ClassVar[tuple[Frame, ...]] = ()
    """Its surest frame first. An action with none cannot be asked for in words."""
    quantities: ClassVar[dict[str, str]] = {}
    """The slots that a number in a sentence may fill, each with its type in `bot/nlu/quantities.py`."""

    @classmethod
    def of(cls, intent: Intent) -> Self:
        """Read the slots from an intent. Bounds are not checked, so that a limit's own rule can say why it refuses."""
        return cast(Self, cls.model_construct(**intent.stated()))

    @classmethod
    def public_slots(cls) -> dict[str, FieldInfo]:
        return {name: slot for name, slot in cls.model_fields.items() if InWordsOnly not in slot.metadata}


A = TypeVar("A", bound=Action)


def declared_in(package: str, base: type[A]) -> dict[str, type[A]]:
    """Import each module of a package, and return the subclasses of `base` by name."""
    for module in iter_modules(import_module(package).__path__):
        import_module(f"{package}.{module.name}")
    return {
        action.name: action for action in sorted(base.__subclasses__(), key=lambda action: (action.rank, action.name))
    }


def slots_of(actions: Iterable[type[Action]]) -> dict[str, FieldInfo]:
    """The public slots of them all. Actions that share a slot's name have to give it the same type."""
    return {name: slot for action in actions for name, slot in action.public_slots().items()}


def plain_type(slot: FieldInfo) -> type:
    """The `int` of a slot that is declared as `Count | None`."""
    declared: Any = slot.annotation
    while arguments := get_args(declared):
        declared = arguments[0]
    return declared if isinstance(declared, type) else type(declared)
