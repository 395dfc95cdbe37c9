"""Authenticates every call. The API is off without tokens, and no body is read for a stranger."""

import asyncio
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Annotated, TypeVar, TypeVarTuple

from fastapi import Depends, Request, Security
from fastapi.security import HTTPBearer
from fastapi.security.utils import get_authorization_scheme_param
from starlette.types import ASGIApp, Receive, Scope, Send

from bot.ingress.api import tokens
from bot.ingress.api.problems import problem, store_away
from bot.model.api import ROOT
from bot.model.errors import StoreUnavailable
from bot.model.staff import Person
from bot.requests.request import RequestContext

DOCUMENT = "/openapi.json"
THREADS = 8

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class UseCaseRunner:
    """Runs synchronous use cases, on threads that are counted apart from those of the chat platforms' hooks."""

    def __init__(self, app: RequestContext, stopping: Callable[[], bool]) -> None:
        self.app, self.stopping = app, stopping
        self.streams = Counter[str]()
        """How many event streams each person has open."""
        self._threads = ThreadPoolExecutor(THREADS)

    async def __call__(self, use_case: Callable[[RequestContext, *Arguments], T], *arguments: *Arguments) -> T:
        return await asyncio.wrap_future(self._threads.submit(use_case, self.app, *arguments))


@dataclass(frozen=True, repr=False)
class Authenticated:
    core: UseCaseRunner
    person: Person
    secret: str


@dataclass(frozen=True)
class Authentication:
    app: ASGIApp
    core: UseCaseRunner

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        respond = await self._admit(Request(scope)) if scope["type"] == "http" else self.app
        await respond(scope, receive, send)

    async def _admit(self, request: Request) -> ASGIApp:
        scheme, secret = get_authorization_scheme_param(request.headers.get("authorization"))
        try:
            person = await self.core(tokens.holder_of, secret if scheme.lower() == "bearer" else "")
        except tokens.NoTokens:
            return problem(404, "Not Found")
        except tokens.BadToken as error:
            public = request.scope["path"] == ROOT + DOCUMENT
            return self.app if public else problem(401, str(error), {"www-authenticate": "Bearer"})
        except StoreUnavailable:
            return store_away()
        request.state.admitted = Authenticated(self.core, person, secret)
        return self.app


async def _authenticated(request: Request, _documented: Annotated[object, Security(HTTPBearer())]) -> Authenticated:
    admitted: Authenticated = request.state.admitted
    return admitted


Caller = Annotated[Authenticated, Depends(_authenticated)]
