"""Has a model read feedback that was not understood, and adds its reading to the card's question as a button."""

from dataclasses import dataclass

from bot.model.task import MOST_CHOICES, Task
from bot.nlu.reading import understood
from bot.requests import models
from bot.requests.request import RequestContext
from bot.store.database import Transaction
from bot.store.jobs import Lease
from bot.tasks import propose, save
from bot.tasks.context import Extension


@dataclass
class FeedbackToModels(Extension):
    ctx: RequestContext

    def on_unread_feedback(self, tx: Transaction, task: Task) -> None:
        if self.ctx.models:
            tx.jobs.schedule("feedback", task.number, tx.now, queue="reading")


def read_feedback(ctx: RequestContext, lease: Lease) -> None:
    with ctx.store.read() as tx:
        task = tx.tasks.get(lease.subject)
    if not (task and task.ask and task.objection) or lease.failures:
        return
    person = ctx.guard.still_staff(task.objection.by)
    ranking = ctx.reader.parser.ranking(ctx.reader.parser.scan(task.objection.text), understood(task.intent))
    inquiry = models.consult(ctx, lease, ctx.now(), task.conversation, person, ranking)
    offers = [offer for offer in inquiry.intent.offers if offer.read_by] if inquiry and inquiry.intent else []
    with ctx.store.write("task", task.number) as tx:
        latest = tx.tasks.get(task.number)
        if offers and latest and latest.version == task.version:
            ask, own = task.ask, propose.offered(ctx, offers, person)
            others = [choice for choice in ask.choices if all(choice.label != each.label for each in own)]
            task.start_new_revision(None, None)
            task.ask = ask.but(choices=(*own, *others)[:MOST_CHOICES])
            save.save_task(ctx, tx, task, propose.next_job_at(task, tx.now))
