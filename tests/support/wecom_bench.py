"""The WeCom adapter between a fake WeCom and a host that only records."""

import json
import threading
import uuid
from contextlib import contextmanager
from pathlib import Path

from bot.model.card import Button, Card, Line
from bot.model.chat import Posted, WebRequest
from bot.model.message import Conversation
from tests.support import wecom_rules as rules
from tests.support.wecom_workspace import FakeWorkspace

VECTORS = json.loads((Path(__file__).parents[1] / "adapters/wecom/vectors.json").read_text(encoding="utf-8"))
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
