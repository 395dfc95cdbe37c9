"""Feishu's HTTP API on loopback, with its limits and its errors."""

import json
import re
import secrets
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.support.feishu_cards import fault_in
from tests.support.feishu_wire import APP_ID, APP_SECRET, BOT, GROUP

OTHER_GROUP = "oc_admins"
TOKEN_LIFE_S, TOKEN_OVERLAP_S, UUID_LIFE_S, CARD_LIFE_S = 7200, 1800, 3600, 14 * 86400
CALLS_A_SECOND = 5


class Refused(Exception):
    def __init__(self, code, status=400, headers=None):
        self.code, self.status, self.headers = code, status, headers or {}


@dataclass
class Stored:
    id: str
    chat: str
    card: dict
    uuid: str | None
    sent_at: float
    topic: str | None
    patched_at: list = field(default_factory=list)
    being_tapped: bool = False


def direct_chat(user):
    return f"oc_direct_{user}"


class FakeApi:
    def __init__(self, now, endpoint):
        self.now, self._endpoint = now, endpoint
        self.messages, self.employees = {}, {}
        self.tokens, self.recalled = {}, set()
        self.published = True
        """Until a version of the app is published, it has no bot."""
        self.unanswerable = {}
        """The code with which a reply to each of these messages is refused."""
        self.blocked_by = set()
        self.chat_of = {}
        """Where each message that a person sent stands."""
        self.refusals = []
        """What the next calls that count against the quota are refused with."""
        self.banned = None
        """A pattern that the tenant's data-loss check refuses."""
        self.calls, self.down = 0, False
        self.lock = threading.RLock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.api = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, method, target, headers, body):
        address = urlsplit(target)
        query, route = dict(parse_qsl(address.query)), [unquote(part) for part in address.path.split("/")[1:]]
        match method, *route:
            case "POST", "callback", "ws", "endpoint":
                if body != {"AppID": APP_ID, "AppSecret": APP_SECRET}:
                    raise Refused(514, 200)
                return {"data": self._endpoint()}
            case "POST", "open-apis", "auth", "v3", "tenant_access_token", "internal":
                return self._grant(body)
            case "GET", "open-apis", "contact", "v3", "users", user:
                self._authorise(headers)
                if user not in self.employees or query != {"user_id_type": "open_id"}:
                    raise Refused(41050)
                return {"data": {"user": {"open_id": user, **self.employees[user]}}}
        self._authorise(headers)
        return self._counted(method, route[1:], query, body)

    def _counted(self, method, route, query, body):
        self.calls += 1
        if self.refusals:
            raise self.refusals.pop(0)
        match method, *route:
            case "GET", "bot", "v3", "info":
                if not self.published:
                    raise Refused(11205)
                return {"bot": {"open_id": BOT, "app_name": "Muster Bot"}}
            case "POST", "im", "v1", "messages":
                to_user = query["receive_id_type"] == "open_id"
                if to_user and body["receive_id"] in self.blocked_by:
                    raise Refused(230053)
                if not to_user and not body["receive_id"].startswith("oc_"):
                    raise Refused(230034)
                return self._send(direct_chat(body["receive_id"]) if to_user else body["receive_id"], body)
            case "POST", "im", "v1", "messages", parent, "reply":
                if parent in self.recalled or parent in self.unanswerable or parent not in self.chat_of:
                    raise Refused(self.unanswerable.get(parent, 230011))
                return self._send(self.chat_of[parent], body, parent if body.get("reply_in_thread") else None)
            case "PATCH", "im", "v1", "messages", message_id:
                return self._patch(message_id, body)
        raise Refused(404, 404)

    def _grant(self, body):
        if not re.fullmatch(r"cli_\w+", body["app_id"]):
            raise Refused(10003, 200)
        if body != {"app_id": APP_ID, "app_secret": APP_SECRET}:
            raise Refused(10015, 200)
        token = next((token for token, end in self.tokens.items() if end - self.now() >= TOKEN_OVERLAP_S), None)
        token = token or f"t-{secrets.token_hex(8)}"
        ends_at = self.tokens.setdefault(token, self.now() + TOKEN_LIFE_S)
        return {"tenant_access_token": token, "expire": int(ends_at - self.now())}

    def _authorise(self, headers):
        if "Authorization" not in headers:
            raise Refused(99991661)
        if self.tokens.get(headers["Authorization"].removeprefix("Bearer "), 0) <= self.now():
            raise Refused(99991663)

    def _send(self, chat, body, topic=None):
        if chat not in (GROUP, OTHER_GROUP) and not chat.startswith(direct_chat("")):
            raise Refused(230002)
        uuid = body.get("uuid")
        if body["msg_type"] != "interactive" or len(uuid or "") > 50:
            raise Refused(230001)
        recent = [one for one in self.messages.values() if one.sent_at > self.now() - UUID_LIFE_S]
        if not (message := next((one for one in recent if uuid and one.uuid == uuid), None)):
            self._ration(one.sent_at for one in recent if one.chat == chat)
            message = Stored(f"om_{secrets.token_hex(16)}", chat, self._card(body), uuid, self.now(), topic)
            self.messages[message.id] = message
        return {"data": {"message_id": message.id, "chat_id": chat}}

    def _patch(self, message_id, body):
        if message_id in self.recalled or not (message := self.messages.get(message_id)):
            raise Refused(230011)
        if self.now() > message.sent_at + CARD_LIFE_S:
            raise Refused(230031)
        self._ration(message.patched_at)
        card = self._card(body)
        message.patched_at.append(self.now())
        if not message.being_tapped:  # the tap's reply would revert it
            message.card = card
        return {"data": {}}

    def _ration(self, times):
        if sum(time > self.now() - 1 for time in times) >= CALLS_A_SECOND:
            raise Refused(230020)

    def _card(self, body):
        if code := fault_in(body["content"]):
            raise Refused(code)
        if self.banned and re.search(self.banned, body["content"]):
            raise Refused(230028)
        return json.loads(body["content"])


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        api, raw = self.server.api, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if api.down:
            return self._reply(502, b"<html>Bad Gateway</html>", {"Content-Type": "text/html"})
        try:
            with api.lock:
                answer = api.answer(self.command, self.path, self.headers, json.loads(raw or "null"))
            status, headers, answer = 200, {}, {"code": 0, "msg": "ok", **answer}
        except Refused as refusal:
            status, headers, answer = refusal.status, refusal.headers, {"code": refusal.code, "msg": "refused"}
        return self._reply(status, json.dumps(answer).encode(), {"Content-Type": "application/json", **headers})

    def _reply(self, status, body, headers):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass

    do_GET = do_POST = do_PATCH = do_PUT = _serve  # noqa: N815 - the names are the base class's
