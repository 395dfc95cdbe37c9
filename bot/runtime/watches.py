"""Runs the watches of every cluster on one thread. Other threads write the journal, and wake the tasks that wait."""

import asyncio
import threading
import time

import uvloop

from bot.runtime.journal import Recorder
from bot.tasks.context import TaskContext

WRITE_JOURNAL_EVERY_S = 0.5
# A watch that is lost says nothing, so it is looked for.
WAKE_AT_LEAST_EVERY_S = 1
BETWEEN_WAKES_S = 0.05


def watch(app: TaskContext, stopping: threading.Event) -> None:
    recorder = Recorder(app)

    async def until_stopped() -> None:
        async with asyncio.TaskGroup() as group:
            watches = []
            for name, cluster in app.fleet.clusters.items():
                cluster.cache.on_change = app.waker.notice_change
                cluster.cache.on_edit = recorder.notice
                namespaces = [place.namespace for place in app.site.places if place.cluster == name]
                watches.append(group.create_task(cluster.watch(namespaces)))
            while not stopping.is_set():
                await asyncio.sleep(WRITE_JOURNAL_EVERY_S)
                await asyncio.to_thread(recorder.write)
            for each in watches:
                each.cancel()

    uvloop.run(until_stopped())


def wake_tasks(app: TaskContext) -> None:
    time.sleep(BETWEEN_WAKES_S)
    app.waker.may_have_work.wait(WAKE_AT_LEAST_EVERY_S)
    app.waker.may_have_work.clear()
    app.waker.wake_changed()
