"""Keeps holds and cards to their length when the machine's clock is set back."""

import logging

from bot.cards import posting
from bot.model.phrase import say
from bot.model.states import ACTIVE, WAITING
from bot.model.task import Task
from bot.runtime import housekeeping
from bot.store.database import Transaction
from bot.tasks import save
from bot.tasks.context import TaskContext

log = logging.getLogger(__name__)

SMALLEST_STEP_S = 5
LAST_STEP = "the last step of the clock"
SAME_STEP_WITHIN_S = 600


class ClockWatch:
    """Notices a step back. It begins from the store's last time, so one made while Muster was down counts too."""

    def __init__(self, app: TaskContext) -> None:
        self._app = app
        with app.store.read() as tx:
            self._last_seen = tx.heartbeats.get(housekeeping.SCHEDULER).succeeded_at

    def check(self) -> None:
        now = self._app.now()
        if (step := self._last_seen - now) >= SMALLEST_STEP_S:
            with self._app.store.write() as tx:
                _compensate(self._app, tx, step)
        self._last_seen = now


def _compensate(app: TaskContext, tx: Transaction, step: float) -> None:
    # Each process sees the step, and one that starts just after it knows its size only to within a heartbeat.
    if (last := tx.memos.get(LAST_STEP)) and abs(float(last) - step) < housekeeping.HEARTBEAT_EVERY_S + SMALLEST_STEP_S:
        return
    tx.jobs.set_back(step)
    tx.outbox.set_back(step)
    tx.memos.set_back(step)
    tx.memos.put(LAST_STEP, str(step), SAME_STEP_WITHIN_S)
    tx.heartbeats.succeeded(housekeeping.SCHEDULER)
    for task in tx.tasks.in_states((*WAITING, *ACTIVE)):
        if task.progress or not task.announcement:  # an announced run starts by the calendar
            _set_back(task, step)
            save.save_task(app, tx, task, tx.now)
    what = say("clock.set_back", step=step)
    log.warning("%s", app.locale("en")(what))
    posting.tell_admins(app, tx, f"clock:{tx.now}", what, "warning")


def _set_back(task: Task, step: float) -> None:
    task.revised_at -= step
    task.expires_at -= step
    if (progress := task.progress) is None:
        return
    progress.set_back(step)
    if progress.deadline:
        task.note = say("note.clock", step=step)
