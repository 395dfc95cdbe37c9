"""The other end of the platform that CONTRIBUTING.md adds."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

TOKEN = "a-token-for-the-relay"


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        known = self.headers["Authorization"] == f"Bearer {TOKEN}"
        if known and body:
            self.server.cards[self.path] = json.loads(body)["card"]
        self.send_response(200 if known else 401)
        self.end_headers()

    do_GET = do_PUT = do_PATCH = answer  # noqa: N815


@contextmanager
def serving(port=0):
    with HTTPServer(("127.0.0.1", port), Handler) as server:
        server.cards, server.url = {}, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()
