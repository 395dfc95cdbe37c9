"""A DingTalk organisation as its people use it."""

import base64
import hmac
import json
import re
import secrets
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from tests.support.dingtalk_api import CLIENT_ID, CLIENT_SECRET, CORP_ID, GROUPS, OWN_TEMPLATE, PUBLIC_TEMPLATE, FakeApi
from tests.support.dingtalk_gateway import CLICKS, MESSAGES, FakeGateway
from tests.support.process import eventually
from tests.support.workspace import ApiAndGateway, Seen

BOT = "$:LWCP_v1:$ExampleBot0001"
MARKUP = re.compile(r"<(?!br>)/?[a-zA-Z][^>]*>|\[[^\]]+\]|\w+://\S+|www\.\S+|@\S+|\*\S[^*]*\*|`[^`]+`")
OWN_TEXTS = ("title", "summary", "details", "warnings", "excerpt", "footer", "progress", "feedback_hint")


def signed(milliseconds, secret=CLIENT_SECRET):
    digest = hmac.new(secret.encode(), f"{milliseconds}\n{secret}".encode(), "sha256").digest()
    return {"timestamp": str(milliseconds), "sign": base64.b64encode(digest).decode()}


def buttons_of(template, data):
    """The name and label of each."""
    if template == PUBLIC_TEMPLATE:
        row = json.loads(data.get("sys_full_json_obj", "{}")).get("msgButtons", [])
        return [(button["id"], button["text"]) for button in row if button.get("request")]
    return [(data[f"action_{slot}"], data[f"label_{slot}"]) for slot in range(1, 9) if data.get(f"action_{slot}")]


def as_seen(sent):
    shown = {None: ("content",), PUBLIC_TEMPLATE: ("title", "markdown", "tips"), OWN_TEMPLATE: OWN_TEXTS}
    buttons = buttons_of(sent.template, sent.data)
    texts = [*(sent.data.get(name, "") for name in shown[sent.template]), *(label for _, label in buttons)]
    return Seen(
        id=sent.id,
        chat=sent.group,
        text="\n".join(filter(None, texts)).replace("<br>", "\n"),
        actions=tuple(name.partition(":")[0] for name, _ in buttons),
        only_for=sent.user,
        active_markup=(*sent.mentions, *(found for text in texts for found in MARKUP.findall(text))),
        wire=dict(sent.data),
    )


class FakeWorkspace(ApiAndGateway):
    chat, other_chat = GROUPS

    def __init__(self, mode, now, template=None):
        self.mode, self.now, self._last_signed = mode, now, 0
        self.gateway = FakeGateway(now)
        self.api = FakeApi(now, self.gateway)
        keys = {"client_id": CLIENT_ID, "client_secret": CLIENT_SECRET, "corp_id": CORP_ID}
        self.settings = {"mode": mode, "api_url": self.api.url, **keys}
        if template:
            self.settings["card_template_id"] = template

    def __enter__(self):
        return self

    def drop_connections(self):
        eventually(self.connections)
        self.gateway.drop()

    def enrol(self, user, staff_id, email):
        self.api.members[user] = {"job_number": staff_id, "email": email}
        return user

    def say(self, text, user, *, direct=False, deliveries=1, age_s=0, external=False, after=None):
        body = self.callback(text, user, direct=direct, age_s=age_s)
        if external:
            body["senderCorpId"] = "dinganothercorp0002"
        for _ in range(deliveries):
            self._deliver(body)

    def chatter(self, text, user):
        """DingTalk delivers no edits."""
        self._deliver(self.callback(text, user) | {"senderId": BOT})
        self._deliver(self.callback(f"@所有人 {text}", user) | {"isInAtList": False, "atUsers": []})

    def forge(self, text, user):
        now = int(self.now() * 1000)
        forgeries = (signed(now, "another-secret"), signed(now - 2 * 3600 * 1000))
        return [self._post(self.callback(text, user), headers) for headers in forgeries]

    def tap(self, seen, action, user, *, feedback=None, nth=0):
        card = self.api.sent[seen.id]
        assert card.stream_clicks
        name = [name for name, _ in buttons_of(card.template, seen.wire) if name.partition(":")[0] == action][nth]
        if card.template == OWN_TEMPLATE:
            assert feedback is None or seen.wire["feedback_hint"]
            pressed = {"actionIds": ["node_1"], "params": {"action": name, "feedback": feedback or ""}}
        else:
            assert feedback is None
            pressed = {"actionIds": [name], "params": {}}
        response = self.click(seen.id, user, pressed)
        card.data = card.data | response.get("cardData", {}).get("cardParamMap", {})
        private = response.get("userPrivateData", {}).get("cardParamMap", {})
        return private.get("notice", "") if card.template == OWN_TEMPLATE else ""

    def click(self, track_id, user, pressed, **more):
        """With only the fields that a click is sure to have. Return the response in its ack."""
        eventually(self.connections)
        body = {"outTrackId": track_id, "userId": user, "content": json.dumps({"cardPrivateData": pressed})}
        return self.gateway.push(CLICKS, body | more)["response"]

    def seen(self):
        return [as_seen(sent) for sent in list(self.api.sent.values())]

    def lose(self, seen):
        self.api.sent[seen.id].lost = True

    def throttle(self, seconds):
        self.api.throttled = True

    def revoke_tokens(self):
        self.api.tokens.clear()

    def callback(self, text, user, *, direct=False, age_s=0):
        in_group = {"conversationId": self.chat, "conversationType": "2", "isInAtList": True}
        return {
            "msgId": f"msg{secrets.token_hex(8)}==",
            "msgtype": "text",
            "text": {"content": text if direct else f" {text}"},
            "createAt": int((self.now() - age_s) * 1000),
            "senderId": f"$:LWCP_v1:${user}",
            "senderStaffId": user,
            "senderCorpId": CORP_ID,
            "chatbotUserId": BOT,
            "chatbotCorpId": CORP_ID,
            **({"robotCode": CLIENT_ID} if self.mode == "socket" else {}),
            "sessionWebhook": f"{self.api.url}/robot/sendBySession?session=1",
            **({"conversationId": f"cid{user}=", "conversationType": "1"} if direct else in_group),
        }

    def _deliver(self, body):
        if self.mode == "socket":
            eventually(self.connections)
            self.gateway.push(MESSAGES, body)
            return
        # The clock of a test may stand still, and DingTalk's does not.
        self._last_signed = max(self._last_signed + 1, int(self.now() * 1000))
        assert self._post(body, signed(self._last_signed)) == 200

    def _post(self, body, headers):
        request = Request(self.hook, json.dumps(body).encode(), headers | {"content-type": "application/json"})
        try:
            with urlopen(request, timeout=20) as response:
                return response.status
        except HTTPError as error:
            return error.code
