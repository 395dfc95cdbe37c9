"""Keeps a cache current: lists each kind, watches it from there, and withdraws trust whenever a watch is in doubt."""

import logging
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from pydantic_core import from_json, to_json

from adapters.kubernetes.cache import Copy, Mirror, WatchCache
from adapters.kubernetes.replies import UNREADABLE, Expired, NotFound, Reply, refusal
from bot.model.base import Json
from bot.model.errors import ClusterError, suppress_permanent
from bot.model.kinds import CACHED_KINDS, DEFAULT_KIND, WORKLOAD_KINDS
from bot.model.kube import KubeObject
from bot.model.ports import Access, Streams

log = logging.getLogger(__name__)

# A few namespaces of a large cluster are cheaper to watch one by one than to pick out of everything.
FEW_NAMESPACES = 3
# The process keeps much of the memory that its largest page took.
PAGE_SIZE = 100
# The server ends each watch on time, which is the one sign of life that a quiet watch always gives.
SHORTEST_WATCH_S = 20
RENEWALS_PER_S = 5
GRACE_S = 3
# A watch that starts from an earlier version first brings what was missed.
CATCH_UP_S = 1
PROBE_EVERY_S = 5
LONGEST_BACKOFF_S = 30
RETRY_REFUSED_S = 300
# After etcd is restored from a backup, a watch can wait in silence for versions that will not come.
RELIST_EVERY_S = 3600
MALFORMED = (ValueError, LookupError, TypeError, AttributeError)


class Source(Access, Protocol):
    def pages(self, kind: str, namespace: str, query: Json) -> Iterator[tuple[list[KubeObject], str]]: ...

    def path(self, kind: str, namespace: str) -> str: ...


@dataclass
class Watcher:
    """All the watches of one cluster."""

    name: str
    cluster: Source
    cache: WatchCache
    streams: Streams
    namespaces: Sequence[str]
    _watches: int = 0
    _warned: set[str] = field(default_factory=set)

    async def run(self) -> None:
        self.cache.now = self.streams.now
        await self.streams.together([self._probe(), *map(self._keep_kind, CACHED_KINDS)])

    async def _probe(self) -> None:
        def ask() -> None:
            with suppress_permanent():  # a refusal is an answer too
                next(self.cluster.pages(DEFAULT_KIND, self.namespaces[0], {"limit": 1}))

        while True:
            began, pause_s = self.streams.now(), float(PROBE_EVERY_S)
            try:
                await self.streams.call(ask, urgent=True)
                self.cache.answered = (began, began + PROBE_EVERY_S + GRACE_S)
            except ClusterError as error:
                self.cache.answered, pause_s = (0, 0), max(pause_s, error.retry_after)
            await self.streams.sleep(pause_s)

    async def _keep_kind(self, kind: str) -> None:
        """Watch a kind across the cluster if the rights allow, and otherwise in each namespace."""
        row = CACHED_KINDS[kind]
        namespaces = self.namespaces if row.namespaced else [""]
        while row.optional and await self._ask(lambda: not self.cluster.serves(row.group, row.plural)):
            await self._rest_empty(self.cache.mirror(kind, namespaces))
        rights = [partial(self.cluster.allows, verb, row.group, row.plural, "") for verb in ("watch", "list")]
        if len(namespaces) > FEW_NAMESPACES and await self._ask(lambda: all(right() for right in rights)):
            await self._keep(self.cache.mirror(kind, namespaces), "", until_refused=True)
        await self.streams.together([self._keep(self.cache.mirror(kind, [each]), each) for each in namespaces])

    async def _ask(self, question: Callable[[], bool]) -> bool:
        """Ask until the cluster answers. A refusal counts as no."""
        while True:
            await self._cluster_answering()
            try:
                return await self.streams.call(question)
            except ClusterError as error:
                if error.permanent:
                    return False
                await self.streams.sleep(max(LONGEST_BACKOFF_S, error.retry_after))

    async def _cluster_answering(self) -> None:
        """Wait for the probe, so that hundreds of watches do not each try a cluster that is down."""
        pause_s = 0.05
        while not self.cache.cluster_answers:
            await self.streams.sleep(pause_s := min(2 * pause_s, PROBE_EVERY_S))

    async def _rest_empty(self, mirror: Mirror) -> None:
        """Count an optional kind as having no objects, until it is time to ask again."""
        self.cache.replace(mirror, [], 0)
        mirror.trusted = (self.streams.now(), self.streams.now() + RETRY_REFUSED_S + GRACE_S)
        await self.streams.sleep(RETRY_REFUSED_S)

    async def _keep(self, mirror: Mirror, scope: str, *, until_refused: bool = False) -> None:
        """List and watch one namespace, or with "" the whole cluster, through any failure."""
        now, failures, listed_at = self.streams.now, 0, None
        # From 1 to 1.25, so that watches which began together are not renewed or retried together.
        spread = 1 + zlib.crc32(f"{mirror.kind} {scope}".encode()) % 100 / 400
        self._watches += 1
        while True:
            await self._cluster_answering()
            began = now()
            try:
                if listed_at is None or began > listed_at + RELIST_EVERY_S * spread:
                    mirror.trusted, listed_at = (0, 0), None
                    await self.streams.call(partial(self._list, mirror, scope))
                    listed_at = now()
                await self._watch(mirror, scope, int(max(SHORTEST_WATCH_S, self._watches / RENEWALS_PER_S) * spread))
                failures = 0
            except ClusterError as error:
                mirror.trusted = (0, 0)
                if error.permanent and until_refused:
                    return
                # Workloads that may not be listed are unknown, and not absent.
                may_lack = CACHED_KINDS[mirror.kind].optional and mirror.kind not in WORKLOAD_KINDS
                if error.permanent and listed_at is None and may_lack:
                    await self._rest_empty(mirror)
                    continue
                failures = 1 if now() > began + SHORTEST_WATCH_S else failures + 1
                listed_at = None if isinstance(error, Expired) else listed_at
                await self.streams.sleep(self._pause_after(error, mirror.kind, failures) * spread)

    def _pause_after(self, error: ClusterError, kind: str, failures: int) -> float:
        if (error.permanent or failures > 3) and kind not in self._warned and not isinstance(error, NotFound):
            self._warned.add(kind)
            log.warning("%s: no watch on %s, so each look-up asks the API server: %s", self.name, kind, error)
        backoff_s = min(0.1 * 3 ** min(failures - 1, 10), LONGEST_BACKOFF_S)
        return RETRY_REFUSED_S if error.permanent else max(backoff_s, error.retry_after)

    def _list(self, mirror: Mirror, scope: str) -> None:
        copies, version = list[Copy](), ""
        query = {"fieldSelector": CACHED_KINDS[mirror.kind].fields, "limit": PAGE_SIZE}
        try:
            for page in self.cluster.pages(mirror.kind, scope, query):
                found, version = page
                copies += [self.cache.copy_of(mirror, each) for each in found if each.namespace in mirror.copies]
            self.cache.replace(mirror, copies, int(version))
        except MALFORMED:
            raise ClusterError(UNREADABLE) from None

    async def _watch(self, mirror: Mirror, scope: str, seconds: int) -> None:
        """Follow one watch to the end that was asked for. Any other end raises."""
        began = self.streams.now()
        query = {
            "watch": "true",
            "resourceVersion": str(mirror.version),
            "allowWatchBookmarks": "true",
            "timeoutSeconds": seconds,
            "fieldSelector": CACHED_KINDS[mirror.kind].fields,
        }
        lines = self.streams.lines(self.cluster.path(mirror.kind, scope), query, seconds + GRACE_S)
        async with aclosing(lines):
            await anext(lines)
            since, until = mirror.trusted
            was_unbroken = since <= self.streams.now() < until
            mirror.trusted = (since if was_unbroken else self.streams.now() + CATCH_UP_S, began + seconds + GRACE_S)
            async for line in lines:
                self._take(mirror, line)
        if self.streams.now() < began + seconds - 1:
            raise ClusterError("the watch was closed early")

    def _take(self, mirror: Mirror, line: bytes) -> None:
        try:
            event = from_json(line)
            if event["type"] == "ERROR":
                raise refusal(Reply(event["object"]["code"], to_json(event["object"])), {})
            self.cache.apply(mirror, event["type"], event["object"])
        except MALFORMED:
            raise Expired(UNREADABLE) from None  # the same line would come again
