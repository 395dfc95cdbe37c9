"""A request in fields, for a caller that should not depend on how a sentence is read."""

from typing import Annotated, Self

from pydantic import Field, StrictBool, StrictInt, model_validator

from bot.model.base import Env, Frozen
from bot.model.intent import Change, Intent, WorkloadQuestion
from bot.model.kube import WorkloadKind

LONGEST_S = 366 * 86400

# A name goes into a URL or a field selector of the cluster, and no catalogue has vouched for it.
Name = Annotated[str, Field(pattern=r"^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$", max_length=253)]
Words = Annotated[str, Field(max_length=400)]
Count = Annotated[StrictInt, Field(ge=0, le=1_000_000)]
Duration = Annotated[StrictInt, Field(ge=1, le=LONGEST_S)]

_PLACE = {"action", "env", "cluster", "namespace"}
_WORKLOAD = _PLACE | {"service", "kind"}
_CHANGE = _WORKLOAD | {"dry_run", "reason", "glass"}
_TAKES = {
    "status": _WORKLOAD | {"node", "pod"},
    "diagnose": _WORKLOAD | {"node"},
    "events": _WORKLOAD | {"pod", "grep", "since_s"},
    "logs": _WORKLOAD | {"pod", "log_lines", "container", "grep", "since_s", "previous"},
    "scale": _CHANGE | {"replicas", "replicas_delta", "duration_s"},
    "restart": _CHANGE,
    "rollback": _CHANGE | {"revision"},
    "inject": _CHANGE | {"fault", "node", "pod", "pods", "pods_percent", "percent", "latency_ms", "duration_s"},
}
_RIVALS = [("replicas", "replicas_delta"), ("node", "service"), ("node", "pod", "pods", "pods_percent")]


class Order(Frozen):
    """A typed intent, with exact names. What is missing is asked for, and what is of no use is refused."""

    action: WorkloadQuestion | Change
    service: Name | None = None
    kind: WorkloadKind | None = None
    pod: Name | None = None
    node: Name | None = None
    env: Env | None = None
    cluster: Annotated[Words, Field(min_length=1)] | None = None
    namespace: Name | None = None
    replicas: Count | None = None
    replicas_delta: Annotated[StrictInt, Field(ge=-1_000_000, le=1_000_000)] | None = None
    duration_s: Duration | None = None
    revision: Count | None = Field(None, description="The revision to roll back to.")
    fault: Name | None = Field(None, description="The name of a skill.")
    percent: Count | None = None
    latency_ms: Count | None = None
    pods: Count | None = None
    pods_percent: Annotated[Count, Field(le=100)] | None = None
    log_lines: Annotated[Count, Field(ge=1)] | None = None
    container: Name | None = None
    grep: Annotated[Words, Field(min_length=1)] | None = Field(None, description="Plain text. `a|b` finds either.")
    since_s: Duration | None = None
    previous: StrictBool = Field(False, description="The log of the run before the last restart.")
    dry_run: StrictBool = False
    reason: Words = ""
    glass: Words = Field("", description="Why a freeze should be broken.")

    @model_validator(mode="after")
    def _leaves_nothing_unused(self) -> Self:
        """Whoever asks for a restart "for an hour" must not get a plain one."""
        given = self.model_dump(exclude_defaults=True).keys()
        if idle := given - _TAKES[self.action]:
            raise ValueError(f"{self.action} takes no {', '.join(sorted(idle))}")
        for rivals in _RIVALS:
            if len(both := [name for name in rivals if name in given]) > 1:
                raise ValueError(f"give only one of {', '.join(both)}")
        return self

    @property
    def intent(self) -> Intent:
        return Intent.model_validate(self.model_dump())
