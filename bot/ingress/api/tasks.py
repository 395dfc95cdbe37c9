"""Reading tasks, and following one."""

from collections.abc import AsyncIterable, AsyncIterator
from contextlib import suppress
from typing import Annotated

import anyio
from fastapi import APIRouter, Depends, Path, Query
from fastapi.sse import EventSourceResponse

from bot.ingress.api import calls, tokens, views
from bot.ingress.api.gate import Caller
from bot.ingress.api.problems import TooManyStreams, documented
from bot.model.api import TaskPage, TaskView
from bot.model.errors import StoreUnavailable
from bot.model.staff import Person
from bot.model.task import State
from bot.requests.request import RequestContext

ID_PATTERN = r"^E[1-9][0-9]{0,8}$"
LOOK_EVERY_S = 0.2
MOST_STREAMS_EACH = 16
MOST_STREAMS = 100

router = APIRouter()


async def _number(task_id: Annotated[str, Path(alias="id", pattern=ID_PATTERN, examples=["E1"])]) -> int:
    return int(task_id[1:])


Number = Annotated[int, Depends(_number)]


@router.get("/tasks")
async def list_tasks(
    caller: Caller,
    state: Annotated[list[State], Query(default_factory=list, max_length=10)],
    before: Annotated[str | None, Query(pattern=ID_PATTERN)] = None,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
) -> TaskPage:
    """The tasks that you may see, from chat too, newest first."""
    return await caller.core(views.page, caller.person, int(before[1:]) if before else None, state, limit)


@router.get("/tasks/{id}", responses=documented(404))
async def read_task(number: Number, caller: Caller) -> TaskView:
    if (task := await caller.core(views.find, caller.person, number)) is None:
        raise calls.NotFound("there is no such task")
    return task


async def _counted_as_open(caller: Caller) -> AsyncIterator[None]:
    """Each open stream keeps reading the store. All run on one event loop, so the count needs no lock."""
    streams, staff_id = caller.core.streams, caller.person.id
    if streams[staff_id] >= MOST_STREAMS_EACH or streams.total() >= MOST_STREAMS:
        limits = f"{MOST_STREAMS_EACH} for each person and {MOST_STREAMS} in all"
        raise TooManyStreams(f"too many event streams are open (the limit is {limits}); close one, or poll the task")
    streams[staff_id] += 1
    try:
        yield
    finally:
        streams[staff_id] -= 1


@router.get(
    "/tasks/{id}/events",
    response_class=EventSourceResponse,
    responses=documented(404, 429),
    dependencies=[Depends(_counted_as_open)],
)
async def follow_task(task: Annotated[TaskView, Depends(read_task)], caller: Caller) -> AsyncIterable[TaskView]:
    """The whole task, at once and after each change, until it is `settled`. If it ends sooner, connect again."""
    yield task
    number, seen = int(task.id[1:]), None
    # The status line has gone out. The next connection is told what the trouble is.
    with suppress(StoreUnavailable, tokens.BadToken):
        while not (task.settled or caller.core.stopping()):
            await anyio.sleep(LOOK_EVERY_S)
            person, version = await caller.core(_glance, caller.secret, number)
            latest = task if version == seen else await caller.core(views.find, person, number)
            if latest is None:
                return
            if latest != task:
                yield latest
            task, seen = latest, version


def _glance(app: RequestContext, secret: str, number: int) -> tuple[Person, int | None]:
    """Far cheaper than drawing the card."""
    person = tokens.holder_of(app, secret)
    with app.store.read() as tx:
        return person, tx.calls.task_version(number)
