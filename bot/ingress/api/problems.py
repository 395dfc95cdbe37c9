"""Turns each error into an HTTP status and one sentence."""

from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from bot.model.api import Problem
from bot.model.errors import StoreUnavailable
from bot.model.redaction import one_line

MEANINGS = {
    400: "The body cannot be read.",
    401: "The token is missing, wrong, expired or revoked, or its holder has left the staff list.",
    403: "The rules do not allow it.",
    404: "There is none, or it is not for you to see.",
    409: "The key was used for another request, the decision was refused, or several workloads have that name.",
    413: "The body is over 1 MB.",
    422: "A field is missing or wrong.",
    429: "Over the pace limit, or too many event streams are open. Nothing was stored.",
    503: "The database or the cluster is away. Repeat the call as it was.",
}


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    # Spelt out, since an event stream's route would otherwise call its errors event streams too.
    content = {"application/json": {"schema": Problem.model_json_schema()}}
    return {status: {"description": MEANINGS[status], "content": content} for status in statuses}


def explain_errors(api: FastAPI) -> None:
    api.exception_handler(RequestValidationError)(_invalid)
    api.add_exception_handler(StoreUnavailable, lambda _request, _error: store_away())


async def _invalid(_request: Request, error: RequestValidationError) -> Response:
    # Without the values, which may be secrets, or text that cannot be encoded.
    causes = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
    text = "; ".join(causes).replace("Value error, ", "").encode(errors="replace").decode()
    return problem(422, one_line(text[:2000], 1000))


def problem(status: int, detail: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": detail}, status, headers)


def store_away() -> JSONResponse:
    return problem(503, "the database is away; try again", {"retry-after": "2"})
