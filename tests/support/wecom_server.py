"""The side of WeCom that a bot talks to: its socket, its `response_url`s and its group webhooks, on loopback."""

import json
import logging
import threading
import uuid
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from websockets.exceptions import ConnectionClosed

from tests.support.websocket_server import serve
from tests.support.wecom_rules import Errcode, check_card, check_message, require

BOT_ID, SECRET = "aibExampleBot0001", "example-secret-not-real"
BOT_TYPES = ("markdown", "template_card")
TOO_FAST = NEVER_SPOKEN_IN = 846607

quiet = logging.getLogger(__name__)
quiet.setLevel(logging.CRITICAL)


@dataclass(frozen=True)
class Chat:
    id: str
    direct: bool = False


@dataclass
class Shown:
    chat: Chat
    body: dict
    via: str


class Server:
    def __init__(self, now, groups):
        self.now, self.groups = now, groups
        self.shown, self.frames, self.calls = [], [], 0
        self.down = self.silent = False
        self.unspoken = set()
        """Chats in which nobody has written to the bot, so that it cannot push there."""
        self.errcodes = []
        """What the next calls get. Zero lets one through."""
        self.subscriber = None
        self._sockets, self._rated, self._task_ids = set(), [], set()
        self._urls, self._messages, self._clicks = {}, {}, {}
        self._lock = threading.RLock()

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.answer = self._answer_http
        self._ws = serve(self._talk, "127.0.0.1", 0, logger=quiet, close_timeout=1)
        self.api_url = f"http://127.0.0.1:{self._http.server_port}"
        self.socket_url = f"ws://127.0.0.1:{self._ws.socket.getsockname()[1]}"
        threading.Thread(target=self._http.serve_forever, args=[0.002], daemon=True).start()
        threading.Thread(target=self._serve_sockets, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.drop_connections()
        self._ws.shutdown()
        self._http.shutdown()
        self._http.server_close()

    def connections(self):
        return int(self.subscriber is not None)

    def drop_connections(self):
        self.subscriber = None
        for socket in list(self._sockets):
            socket.close()

    def webhook_url(self, group):
        return f"{self.api_url}/cgi-bin/webhook/send?key=key-of-{group}"

    def response_url(self, chat):
        code = uuid.uuid4().hex
        self._urls[code] = chat, self.now()
        return f"{self.api_url}/cgi-bin/aibot/response?response_code={code}"

    def push_message(self, chat, body):
        req_id = uuid.uuid4().hex
        self._messages[req_id] = chat, self.now()
        self.push("aibot_msg_callback", req_id, body)

    def push_click(self, body, on_update):
        req_id = uuid.uuid4().hex
        self._clicks[req_id] = on_update
        self.push("aibot_event_callback", req_id, body)

    def push(self, cmd, req_id, body):
        with self._lock:
            self.subscriber.send(json.dumps({"cmd": cmd, "headers": {"req_id": req_id}, "body": body}))

    def evict(self):
        """The socket stays open, and its pings are still answered."""
        event = {"msgtype": "event", "aibotid": BOT_ID, "event": {"eventtype": "disconnected_event"}}
        self.push("aibot_event_callback", uuid.uuid4().hex, event)
        self.subscriber = None

    def show(self, chat, body, via):
        with self._lock:
            self.spend(chat, via)
            if card := body.get("template_card"):
                require(card["task_id"] not in self._task_ids, 42014)
                self._task_ids.add(card["task_id"])
            self.shown.append(shown := Shown(chat, body, via))
            return shown

    def spend(self, chat, via):
        """Count a call against the chat's rate."""
        by_webhook = via == "webhook"
        recent = [at for *whose, at in self._rated if whose == [chat, by_webhook] and at > self.now() - 60]
        require(len(recent) < (20 if by_webhook else 30), 45009 if by_webhook else TOO_FAST)
        self._rated.append((chat, by_webhook, self.now()))
        self.calls += 1

    def _errcode_of(self, call, *arguments):
        try:
            with self._lock:
                call(*arguments)
        except Errcode as error:
            return error.code
        return 0

    def _fail_as_told(self):
        require(not self.down, -1)
        if self.errcodes and (code := self.errcodes.pop(0)):
            raise Errcode(code)

    def _answer_http(self, path, body):
        if self.down:
            return 503, {}
        return 200, {"errcode": self._errcode_of(self._post, urlsplit(path), body), "errmsg": path}

    def _post(self, url, body):
        self._fail_as_told()
        query = dict(parse_qsl(url.query))
        if url.path == "/cgi-bin/webhook/send":
            group = query["key"].removeprefix("key-of-")
            require(group in self.groups, 93000)
            check_message(body, ("markdown", "markdown_v2"), 4096)
            self.show(Chat(group), body, "webhook")
        else:
            chat, issued_at = self._urls.get(query["response_code"], (None, 0))
            require(chat and self.now() < issued_at + 3600, 846605)
            check_message(body, BOT_TYPES if chat.direct else ("markdown",))
            del self._urls[query["response_code"]]
            self.show(chat, body, "response_url")

    def _serve_sockets(self):
        with suppress(ValueError, OSError):  # a short test closes it before it has begun
            self._ws.serve_forever()

    def _talk(self, socket):
        self._sockets.add(socket)
        with suppress(ConnectionClosed):
            for raw in socket:
                self.frames.append(frame := json.loads(raw))
                with self._lock:  # so that no callback overtakes the answer to a subscription
                    if not self.silent:
                        self._answer_frame(socket, frame)
        self._sockets.discard(socket)
        if self.subscriber is socket:
            self.subscriber = None

    def _answer_frame(self, socket, frame):
        errcode = self._errcode_of(self._obey, socket, frame["cmd"], frame["headers"]["req_id"], frame.get("body"))
        socket.send(json.dumps({"headers": frame["headers"], "errcode": errcode, "errmsg": "see the code"}))

    def _obey(self, socket, cmd, req_id, body):
        if cmd == "aibot_subscribe":
            require((body["bot_id"], body["secret"]) == (BOT_ID, SECRET), 40001)
            if self.subscriber:
                self.evict()
            self.subscriber = socket
        elif cmd != "ping":
            self._fail_as_told()
            require(socket is self.subscriber, 846609)
            commands = {
                "aibot_send_msg": self._send,
                "aibot_respond_msg": self._respond,
                "aibot_respond_update_msg": self._update,
            }
            commands[cmd](req_id, body)

    def _send(self, _req_id, body):
        chat = Chat(body["chatid"], direct=body["chat_type"] == 1)
        require(chat not in self.unspoken and chat.direct != (chat.id in self.groups), NEVER_SPOKEN_IN)
        check_message(body, BOT_TYPES)
        self.show(chat, body, "push")

    def _respond(self, req_id, body):
        chat, sent_at = self._messages.get(req_id, (None, 0))
        require(chat and self.now() < sent_at + 24 * 3600, 846605)
        check_message(body, (*BOT_TYPES, "stream"))
        self.show(chat, body, "reply")

    def _update(self, req_id, body):
        require(req_id in self._clicks, 846605)
        check_card(body["template_card"])
        self._clicks.pop(req_id)(body)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        status, answer = self.server.answer(self.path, json.loads(self.rfile.read(int(self.headers["content-length"]))))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass
