"""A Slack workspace: its Web API on a loopback socket, and the signed requests that its people cause.

with FakeSlack() as slack:
    ...  # configure the bot with slack.settings
    body, headers = slack.mention("status cart", user="U0ADMIN")
    httpx.post(hook, content=body, headers=headers)
    card = slack.shown()[-1]
    body, headers = slack.tap(card, "confirm", user="U0ADMIN")
"""

import hmac
import html
import itertools
import json
import socket
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

BOT_TOKEN, SIGNING_SECRET = "xoxb-made-up", "made-up-signing-secret"
TEAM, CHANNEL, BOT_USER, USER = "T0TEAM", "C0OPS", "U0BOT", "U0ADMIN"

TEXT_LIMITS = {"header": 150, "button": 75, "section": 3000}
FIELD_LIMITS = {"text": 3000, "value": 2000, "action_id": 255, "block_id": 255}
ELEMENT_LIMITS = {"context": 10, "actions": 25}


class Signed(NamedTuple):
    body: bytes
    headers: dict


class Failure(NamedTuple):
    error: str
    status: int = 200
    retry_after: int | str | None = None


@dataclass(frozen=True)
class Shown:
    """One version of one of the bot's messages."""

    channel: str
    ts: str
    thread: str | None
    private_to: str | None
    body: dict

    @property
    def text(self):
        return "\n".join(node["text"] for node in nodes(self.body.get("blocks")) if isinstance(node.get("text"), str))

    @property
    def task(self):
        return self.body.get("metadata", {}).get("event_payload", {}).get("task")

    @property
    def state(self):
        return self.body.get("metadata", {}).get("event_payload", {}).get("state")

    @property
    def cause(self):
        metadata = self.body.get("metadata", {})
        return metadata["event_payload"]["cause"] if metadata.get("event_type") == "muster_diagnosis" else None

    @property
    def buttons(self):
        return [node for node in nodes(self.body.get("blocks")) if node.get("type") == "button"]

    @property
    def actions(self):
        return [button["action_id"] for button in self.buttons]


class FakeSlack:
    def __init__(self, now=time.time, channels=(CHANNEL,)):
        """The bot is a member of `channels`, and of each person's direct channel with it."""
        self.calls = []
        """Each (method, body) received, refused ones too."""
        self.connections = []
        self.down = False
        self._now, self._channels = now, set(channels)
        self._messages, self._open_threads, self._failures = {}, set(), deque()
        self._serial, self._lock = itertools.count(1), threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.slack = self
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    @property
    def settings(self):
        """What goes under `chat.slack`."""
        url = f"http://127.0.0.1:{self._server.server_port}/api/"
        return {"mode": "webhook", "bot_token": BOT_TOKEN, "signing_secret": SIGNING_SECRET, "api_url": url}

    def shown(self, channel=None):
        """The bot's messages as they stand, oldest first. Private ones are included: see `private_to`."""
        with self._lock:
            return [message for message in self._messages.values() if channel in (None, message.channel)]

    def restore(self, messages):
        """Begin with the messages of an earlier run."""
        self._messages |= {(message.channel, message.ts): message for message in messages}
        self._serial = itertools.count(1000)

    def delete(self, message):
        with self._lock:
            del self._messages[message.channel, message.ts]

    def fail(self, error, *, status=200, times=1):
        self._failures.extend([Failure(error, status)] * times)

    def throttle(self, retry_after, *, times=1):
        self._failures.extend([Failure("ratelimited", 429, retry_after)] * times)

    def hanging(self):
        """For as long as the `with` block lasts, it answers no call."""
        return self._lock

    def hang_up(self):
        """Take the next call, and close the connection without an answer."""
        self.fail("hang_up", status=0)

    def mention(self, text, user=USER, *, channel=CHANNEL, thread=None, **fields):
        """`text` is as typed. `fields` are added to the event."""
        wire_text = f"<@{BOT_USER}> {html.escape(text, quote=False)}"
        return self._event({"type": "app_mention", "text": wire_text, **fields}, user, channel, thread)

    def dm(self, text, user=USER, *, thread=None, **fields):
        event = {"type": "message", "channel_type": "im", "text": html.escape(text, quote=False), **fields}
        return self._event(event, user, direct_channel(user), thread)

    def command(self, text, user=USER, *, channel=CHANNEL, name="/muster"):
        form = {"command": name, "text": html.escape(text, quote=False), "trigger_id": self._new_ts()}
        return self.sign(urlencode({**form, "team_id": TEAM, "user_id": user, "channel_id": channel}))

    def tap(self, message, button, user=USER, *, feedback=None, team=TEAM):
        """`button` is an action id or a label."""
        (tapped,) = (each for each in message.buttons if button in (each["action_id"], each["text"]["text"]))
        inputs = {
            block["block_id"]: {block["element"]["action_id"]: {"type": "plain_text_input", "value": feedback}}
            for block in message.body["blocks"]
            if block["type"] == "input"
        }
        thread = {"thread_ts": message.thread} if message.thread else {}
        container = {"type": "message", "channel_id": message.channel, "message_ts": message.ts, **thread}
        payload = {
            "type": "block_actions",
            "team": {"id": TEAM},
            "user": {"id": user, "team_id": team},
            "channel": {"id": message.channel},
            "container": {**container, "is_ephemeral": bool(message.private_to)},
            "state": {"values": inputs},
            "actions": [{**tapped, "block_id": "auto", "action_ts": self._new_ts()}],
        }
        if not message.private_to:
            payload["message"] = {"ts": message.ts, "user": BOT_USER, "blocks": message.body["blocks"], **thread}
        return self.sign(urlencode({"payload": json.dumps(payload)}))

    def sign(self, body, *, secret=SIGNING_SECRET, age=0):
        body = body.encode() if isinstance(body, str) else body
        stamp = str(int(self._now() - age))
        digest = hmac.new(secret.encode(), f"v0:{stamp}:".encode() + body, "sha256").hexdigest()
        kind = "application/json" if body.startswith(b"{") else "application/x-www-form-urlencoded"
        headers = {"content-type": kind, "x-slack-request-timestamp": stamp, "x-slack-signature": f"v0={digest}"}
        return Signed(body, headers)

    def _event(self, event, user, channel, thread):
        event = {"user": user, "team": TEAM, "channel": channel, "ts": self._new_ts(), **event}
        if thread:
            event["thread_ts"] = thread
            self._open_threads.add(thread)
        envelope = {"type": "event_callback", "team_id": TEAM, "event_id": f"Ev{next(self._serial)}", "event": event}
        authorization = {"team_id": TEAM, "user_id": BOT_USER, "is_bot": True}
        return self.sign(json.dumps({**envelope, "authorizations": [authorization]}))

    def _new_ts(self):
        return f"{int(self._now())}.{next(self._serial):06}"

    def _answer(self, method, authorization, body):
        with self._lock:
            self.calls.append((method, body))
            if self.down:
                return Failure("service_unavailable", 503)
            if self._failures:
                return self._failures.popleft()
            return self._call(method, authorization, body)

    def _call(self, method, authorization, body):
        methods = {"chat.postMessage": self._post, "chat.postEphemeral": self._whisper, "chat.update": self._update}
        if authorization != f"Bearer {BOT_TOKEN}":
            return Failure("invalid_auth")
        if method not in methods:
            return Failure("unknown_method")
        error = self._channel_error(body["channel"]) or content_error(body)
        return Failure(error) if error else methods[method](body)

    def _channel_error(self, channel):
        if channel in self._channels or channel.startswith(("U", "DU")):
            return None
        return "not_in_channel" if channel.startswith("C") else "channel_not_found"

    def _post(self, body):
        channel = direct_channel(body["channel"]) if body["channel"].startswith("U") else body["channel"]
        message = Shown(channel, self._new_ts(), body.get("thread_ts"), None, body)
        self._messages[channel, message.ts] = message
        self._open_threads.add(message.thread)
        return {"channel": channel, "ts": message.ts}

    def _whisper(self, body):
        message = Shown(body["channel"], self._new_ts(), body.get("thread_ts"), body["user"], body)
        # Slack accepts an ephemeral message for a thread that has no reply yet, and never shows it.
        if message.thread is None or message.thread in self._open_threads:
            self._messages[message.channel, message.ts] = message
        return {"message_ts": message.ts}

    def _update(self, body):
        old = self._messages.get((body["channel"], body["ts"]))
        if old is None or old.private_to:
            return Failure("message_not_found")
        kept = {"metadata": old.body["metadata"]} if "metadata" in old.body else {}
        self._messages[old.channel, old.ts] = replace(old, body=kept | body)
        return {"channel": old.channel, "ts": old.ts}


class _Handler(BaseHTTPRequestHandler):
    protocol_version, wbufsize = "HTTP/1.1", -1

    def setup(self):
        super().setup()
        self.server.slack.connections.append(self.connection)

    def do_POST(self):
        raw = self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()
        body = json.loads(raw or "{}") if "json" in self.headers.get_content_type() else dict(parse_qsl(raw))
        answer = self.server.slack._answer(self.path.removeprefix("/api/"), self.headers["Authorization"], body)
        if not isinstance(answer, Failure):
            self._send(200, {"ok": True, **answer})
        elif answer.status:
            self._send(answer.status, {"ok": False, "error": answer.error}, answer.retry_after)
        else:
            self.close_connection = True

    def _send(self, status, answer, retry_after=None):
        self.send_response(status)
        self.send_header("Content-Type", "application/json; charset=utf-8")
        if retry_after is not None:
            self.send_header("Retry-After", str(retry_after))
        body = json.dumps(answer).encode()
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def direct_channel(user):
    return f"D{user}"


def nodes(tree):
    """Each object in a JSON tree, parents first."""
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for child in tree:
            yield from nodes(child)


def content_error(body):
    """The error with which Slack would refuse this message, if any."""
    blocks = body.get("blocks", [])
    if not blocks and not body.get("text"):
        return "no_text"
    if _length(body.get("text", "")) > 4000:
        return "msg_too_long"
    if len(blocks) > 50 or _repeats(blocks, "block_id") or not all(map(_within_limits, nodes(blocks))):
        return "invalid_blocks"
    if _length(json.dumps(blocks, ensure_ascii=False)) > 13_200:
        return "msg_blocks_too_long"
    return None


def _within_limits(node):
    kind, elements = node.get("type"), node.get("elements")
    strings = [(node[key], limit) for key, limit in FIELD_LIMITS.items() if isinstance(node.get(key), str)]
    if kind in TEXT_LIMITS:
        strings.append((node["text"]["text"], TEXT_LIMITS[kind]))
    if "placeholder" in node:
        strings.append((node["placeholder"]["text"], 150))
    if elements is not None and not 0 < len(elements) <= ELEMENT_LIMITS.get(kind, len(elements)):
        return False
    return not _repeats(elements or [], "action_id") and all(0 < _length(text) <= limit for text, limit in strings)


def _repeats(siblings, key):
    ids = [node[key] for node in siblings if key in node]
    return len(ids) != len(set(ids))


def _length(text):
    """The strictest reading of a limit: UTF-16 units, after escaping."""
    return len(html.escape(text, quote=False).encode("utf-16-le")) // 2
