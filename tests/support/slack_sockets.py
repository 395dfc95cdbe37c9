"""Slack's side of Socket Mode, on a loopback WebSocket server."""

import json
import secrets
import threading
from concurrent.futures import Future
from contextlib import suppress
from urllib.parse import parse_qsl

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection

from tests.support.websocket_server import serve

MAX_CONNECTIONS = 10


class Line(ServerConnection):
    silent = False
    """Nothing gets through, not even a pong, as when a NAT has forgotten the connection."""

    def send_data(self):
        if self.silent:
            self.protocol.data_to_send()
        else:
            super().send_data()


class FakeSockets:
    def __init__(self):
        self.lines = []
        """Oldest first."""
        self.elsewhere = 0
        """Connections that others hold to the same app."""
        self.silent = False
        """New connections open, and then hear nothing."""
        self._tickets, self._acknowledgements = set(), {}
        self._server = serve(
            self._serve, "127.0.0.1", 0, process_request=self._admit, create_connection=Line, close_timeout=0.1
        )
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self):
        self.drop()
        self._server.shutdown()

    def new_address(self):
        path = f"/link?ticket=ticket-{secrets.token_hex(8)}"
        self._tickets.add(path)
        return f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}{path}"

    def drop(self):
        while self.lines:
            self.lines.pop().close()

    def disconnect(self, reason):
        self.lines[-1].send(json.dumps({"type": "disconnect", "reason": reason}))

    def send(self, signed, *, line=None, attempt=0):
        """Wrap what a webhook would get in an envelope. Return the future of its acknowledgement."""
        kind, payload = _unwrapped(signed.body.decode())
        envelope = {"type": kind, "envelope_id": secrets.token_hex(8), "payload": payload}
        envelope["accepts_response_payload"] = kind == "slash_commands"
        if kind == "events_api":
            envelope |= {"retry_attempt": attempt, "retry_reason": "timeout" if attempt else ""}
        acknowledgement = self._acknowledgements[envelope["envelope_id"]] = Future()
        (line or self.lines[-1]).send(json.dumps(envelope))
        return acknowledgement

    def _admit(self, line, request):
        if request.path not in self._tickets or len(self.lines) + self.elsewhere >= MAX_CONNECTIONS:
            return line.respond(403, "")
        self._tickets.remove(request.path)
        return None

    def _serve(self, line):
        with suppress(ConnectionClosed):
            line.silent = self.silent
            self.lines.append(line)
            line.send(json.dumps({"type": "hello", "num_connections": len(self.lines) + self.elsewhere}))
            for frame in map(json.loads, line):
                self._acknowledgements.pop(frame["envelope_id"]).set_result(frame.get("payload"))
        with suppress(ValueError):
            self.lines.remove(line)


def _unwrapped(body):
    if body.startswith("{"):
        return "events_api", json.loads(body)
    form = dict(parse_qsl(body))
    return ("interactive", json.loads(form["payload"])) if "payload" in form else ("slash_commands", form)
