"""Making a request, and reading what came of it."""

import uuid
from typing import Annotated

import anyio
from fastapi import APIRouter, Header, Path, Query, Response

from bot.ingress.api import calls
from bot.ingress.api.gate import Admitted, Caller
from bot.ingress.api.problems import documented
from bot.model.api import KEY_PATTERN, Result
from bot.requests.order import NewRequest

FIRST_PAUSE_S = 0.02
LONGEST_PAUSE_S = 0.25

Wait = Annotated[int, Query(ge=0, le=30, description="How many seconds to wait for the outcome.")]

router = APIRouter(responses={202: {"model": Result, "description": "Stored, and still `pending`."}})


@router.post("/requests", responses=documented(400, 409, 413, 429))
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


@router.get("/requests/{id}", responses=documented(404))
async def read_result(
    key: Annotated[str, Path(alias="id", pattern=KEY_PATTERN)], caller: Caller, response: Response, wait: Wait = 10
) -> Result:
    """What came of one of your own requests."""
    return await _result(caller, key, wait, response)


async def _result(caller: Admitted, key: str, wait: int, response: Response) -> Result:
    deadline, pause = anyio.current_time() + wait, FIRST_PAUSE_S
    while (result := await caller.core(calls.result_of, caller.person, key)).outcome == "pending":
        if anyio.current_time() >= deadline or caller.core.stopping():
            response.status_code = 202
            break
        await anyio.sleep(pause)
        pause = min(pause * 1.5, LONGEST_PAUSE_S)
    return result
