"""The weekly digest: to each channel for the places that its schedules drill, and to the admins for all."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from bot.cards import posting
from bot.cards.locale import Locale
from bot.cards.posting import ChatContext
from bot.diagnosis.examiner import Examiner
from bot.model.base import Language, Place
from bot.model.card import Card, Tone
from bot.model.held import final_held, service_verdict
from bot.model.message import Conversation
from bot.model.phrase import Phrase, say
from bot.model.schedule import times_after, times_before
from bot.model.task import Task
from bot.resilience import trend
from bot.resilience.ranking import rank
from bot.store.database import Transaction
from bot.store.jobs import Lease
from bot.tasks.context import TaskContext

JOB = "digest"
MOST_TROUBLES = 5
MOST_NAMES = 12


def keep_due(ctx: ChatContext, tx: Transaction) -> None:
    """Schedule the next digest, once there is a schedule. One that is overdue stays due."""
    due_at, next_at = tx.jobs.due_at("digest", 0), next(times_after(ctx.site.digest, tx.now, ctx.site.timezone))
    if tx.schedules.all() and (due_at is None or tx.now < due_at != next_at):
        tx.jobs.schedule("digest", 0, next_at, queue="task")
        tx.heartbeats.expect(JOB)


def send(ctx: TaskContext, _lease: Lease) -> None:
    with ctx.store.write() as tx:
        tx.heartbeats.ran(JOB)
    ctx.reader.discover()
    times = list(islice(times_before(ctx.site.digest, ctx.now() + 1, ctx.site.timezone), trend.WEEKS + 1))
    until, since = times[:2]
    ranking = rank(Examiner(ctx.site, ctx.fleet, ctx.store, ctx.now()), ctx.site.places)
    with ctx.store.write() as tx:
        trend.keep(tx, ranking, ctx.site.places, until, keep_s=until - times[-1])
        drills, drilled = tx.tasks.drills_between(since, until), tx.tasks.ever_drilled()
        for channel, (language, places) in _readers(ctx, tx).items():
            here = [task for task in drills if not set(ctx.places_of(task.intent, task.plan)).isdisjoint(places)]
            never = [
                (place, name)
                for place in places
                for name in sorted(ctx.reader.names.get(place, ()))
                if (place.cluster, place.namespace, name) not in drilled
            ]
            unread = sorted({place.cluster for place in places if place in {*ctx.reader.unknown, *ranking.unknown}})
            scores = list(trend.trend(tx, places, times[: trend.WEEKS]))
            card = _digest_card(since, here, scores, never, unread, ctx.locale(language))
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


def _digest_card(
    since: float,
    drills: Sequence[Task],
    scores: Sequence[Phrase],
    never: Sequence[tuple[Place, str]],
    unread: Sequence[str],
    locale: Locale,
) -> Card:
    """`drills` are those that ran, and the scheduled ones that did not."""
    counts = Counter("skipped" if not task.progress else task.state for task in drills)
    ran = len(drills) - counts["skipped"]
    lead = say("digest.counts", since=since, ran=ran, failed=counts["failed"], skipped=counts["skipped"])
    lines = [locale.line(lead, "lead")]
    held = Counter(map(final_held, drills))
    if ran:
        lines.append(locale.line(say("digest.held", yes=held["yes"], no=held["no"], unknown=held["unknown"])))
    troubles = [task for task in drills if task.state == "failed" or final_held(task) == "no"]
    troubles += [task for task in drills if not task.progress]
    for task in troubles[:MOST_TROUBLES]:
        target = task.intent.target or ""
        row = say("digest.row", task=task.id, target=target, outcome=_result(task))
        lines.append(locale.line(row, "warning" if task.progress else "plain"))
    lines += locale.and_more(len(troubles), MOST_TROUBLES)
    lines += map(locale.line, scores)
    names = ", ".join(f"{place.cluster}/{name}" for place, name in never[:MOST_NAMES])
    if never:
        cut = "…" if len(never) > MOST_NAMES else ""
        lines.append(locale.line(say("digest.never", count=len(never), names=names + cut)))
    elif not unread:
        lines.append(locale.line(say("digest.all")))
    if unread:
        lines.append(locale.line(say("digest.unread", clusters=", ".join(unread)), "warning"))
    tone: Tone = "warning" if counts["failed"] or held["no"] else "neutral"
    return Card(title=locale(say("digest.title")), tone=tone, lines=tuple(lines))


def _result(task: Task) -> Phrase | str:
    """For a drill that ended as planned, whether the service held. For any other, its outcome."""
    verdict = service_verdict(task)
    return say("answer.held", answer=verdict.answer) if verdict and task.state == "done" else task.outcome or ""
