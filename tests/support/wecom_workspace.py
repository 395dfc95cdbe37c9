"""The people's side of a fake WeCom."""

import json
import queue
import threading
import uuid
from contextlib import suppress

import httpx

from tests.support import wecom_rules as rules
from tests.support.wecom_server import BOT_ID, SECRET, Chat, Server
from tests.support.workspace import Seen

NAME = "Ops Bot"
POLL_EVERY_S = 0.03
STREAM_LASTS_S = 360
PLAIN_HTTP = httpx.Client(timeout=30, verify=False)  # loading certificates is slow


class FakeWorkspace(Server):
    """Everyone has written to the bot directly at some time, unless their chat is put in `unspoken`."""

    chat, other_chat = "wrExampleGroup0001", "wrExampleGroup0002"
    directory_settings = {"directory": True}

    def __init__(self, mode, now):
        super().__init__(now, (self.chat, self.other_chat))
        self.mode, self.hook, self.polls = mode, "", True
        self.unspoken.add(Chat(self.other_chat))
        self._streams, self._polling, self._closing = {}, threading.RLock(), threading.Event()
        self._client = PLAIN_HTTP
        self._poller = threading.Thread(target=self._poll_streams, daemon=True)

    def __enter__(self):
        super().__enter__()
        secrets = {"token": rules.TOKEN, "encoding_aes_key": rules.AES_KEY}
        self.settings = {
            "mode": self.mode,
            "bot_id": BOT_ID,
            "name": NAME,
            "api_url": self.api_url,
            "socket_url": self.socket_url,
            "group_webhooks": {group: self.webhook_url(group) for group in self.groups},
        } | ({"secret": SECRET} if self.mode == "socket" else secrets)
        self._poller.start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._poller.join()
        super().__exit__()

    def call_through(self, transport):
        """Reach a bot that has no HTTP server in front of it."""
        self._client, self.hook = httpx.Client(transport=transport), "http://127.0.0.1/hooks/wecom"

    def enrol(self, user, staff_id, email):
        return staff_id

    def say(self, text, user, *, direct=False, deliveries=1, age_s=0, external=False, after=None):
        """On the socket a message carries no time, so `age_s` cannot show there."""
        chat = Chat(user, direct=True) if direct else Chat(self.chat)
        body = self._text(chat, user, text if direct else f"@{NAME}\u2005{text}")
        if external:
            body["compat_info"] = {"source": "ai_assistant"}
        self.unspoken.discard(chat)
        for _ in range(deliveries):
            self._deliver(chat, body, age_s)

    def chatter(self, text, user):
        """WeCom delivers no edits and nothing that a bot wrote."""
        chat = Chat(self.chat)
        self._deliver(chat, self._text(chat, user, f"@所有人 {text}"))
        self._deliver(chat, self._text(chat, user, f"@Other Bot {text}") | {"aibotid": "aibAnotherBot"})

    def forge(self, text, user):
        plaintext = json.dumps(self._text(Chat(self.chat), user, f"@{NAME} {text}")).encode()
        query, body = rules.signed(plaintext, self.now())
        forgeries = [(query | {"msg_signature": "0" * 40}, body), rules.signed(plaintext, self.now() - 3600)]
        return [self._client.post(self.hook, params=query, content=body).status_code for query, body in forgeries]

    def tap(self, seen, action, user, *, feedback=None, nth=0):
        shown, card = self.shown[int(seen.id)], seen.wire["template_card"]
        key = [key for key in rules.keys_of(seen.wire) if key.startswith(action)][nth]
        click = {"card_type": card["card_type"], "event_key": key, "task_id": card["task_id"]}
        if selection := card.get("button_selection"):
            picked = next(option["id"] for option in selection["option_list"] if feedback in (None, option["text"]))
            item = {"question_key": selection["question_key"], "option_ids": {"option_id": [picked]}}
            click["selected_items"] = {"selected_item": [item]}
        event = {"eventtype": "template_card_event", "template_card_event": click}
        body = self._callback(shown.chat, user, msgtype="event", create_time=int(self.now()), event=event)
        return self._replace(shown, user, self._click(body))

    def seen(self):
        with self._polling:  # a text that has been collected is on show
            return [self._seen(index, shown) for index, shown in enumerate(self.shown) if rules.text_of(shown.body)]

    def show(self, *message, **details):
        with self._polling:  # a card that has been collected with a stream comes before any later message
            return super().show(*message, **details)

    def lose(self, seen):
        """No message can be edited in the first place."""

    def throttle(self, seconds):
        self.errcodes.append(45009)

    def revoke_tokens(self):
        """An AI bot has none."""

    def _seen(self, index, shown):
        text, chat = rules.text_of(shown.body), shown.chat
        return Seen(
            id=str(index),
            chat=None if chat.direct else chat.id,
            text=text,
            actions=rules.actions_of(shown.body),
            only_for=chat.id if chat.direct else None,
            active_markup=tuple(rules.ACTIVE.findall(text)),
            wire=shown.body,
        )

    def _callback(self, chat, user, **fields):
        place = {"chattype": "single"} if chat.direct else {"chattype": "group", "chatid": chat.id}
        if self.mode == "webhook" and fields["msgtype"] != "stream":
            fields["response_url"] = self.response_url(chat)
        return {"msgid": uuid.uuid4().hex, "aibotid": BOT_ID, "from": {"userid": user}} | place | fields

    def _text(self, chat, user, content):
        return self._callback(chat, user, msgtype="text", text={"content": content})

    def _deliver(self, chat, body, age_s=0):
        if self.mode == "socket":
            self.push_message(chat, body)
        elif reply := self._call_hook(body, age_s):
            stream = reply["stream"]["id"]
            with self._polling:
                if stream not in self._streams:
                    shown = self.show(chat, {"msgtype": "stream", "stream": reply["stream"]}, "stream")
                    self._streams[stream] = shown, body["from"]["userid"], self.now()
                    self._show_stream(shown, reply)

    def _call_hook(self, body, age_s=0):
        query, sealed = rules.signed(json.dumps(body).encode(), self.now() - age_s)
        response = self._client.post(self.hook, params=query, content=sealed)
        return rules.opened(response.content, query["nonce"]) if response.is_success else None

    def _poll_streams(self):
        while not self._closing.wait(POLL_EVERY_S):
            for stream, (shown, user, opened_at) in list(self._streams.items()):
                is_open = not shown.body["stream"]["finish"] and self.now() < opened_at + STREAM_LASTS_S
                if is_open and self.polls and not self.down:
                    with suppress(httpx.TransportError):
                        self._poll(stream, shown, user)

    def _poll(self, stream, shown, user):
        with self._polling:
            if reply := self._call_hook(self._callback(shown.chat, user, msgtype="stream", stream={"id": stream})):
                self._show_stream(shown, reply)

    def _show_stream(self, shown, reply):
        """A card that comes with a stream is shown below it. Under another `msgtype` it is ignored."""
        assert reply["msgtype"] in ("stream", "stream_with_template_card")
        shown.body = {"msgtype": "stream", "stream": reply["stream"]}
        rules.check_message(shown.body, ("stream",))
        if reply["msgtype"] == "stream_with_template_card":
            rules.check_card(reply["template_card"])
            self.show(shown.chat, {"msgtype": "template_card", "template_card": reply["template_card"]}, "stream")

    def _click(self, body):
        if self.mode == "webhook":
            return self._call_hook(body)
        updates = queue.SimpleQueue()
        self.push_click(body, updates.put)
        return updates.get(timeout=5)

    def _replace(self, shown, user, update):
        card = update["template_card"]
        assert update["response_type"] == "update_template_card"
        assert card["task_id"] == shown.body["template_card"]["task_id"]
        rules.check_card(card)
        self.spend(shown.chat, "update")
        if "userids" in update:
            assert update["userids"] == [user]
            assert not shown.chat.direct
            return rules.text_of(update)
        shown.body = {"msgtype": "template_card", "template_card": card}
        return rules.text_of(update) if shown.chat.direct else ""
