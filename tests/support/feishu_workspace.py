"""A Feishu tenant as its people use it."""

import re

import httpx

from tests.support import feishu_wire as wire
from tests.support.feishu_api import OTHER_GROUP, FakeApi, Refused, direct_chat
from tests.support.feishu_cards import markup_on, tagged, text_on
from tests.support.feishu_gateway import FakeGateway
from tests.support.workspace import ApiAndGateway, Seen

DELIVERY_ATTEMPTS = 5
ADDRESS = re.compile(r"(https?://)?(?:[a-z0-9-]+\.)+[a-z]{2,}", re.ASCII)


def auto_linked(text):
    return ADDRESS.sub(lambda found: f"[{found[0]}]({'' if found[1] else 'http://'}{found[0]})", text)


class FakeWorkspace(ApiAndGateway):
    chat, other_chat = wire.GROUP, OTHER_GROUP

    def __init__(self, mode, now):
        self.mode, self.now = mode, now

    def __enter__(self):
        self.gateway = FakeGateway()
        self.api = FakeApi(self.now, self.gateway.endpoint)
        self.settings = {"mode": self.mode, "app_id": wire.APP_ID, "app_secret": wire.APP_SECRET}
        self.settings["api_url"] = self.api.url
        if self.mode == "webhook":
            self.settings |= {"encrypt_key": wire.ENCRYPT_KEY, "verification_token": wire.VERIFICATION_TOKEN}
        return self

    def drop_connections(self):
        self.gateway.drop()

    def enrol(self, user, staff_id, email):
        status = {"is_resigned": False, "is_frozen": False}
        self.api.employees[user] = {"employee_no": staff_id, "enterprise_email": email, "status": status}
        return user

    def say(self, text, user, *, direct=False, deliveries=1, age_s=0, external=False, after=None):
        fields = {"chat_id": direct_chat(user), "chat_type": "p2p"} if direct else {"mentions": [wire.mention(1)]}
        if topic := after and self.api.messages[after.id].topic:
            fields |= {"root_id": topic, "parent_id": topic, "thread_id": f"omt_{topic}"}
        content, at = {"text": ("" if direct else "@_user_1 ") + auto_linked(text)}, self.now() - age_s
        event = wire.message_event(content, user, at, tenant="elsewhere" if external else wire.TENANT, **fields)[
            "event"
        ]
        self.api.chat_of[event["message"]["message_id"]] = event["message"]["chat_id"]
        for _ in range(deliveries):
            self._publish(wire.envelope("im.message.receive_v1", event, at))

    def chatter(self, text, user):
        """Feishu has no event for an edit. The nearest is a recall."""
        now, addressed = self.now(), {"text": f"@_user_1 {text}"}
        for payload in (
            wire.message_event(addressed, user, now, sender_type="bot", mentions=[wire.mention(1)]),
            wire.message_event(addressed, user, now, mentions=[wire.mention(1, "ou_colleague", "Muster Bot")]),
            wire.message_event({"text": f"@_all {text}"}, user, now),
            wire.envelope("im.message.recalled_v1", {"message_id": "om_recalled", "chat_id": self.chat}, now),
        ):
            assert self._publish(payload)

    def forge(self, text, user):
        def request(at, key):
            payload = wire.message_event({"text": f"@_user_1 {text}"}, user, at, mentions=[wire.mention(1)])
            return self._post(*wire.signed(wire.encrypted(payload), at, key)).status_code

        return [request(self.now(), "another-key"), request(self.now() - 3600, wire.ENCRYPT_KEY)]

    def tap(self, seen, action, user, *, feedback=None, nth=0):
        button = [one for one in tagged(seen.wire, "button") if _action_of(one) == action][nth]
        tapped = {"value": button["behaviors"][0]["value"]}
        if "form_action_type" in button:
            (field,) = tagged(seen.wire, "input")
            typed = {field["name"]: feedback[: field["max_length"]]} if feedback else {}
            tapped = {"name": button["name"], "form_value": typed}  # a submit need not bring its value
        message = self.api.messages[seen.id]
        message.being_tapped = True
        status, reply = self._deliver(wire.tap_event(tapped, user, self.now(), message_id=seen.id, chat=message.chat))
        message.being_tapped = False
        assert status == 200
        assert set(reply) <= {"toast"}
        return reply["toast"]["content"] if reply else ""

    def seen(self):
        with self.api.lock:
            return [_seen(message) for message in self.api.messages.values()]

    def lose(self, seen):
        self.api.recalled.add(seen.id)

    def throttle(self, seconds):
        self.api.refusals.append(Refused(99991400, 429, {"x-ogw-ratelimit-reset": seconds}))

    def revoke_tokens(self):
        self.api.tokens.clear()

    def _publish(self, payload):
        """An event is sent again until it is acknowledged, here without the pauses."""
        return any(self._deliver(payload)[0] == 200 for _ in range(DELIVERY_ATTEMPTS))

    def _deliver(self, payload):
        if self.mode == "socket":
            return self.gateway.deliver(payload)
        response = self._post(*wire.signed(wire.encrypted(payload), self.now()))
        return response.status_code, response.json() if response.status_code == 200 else {}

    def _post(self, headers, body):
        return httpx.post(self.hook, headers=headers, content=body, timeout=20, trust_env=False)


def _action_of(button):
    return re.match("[a-z]+", button["name"])[0]


def _seen(message):
    direct = message.chat.startswith(direct_chat(""))
    return Seen(
        id=message.id,
        chat=None if direct else message.chat,
        text=text_on(message.card),
        actions=tuple(map(_action_of, tagged(message.card, "button"))),
        only_for=message.chat.removeprefix(direct_chat("")) if direct else None,
        active_markup=markup_on(message.card),
        wire=message.card,
    )
