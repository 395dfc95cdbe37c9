"""Everyone writes at once."""

import asyncio
import time
from collections.abc import Iterable, Iterator
from itertools import cycle, islice

from benchmarks.figure import Figure, compared, duration, in_turn
from benchmarks.served import IN_AN_INCIDENT, PATIENCE_S, PEOPLE, Caller, plain_bolt, served, thread_of
from tests.support.fake_slack import Signed
from tests.support.sandbox import open_real_sandbox

SLACK_WAITS_S = 3


async def _post(port: int, signed: Signed) -> bool:
    """Bare sockets, since a client library would take more of the two cores than the plain app does."""
    headers = signed.headers | {"host": "127.0.0.1", "content-length": len(signed.body), "connection": "close"}
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(f"POST /hooks/slack HTTP/1.1\r\n{head}\r\n".encode() + signed.body)
    response = await reader.read()
    writer.close()
    return response.startswith(b"HTTP/1.1 200")


async def _acknowledgements(port: int, messages: list[Signed]) -> list[float]:
    """A message that is turned away is sent again, and its time runs on."""

    async def acknowledged(signed: Signed) -> float:
        began = time.perf_counter()
        while not await _post(port, signed):
            await asyncio.sleep(max(0.1, began + SLACK_WAITS_S - time.perf_counter()))
        return time.perf_counter() - began

    return await asyncio.wait_for(asyncio.gather(*map(acknowledged, messages)), PATIENCE_S)


def _messages(caller: Caller, count: int, texts: Iterable[str]) -> list[Signed]:
    return list(islice(map(caller.slack.mention, cycle(texts), cycle(PEOPLE)), count))


def _time_to_answer_all(caller: Caller) -> float:
    messages = _messages(caller, 300, ["whoami"])
    time.sleep(0.5)  # for the tail of the burst before
    began = time.perf_counter()
    asyncio.run(_acknowledgements(caller.port, messages))
    for message in messages:
        caller.slack.card(thread_of(message))
    return time.perf_counter() - began


def burst() -> Iterator[Figure]:
    with (
        open_real_sandbox() as sandbox,
        served(sandbox.kubeconfig, [sandbox.namespace]) as muster,
        plain_bolt(muster.slack) as bolt,
    ):
        times = in_turn(3, lambda: _time_to_answer_all(muster), lambda: _time_to_answer_all(bolt))
    yield compared("300 messages at once, until all are answered, against that app", *times, goal=4, further=2)


def late_acknowledgements(muster: Caller) -> Figure:
    waits = asyncio.run(_acknowledgements(muster.port, _messages(muster, 500, IN_AN_INCIDENT)))
    late = sum(wait > SLACK_WAITS_S for wait in waits)
    what = f"Acknowledgements over {SLACK_WAITS_S} s, of 500 at once on that fleet"
    return Figure(what, f"the slowest took {duration(max(waits))}", late, goal=0, unit="")
