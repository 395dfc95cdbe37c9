"""What a sentence asks for, and the names that it may use."""

from typing import Literal, Self

from pydantic import ConfigDict, SerializerFunctionWrapHandler, model_serializer, model_validator

from bot.model.base import Env, Frozen, Json
from bot.model.kinds import WorkloadKind

# What `muster parse` does not print, since the labelled corpora do not have it.
UNLABELLED = {
    "kind", "pod", "direction", "to_or_by", "replicas_said_now", "temporary", "everything", "log_lines", "reason",
    "glass", "doubt", "read_by", "unread", "cancels", "container", "grep", "since_s", "previous", "corrected",
    "inexact", "back",
}  # fmt: skip


class Doubt(Frozen):
    """Why a sentence could not be read with certainty."""

    kind: Literal[
        "no_target",
        "unknown_name",  # `words` holds the name, `candidates` the services that it may have meant
        "no_amount",
        "no_fault",
        "conflict",  # two values for one slot; `words` holds them
        "several",  # more than one change at once
        "unsupported",  # an operation that is not offered; `words` holds it
        "unread",
        "no_time",  # of a recurrence, which `words` holds
        "unschedulable",
        "guess",  # no reading is sure, but some are likely
        "negation",  # this and the next four are vetoes, and `words` holds what raised one
        "past",
        "quotation",
        "condition",
        "what_if",
    ]
    words: str = ""
    candidates: tuple[str, ...] = ()
    partial: "Intent | None" = None
    """All that was understood, when the one missing thing would complete it."""
    offers: "tuple[Intent, ...]" = ()
    """The likely readings, best first."""


class Intent(Frozen):
    """A request: its action, its target, and the terms that any action may have. It holds only what was said.

    Every other key is a slot of one action, which reads it with its own types, as in `Scale.of(intent)`.
    """

    model_config = ConfigDict(polymorphic_serialization=True)

    action: str
    service: str | None = None
    kind: WorkloadKind | None = None
    pod: str | None = None
    """The one pod of `service` that the text names."""
    node: str | None = None
    zone: str | None = None
    """The value of the nodes' zone label, or its ending."""
    env: Env | None = None
    cluster: str | None = None
    namespace: str | None = None

    duration_s: int | None = None
    temporary: bool = False
    """It was said to be temporary, with or without a duration."""
    dry_run: bool = False
    cron: str | None = None
    """With this, a drill is to be scheduled, and not run."""
    notice_s: int | None = None
    reason: str = ""
    """Any reason or ticket, in the person's own words."""
    glass: str = ""
    """Why the person wants to break glass, if they say so."""
    parts: "tuple[Intent, ...]" = ()
    """The requests that it is made of, such as a game day's drills. Each takes from it the target that it lacks."""

    read_by: str = ""
    """The model that read the sentence, if one did."""
    unread: str = ""
    """The words that narrow a question in a way that its answer does not."""
    corrected: str = ""
    """The words that were taken for others: `扩融 → 扩容`."""
    inexact: bool = False
    """Words were left over or corrected, so a person has to read the card."""
    doubt: Doubt | None = None
    values: Json = {}
    """The action's slots. In JSON they stand beside the other keys."""

    @model_validator(mode="before")
    @classmethod
    def _gather_values(cls, given: object) -> object:
        return cls._with_values(given, {}) if isinstance(given, dict) else given

    @model_serializer(mode="wrap")
    def _spread_values(self, dump: SerializerFunctionWrapHandler) -> Json:
        fields: Json = dump(self)
        values: Json = fields.pop("values", {})
        return fields | values

    @classmethod
    def _with_values(cls, given: Json, earlier: Json) -> Json:
        if given.keys() <= (names := cls.__pydantic_fields__).keys():
            return given
        values = earlier | {key: value for key, value in given.items() if key not in names}
        stated = {key: value for key, value in values.items() if value is not None and value is not False}
        return {key: value for key, value in given.items() if key in names} | {"values": stated}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Intent) and self.stated() == other.stated()

    def __hash__(self) -> int:
        return hash((self.action, self.service))

    @property
    def target(self) -> str | None:
        return self.service or self.node or self.zone

    def stated(self) -> Json:
        return self.model_dump(exclude_defaults=True)

    def slots(self) -> Json:
        """The form that `muster parse` prints, and that the audit record and traces hold."""
        return {key: value for key, value in self.stated().items() if key not in UNLABELLED}

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=self._with_values(changes, self.values))


class ServiceEntry(Frozen):
    aliases: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    """What its labels call it: `checkout`, for Helm's `shop-checkout`."""
    is_job: bool = False


class ClusterEntry(Frozen):
    env: Env
    aliases: tuple[str, ...] = ()


class FaultEntry(Frozen):
    target: Literal["pod", "node"]
    words: tuple[str, ...]
    """What people call this fault, in either language."""
    parameters: tuple[str, ...] = ()
    """The slots that it takes, besides the target, the pod count and the duration."""


class Catalogue(Frozen):
    services: dict[str, ServiceEntry] = {}
    clusters: dict[str, ClusterEntry] = {}
    namespaces: tuple[str, ...] = ()
    nodes: tuple[str, ...] = ()
    faults: dict[str, FaultEntry] = {}

    @property
    def jobs(self) -> set[str]:
        return {name for name, entry in self.services.items() if entry.is_job}
