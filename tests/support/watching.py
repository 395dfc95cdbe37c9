"""The bot with its watches running. They go by the wall clock, whichever clock the sandbox has."""

import threading
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

from bot.model.kinds import CACHED_KINDS
from bot.runtime import watches
from tests.support.process import eventually


def has_everything(bot, kinds=CACHED_KINDS):
    return all(
        bot.app.fleet.clusters[place.cluster].cache.has(kind, place.namespace if CACHED_KINDS[kind].namespaced else "")
        for place in bot.app.site.places
        for kind in kinds
    )


@contextmanager
def watching(bot, kinds=CACHED_KINDS):
    """Begin once the caches have these kinds."""
    stopping = threading.Event()
    thread = threading.Thread(target=watches.watch, args=[bot.app, stopping], daemon=True)
    thread.start()
    try:
        eventually(lambda: has_everything(bot, kinds))
        yield bot
    finally:
        stopping.set()
        thread.join()


def asked_of(gateway, since=0):
    """The calls through a gateway, without the watches and the probe, which run whether or not anyone asks."""
    queries = [(each, parse_qs(urlsplit(each.target).query)) for each in gateway.requests[since:]]
    return [
        f"{each.method} {urlsplit(each.target).path}"
        for each, query in queries
        if "watch" not in query and query.get("limit") != ["1"]
    ]
