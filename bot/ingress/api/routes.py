"""The routes of the HTTP API: making a request, reading and following tasks, deciding on one, and adding a release."""

import uuid
from collections.abc import AsyncIterable, AsyncIterator, Callable
from contextlib import suppress
from typing import Annotated

import anyio
from fastapi import APIRouter, Depends, FastAPI, Header, HTTPException, Path, Query, Response
from fastapi.sse import EventSourceResponse

from bot.ingress.api import calls, releases, tokens, views
from bot.ingress.api.auth import DOCUMENT, Authenticated, Authentication, Caller, UseCaseRunner
from bot.ingress.api.problems import documented, explain_errors
from bot.ingress.waiting import watching
from bot.ingress.web import MAX_BODY_BYTES
from bot.model.api import (
    KEY_PATTERN,
    Answer,
    Confirm,
    Extend,
    NewRelease,
    Recover,
    Reject,
    ReleaseView,
    ReportFormat,
    Result,
    TaskPage,
    TaskView,
)
from bot.model.errors import StoreUnavailable
from bot.model.message import CardAction
from bot.model.staff import Person
from bot.model.states import State
from bot.model.task import Pointer
from bot.requests.order import NewRequest
from bot.requests.request import RequestContext
from bot.store.changes import topic

ID_PATTERN = r"^E[1-9][0-9]{0,8}$"
# For what nobody tells of: a token that was revoked, or another process's change while Redis is away.
LOOK_AGAIN_AFTER_S = 15
MOST_STREAMS_EACH = 16
MOST_STREAMS = 500
REPORT_TYPES: dict[ReportFormat, str] = {"html": "text/html", "junit": "application/xml"}


def api_app(app: RequestContext, stopping: Callable[[], bool]) -> FastAPI:
    """Build the API. Whatever waits or streams ends when it is woken after `stopping` turns true."""
    api = FastAPI(
        title="Muster",
        version="1",
        openapi_url=DOCUMENT,
        # Their pages would load scripts from another host.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        max_body_size=MAX_BODY_BYTES,
        responses=documented(401, 422, 503),
        generate_unique_id_function=lambda route: route.name,
    )
    for router in (requests, tasks, decisions, journal):
        api.include_router(router)
    explain_errors(api)
    api.add_middleware(Authentication, core=UseCaseRunner(app, stopping))
    return api


Wait = Annotated[int, Query(ge=0, le=30, description="How many seconds to wait for the outcome.")]

requests = APIRouter(responses={202: {"model": Result, "description": "Stored, and still `pending`."}})


@requests.post("/requests", responses=documented(400, 409, 413, 429))
async def make_request(
    request: NewRequest,
    caller: Caller,
    response: Response,
    idempotency_key: Annotated[str, Header(pattern=KEY_PATTERN, default_factory=lambda: uuid.uuid4().hex)],
    wait: Wait = 10,
) -> Result:
    """Say a sentence, or give a typed intent. A change becomes a task, and nothing is written until it is confirmed."""
    await caller.core(calls.submit, caller.person, idempotency_key, request)
    return await _result(caller, idempotency_key, wait, response)


@requests.get("/requests/{id}", responses=documented(404))
async def read_result(
    key: Annotated[str, Path(alias="id", pattern=KEY_PATTERN)], caller: Caller, response: Response, wait: Wait = 10
) -> Result:
    """What came of one of your own requests."""
    return await _result(caller, key, wait, response)


async def _result(caller: Authenticated, key: str, wait: int, response: Response) -> Result:
    deadline, core = anyio.current_time() + wait, caller.core
    with watching(core.app.store.changes, topic("call", calls.scoped(caller.person, key))) as change:
        while (result := await core(calls.result_of, caller.person, key)).outcome == "pending":
            if anyio.current_time() >= deadline or core.stopping():
                response.status_code = 202
                break
            await change(min(deadline - anyio.current_time(), LOOK_AGAIN_AFTER_S))
    return result


tasks = APIRouter()


async def _number(task_id: Annotated[str, Path(alias="id", pattern=ID_PATTERN, examples=["E1"])]) -> int:
    return int(task_id[1:])


Number = Annotated[int, Depends(_number)]


@tasks.get("/tasks")
async def list_tasks(
    caller: Caller,
    state: Annotated[list[State], Query(default_factory=list, max_length=10)],
    before: Annotated[str | None, Query(pattern=ID_PATTERN)] = None,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
) -> TaskPage:
    """The tasks that you may see, from chat too, newest first."""
    return await caller.core(views.page, caller.person, int(before[1:]) if before else None, state, limit)


@tasks.get("/tasks/{id}", responses=documented(404))
async def read_task(number: Number, caller: Caller) -> TaskView:
    if (task := await caller.core(views.find, caller.person, number)) is None:
        raise HTTPException(404, "there is no such task")
    return task


@tasks.get(
    "/tasks/{id}/report",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in REPORT_TYPES.values()}}, **documented(404)},
)
async def read_report(
    number: Number, caller: Caller, form: Annotated[ReportFormat, Query(alias="format")] = "html"
) -> Response:
    """The report of a game day that has begun: a page that needs no other file, or JUnit XML."""
    if (report := await caller.core(views.report, caller.person, number, form)) is None:
        raise HTTPException(404, "there is no such game day, or it has not begun")
    return Response(report, media_type=REPORT_TYPES[form])


async def _counted_as_open(caller: Caller) -> AsyncIterator[None]:
    """Limit the open streams. All run on one event loop, so the count needs no lock."""
    streams, staff_id = caller.core.streams, caller.person.id
    if streams[staff_id] >= MOST_STREAMS_EACH or streams.total() >= MOST_STREAMS:
        limits = f"{MOST_STREAMS_EACH} for each person and {MOST_STREAMS} in all"
        detail = f"too many event streams are open (the limit is {limits}); close one, or poll the task"
        raise HTTPException(429, detail, {"retry-after": "2"})
    streams[staff_id] += 1
    try:
        yield
    finally:
        streams[staff_id] -= 1


@tasks.get(
    "/tasks/{id}/events",
    response_class=EventSourceResponse,
    responses=documented(404, 429),
    dependencies=[Depends(_counted_as_open)],
)
async def follow_task(task: Annotated[TaskView, Depends(read_task)], caller: Caller) -> AsyncIterable[TaskView]:
    """The whole task, at once and after each change, until it is `settled`. If it ends sooner, connect again."""
    yield task
    number, core, seen = int(task.id[1:]), caller.core, None
    # The status line has gone out. The next connection is told what the trouble is.
    with suppress(StoreUnavailable, tokens.BadToken), watching(core.app.store.changes, topic("task", number)) as change:
        while not (task.settled or core.stopping()):
            if seen is not None:
                await change(LOOK_AGAIN_AFTER_S)
            person, version = await core(_look, caller.secret, number)
            latest = task if version == seen else await core(views.find, person, number)
            if latest is None:
                return
            if latest != task:
                yield latest
            task, seen = latest, version


def _look(app: RequestContext, secret: str, number: int) -> tuple[Person, int | None]:
    """Check the token again and read the task's version, which is far cheaper than drawing its card."""
    person = tokens.holder_of(app, secret)
    with app.store.read() as tx:
        return person, tx.tasks.version(number)


# Each decision but `recover` is bound to a revision, so a repeated call does nothing twice.
decisions = APIRouter(prefix="/tasks/{id}", responses=documented(400, 404, 409, 413, 429))


@decisions.post("/confirm")
async def confirm(number: Number, body: Confirm, caller: Caller) -> TaskView | None:
    """Set the plan of this revision going."""
    return await _tap(caller, "confirm", Pointer(number=number, revision=body.revision), body.glass)


@decisions.post("/reject")
async def reject(number: Number, body: Reject, caller: Caller) -> TaskView | None:
    """Drop the plan, or with feedback ask for another."""
    return await _tap(caller, "reject", Pointer(number=number, revision=body.revision), body.feedback)


@decisions.post("/answer")
async def answer(number: Number, body: Answer, caller: Caller) -> TaskView | None:
    """Answer the task's question."""
    pointer = Pointer(number=number, revision=body.revision, choice=body.choice or 0)
    return await _tap(caller, "answer" if body.text else "choose", pointer, body.text)


@decisions.post("/extend")
async def extend(number: Number, body: Extend, caller: Caller) -> TaskView | None:
    """Hold a temporary change for longer."""
    return await _tap(caller, "extend", Pointer(number=number, revision=body.revision), body.glass, body.duration_s)


@decisions.post("/recover")
async def recover(number: Number, caller: Caller, body: Recover | None = None) -> TaskView | None:
    """End a drill or a temporary change now."""
    return await _tap(caller, "recover", Pointer(number=number), body.glass if body else "")


async def _tap(
    caller: Authenticated, action: CardAction, pointer: Pointer, text: str, duration_s: int | None = None
) -> TaskView | None:
    return await caller.core(calls.decide, caller.person, action, pointer, text, duration_s)


journal = APIRouter()


@journal.post("/releases", responses=documented(400, 403, 404, 409, 413, 429))
async def add_release(release: NewRelease, caller: Caller) -> ReleaseView:
    """Tell of a release's title, commit and changed files. A repeat within an hour adds nothing."""
    return await caller.core(releases.add, caller.person, release)
