"""The weekly digest: to each channel for the places that its schedules drill, and to the admins for all."""

from bot.cards import posting
from bot.cards.posting import ChatContext
from bot.model.base import Language, Place
from bot.model.cron import times_after, times_before
from bot.model.message import Conversation
from bot.schedules.cards import digest_card
from bot.store.database import Transaction
from bot.store.jobs import Lease
from bot.tasks.context import TaskContext

JOB = "digest"


def keep_due(ctx: ChatContext, tx: Transaction) -> None:
    """Schedule the next digest, once there is a schedule. One that is overdue stays due."""
    due_at, next_at = tx.jobs.due_at("digest", 0), next(times_after(ctx.site.digest, tx.now, ctx.site.timezone))
    if tx.schedules.all() and (due_at is None or tx.now < due_at != next_at):
        tx.jobs.schedule("digest", 0, next_at, queue="task")
        tx.heartbeats.expect(JOB)


def send(ctx: TaskContext, _lease: Lease) -> None:
    with ctx.store.write() as tx:
        tx.heartbeats.ran(JOB)
    ctx.reader.discover(ctx.now())
    with ctx.store.write() as tx:
        times = times_before(ctx.site.digest, tx.now + 1, ctx.site.timezone)
        until, since = next(times), next(times)
        drills, drilled = tx.tasks.drills_between(since, until), tx.tasks.ever_drilled()
        for channel, (language, places) in _readers(ctx, tx).items():
            here = [task for task in drills if not set(ctx.places_of(task.intent, task.plan)).isdisjoint(places)]
            never = [
                (place, name)
                for place in places
                for name in sorted(ctx.reader.names.get(place, ()))
                if (place.cluster, place.namespace, name) not in drilled
            ]
            unread = sorted({place.cluster for place in places if place in ctx.reader.unknown})
            card = digest_card(since, here, never, unread, ctx.locale(language))
            posting.notify(ctx, tx, f"digest:{until}:{channel.platform}:{channel.channel}", channel, card, language)
        if tx.schedules.all():
            tx.jobs.schedule("digest", 0, next(times_after(ctx.site.digest, tx.now, ctx.site.timezone)))
        tx.heartbeats.succeeded(JOB)


def _readers(ctx: TaskContext, tx: Transaction) -> dict[Conversation, tuple[Language, list[Place]]]:
    readers: dict[Conversation, tuple[Language, list[Place]]] = {}
    for schedule in tx.schedules.all():
        _, places = readers.setdefault(schedule.announce, (schedule.language, []))
        places += [place for place in ctx.places_of(schedule.intent) if schedule.intent and place not in places]
    if readers and (admins := ctx.site.admins):
        readers[admins] = (readers[admins][0] if admins in readers else "en", ctx.site.places)
    return {channel: reader for channel, reader in readers.items() if reader[1]}
