"""Slack as its people use it, in either mode, with its rate limits and its directory."""

import html
import math
import re
from collections import defaultdict
from dataclasses import replace

import httpx

from tests.support.fake_slack import BOT_TOKEN, BOT_USER, CHANNEL, TEAM, Failure, FakeSlack, direct_channel, nodes
from tests.support.slack_sockets import FakeSockets
from tests.support.workspace import Seen

APP_TOKEN = "xapp-made-up"
OTHER_CHANNEL = "C0ADMINS"
ANSWER_WITHIN_S = 20  # Slack allows 3 s, which a busy test machine cannot promise

# Slack allows bursts of a size that it does not document, so each limit is counted over a minute.
PER_MINUTE = {"chat.postMessage": 60, "chat.update": 50, "chat.postEphemeral": 100, "users.info": 100}
PER_MINUTE["apps.connections.open"] = 5

URL = re.compile(r"https?://[^\s)]+")
TOKEN = re.compile(r"<[^<>]+>")
BARE_MENTION = re.compile(r"(?<!\w)[@#]\w+")
ACTIVE_ELEMENTS = ("link", "user", "usergroup", "channel", "broadcast")


class FullSlack(FakeSlack):
    def __init__(self, now):
        super().__init__(now, (CHANNEL, OTHER_CHANNEL))
        self.users, self.uneditable = {}, set()
        self.sockets = FakeSockets()
        self._call_times = defaultdict(list)

    def __exit__(self, *_):
        self.sockets.close()
        super().__exit__()

    def typed(self, text, user, *, direct, thread, age_s, **fields):
        """As a client sends it, with each address made a link."""
        wire_text = URL.sub(r"<\g<0>>", html.escape(text, quote=False))
        if direct:
            event = {"type": "message", "channel_type": "im", "text": wire_text}
        else:
            event = {"type": "app_mention", "text": f"<@{BOT_USER}> {wire_text}"}
        seconds, serial = self._new_ts().split(".")
        event["ts"] = f"{int(seconds) - age_s}.{serial}"
        return self._event(event | fields, user, direct_channel(user) if direct else CHANNEL, thread)

    def _call(self, method, authorization, body):
        if wait := self._wait_for(method, body):
            return Failure("ratelimited", 429, wait)
        if method == "apps.connections.open":
            if authorization != f"Bearer {APP_TOKEN}":
                return Failure("not_allowed_token_type" if authorization == f"Bearer {BOT_TOKEN}" else "invalid_auth")
            return {"url": self.sockets.new_address()}
        if method == "auth.test" and authorization == f"Bearer {BOT_TOKEN}":
            return {"team_id": TEAM, "user_id": BOT_USER, "bot_id": "B0BOT"}
        if method == "users.info" and authorization == f"Bearer {BOT_TOKEN}":
            return {"user": self.users[body["user"]]} if body["user"] in self.users else Failure("user_not_found")
        return super()._call(method, authorization, body)

    def _wait_for(self, method, body):
        times = self._call_times[method, body.get("channel") if method == "chat.postMessage" else None]
        times[:] = [time for time in times if time > self._now() - 60]
        if len(times) >= PER_MINUTE.get(method, math.inf):
            return math.ceil(times[0] + 60 - self._now())
        times.append(self._now())
        return 0

    def _update(self, body):
        return Failure("edit_window_closed") if body["ts"] in self.uneditable else super()._update(body)


class FakeWorkspace:
    chat, other_chat = CHANNEL, OTHER_CHANNEL

    def __init__(self, mode, now):
        self.slack, self.hook, self._mode = FullSlack(now), "", mode
        self.settings, self.directory_settings = self.slack.settings, {"directory": True}
        if mode == "socket":
            del self.settings["signing_secret"]
            self.settings |= {"mode": "socket", "app_token": APP_TOKEN}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.slack.__exit__()

    @property
    def calls(self):
        return sum(method != "apps.connections.open" for method, _ in self.slack.calls)

    @property
    def down(self):
        return self.slack.down

    @down.setter
    def down(self, down):
        self.slack.down = down

    def connections(self):
        return len(self.slack.sockets.lines)

    def drop_connections(self):
        self.slack.sockets.drop()

    def enrol(self, user, staff_id, email):
        self.slack.users[user] = {"id": user, "team_id": TEAM, "deleted": False, "profile": {"email": email}}
        return user

    def say(self, text, user, *, direct=False, deliveries=1, age_s=0, external=False, after=None):
        origin = {"team": "T0OTHER", "user_team": "T0OTHER"} if external else {}
        thread = after and (self._shown(after).thread or after.id)
        signed = self.slack.typed(text, user, direct=direct, thread=thread, age_s=age_s, **origin)
        for attempt in range(deliveries):
            self._deliver(signed, attempt)

    def chatter(self, text, user):
        self._deliver(self.slack.mention(text, user, bot_id="B0OTHER"))
        self._deliver(self.slack.mention(text, user, edited={"user": user, "ts": "1.000001"}))
        self._deliver(self.slack.dm(text, user, subtype="message_changed"))
        to_all = {"type": "message", "channel_type": "channel", "text": f"<!channel> {text}"}
        self._deliver(self.slack._event(to_all, user, CHANNEL, None))

    def forge(self, text, user):
        body = self.slack.mention(text, user).body
        forgeries = self.slack.sign(body, secret="guessed"), self.slack.sign(body, age=301)
        return [self._post(signed).status_code for signed in forgeries]

    def tap(self, seen, action, user, *, feedback=None, nth=0):
        message = replace(self._shown(seen), body=seen.wire)
        action_ids = [action_id for action_id in message.actions if action_id.partition(":")[0] == action]
        self._deliver(self.slack.tap(message, action_ids[nth], user, feedback=feedback))
        return ""  # Slack shows nothing of the reply to a tap

    def seen(self):
        return [_seen(message) for message in self.slack.shown()]

    def lose(self, seen):
        self.slack.uneditable.add(seen.id)

    def throttle(self, seconds):
        self.slack.throttle(seconds)

    def revoke_tokens(self):
        """With rotation off, as the manifests have it, Slack's tokens do not expire."""

    def _shown(self, seen):
        return next(message for message in self.slack.shown() if message.ts == seen.id)

    def _deliver(self, signed, attempt=0):
        if self._mode == "socket":
            self.slack.sockets.send(signed, attempt=attempt).result(ANSWER_WITHIN_S)
        else:
            self._post(signed, {"x-slack-retry-num": str(attempt)} if attempt else {}).raise_for_status()

    def _post(self, signed, retry=None):
        headers = signed.headers | (retry or {})
        return httpx.post(self.hook, content=signed.body, headers=headers, timeout=ANSWER_WITHIN_S, trust_env=False)


def _seen(message):
    direct = message.channel.startswith("D")
    return Seen(
        id=message.ts,
        chat=None if direct else message.channel,
        text=message.text,
        actions=tuple(action_id.partition(":")[0] for action_id in message.actions),
        only_for=message.channel.removeprefix("D") if direct else message.private_to,
        active_markup=tuple(active_markup(message.body)),
        wire=message.body,
    )


def active_markup(body):
    notification = body.get("text", "")
    yield from TOKEN.findall(notification) + URL.findall(notification)
    if body.get("parse") != "none" or body.get("link_names"):
        yield from BARE_MENTION.findall(notification)
    for node in nodes(body.get("blocks")):
        if node.get("type") in ACTIVE_ELEMENTS:
            yield str(node)
        elif node.get("type") == "mrkdwn":
            patterns = (TOKEN,) if node.get("verbatim") else (TOKEN, URL, BARE_MENTION)
            yield from (found for pattern in patterns for found in pattern.findall(node["text"]))
