"""The weekly digest: to each channel for the places that its schedules drill, and to the admins for all."""

from bot.cards import posting
from bot.model.base import Language
from bot.model.cron import times_after, times_before
from bot.model.message import Conversation
from bot.model.site import Place
from bot.schedules.cards import digest_card
from bot.store.database import Transaction
from bot.store.jobs import Lease
from bot.tasks.context import TaskContext

JOB = "digest"


def keep_due(app: TaskContext, tx: Transaction) -> None:
    """There is a digest once there is a schedule. One that is overdue stays due."""
    due_at, next_at = tx.jobs.due_at("digest", 0), next(times_after(app.site.digest, tx.now, app.site.timezone))
    if tx.schedules.all() and (due_at is None or tx.now < due_at != next_at):
        tx.jobs.schedule("digest", 0, next_at, queue="task")
        tx.heartbeats.expect(JOB)


def send(app: TaskContext, _lease: Lease) -> None:
    with app.store.write() as tx:
        tx.heartbeats.ran(JOB)
    app.reader.discover(app.now())
    with app.store.write() as tx:
        times = times_before(app.site.digest, tx.now + 1, app.site.timezone)
        until, since = next(times), next(times)
        drills, drilled = tx.tasks.drills_between(since, until), tx.tasks.ever_drilled()
        for channel, (language, places) in _readers(app, tx).items():
            here = [task for task in drills if not set(app.places_of(task.intent, task.plan)).isdisjoint(places)]
            never = [
                (place, name)
                for place in places
                for name in sorted(app.reader.names.get(place, ()))
                if (place.cluster, place.namespace, name) not in drilled
            ]
            unread = sorted({place.cluster for place in places if place in app.reader.unknown})
            card = digest_card(since, here, never, unread, app.locale(language))
            posting.notify(app, tx, f"digest:{until}:{channel.platform}:{channel.channel}", channel, card, language)
        if tx.schedules.all():
            tx.jobs.schedule("digest", 0, next(times_after(app.site.digest, tx.now, app.site.timezone)))
        tx.heartbeats.succeeded(JOB)


def _readers(app: TaskContext, tx: Transaction) -> dict[Conversation, tuple[Language, list[Place]]]:
    readers: dict[Conversation, tuple[Language, list[Place]]] = {}
    for schedule in tx.schedules.all():
        _, places = readers.setdefault(schedule.announce, (schedule.language, []))
        places += [place for place in app.places_of(schedule.intent) if schedule.intent and place not in places]
    if readers and (admins := app.site.admins):
        readers[admins] = (readers[admins][0] if admins in readers else "en", app.site.places)
    return {channel: reader for channel, reader in readers.items() if reader[1]}
