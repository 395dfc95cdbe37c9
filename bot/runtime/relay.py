"""Carries word of committed changes between the processes that share a Redis."""

import json
import secrets
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue

from redis import Redis, RedisError

from bot.runtime.queues import ENQUEUE_TIMEOUT_S, connect
from bot.store.changes import Changes

CHANNEL = "muster:changes"


@contextmanager
def relaying(url: str, changes: Changes) -> Iterator[None]:
    redis, process = connect(url, ENQUEUE_TIMEOUT_S), secrets.token_hex(8)
    outgoing, stopping = SimpleQueue[Collection[str]](), threading.Event()
    changes.relay = outgoing.put  # no writer waits for Redis
    threading.Thread(target=_publish, args=[redis, process, outgoing, stopping], daemon=True).start()
    threading.Thread(target=_listen, args=[redis, process, changes, stopping], daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        outgoing.put(())


def _publish(redis: Redis, process: str, outgoing: SimpleQueue[Collection[str]], stopping: threading.Event) -> None:
    while not stopping.is_set():
        topics = set(outgoing.get()).union(*(outgoing.get() for _ in range(outgoing.qsize())))
        with suppress(RedisError):  # those who wait also look for themselves now and then
            redis.publish(CHANNEL, json.dumps([process, *topics]))


def _listen(redis: Redis, process: str, changes: Changes, stopping: threading.Event) -> None:
    while not stopping.is_set():
        with suppress(RedisError, ValueError), redis.pubsub() as subscription:
            subscription.subscribe(CHANNEL)
            while not stopping.is_set():
                message = subscription.get_message(timeout=5)
                if message and message["type"] == "subscribe":
                    changes.tell()  # anything may have changed while this process was not listening
                elif message:
                    sender, *topics = json.loads(message["data"])
                    changes.tell(topics if sender != process else ())
        stopping.wait(1)
