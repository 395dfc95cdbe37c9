"""Feishu's end of the long connection, on loopback."""

import base64
import itertools
import json
import logging
import queue
import secrets
import threading
from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

from websockets.exceptions import ConnectionClosed

from tests.support.feishu_wire import SERVICE, decode_frame, encode_frame
from tests.support.process import eventually
from tests.support.websocket_server import serve

CONTROL, DATA = 0, 1
quiet = logging.getLogger(__name__)
quiet.setLevel(logging.CRITICAL)


class FakeGateway:
    def __init__(self):
        self.sockets, self.tickets, self.pings = [], [], []
        self.ping_interval = 120
        self.silent = False
        """While set, pings get no answer."""
        self._acknowledgements, self._sequence = {}, itertools.count(1)
        self._server = serve(self._attend, "127.0.0.1", 0, process_request=self._admit, logger=quiet, close_timeout=1)
        self.address = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self):
        self.drop()
        self._server.shutdown()

    def endpoint(self):
        self.tickets.append(secrets.token_hex(8))
        url = f"{self.address}/ws/v2?device_id=1&service_id={SERVICE}&ticket={self.tickets[-1]}"
        return {"URL": url, "ClientConfig": self._config()}

    def drop(self):
        while self.sockets:
            self.sockets.pop().close()

    def send(self, data):
        eventually(lambda: self.sockets, 20)
        self.sockets[-1].send(data)

    def deliver(self, payload, *, kind="event", parts=1):
        """Return the code of the acknowledgement, and the reply in it. Parts are sent last first."""
        sequence, data = next(self._sequence), json.dumps(payload).encode()
        waiting = self._acknowledgements[sequence] = queue.Queue()
        size = len(data) // parts + 1
        for index in reversed(range(parts)):
            headers = {
                "type": kind,
                "message_id": f"m{sequence}",
                "trace_id": "t",
                "sum": str(parts),
                "seq": str(index),
            }
            self.send(encode_frame(DATA, headers, data[index * size : (index + 1) * size], sequence))
        frame = waiting.get(timeout=20)
        answer = json.loads(frame["payload"])
        assert frame["headers"]["message_id"] == f"m{sequence}"
        assert answer["code"] != 200 or frame["headers"]["biz_rt"].isdecimal()
        return answer["code"], json.loads(base64.b64decode(answer.get("data", "")) or "{}")

    def _config(self):
        return {
            "ReconnectCount": -1,
            "ReconnectInterval": 120,
            "ReconnectNonce": 30,
            "PingInterval": self.ping_interval,
        }

    def _admit(self, socket, request):
        ticket = dict(parse_qsl(urlsplit(request.path).query)).get("ticket")
        return None if ticket in self.tickets else socket.respond(403, "unknown ticket")

    def _attend(self, socket):
        self.sockets.append(socket)
        with suppress(ConnectionClosed):
            for data in socket:
                self._take(socket, data)
        with suppress(ValueError):
            self.sockets.remove(socket)

    def _take(self, socket, data):
        frame = decode_frame(data)
        if frame["method"] == DATA:
            self._acknowledgements[frame["sequence"]].put(frame)
        elif (frame["headers"], frame["service"]) == ({"type": "ping"}, SERVICE):
            self.pings.append(data)
            if not self.silent:
                socket.send(encode_frame(CONTROL, {"type": "pong"}, json.dumps(self._config()).encode()))
