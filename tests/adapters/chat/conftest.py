import importlib
import socket
import threading
from contextlib import ExitStack, contextmanager

import pytest
import uvicorn

from bot.ingress.web import web_app
from bot.runtime.sockets import PlatformSocket
from tests.support.process import eventually
from tests.support.rig import STAFF, Pipeline, require_no_crash

PAIRS = [(platform, mode) for platform in ("slack", "feishu", "dingtalk", "wecom") for mode in ("webhook", "socket")]


def workspace_of(platform):
    return importlib.import_module(f"tests.support.{platform}_workspace").FakeWorkspace


def settings_for(platform, workspace):
    staff = [
        {"id": one["id"], "roles": one["roles"], "teams": one.get("teams", []), platform: one["slack"]} for one in STAFF
    ]
    staff.append({"id": "E2001", "roles": ["sre-admin"], "email": "unlisted@example.com"})
    return {"staff": staff, "admin_channel": f"{platform}:{workspace.other_chat}"}


@pytest.fixture(params=PAIRS, ids="-".join)
def pair(request):
    return request.param


class Room(Pipeline):
    """The pipeline as people on one platform see it, over real HTTP and WebSocket connections."""

    def __init__(self, sandbox, folder, platform, workspace):
        self.platform, self.people, self._edge = platform, workspace, ExitStack()
        super().__init__(sandbox, folder, {platform: workspace.settings}, **settings_for(platform, workspace))

    @property
    def can(self):
        return self.app.chats[self.platform].abilities

    def start(self, **settings):
        super().start(**settings)
        chat = self.app.chats[self.platform]
        self._edge.enter_context(self._connected(chat) if chat.link else self._listening(chat))

    def close(self):
        self._edge.close()
        super().close()

    @contextmanager
    def _connected(self, chat):
        self.connection, stopping = PlatformSocket(self.platform, chat.link), threading.Event()
        thread = threading.Thread(target=self.connection.keep_up, args=[stopping], daemon=True)
        thread.start()
        eventually(lambda: self.connection.ready)
        yield
        stopping.set()
        thread.join(10)
        assert not thread.is_alive()

    @contextmanager
    def _listening(self, chat):
        server = uvicorn.Server(uvicorn.Config(web_app([chat], dict, bytes), log_config=None, ws="none"))
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.people.hook = chat.entrance(f"http://127.0.0.1:{listener.getsockname()[1]}")
            thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
            thread.start()
            yield
            eventually(lambda: server.started)
            server.should_exit = True
            thread.join(10)

    def say(self, text, user, **how):
        """All that the bot posts in answer, as one text."""
        before, requests = {seen.id for seen in self.people.seen()}, len(self.audit(kind="request"))
        self.people.say(text, user, **how)
        eventually(lambda: self.drain() or len(self.audit(kind="request")) > requests, 20)
        self.wait(1)
        return [seen for seen in self.people.seen() if seen.id not in before]

    def card(self, text, user, **how):
        """The message that holds the buttons, or else the last."""
        answers = self.say(text, user, **how)
        return next((seen for seen in reversed(answers) if seen.actions), answers[-1])

    def press(self, card, action, user, reference=None, **how):
        """Tap a button, or type it where there are none. Return all that the person is then told."""
        if not self.can.buttons:
            return "\n".join(seen.text for seen in self.say(f"{action} {reference or 'E1.1'}", user))
        before = {seen.id for seen in self.people.seen()}
        reply = self.people.tap(card, action, user, **how)
        self.wait(self.can.settle_s + 1)
        return "\n".join([reply, *(seen.text for seen in self.people.seen() if seen.id not in before)])

    def showing(self, words, seconds=90):
        """The latest message with these words on it."""

        def found():
            self.drain()
            return next((seen for seen in reversed(self.people.seen()) if words in seen.text), None)

        return self.sandbox.until(found, seconds)

    def offering(self, action):
        """The latest message with this button."""
        return next(seen for seen in reversed(self.people.seen()) if action in seen.actions)

    def state(self, number=1):
        with self.app.store.read() as tx:
            return tx.tasks.get(number).state


@pytest.fixture
def room(pair, practice_sandbox, tmp_path, caplog):
    platform, mode = pair
    practice_sandbox.deploy(
        "payment-gateway", prints="password=hunter2 <!channel> <at id=all></at> [x](http://x.example)"
    )
    with workspace_of(platform)(mode, practice_sandbox.now) as workspace:
        room = Room(practice_sandbox, tmp_path, platform, workspace)
        yield room
        room.close()
    require_no_crash(room, caplog)
