"""The WeCom adapter between a fake WeCom and a host that only records."""

import json
import threading
import uuid
from contextlib import contextmanager
from pathlib import Path

from bot.model.card import Button, Card, Line
from bot.model.chat import Posted, TapResult, WebRequest
from bot.model.message import Conversation
from tests.support import wecom_rules as rules
from tests.support.wecom_workspace import FakeWorkspace

VECTORS = json.loads((Path(__file__).parents[1] / "wecom" / "vectors.json").read_text(encoding="utf-8"))
SAMPLES = VECTORS["sample_payloads"]
GROUP = Conversation(platform="wecom", channel=FakeWorkspace.chat)
DIRECT = Conversation(platform="wecom", channel="linxiao", direct=True)
NOTE = Card(title="Muster", lines=(Line(text="2/2 ready"),))


def plan(revision=1, words="Scale 2 → 4", details=8):
    buttons = [
        Button(action=action, label=action.title(), value=f"E7.{revision}.abc.0")
        for action in ("confirm", "reject", "refresh")
    ]
    return Card(
        title="PROD · east/shop · cart",
        reference=f"E7.{revision}",
        lines=(Line(text=words, style="lead"), *(Line(text=f"Detail {n} of what will change") for n in range(details))),
        buttons=tuple(buttons),
        reasons=("No reason", "Too many"),
        task="E7",
        state="planned",
    )


def posted(card, conversation=GROUP, **how):
    return Posted(key=uuid.uuid4().hex, conversation=conversation, card=card, **how)


class Memos:
    def __init__(self, host):
        self._host, self._kept = host, {}

    def _live(self):
        self._host.check()
        return {key: kept for key, kept in self._kept.copy().items() if kept[0] > self._host.time}

    def get(self, key):
        return self._live().get(key, (0, None))[1]

    def put(self, key, value, keep_s):
        self._host.check()
        self._kept[key] = self._host.time + keep_s, value

    def setdefault(self, key, value, keep_s):
        if self.get(key) is None:
            self.put(key, value, keep_s)
        return self.get(key)

    def take(self, prefix):
        live = self._live()
        keys = sorted((key for key in live if key.startswith(prefix)), key=lambda key: live[key][0])
        return self._kept.pop(keys[0])[1] if keys else None


class RecordingHost:
    def __init__(self):
        self.time, self.error = 1767225600, None
        self.messages, self.taps, self.memos = [], [], Memos(self)
        self.result = TapResult(accepted=True, notice="Noted", card=NOTE)

    def now(self):
        return self.time

    def check(self):
        if self.error:
            raise self.error

    def receive(self, message):
        self.check()
        self.messages.append(message)

    def tap(self, tap):
        self.check()
        self.taps.append(tap)
        return self.result


def call_back(chat, body, at):
    """Return the status, and the reply as WeCom would read it."""
    query, sealed = rules.signed(body if isinstance(body, bytes) else json.dumps(body).encode(), at)
    response = chat.handle(WebRequest("POST", "", {}, sealed, query))
    return response.status, rules.opened(response.body, query["nonce"]) if response.status == 200 else None


class RunningLink:
    def __init__(self, chat):
        self.ready, self._stopping, self._error = threading.Event(), threading.Event(), None
        self._thread = threading.Thread(target=self._run, args=[chat], daemon=True)
        self._thread.start()

    def _run(self, chat):
        try:
            chat.link(self.ready.set, self._stopping)
        except ConnectionError as error:
            self._error = error

    def ending(self):
        """Wait for it to end, and return why it did."""
        self._thread.join(20)
        assert not self._thread.is_alive()
        return str(self._error)

    def stop(self):
        self._stopping.set()
        self.ending()


@contextmanager
def linked(chat):
    link = RunningLink(chat)
    assert link.ready.wait(20)
    yield link
    link.stop()
