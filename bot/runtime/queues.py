"""Wakes RQ's workers when jobs fall due. One RQ job works through a queue's due rows, so a lost one loses nothing."""

import logging
import math
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from queue import Empty, SimpleQueue
from typing import Any

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.client import Pipeline
from redis.retry import Retry
from rq import Queue, SimpleWorker
from rq.job import Job as RqJob
from rq.serializers import JSONSerializer
from rq.timeouts import TimerDeathPenalty

from bot.model.errors import StoreUnavailable
from bot.runtime import housekeeping
from bot.store.database import Store
from bot.store.jobs import Job
from bot.store.locks import SHARED

log = logging.getLogger(__name__)

ENQUEUE_TIMEOUT_S = 1
# RQ would send three commands before and after each wait. A worker's entry lasts over a minute.
HEARTBEAT_EVERY_S = 10
POLL_EVERY_S = 0.1
IDLE_POLL_EVERY_S = 0.4
IDLE_AFTER_S = 1.5
# Threads share one interpreter: a worker that began at once would hold up the answer that the platform waits for.
ACKNOWLEDGEMENT_S = 0.0004
# A busy worker goes on to the next job by itself, so a backlog needs no more RQ jobs than this in each queue.
MOST_WAITING = 4
# In a backlog, asking Redis after each commit would only take time from the workers.
BACKLOG_PAUSE_S = 0.02


def connect(url: str, timeout: float) -> Redis:
    return Redis.from_url(url, socket_timeout=timeout, socket_connect_timeout=timeout, retry=Retry(NoBackoff(), 0))


def _rq_queue(queue: str, connection: Redis) -> Queue:
    return Queue(f"muster-{queue}", connection=connection, serializer=JSONSerializer)


class Dispatcher:
    def __init__(self, url: str) -> None:
        self._redis = connect(url, ENQUEUE_TIMEOUT_S)
        self._queue = cache(partial(_rq_queue, connection=self._redis))
        self._waiting = Counter[str]()
        """By queue, how many RQ jobs were in it at the last look. Workers may have taken some since."""
        self.working = True

    def enqueue(self, jobs: Sequence[Job]) -> int:
        """Wake a worker for each job, and return how many. If Redis is away that is none, and their rows stay due."""
        woken = 0
        try:
            for name, due in Counter(job.queue for job in jobs).items():
                woken += self._wake(name, due)
        except RedisError as error:
            if self.working:
                log.warning("Redis is away, and work waits in the database until it is back: %s", error)
            self.working = False
        else:
            self.working = True
        return woken

    def check(self) -> None:
        self._redis.ping()

    def _wake(self, name: str, wanted: int) -> int:
        queue = self._queue(name)
        if self._waiting[name] + wanted > MOST_WAITING:
            self._waiting[name] = queue.count
        if (wanted := min(wanted, MOST_WAITING - self._waiting[name])) <= 0:
            return 0
        with self._redis.pipeline() as pipeline:
            for _ in range(wanted):
                queue.enqueue_call("muster.work", timeout=-1, result_ttl=0, failure_ttl=60, pipeline=pipeline)
            pipeline.llen(queue.key)
            self._waiting[name] = pipeline.execute()[-1]
        return wanted


class Scheduler:
    """Transactions leave their jobs in `made_due`, so that no acknowledgement waits for Redis."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self.made_due: SimpleQueue[Job] = SimpleQueue()
        self._dispatcher = dispatcher
        self._polled_at = self._enqueued_at = self._heartbeat_at = 0.0

    def tick(self, store: Store) -> None:
        idle = self._polled_at > self._enqueued_at + IDLE_AFTER_S
        poll_at = self._polled_at + (IDLE_POLL_EVERY_S if idle else POLL_EVERY_S)
        if (jobs := self._handed_over(poll_at)) and not self._enqueue(jobs):
            time.sleep(BACKLOG_PAUSE_S)
        if time.monotonic() >= poll_at:
            self._polled_at = time.monotonic()
            self._poll(store)

    def _handed_over(self, until: float) -> list[Job]:
        try:
            first = self.made_due.get(timeout=max(0, until - time.monotonic()))
        except Empty:
            return []
        if first.kind == "message":
            time.sleep(ACKNOWLEDGEMENT_S)
        return [first, *(self.made_due.get() for _ in range(self.made_due.qsize()))]

    def _enqueue(self, jobs: list[Job]) -> int:
        self._enqueued_at = time.monotonic()
        return self._dispatcher.enqueue(jobs)

    def _poll(self, store: Store) -> None:
        """Enqueue each job that has come due with time, has lost its lease, or was lost by Redis."""
        with store.read() as tx:
            due = tx.jobs.due(MOST_WAITING)
        if due:
            self._enqueue(due)
        if (self._dispatcher.working or not due) and abs(tx.now - self._heartbeat_at) >= housekeeping.HEARTBEAT_EVERY_S:
            with store.write(SHARED) as tx:
                tx.heartbeats.succeeded(housekeeping.SCHEDULER)
            self._heartbeat_at = tx.now


class _ThreadWorker(SimpleWorker):
    """An RQ worker that lives in a thread: it leaves signals to the process, and stops when told."""

    death_penalty_class = TimerDeathPenalty
    max_connection_wait_time = 1.0
    stopping: threading.Event
    run_queue: Callable[[], None]
    _beaten_at = -math.inf

    def execute_job(self, job: RqJob, queue: Queue) -> None:
        """Work through the queue, whatever function the job names, so that Redis cannot be used to run code.

        The leases say what is under way, so RQ's registries, which cost ten round trips a job, are left out.
        """
        with self.connection.pipeline(transaction=False) as pipeline:
            pipeline.lrem(queue.intermediate_queue_key, 1, job.id)
            pipeline.delete(job.key)
            pipeline.execute()
        try:
            self.run_queue()
        except StoreUnavailable as error:
            log.debug("a worker of %s lost the database: %s", queue.name, error)

    def heartbeat(self, timeout: int | None = None, pipeline: Pipeline | None = None) -> None:
        if time.monotonic() >= self._beaten_at + HEARTBEAT_EVERY_S:
            super().heartbeat(timeout, pipeline)
            self._beaten_at = time.monotonic()

    def set_state(self, state: str, pipeline: Pipeline | None = None) -> None:
        """Write only a change, since RQ would say that it is idle again after each second's wait."""
        if state != self.get_state():
            super().set_state(state, pipeline)

    def _install_signal_handlers(self) -> None:
        pass

    def subscribe(self) -> None:
        """Ignore RQ's remote commands, which work by signals."""

    def dequeue_job_and_maintain_ttl(self, timeout: int | None, max_idle_time: int | None = None) -> Any:
        while not self.stopping.is_set():
            if found := super().dequeue_job_and_maintain_ttl(1, 1):
                return found
        return None


def run_worker(url: str, queue: str, work: Callable[[str, threading.Event], None], stopping: threading.Event) -> None:
    """Work until `stopping` is set, through any outage of Redis."""
    connection = connect(url, timeout=5)
    while not stopping.is_set():
        try:
            queues = [_rq_queue(queue, connection)]
            worker = _ThreadWorker(queues, connection=connection, serializer=JSONSerializer, worker_ttl=16)
            worker.stopping, worker.run_queue = stopping, partial(work, queue, stopping)
            worker.work(logging_level="CRITICAL")
        except RedisError as error:
            log.debug("a %s worker lost Redis: %s", queue, error)
        stopping.wait(0.5)
