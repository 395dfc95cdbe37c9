"""A real `muster serve` with a fake Slack, and the people who talk to it."""

import http.client
import itertools
import json
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import yaml

from tests.support.fake_slack import FakeSlack, Shown, Signed
from tests.support.process import Running, free_port
from tests.support.sandbox import Sandbox

# Enough that nobody goes over the pace of 30 requests a minute.
PEOPLE = [f"U{number:04}" for number in range(100)]
PATIENCE_S = 300


class WatchedSlack(FakeSlack):
    """Wakes whoever waits for a card, so that no timing includes a polling interval."""

    def __init__(self) -> None:
        super().__init__()
        self._changed = threading.Condition()

    def _answer(self, method: str, authorization: str, body: dict[str, object]) -> object:
        answer = super()._answer(method, authorization, body)
        with self._changed:
            self._changed.notify_all()
        return answer

    def card(self, thread: str, wanted: Callable[[Shown], bool] = bool) -> Shown:
        def found() -> Shown | None:
            return next((card for card in reversed(self.shown()) if card.thread == thread and wanted(card)), None)

        with self._changed:
            card = self._changed.wait_for(found, PATIENCE_S)
        assert card, [card.text for card in self.shown() if card.thread == thread]
        return card


class Caller:
    """Slack's side of a webhook."""

    def __init__(self, slack: WatchedSlack, port: int) -> None:
        self.slack, self._port, self._people = slack, port, itertools.cycle(PEOPLE)

    def send(self, signed: Signed) -> float:
        """Return how long the acknowledgement took."""
        with closing(http.client.HTTPConnection("127.0.0.1", self._port)) as connection:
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
        thread, began = json.loads(signed.body)["event"]["ts"], time.perf_counter()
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
    def __init__(self, slack: WatchedSlack, port: int, running: Running, ready_after: float) -> None:
        super().__init__(slack, port)
        self.process, self.ready_after = running.process, ready_after


@contextmanager
def served(sandbox: Sandbox, namespaces: list[str], prepare: Callable[[Path], None] | None = None) -> Iterator[Served]:
    """With SQLite and the embedded Redis. `prepare` may fill the database first."""
    with tempfile.TemporaryDirectory() as name, WatchedSlack() as slack:
        folder, port = Path(name), free_port()
        config = {
            "listen": port,
            "data_dir": name,
            "clusters": {"lab": {"env": "staging", "kubeconfig": str(sandbox.kubeconfig), "namespaces": namespaces}},
            "staff": [{"id": user, "roles": ["sre-admin"], "slack": user} for user in PEOPLE],
            "chat": {"slack": slack.settings},
        }
        (folder / "muster.yaml").write_text(yaml.safe_dump(config))
        if prepare:
            prepare(folder / "muster.db")
        began = time.perf_counter()
        running = Running(folder, "serve")
        try:
            running.address()
            yield Served(slack, port, running, time.perf_counter() - began)
        finally:
            running.process.terminate()
            running.process.wait()
