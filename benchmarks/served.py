"""A real `muster serve` with a fake Slack, and the people who talk to it."""

import http.client
import itertools
import json
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
import yaml

from bot.model.base import Json
from bot.store.database import Store
from tests.support.fake_slack import FakeSlack, Shown, Signed
from tests.support.process import Running, eventually, free_port

PEOPLE = [f"U{number:04}" for number in range(100)]
PATIENCE_S = 120
IN_AN_INCIDENT = ("status cart", "what is unhealthy", "thanks!")


class WatchedSlack(FakeSlack):
    """Wakes whoever waits for a card, so that no timing includes a polling interval."""

    def __init__(self) -> None:
        super().__init__()
        # With the default backlog of 5, a burst of answers would wait for TCP's retries.
        self._server.socket.listen(1024)
        self._changed = threading.Condition(self._lock)
        self._latest: dict[str | None, Shown] = {}

    def _call(self, method: str, authorization: str, body: Json) -> object:
        answer = super()._call(method, authorization, body)
        if isinstance(answer, dict) and "ts" in answer:
            card = self._messages[answer["channel"], answer["ts"]]
            self._latest[card.thread] = card
            self._changed.notify_all()
        return answer

    def card(self, thread: str, wanted: Callable[[Shown], bool] = bool) -> Shown:
        with self._changed:
            found = self._changed.wait_for(lambda: thread in self._latest and wanted(self._latest[thread]), PATIENCE_S)
            assert found, self._latest[thread].text if thread in self._latest else "no answer"
            return self._latest[thread]


def thread_of(mention: Signed) -> str:
    return json.loads(mention.body)["event"]["ts"]


class Caller:
    """Slack's side of a webhook."""

    def __init__(self, slack: WatchedSlack, port: int) -> None:
        self.slack, self.port, self._people = slack, port, itertools.cycle(PEOPLE)

    def send(self, signed: Signed) -> float:
        """Return how long the acknowledgement took."""
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.connect()
            began = time.perf_counter()
            connection.request("POST", "/hooks/slack", signed.body, signed.headers)
            response = connection.getresponse()
            response.read()
            assert response.status == 200, response.status
            return time.perf_counter() - began

    def ask(self, text: str) -> tuple[Shown, float, float]:
        """The answer, the time to the acknowledgement, and the time to the answer."""
        signed = self.slack.mention(text, next(self._people))
        thread, began = thread_of(signed), time.perf_counter()
        acknowledged = self.send(signed)
        return self.slack.card(thread), acknowledged, time.perf_counter() - began

    def plan(self, text: str) -> tuple[Shown, float]:
        card, _, answered = self.ask(text)
        assert card.state == "planned", card.text
        return card, answered

    def tap(self, card: Shown, action: str, until: str) -> float:
        began = time.perf_counter()
        self.send(self.slack.tap(card, action, PEOPLE[0]))
        self.slack.card(card.thread, lambda shown: shown.state == until)
        return time.perf_counter() - began


class Served(Caller):
    def __init__(self, slack: WatchedSlack, port: int, running: Running, folder: Path, ready_after: float) -> None:
        super().__init__(slack, port)
        self.process, self.ready_after = running.process, ready_after
        self.url, self.database = f"http://127.0.0.1:{port}", folder / "muster.db"

    @property
    def processes(self) -> list[psutil.Process]:
        main = psutil.Process(self.process.pid)
        return [main, *main.children(recursive=True)]

    def cpu_share(self, seconds: float) -> float:
        """Wait that long, and return how much of one core it used meanwhile."""
        processes = self.processes
        before = sum(sum(each.cpu_times()[:2]) for each in processes)
        time.sleep(seconds)
        return (sum(sum(each.cpu_times()[:2]) for each in processes) - before) / seconds

    def settle(self) -> None:
        """Wait until it is nearly idle, or for 20 s. It is ready before its cache is full."""
        any(self.cpu_share(0.5) < 0.05 for _ in range(40))

    def tokens(self) -> list[str]:
        """A new token of the HTTP API for each person."""
        with closing(Store(f"sqlite:///{self.database}", time.time)) as store, store.write() as tx:
            return [tx.tokens.create(person, "", None)[1] for person in PEOPLE]


@contextmanager
def served(
    kubeconfig: Path, namespaces: list[str], prepare: Callable[[Path], None] | None = None, **chats: Json
) -> Iterator[Served]:
    """With SQLite and the embedded Redis. `prepare` may fill the database first. `chats` are platforms beside Slack."""
    with tempfile.TemporaryDirectory() as name, WatchedSlack() as slack:
        folder, port, chats = Path(name), free_port(), chats | {"slack": slack.settings}
        config = {
            "listen": port,
            "data_dir": name,
            "clusters": {"lab": {"env": "staging", "kubeconfig": str(kubeconfig), "namespaces": namespaces}},
            "staff": [{"id": user, "roles": ["sre-admin"], **dict.fromkeys(chats, user)} for user in PEOPLE],
            "chat": chats,
        }
        (folder / "muster.yaml").write_text(yaml.safe_dump(config))
        (folder / "policies").mkdir()
        (folder / "policies" / "limits.yaml").write_text("requests_per_minute: 10000")
        if prepare:
            prepare(folder / "muster.db")
        began = time.perf_counter()
        running = Running(folder, "serve")
        try:
            running.address()
            muster = Served(slack, port, running, folder, time.perf_counter() - began)
            muster.settle()
            yield muster
        finally:
            running.process.terminate()
            running.process.send_signal(signal.SIGCONT)  # a benchmark may have frozen it
            running.process.wait()


@contextmanager
def plain_bolt(slack: WatchedSlack) -> Iterator[Caller]:
    """The app of `plain_bolt.py`, answering in the same fake Slack."""
    port, settings = free_port(), slack.settings
    arguments = [str(port), settings["api_url"], settings["bot_token"], settings["signing_secret"]]
    with subprocess.Popen([sys.executable, "-m", "benchmarks.plain_bolt", *arguments]) as plain:
        try:
            eventually(lambda: _listens(port))
            yield Caller(slack, port)
        finally:
            plain.terminate()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
