"""An OpenAI-compatible endpoint on a loopback socket. Each model's answers are scripted, and each request is kept."""

import json
import threading
from collections import defaultdict, deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "made-up-model-key"
TOKENS_IN, TOKENS_OUT = 1000, 20


class Status(NamedTuple):
    code: int
    message: str = "no"
    error_code: str | None = None


class Raw(NamedTuple):
    body: str
    code: int = 200


HANG_UP, TRICKLE = object(), object()


class FakeModel:
    """An answer is a dict, a model's raw text, one of the types above, or a function that gives one of those."""

    def __init__(self):
        self.requests, self.headers, self.queries = [], [], []
        self.closing = threading.Event()
        self._scripts = defaultdict(deque)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def settings(self, model, **others):
        return {"model": model, "url": f"http://127.0.0.1:{self._server.server_port}/v1", "api_key": KEY, **others}

    def answers(self, *answers, model="first"):
        """The last is repeated from then on."""
        self._scripts[model] = deque(answers)

    @property
    def called(self):
        return [request["model"] for request in self.requests]

    def told(self, request=-1):
        """What the last turn of a request held."""
        return json.loads(self.requests[request]["messages"][-1]["content"])

    def next_answer(self, model):
        script = self._scripts[model]
        answer = script.popleft() if len(script) > 1 else script[0] if script else Status(404, "no such model")
        return answer() if callable(answer) else answer


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        fake, request = self.server.fake, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path, _, query = self.path.partition("?")
        assert path == "/v1/chat/completions"
        fake.queries.append(query)
        fake.requests.append(request)
        fake.headers.append({name.lower(): value for name, value in self.headers.items()})
        answer = fake.next_answer(request["model"])
        with suppress(ConnectionError):
            if answer is TRICKLE:
                self._begin(200)
                while not fake.closing.wait(0.05):
                    self.wfile.write(b"\n")
            elif answer is not HANG_UP:
                self._begin(answer.code if isinstance(answer, Status | Raw) else 200)
                self.wfile.write(_body(answer).encode())

    def _begin(self, status):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()

    def log_message(self, *_):
        pass


def _body(answer):
    if isinstance(answer, Raw):
        return answer.body
    if isinstance(answer, Status):
        return json.dumps({"error": {"message": answer.message, "code": answer.error_code}})
    message = {"role": "assistant", "content": answer if isinstance(answer, str) else json.dumps(answer)}
    usage = {"prompt_tokens": TOKENS_IN, "completion_tokens": TOKENS_OUT}
    return json.dumps({"choices": [{"index": 0, "message": message, "finish_reason": "stop"}], "usage": usage})
