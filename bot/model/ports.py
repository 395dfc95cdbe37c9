"""What the core needs from a clock, a cluster, a source of metrics and a chaos engine."""

from collections.abc import AsyncGenerator, Callable, Coroutine, Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal, Protocol, TypeVar

from pydantic import AfterValidator

from bot.model.base import Frozen, Json
from bot.model.change import Edit
from bot.model.kube import KubeObject, ObjectRef
from bot.model.redaction import redact
from bot.model.workload import NameLabels

T = TypeVar("T")


class Clock(Protocol):
    def __call__(self) -> float:
        """Seconds since the Unix epoch."""


class Cache(Protocol):
    """Trimmed copies of a cluster's `CACHED_KINDS`. It calls nothing, and never raises."""

    names_version: int
    """Moves whenever `names` may have changed."""
    on_change: Callable[[], None]
    """Called after each change to a copy, on the thread of the watches."""
    on_edit: Callable[[Edit], None]
    """Called when more than the status of a `journaled` object has changed, also if only a new list shows it."""

    def find(
        self, kind: str, namespace: str, *, name: str = "", owner: str = "", fields: str = ""
    ) -> list[KubeObject] | None:
        """The copies, or None if the watch is lost or is behind what this process has read or written.

        `owner` is how the name of their controller begins. `fields` has to be that of the kind's row.
        """

    def has(self, kind: str, namespace: str) -> bool:
        """Whether a live watch covers these objects."""

    def names(self, kind: str, namespace: str) -> Mapping[str, NameLabels]:
        """The names of objects that it `has`."""

    def fingerprint(self, ref: ObjectRef) -> bytes | None:
        """A value that changes when the copy does, or None without a live watch."""


class Streams(Protocol):
    """The time, the network and the concurrency that watches run on. A rehearsal brings its own."""

    def now(self) -> float: ...

    async def sleep(self, seconds: float) -> None: ...

    async def call(self, blocking: Callable[[], T], *, urgent: bool = False) -> T:
        """Run an ordinary call. An urgent one does not queue behind lists."""

    async def together(self, coroutines: Iterable[Coroutine[Any, Any, None]]) -> None: ...

    def lines(self, path: str, query: Mapping[str, object], limit_s: float) -> AsyncGenerator[bytes, None]:
        """An empty line once the server has agreed, then each that it sends. Raise `ClusterError` at the limit."""


class Cluster(Protocol):
    """One Kubernetes API server. Each call is one bounded attempt, and fails with `ClusterError`.

    An object that is in no namespace has the namespace "".
    """

    @property
    def cache(self) -> Cache:
        """It has nothing unless `watch` runs. No other method answers from it."""

    async def watch(self, namespaces: Sequence[str], streams: Streams | None = None) -> None:
        """Keep the cache current until cancelled."""

    def get(self, kind: str, namespace: str, name: str) -> KubeObject | None: ...

    def find(self, kind: str, namespace: str, *, labels: str = "", fields: str = "") -> list[KubeObject]: ...

    def write(self, seen: KubeObject, wanted: Json, *, subresource: str = "", dry_run: bool = False) -> KubeObject:
        """Turn `seen` into `wanted`, or raise `Conflict` if the object has changed since it was seen."""

    def create(self, kind: str, namespace: str, body: Json, *, dry_run: bool = False) -> None:
        """Raise `Conflict` if the name is taken."""

    def delete(self, seen: KubeObject, *, dry_run: bool = False) -> None:
        """Delete that very object, if it is still there. Its finalizers may keep it a while."""

    def evict(self, seen: KubeObject, *, dry_run: bool = False) -> None:
        """Evict that very pod, as far as its disruption budget allows. Raise `Conflict` if it has changed."""

    def logs(
        self,
        pod: KubeObject,
        container: str,
        *,
        lines: int | None = None,
        previous: bool = False,
        since_s: int | None = None,
        timestamps: bool = False,
    ) -> str:
        """Read a container's log. If it is too long to hold, return the newest lines.

        With `timestamps`, each line begins with its time in RFC 3339, and a space.
        """

    def run(self, pod: KubeObject, container: str, command: Sequence[str]) -> None:
        """Run a command in a container, and fail unless it exits with 0."""


class Access(Cluster, Protocol):
    """A cluster that can also be asked what it offers to Muster. These calls store nothing there."""

    def user(self) -> str:
        """Whom the API server takes Muster for, or "" if it does not tell."""

    def allows(self, verb: str, group: str, resource: str, namespace: str) -> bool:
        """`resource` is as a Role writes it: `pods/log`."""

    def serves(self, group: str, resource: str) -> bool:
        """Whether it knows the resource, in the version that Muster uses."""


class Metrics(Protocol):
    def query(self, promql: str) -> list[float]:
        """The value of each series now, from one bounded attempt. Raise `MetricsError` unless there is a finite one."""

    def query_by(self, promql: str, *labels: str) -> dict[tuple[str, ...], float]:
        """The finite value of each series now, by its values for these labels. There may be none."""


class Aim(Frozen):
    """What an engine's fault hits, by exact names: a selector could match more by the time that it is read."""

    namespace: str
    pods: tuple[str, ...] = ()
    container: str = ""
    node: str = ""
    seconds: int


class EngineStatus(Frozen):
    phase: Literal["starting", "injected", "failed", "recovering", "stuck"]
    """`stuck`: the object is being deleted, and the engine has failed to recover."""
    detail: Annotated[str, AfterValidator(redact)] = ""


class Engine(Protocol):
    """A chaos engine that injects through custom resources. Its class is a `muster.engine` entry point."""

    title: str

    def manifest(self, name: str, fault: Json, aim: Aim) -> Json:
        """The object to create, from a skill's section for this engine. Raise `ValueError` if that is malformed."""

    def status(self, live: KubeObject) -> EngineStatus: ...
