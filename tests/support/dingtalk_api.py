"""DingTalk's REST API on loopback, with its documented limits and errors."""

import json
import re
import secrets
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

CLIENT_ID = "dingexampleappkey01"
CLIENT_SECRET = "example-client-secret-not-real"
CORP_ID = "dingexamplecorp0001"
GROUPS = ("cidExampleGroup0001AAAA==", "cidExample/Admins+0002AAAA==")
PUBLIC_TEMPLATE = "1366a1eb-bc54-4859-ac88-517c56a9acb1.schema"
OWN_TEMPLATE = "00000000-0000-4000-8000-000000000001.schema"
TOKEN_LASTS_S = 7200
UNDELIVERED = "the robot is not in this space"  # the real texts are not documented


class Refusal(Exception):
    def __init__(self, code, status=400):
        self.answer = status, {"code": code, "message": code, "requestid": "0"}


@dataclass
class Sent:
    """A card, or a plain message if it has no template."""

    id: str
    group: str | None
    user: str | None
    data: dict
    template: str | None = None
    stream_clicks: bool = False
    mentions: tuple = ()
    lost: bool = False


class FakeApi:
    def __init__(self, now, gateway):
        self.now, self.gateway = now, gateway
        self.sent, self.members, self.tokens, self.undelivered = {}, {}, {}, set()
        self.requests, self.calls, self.down, self.throttled = [], 0, False, False
        self.scripted = []
        """Answers, each a status and a body, that the next calls with a token get instead."""
        self.banned = None
        """A pattern that content moderation refuses."""
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.api = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.005], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, method, target, headers, body):
        address = urlsplit(target)
        with self._lock:
            self.requests.append((method, address.path, body))
            try:
                return self._route(method, address, headers, body)
            except Refusal as refusal:
                return refusal.answer
            except KeyError as missing:
                return Refusal(f"Missing{missing.args[0]}").answer

    def _route(self, method, address, headers, body):
        if self.down:
            raise Refusal("system.busy", 500)
        if address.path == "/v1.0/oauth2/accessToken":
            return 200, self._grant(body)
        if address.path == "/v1.0/gateway/connections/open":
            _require_keys(body["clientId"], body["clientSecret"])
            return 200, self.gateway.admit(body["subscriptions"])
        if self.scripted:
            return self.scripted.pop(0)
        if address.path == "/topapi/v2/user/get":
            return 200, self._member(parse_qs(address.query)["access_token"][0], body["userid"])
        return 200, self._metered(method, address.path, headers.get("x-acs-dingtalk-access-token"), body)

    def _metered(self, method, path, token, body):
        if not self._is_valid(token):
            raise Refusal("InvalidAuthentication")
        if self.throttled:
            self.throttled = False
            raise Refusal("Forbidden.AccessDenied.QpsLimitForAppkeyAndApi", 403)
        self.calls += 1
        match method, path:
            case "POST", "/v1.0/card/instances/createAndDeliver":
                return self._create(body)
            case "PUT", "/v1.0/card/instances":
                return self._update(body)
            case "POST", "/v1.0/robot/groupMessages/send":
                return self._message(body, body["openConversationId"], None)
            case "POST", "/v1.0/robot/oToMessages/batchSend":
                (user,) = body["userIds"]
                return self._message(body, None, user)
        raise Refusal("InvalidAction.NotFound", 404)

    def _is_valid(self, token):
        return self.tokens.get(token, 0) > self.now()

    def _grant(self, body):
        _require_keys(body["appKey"], body["appSecret"])
        token = next(filter(self._is_valid, self.tokens), None) or secrets.token_hex(16)
        self.tokens[token] = self.now() + TOKEN_LASTS_S
        return {"accessToken": token, "expireIn": TOKEN_LASTS_S}

    def _member(self, token, user):
        if not self._is_valid(token):
            return {"errcode": 40014, "errmsg": "invalid access token"}
        if user not in self.members:
            return {"errcode": 60121, "errmsg": "no such user"}
        return {"errcode": 0, "result": {"userid": user, **self.members[user]}}

    def _create(self, body):
        track_id, template = body["outTrackId"], body["cardTemplateId"]
        if template not in (PUBLIC_TEMPLATE, OWN_TEMPLATE):
            raise Refusal("param.templateNotExist")
        if track_id in self.sent or track_id in self.undelivered:
            raise Refusal("param.cardAlreadyExist")
        self._moderate(body["cardData"], "param.contentUnsafe")
        kind, space = body["openSpaceId"].removeprefix("dtv1.card//").split(".", 1)
        group, user = (space, None) if kind == "IM_GROUP" else (None, space)
        model = body["imGroupOpenDeliverModel" if group else "imRobotOpenDeliverModel"]
        reaches = (group in GROUPS and model["robotCode"] == CLIENT_ID) if group else _is_user(user)
        if reaches:
            mentions = (*model.get("atUserIds", ()), *body.get("cardAtUserIds", ()))
            streams = body.get("callbackType") == "STREAM"
            self.sent[track_id] = Sent(track_id, group, user, _variables(body), template, streams, mentions)
        else:
            self.undelivered.add(track_id)
        outcome = {"spaceType": kind, "spaceId": space, "success": reaches}
        outcome |= {"carrierId": secrets.token_hex(8)} if reaches else {"errorMsg": UNDELIVERED}
        return {"success": True, "result": {"outTrackId": track_id, "deliverResults": [outcome]}}

    def _update(self, body):
        card = self.sent.get(body["outTrackId"])
        if card is None or card.lost or card.template is None:
            raise Refusal("param.cardNotExist")
        self._moderate(body["cardData"], "param.contentUnsafe")
        kept = card.data if body.get("cardUpdateOptions", {}).get("updateCardDataByKey") else {}
        card.data = kept | _variables(body)
        return {"success": True, "result": True}

    def _message(self, body, group, user):
        if body["msgKey"] != "sampleText":
            raise Refusal("invalidParameter.msgKey.invalid")
        if body["robotCode"] != CLIENT_ID:
            raise Refusal("invalidParameter.robotCode.notExsit")
        if group not in (None, *GROUPS):
            raise Refusal("invalid.openConversationId")
        self._moderate(body["msgParam"], "contain.notAllowed.text")
        if len(body["msgParam"].encode()) > 15000:
            raise Refusal("invalidParameter.msgParam.tooLong")
        key = secrets.token_hex(8)
        if user and not _is_user(user):
            return {"processQueryKey": key, "invalidStaffIdList": [user]}
        self.sent[key] = Sent(key, group, user, json.loads(body["msgParam"]))
        return {"processQueryKey": key}

    def _moderate(self, content, code):
        if self.banned and re.search(self.banned, str(content)):
            raise Refusal(code)


def _require_keys(client_id, secret):
    if (client_id, secret) != (CLIENT_ID, CLIENT_SECRET):
        raise Refusal("invalidClientIdOrSecret")


def _is_user(user):
    return bool(re.fullmatch(r"[A-Za-z0-9]+", user))


def _variables(body):
    variables = body["cardData"]["cardParamMap"]
    for key, value in variables.items():
        if not isinstance(value, str) or len(key.encode()) > 100 or len(value.encode()) > 1024:
            raise Refusal("param.invalid")
    return variables


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        status, answer = self.server.api.answer(self.command, self.path, self.headers, body)
        content = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("content-length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def do_PUT(self):
        self.do_POST()

    def log_message(self, *_):
        pass
