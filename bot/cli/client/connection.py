"""Calls the API, and carries on through a restart. Every call here is safe to repeat."""

import math
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from bot.config.errors import SetupError
from bot.model.api import ROOT, NewRelease, Problem, RawRequest, ReleaseView, ReportFormat, Result, TaskView
from bot.model.redaction import one_line

PATIENCE_S = 120
PAUSE_S = 1
SILENCE_S = 40  # a stream that is alive says something every 15 s

Shape = TypeVar("Shape", bound=BaseModel)


class Declined(Exception):
    """Muster has answered with a refusal."""


class OutOfReach(Exception):
    pass


class _NoStream(Exception):
    """The server has as many event streams open as it allows."""


class _Transient(Exception):
    """A failure that is worth another try."""


class Connection:
    def __init__(self, url: str, tell: Callable[[str], None]) -> None:
        address, self._tell = _address(url), tell
        self._where = f"{address.scheme}://{address.netloc.decode()}"
        self._http = httpx.Client(
            base_url=str(address).rstrip("/") + ROOT,
            headers={"authorization": f"Bearer {_token()}"},
            timeout=httpx.Timeout(SILENCE_S, connect=5),
            limits=httpx.Limits(),  # a chat keeps a stream open for each task
            verify=address.scheme == "https",  # loading the authorities is slow, and no redirect is followed
            # A proxy would get the token, and could not reach this machine's loopback anyway.
            trust_env=address.host not in ("127.0.0.1", "localhost", "::1"),
        )
        self._was_reached = False
        self.patience_s = PATIENCE_S

    def check(self) -> None:
        self._call("GET", "/tasks?limit=1")

    def ask(self, request: RawRequest, key: str) -> Result:
        result = self._parsed(Result, self._call("POST", "/requests", request, {"idempotency-key": key}))
        while result.outcome == "pending":
            result = self._parsed(Result, self._call("GET", f"/requests/{key}"))
        return result

    def decide(self, task: TaskView, action: str, body: BaseModel) -> None:
        self._call("POST", f"/tasks/{task.id}/{action}", body)

    def add_release(self, release: NewRelease) -> ReleaseView:
        return self._parsed(ReleaseView, self._call("POST", "/releases", release))

    def read(self, task: TaskView) -> TaskView:
        return TaskView.model_validate_json(self._call("GET", f"/tasks/{task.id}").content)

    def report(self, task: TaskView, form: ReportFormat) -> bytes:
        return self._call("GET", f"/tasks/{task.id}/report?format={form}").content

    def follow(self, task: TaskView) -> Iterator[TaskView]:
        """Yield the task as it is now, and after each change, until it is `settled`."""
        while True:
            with suppress(httpx.TransportError):
                for latest in self._news_of(task):
                    yield latest
                    if latest.settled:
                        return
            time.sleep(PAUSE_S)

    def _news_of(self, task: TaskView) -> Iterator[TaskView]:
        """Yield what one stream brings, or one reading if the server has no room for another stream."""
        try:
            with closing(self._call("GET", f"/tasks/{task.id}/events", stream=True)) as response:
                yield from _events(response)
        except _NoStream:
            yield self.read(task)

    def _call(
        self,
        method: str,
        path: str,
        body: BaseModel | None = None,
        headers: dict[str, str] | None = None,
        *,
        stream: bool = False,
    ) -> httpx.Response:
        content = body.model_dump(exclude_defaults=True) if body else None
        request, give_up_at = self._http.build_request(method, path, json=content, headers=headers), math.inf
        while True:
            try:
                return self._try(request, stream)
            except _Transient as trouble:
                if give_up_at == math.inf:
                    give_up_at = time.monotonic() + self.patience_s
                    self._tell(f"{self._where}: {trouble}. Trying again for up to {self.patience_s} s.")
                if time.monotonic() >= give_up_at:
                    raise OutOfReach(f"{self._where}: {trouble}") from None
            time.sleep(PAUSE_S)

    def _try(self, request: httpx.Request, stream: bool) -> httpx.Response:
        try:
            response = self._http.send(request, stream=stream)
            if not response.is_success:
                response.read()
        except httpx.TransportError as error:
            if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout) and not self._was_reached:
                raise OutOfReach(f"{self._where}: {error}. Is `muster serve` there? Set --url or MUSTER_URL.") from None
            raise _Transient(str(error).rstrip(".") or "no answer") from None
        self._was_reached = True
        if response.is_success:
            return response
        status, detail = response.status_code, _detail(response)
        if status == 429 and stream:
            raise _NoStream
        if status == 429 or status >= 500:
            raise _Transient(detail)
        if status == 401:
            raise SetupError(f"MUSTER_TOKEN: {detail}")
        if status == 409 and request.url.path.endswith("/requests"):
            raise SetupError(detail)
        if status == 409 or (status in (403, 404) and detail != response.reason_phrase):
            raise Declined(detail)
        hint = ". The API is off until `muster token create` has made a token there" if status == 404 else ""
        raise SetupError(f"{self._where}: {detail}{hint}")

    def _parsed(self, shape: type[Shape], response: httpx.Response) -> Shape:
        try:
            return shape.model_validate_json(response.content)
        except ValidationError:
            raise SetupError(f"{self._where}: what answers there is not this version of Muster") from None


def _events(response: httpx.Response) -> Iterator[TaskView]:
    """Parse server-sent events. `iter_lines` would also break at separators inside a JSON string."""
    rest = b""
    for chunk in response.iter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        yield from (TaskView.model_validate_json(line[5:]) for line in lines if line.startswith(b"data:"))


def _detail(response: httpx.Response) -> str:
    try:
        return one_line(Problem.model_validate_json(response.content).detail, 1000)
    except ValidationError:
        return one_line(response.reason_phrase) or str(response.status_code)


def _address(url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, UnicodeError):
        address = httpx.URL(url)
        if address.scheme in ("http", "https") and address.host and (address.port or 0) < 2**16:
            return address
    raise SetupError("--url or MUSTER_URL: write it like https://muster.example.com or http://127.0.0.1:8080")


def _token() -> str:
    token = os.environ.get("MUSTER_TOKEN", "").strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise SetupError("set MUSTER_TOKEN to a personal token, which `muster token create STAFF_ID` makes")
    return token
