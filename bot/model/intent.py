"""What a sentence asks for, and the names that it may use."""

from typing import Literal, get_args

from bot.model.base import Env, Frozen, Json
from bot.model.kube import WorkloadKind

WorkloadQuestion = Literal["status", "logs", "events", "diagnose"]
WORKLOAD_QUESTIONS: tuple[WorkloadQuestion, ...] = get_args(WorkloadQuestion)
Question = Literal[WorkloadQuestion, "help", "tasks", "whoami"]
Change = Literal["scale", "restart", "rollback", "inject"]
Decision = Literal["confirm", "reject", "recover", "extend", "keep", "run", "resume", "skip", "postpone"]
SkillsCommand = Literal["list", "show", "reload", "enable", "disable"]
SchedulesCommand = Literal["list", "pause", "resume", "run", "delete"]
IncidentsCommand = Literal["show", "try", "worked", "failed", "note", "close"]

_UNSCORED = {
    "kind", "pod", "direction", "to_or_by", "replicas_said_now", "temporary", "everything", "log_lines", "reason",
    "glass", "doubt", "read_by", "unread", "cancels", "container", "grep", "since_s", "previous",
}  # fmt: skip


class Doubt(Frozen):
    """Why a sentence was not settled."""

    kind: Literal[
        "no_target",
        "unknown_name",  # `words` holds the name, `candidates` the services that it may have meant
        "no_amount",
        "no_fault",
        "conflict",  # two values for one slot; `words` holds them
        "several",  # more than one change at once
        "unsupported",  # an operation that is not offered; `words` holds it
        "unread",  # `words` could not be accounted for
        "no_time",  # of a recurrence, which `words` holds
        "unschedulable",
        "guess",  # `partial` is how a model reads it, and the grammar could not check that
    ]
    words: str = ""
    candidates: tuple[str, ...] = ()
    partial: "Intent | None" = None
    """All that was understood, when the one missing thing would complete it."""


class Intent(Frozen):
    """Holds only what the text states, never a default."""

    action: Question | Change | Decision | Literal["rerun", "skills", "schedules", "incidents", "clarify", "none"]
    service: str | None = None
    namespace: str | None = None
    env: Env | None = None
    cluster: str | None = None
    node: str | None = None
    replicas: int | None = None
    replicas_delta: int | None = None
    replicas_factor: float | None = None
    duration_s: int | None = None
    revision: int | None = None
    fault: str | None = None
    percent: int | None = None
    latency_ms: int | None = None
    pods: int | None = None
    pods_percent: int | None = None
    dry_run: bool = False
    task: str | None = None
    """The task that a decision names: `E7`."""
    task_revision: int | None = None
    command: SkillsCommand | SchedulesCommand | IncidentsCommand | None = None
    """What `skills` is to do with the skill that `fault` names, `schedules` with `schedule`, and so on."""
    incident: int | None = None
    remedy: str | None = None
    schedule: str | None = None
    cron: str | None = None
    """With this, a drill is to be scheduled, and not run."""
    notice_s: int | None = None

    kind: WorkloadKind | None = None
    pod: str | None = None
    """The one pod of `service` that the text names."""
    direction: Literal["up", "down"] | None = None
    """Which way the words say a scale goes (扩容, "scale down"), so that a number which disagrees is noticed."""
    to_or_by: int | None = None
    """The 3 of 扩容 3 个, which is a size to some people and a step to others."""
    replicas_said_now: int | None = None
    """The 6 of "from 6 to 8"."""
    temporary: bool = False
    """Said to be, whether or not a duration says for how long."""
    everything: bool = False
    """The bare word "stop": every drill, and none after them."""
    cancels: bool = False
    """The `reason` of this `reject` came after "cancel", so it amends nothing."""
    log_lines: int | None = None
    container: str | None = None
    grep: str | None = None
    """Plain text that a line or an event must contain. `a|b` finds either."""
    since_s: int | None = None
    previous: bool = False
    """The log of the run before the last restart."""
    reason: str = ""
    """Any reason or ticket, in the person's own words."""
    glass: str = ""
    """Why the person wants to break glass, if they say so."""
    read_by: str = ""
    """The model that did the reading, if one did."""
    unread: str = ""
    """The words that it set aside."""
    doubt: Doubt | None = None

    def slots(self) -> Json:
        """The form that `muster parse` prints."""
        return self.model_dump(exclude_defaults=True, exclude=_UNSCORED)

    def but(self, **changes: object) -> "Intent":
        return self.model_copy(update=changes)


class ServiceEntry(Frozen):
    aliases: tuple[str, ...] = ()


class ClusterEntry(Frozen):
    env: Env
    aliases: tuple[str, ...] = ()


class FaultEntry(Frozen):
    target: Literal["pod", "node"]
    words: tuple[str, ...]
    """What people call this fault, in either language."""
    parameters: tuple[str, ...] = ()
    """The slots of `Intent` that it takes, besides the target, the pod count and the duration."""


class Catalogue(Frozen):
    services: dict[str, ServiceEntry] = {}
    clusters: dict[str, ClusterEntry] = {}
    namespaces: tuple[str, ...] = ()
    nodes: tuple[str, ...] = ()
    faults: dict[str, FaultEntry] = {}
