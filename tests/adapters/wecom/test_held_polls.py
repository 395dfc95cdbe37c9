"""A reply stream through the real HTTP server and store."""

import threading
import time
from contextlib import ExitStack, closing

import pytest
import uvicorn
from sqlalchemy import Engine, event

from adapters.wecom import sending
from bot.ingress.web import web_app
from tests.support.process import eventually, free_port
from tests.support.rig import ADMIN, STAFF, Pipeline
from tests.support.wecom_workspace import FakeWorkspace


@pytest.fixture
def site(practice_sandbox, tmp_path, monkeypatch):
    monkeypatch.setattr(sending, "HOLD_POLL_S", 20)
    with ExitStack() as stack:
        wecom, port = stack.enter_context(FakeWorkspace("webhook", practice_sandbox.now)), free_port()
        settings = {"staff": [STAFF[0] | {"wecom": ADMIN}], "admin_channel": None, "services": {}}
        bot = stack.enter_context(closing(Pipeline(practice_sandbox, tmp_path, {"wecom": wecom.settings}, **settings)))
        web = web_app(bot.app.chats.values(), dict, bytes, changes=bot.app.store.changes)
        server = uvicorn.Server(uvicorn.Config(web, port=port, log_config=None, timeout_graceful_shutdown=1))
        threading.Thread(target=server.run, daemon=True).start()
        stack.callback(setattr, server, "should_exit", True)
        eventually(lambda: server.started)
        wecom.hook = f"http://127.0.0.1:{port}/hooks/wecom"
        yield bot, wecom


def times_of(name, action):
    """How often the database's event of this name happens during the action."""
    seen = []
    event.listen(Engine, name, note := lambda *_: seen.append(name))
    try:
        action()
    finally:
        event.remove(Engine, name, note)
    return len(seen)


def test_a_message_takes_one_commit_and_its_poll_waits_for_the_answer(site):
    bot, wecom = site
    assert times_of("commit", lambda: wecom.say("whoami", ADMIN)) == 1
    eventually(lambda: not times_of("before_cursor_execute", lambda: time.sleep(0.3)), 10)
    bot.drain()
    (answer,) = wecom.seen()
    assert ("sre-admin" in answer.text, wecom.shown[int(answer.id)].via) == (True, "stream")
