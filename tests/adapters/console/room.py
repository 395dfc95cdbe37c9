"""The console with an in-memory host behind it and a loopback socket in front."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from adapters.console.chat import CONVERSATION
from bot.model.card import Button, Card, Chart, Line, Sample, Stage
from bot.model.chat import Posted, WebRequest
from bot.model.errors import StoreUnavailable
from bot.model.staff import Person

STAFF = (
    Person(id="E0", name="Slack only", roles=("sre-admin",), accounts={"slack": "U0"}),
    Person(id="E1", name="Lin", roles=("sre-admin",), accounts={"console": "sre"}),
    Person(id="E2", name="Sam", roles=("developer",), accounts={"console": "dev"}),
    Person(id="E3", roles=("tech-lead",), accounts={"console": "lead"}),
)
EXAMPLES = [
    "帮我把华东生产集群的 payment-gateway 服务临时扩容到 20 个副本，持续 1 小时",
    "给 cms-demo 命名空间的 accounting 服务注入 CPU 压力 80%，持续 5 分钟",
    "有哪些异常的 Pod",
    "status of payment-gateway",
    "kill one pod of accounting",
    "show the logs of accounting",
    "scale payment-gateway to 200",
    "help",
]


class MemoryHost:
    def __init__(self):
        self.staff = STAFF
        self.entries = {}
        self.taps = {}
        self.store_is_up = True

    def now(self):
        return 1_800_000_000.0

    def receive(self, message):
        self._need_store()
        self.entries.setdefault(message.key, message)

    def tap(self, tap):
        self._need_store()
        self.taps.setdefault(tap.key, tap)

    def report(self, platform, sender, task):
        return f"<h1>{task}</h1>" if sender.user_id == "sre" else None

    def people(self):
        return self.staff

    def history(self, platform, limit):
        self._need_store()
        return [entry for entry in list(self.entries.values()) if entry.conversation.platform == platform][-limit:]

    def show(self, key, card, private_to=None):
        self.entries[key] = Posted(key=key, conversation=CONVERSATION, card=card, private_to=private_to)

    def _need_store(self):
        if not self.store_is_up:
            raise StoreUnavailable


def plan(reference="E7.1", **changes):
    card = Card(
        title="PROD · prod-east · payment-gateway",
        reference=reference,
        tone="waiting",
        lines=(Line(text="Scale 6 → 20 for 1 h, then back to 6 at 23:00 CST", style="lead"),),
        stages=(Stage(label="checked", status="done"), Stage(label="apply", status="todo")),
        feedback_hint="What to change instead…",
        buttons=(
            Button(action="confirm", label="Confirm", value=reference, style="primary"),
            Button(action="reject", label="Reject", value=reference, style="danger"),
        ),
        task="E7",
        state="planned",
    )
    return card.model_copy(update=changes)


def chart(label="CPU", unit="m", **phases):
    readings = [(phase, value) for phase, values in phases.items() for value in values]
    samples = [Sample(phase=phase, seconds=5 * index, value=value) for index, (phase, value) in enumerate(readings)]
    return Chart(label=label, unit=unit, samples=samples)


class Server(ThreadingHTTPServer):
    request_queue_size = 32  # a browser asks for the page's files all at once


@contextmanager
def serving(chat):
    """Yield the address that a person would open."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            url = urlsplit(self.path)
            headers = {name.lower(): value for name, value in self.headers.items()}
            body = self.rfile.read(int(headers.get("content-length", 0)))
            path, query = url.path.removeprefix(chat.mount), dict(parse_qsl(url.query))
            response = chat.handle(WebRequest(self.command, path, headers, body, query, self.client_address[0]))
            self.send_response_only(response.status)
            for name, value in response.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(response.body)

        do_GET = do_POST = answer  # noqa: N815

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield chat.entrance(f"http://127.0.0.1:{server.server_port}")
        finally:
            server.shutdown()
