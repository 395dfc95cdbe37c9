"""Turns each error into an HTTP status and one sentence."""

from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from bot.ingress.api import calls
from bot.model.api import Problem
from bot.model.errors import StoreUnavailable
from bot.model.redaction import one_line

MEANINGS = {
    400: "The body cannot be read.",
    401: "The token is missing, wrong, expired or revoked, or its holder has left the staff list.",
    404: "There is none, or it is not for you to see.",
    409: "The key was used for another request, or the decision was refused.",
    413: "The body is over 1 MB.",
    422: "A field is missing or wrong.",
    429: "Over the pace limit, or too many event streams are open. Nothing was stored.",
    503: "The database is away. Repeat the call as it was.",
}


class TooManyStreams(Exception):
    pass


_STATUSES = {calls.NotFound: 404, calls.KeyReused: 409, calls.DecisionRefused: 409}


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    # Spelt out, since an event stream's route would otherwise call its errors event streams too.
    content = {"application/json": {"schema": Problem.model_json_schema()}}
    return {status: {"description": MEANINGS[status], "content": content} for status in statuses}


def explain_errors(api: FastAPI) -> None:
    for kind in (*_STATUSES, calls.TooFast, TooManyStreams, StoreUnavailable, RequestValidationError):
        api.add_exception_handler(kind, _explain)


async def _explain(_request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        # Without the values, which may be secrets, or text that cannot be encoded.
        causes = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
        text = "; ".join(causes).replace("Value error, ", "").encode(errors="replace").decode()
        return problem(422, one_line(text[:2000], 1000))
    if isinstance(error, calls.TooFast):
        return problem(429, "that is more than requests_per_minute allows; try again", {"retry-after": "10"})
    if isinstance(error, TooManyStreams):
        return problem(429, str(error), {"retry-after": "2"})
    if isinstance(error, StoreUnavailable):
        return store_away()
    return problem(_STATUSES[type(error)], str(error))


def problem(status: int, detail: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": detail}, status, headers)


def store_away() -> JSONResponse:
    return problem(503, "the database is away; try again", {"retry-after": "2"})
