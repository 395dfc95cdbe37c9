"""Checks Muster's own parts: the store, the queue, the workers and, with `--send`, a card's round trip through them."""

import json
import os
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from alembic.script import ScriptDirectory
from redis import Redis, RedisError

from bot.cli.doctor.findings import Finding, within
from bot.config.errors import SetupError
from bot.config.file import Config
from bot.model.errors import StoreUnavailable
from bot.model.message import Conversation, conversation_of
from bot.model.states import ACTIVE
from bot.requests import round_trip
from bot.requests.request import RequestContext
from bot.runtime import housekeeping
from bot.runtime.embedded_redis import EmbeddedRedis
from bot.store.database import MIGRATIONS, Store

REDIS_TIMEOUT_S = 5
WORKERS = "workers"
ANSWER_WITHIN_S = 5
START = "start it with: muster serve"
ROUND_TRIP = "round trip"
POSTED_WITHIN_S = 20


def has_tables(config: Config) -> bool:
    if config.lacks_database:
        return False
    with closing(Store(config.store_url, time.time)) as store:
        return store.revision() is not None


def check_store(config: Config) -> Iterator[Finding]:
    if not config.database_url and not os.path.exists(config.sqlite_file):  # noqa: PTH110 - false, if it is shut off
        yield _room_for(config.sqlite_file)
        return
    where = "PostgreSQL" if config.database_url else f"SQLite at {config.sqlite_file}"
    try:
        with closing(Store(config.store_url, time.time)) as store:
            yield _schema(where, store)
    except StoreUnavailable as error:
        server = "check the host, user, password and database in database_url, and that the server lets this machine in"
        local = "let this user write to the file and its folder, or restore the file from a backup if it is damaged"
        yield Finding("store", "failed", f"{where}: {error}", server if config.database_url else local)


def _room_for(file: Path) -> Finding:
    nearest = next(folder for folder in file.parents if os.path.exists(folder))  # noqa: PTH110
    if nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK):
        return Finding("store", "ok", f"the first start will make {file}")
    fix = "set data_dir to a folder that this user may write to"
    return Finding("store", "failed", f"{file} cannot be made, since {nearest} is not a writable folder", fix)


def _schema(where: str, store: Store) -> Finding:
    migrations, revision = ScriptDirectory(MIGRATIONS), store.revision()
    if revision == migrations.get_current_head():
        return Finding("store", "ok", f"{where}, up to date")
    if revision and revision not in {each.revision for each in migrations.walk_revisions()}:
        return Finding("store", "failed", f"{where} was written by a newer Muster", "upgrade this Muster")
    if not store.may_create_tables():
        fix = "as the database's owner, run: GRANT CREATE ON SCHEMA public TO the user in database_url"
        return Finding("store", "failed", f"{where} does not let this user create Muster's tables", fix)
    return Finding("store", "ok", f"{where}; the next start will {'migrate' if revision else 'create'} the tables")


def check_queue(config: Config) -> Iterator[Finding]:
    try:
        if config.redis_url:
            _try_a_write(config.redis_url.get_secret_value())
            yield Finding("queue", "ok", "Redis takes writes")
            return
        with closing(EmbeddedRedis()) as embedded:
            embedded.keep_running()
            _try_a_write(embedded.url)
        yield Finding("queue", "ok", "the embedded Redis runs on this machine")
    except (RedisError, ValueError, OSError) as error:
        fix = "set redis_url to a Redis that this machine can reach and write to, and check its port and password"
        yield Finding("queue", "failed", f"Redis: {error}", fix)


def _try_a_write(url: str) -> None:
    """Make a write that changes nothing, since a read-only replica would answer a ping."""
    with Redis.from_url(url, socket_timeout=REDIS_TIMEOUT_S, socket_connect_timeout=REDIS_TIMEOUT_S) as redis:
        redis.delete("muster:no-such-key")


def check_workers(config: Config, store: Store) -> Iterator[Finding]:
    queues = housekeeping.queue_names(config.chat, models=config.llm is not None)
    try:
        if not has_tables(config):
            yield Finding(WORKERS, "off", "Muster has not run yet", START)
        elif answer := _ask_each_queue(store, queues):
            yield answer
            return
        else:
            yield _stopped(store)
    except StoreUnavailable:
        yield Finding(WORKERS, "unknown", "their heartbeats are in the store, which is away or not yet migrated")
    else:
        yield _address(*config.listen)


def _ask_each_queue(store: Store, queues: list[str]) -> Finding | None:
    """Ask each queue for a new heartbeat, since a recent one may be a dead process's last.

    Return None if Muster has long been stopped.
    """

    def heartbeats() -> dict[str, float]:
        with store.read() as tx:
            return housekeeping.last_heartbeats(tx, queues)

    def silent() -> list[str]:
        return [queue for queue, at in heartbeats().items() if at == before[queue]]

    before = heartbeats()
    if (age := time.time() - max(before.values())) > housekeeping.SILENT_FOR_S:
        return None
    with store.write() as tx:
        tx.jobs.bring_forward("pulse")
    within(ANSWER_WITHIN_S, lambda: not silent())
    if not (absent := silent()):
        return Finding(WORKERS, "ok", f"Muster is running, and all {len(queues)} queues answer")
    if absent == queues:
        detail = f"none answers, and the last did {age:.0f} s ago: Muster has just stopped, or is stuck"
        return Finding(WORKERS, "unknown", detail, f"if it runs, read its log; if not, {START}")
    if dead := [queue for queue in absent if time.time() - before[queue] > housekeeping.SILENT_FOR_S]:
        fix = "restart muster serve, which reads new platforms and models only then; if it stays so, read its log"
        return Finding(WORKERS, "failed", f"Muster is running, but nothing works on {', '.join(dead)}", fix)
    return Finding(WORKERS, "unknown", f"{', '.join(absent)} did not answer in {ANSWER_WITHIN_S} s, and may be busy")


def _stopped(store: Store) -> Finding:
    with store.read() as tx:
        unfinished = ", ".join(task.id for task in tx.tasks.in_states(ACTIVE))
    if unfinished:
        detail = f"Muster is not running, so nothing will finish or undo {unfinished}"
        return Finding(WORKERS, "failed", detail, f"{START}; if it cannot start: muster recover --force")
    return Finding(WORKERS, "off", "Muster is not running", START)


def _address(host: str, port: int) -> Finding:
    try:
        # Bound as Muster binds it. It never listens, and so keeps out no Muster that starts meanwhile.
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as trial:
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            trial.bind((host, port))
    except OSError as error:
        fix = "set listen to a free port of this machine; if a Muster is just starting there, try again"
        return Finding("listen", "failed", f"{host}:{port}: {error.strerror}", fix)
    return Finding("listen", "ok", f"{host}:{port} is free")


def channel_for(config: Config, given: str | None) -> Conversation:
    name = given or config.admin_channel or ("console:room" if list(config.chat) == ["console"] else "")
    channel = conversation_of(name)
    if channel.platform not in config.chat or not channel.channel:
        where = f"PLATFORM is {' or '.join(config.chat)}, and `whoami` in a channel gives its ID"
        raise SetupError(f"say where the test card goes, with --to PLATFORM:ID; {where}")
    return channel


def check_round_trip(app: RequestContext, channel: Conversation, wait_s: int, found: list[Finding]) -> Finding:
    """Have the running Muster post a card, and wait for a tap on it."""
    is_running = any(each.check == WORKERS and each.status == "ok" for each in found)
    if is_running and channel.platform in app.chats:
        return _send_and_wait(app, channel, wait_s)
    detail = f"no card was sent, since that takes a Muster that is running with {channel.platform}"
    return Finding(ROUND_TRIP, "failed", detail, f"{START}, and then run this beside it")


def _send_and_wait(app: RequestContext, channel: Conversation, wait_s: int) -> Finding:
    def is_posted() -> bool:
        with app.store.read() as tx:
            return tx.outbox.first_shown_at(key) is not None

    def tapper() -> round_trip.Tapper | None:
        with app.store.read() as tx:
            return round_trip.tapper(tx, key)

    where, posted_within_s = f"{channel.platform}:{channel.channel}", min(wait_s, POSTED_WITHIN_S)
    key = round_trip.send(app, channel, posted_within_s + wait_s)
    if not within(posted_within_s, is_posted):
        fix = f"check the id, and that the bot is in that channel; the log of muster serve has the cause, at {key}"
        return Finding(ROUND_TRIP, "failed", f"{where} did not take the card in {posted_within_s} s", fix)
    if not round_trip.can_be_tapped(app, channel):
        detail = f"{where} took the card, but cannot show its button in this mode"
        return Finding(ROUND_TRIP, "unknown", detail, "say whoami to the bot there, and see that it answers")
    print(f"A test card is in {where}. Tap it within {wait_s} s.", file=sys.stderr, flush=True)
    if tapped := within(wait_s, tapper):
        return _who(channel.platform, tapped)
    fix = f"if someone did tap, check the app's card callbacks against docs/{channel.platform}.md"
    return Finding(ROUND_TRIP, "failed", f"{where} took the card, but no tap came in {wait_s} s", fix)


def _who(platform: str, tapped: round_trip.Tapper) -> Finding:
    account, person = f"{platform}:{tapped.sender.user_id}", tapped.person
    if person:
        return Finding(ROUND_TRIP, "ok", f"{account} tapped, as {person.label}: {', '.join(person.roles) or 'no role'}")
    if tapped.sender.external:
        detail = f"the tap arrived, but {account} belongs to another organisation"
        return Finding(
            ROUND_TRIP,
            "failed",
            detail,
            f"tap as one of your own; if that was one, check the ids under chat.{platform}",
        )
    fix = f"add this to the person's entry under staff: {platform}: {json.dumps(tapped.sender.user_id)}"
    return Finding(ROUND_TRIP, "failed", f"the tap arrived, but {account} is not on the staff list", fix)
