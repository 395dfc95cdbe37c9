"""DingTalk's Stream gateway on loopback."""

import json
import logging
import queue
import secrets
import socket
import threading
from collections import defaultdict
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

from websockets.exceptions import ConnectionClosed

from tests.support.websocket_server import serve

MESSAGES = "/v1.0/im/bot/messages/get"
CLICKS = "/v1.0/card/instances/callback"
TICKET_LASTS_S = 90

quiet = logging.getLogger(__name__)
quiet.setLevel(logging.CRITICAL)


class FakeGateway:
    def __init__(self, now):
        self.now, self.sockets, self.tickets, self.topics = now, [], {}, set()
        self.issued, self.acks = [], defaultdict(queue.Queue)
        self._server = serve(
            self._listen, "127.0.0.1", 0, process_request=self._check_ticket, ping_interval=None, logger=quiet
        )
        self.endpoint = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}/connect"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self):
        self._server.shutdown()
        self.drop()

    def admit(self, subscriptions):
        self.topics = {one["topic"] for one in subscriptions if one["type"] == "CALLBACK"}
        self.issued.append(ticket := f"{secrets.token_hex(8)}+/=")
        self.tickets[ticket] = self.now() + TICKET_LASTS_S
        return {"endpoint": self.endpoint, "ticket": ticket}

    def drop(self):
        dropped, self.sockets = self.sockets, []
        for connection in dropped:
            with suppress(OSError):
                connection.socket.shutdown(socket.SHUT_RDWR)

    def fall_silent(self):
        """Keep the sockets open and send nothing more, not even a pong."""
        for connection in self.sockets:
            connection.protocol.data_to_send = list

    def send(self, topic, data, over=None):
        """Return the frame's id."""
        kind = "CALLBACK" if topic.startswith("/") else "SYSTEM"
        assert kind == "SYSTEM" or topic in self.topics
        frame_id, time = secrets.token_hex(8), str(int(self.now() * 1000))
        self.acks[frame_id] = queue.Queue()
        headers = {"topic": topic, "messageId": frame_id, "contentType": "application/json", "time": time}
        frame = {"specVersion": "1.0", "type": kind, "headers": headers, "data": json.dumps(data)}
        self.send_raw(json.dumps(frame), over)
        return frame_id

    def send_raw(self, frame, over=None):
        (over or self.sockets[-1]).send(frame)

    def ack_of(self, frame_id):
        ack = self.acks[frame_id].get(timeout=20)
        assert (ack["code"], ack["headers"]["contentType"]) == (200, "application/json")
        return json.loads(ack["data"])

    def push(self, topic, data, over=None):
        """Return the data of the ack."""
        return self.ack_of(self.send(topic, data, over))

    def _check_ticket(self, connection, request):
        ticket = parse_qs(urlsplit(request.path).query).get("ticket", [""])[0]
        return None if self.tickets.pop(ticket, 0) > self.now() else connection.respond(401, "bad ticket")

    def _listen(self, connection):
        self.sockets.append(connection)
        with suppress(ConnectionClosed):
            for raw in connection:
                ack = json.loads(raw)
                self.acks[ack["headers"]["messageId"]].put(ack)
        with suppress(ValueError):
            self.sockets.remove(connection)
