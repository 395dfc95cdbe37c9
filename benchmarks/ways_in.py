"""The time to a confirmation card through each way in other than Slack."""

import http.client
import json
import os
import queue
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import cycle

import httpx

from benchmarks.figure import Figure, compared, in_turn
from benchmarks.latency import CARD_GOALS, CARDS, REST_S, kubectl_get
from benchmarks.served import PATIENCE_S, PEOPLE, Served, served
from bot.cli.client.run import Exit
from tests.support import dingtalk_workspace, feishu_workspace, wecom_workspace
from tests.support.process import MUSTER
from tests.support.sandbox import open_real_sandbox
from tests.support.workspace import Workspace

REQUEST = "scale cart to 5"
# The fake's own pause between polls of a reply stream would be most of the time.
wecom_workspace.POLL_EVERY_S = 0.004


class Arrivals(dict[str, object]):
    """Takes the place of a fake's table of messages, and notes when each is added."""

    def __init__(self, times: queue.SimpleQueue[float]) -> None:
        self._times = times

    def __setitem__(self, key: str, message: object) -> None:
        super().__setitem__(key, message)
        self._times.put(time.perf_counter())


class Feishu(feishu_workspace.FakeWorkspace):
    def report_to(self, times: queue.SimpleQueue[float]) -> None:
        self.api.messages = Arrivals(times)

    def ask(self, person: str) -> None:
        self.say(REQUEST, person, direct=True)

    def _post(self, headers: dict[str, str], body: bytes) -> httpx.Response:
        return wecom_workspace.PLAIN_HTTP.post(self.hook, headers=headers, content=body)


class DingTalk(dingtalk_workspace.FakeWorkspace):
    def report_to(self, times: queue.SimpleQueue[float]) -> None:
        self.api.sent = Arrivals(times)

    def ask(self, person: str) -> None:
        self.say(REQUEST, person, direct=True)


class WeCom(wecom_workspace.FakeWorkspace):
    def report_to(self, times: queue.SimpleQueue[float]) -> None:
        self._times = times

    def ask(self, person: str) -> None:
        self.chat = f"wrGroupOf{person}"  # a chat takes only 30 messages a minute
        self.say(REQUEST, person)

    def show(self, chat: object, body: dict[str, object], via: str) -> object:
        shown = super().show(chat, body, via)
        if "template_card" in body:
            self._times.put(time.perf_counter())
        return shown


PLATFORMS = {"Feishu": Feishu, "DingTalk": DingTalk, "WeCom": WeCom}


def _by_webhook(workspace: Workspace, people: Iterator[str]) -> Callable[[], float]:
    def time_to_card() -> float:
        began = time.perf_counter()
        workspace.ask(next(people))
        seconds = arrivals.get(timeout=PATIENCE_S) - began
        time.sleep(REST_S)
        assert arrivals.empty() and "2 → 5" in (text := "".join(seen.text for seen in workspace.seen()[-2:])), text
        return seconds

    arrivals: queue.SimpleQueue[float] = queue.SimpleQueue()
    workspace.report_to(arrivals)
    return time_to_card


def _by_api(muster: Served, tokens: Iterator[str]) -> float:
    time.sleep(REST_S)
    headers = {"authorization": f"Bearer {next(tokens)}", "content-type": "application/json"}
    with closing(http.client.HTTPConnection("127.0.0.1", muster.port)) as connection:
        began = time.perf_counter()
        connection.request("POST", "/api/v1/requests", json.dumps({"text": REQUEST}), headers)
        result = json.load(connection.getresponse())
        seconds = time.perf_counter() - began
    assert result["task"]["state"] == "planned", result
    time.sleep(REST_S)
    return seconds


def _by_command(muster: Served, tokens: Iterator[str]) -> float:
    """With no terminal and no `--yes`, it prints the card and exits."""
    variables = os.environ | {"MUSTER_URL": muster.url, "MUSTER_TOKEN": next(tokens)}
    began = time.perf_counter()
    ended = subprocess.run([MUSTER, "run", REQUEST], env=variables, input="", capture_output=True, check=False)
    assert ended.returncode == Exit.UNCONFIRMED, ended
    return time.perf_counter() - began


def cards() -> Iterator[Figure]:
    def against_kubectl(way: str, measure: Callable[[], float], rounds: int = CARDS, **goals: float) -> Figure:
        times = in_turn(rounds, measure, kubectl_get(sandbox.namespace))
        return compared(f"The same through {way}", *times, **(goals or CARD_GOALS))

    with open_real_sandbox() as sandbox:
        sandbox.deploy("cart")
        for name, fake in PLATFORMS.items():
            with (
                fake("webhook", time.time) as workspace,
                served(sandbox.kubeconfig, [sandbox.namespace], **{name.lower(): workspace.settings}) as muster,
            ):
                workspace.hook = f"{muster.url}/hooks/{name.lower()}"
                yield against_kubectl(f"{name}'s webhook", _by_webhook(workspace, cycle(PEOPLE)))
        with served(sandbox.kubeconfig, [sandbox.namespace]) as muster:
            tokens = cycle(muster.tokens())
            yield against_kubectl("the HTTP API", partial(_by_api, muster, tokens))
            by_command = partial(_by_command, muster, tokens)
            yield against_kubectl("`muster run`, with the start of Python", by_command, 15, goal=5, further=3)
