"""A reply stream through the real HTTP server and store."""

import json
import threading
import time
from contextlib import ExitStack, closing

import httpx
import pytest
import uvicorn
from sqlalchemy import Engine, event

from adapters.wecom import sending
from bot.ingress.web import web_app
from tests.support import wecom_rules
from tests.support.process import eventually, free_port
from tests.support.rig import ADMIN, STAFF, Pipeline
from tests.support.wecom_bench import SAMPLES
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


def test_a_poll_that_has_hung_up_collects_nothing(site, monkeypatch):
    monkeypatch.setattr(sending, "COLLECTED_WITHIN_S", 0.5)
    bot, wecom = site
    wecom.polls = False
    wecom.say("whoami", ADMIN)
    poll = SAMPLES["stream_refresh_callback_mode_only"] | {"stream": wecom.shown[0].body["stream"]}
    query, body = wecom_rules.signed(json.dumps(poll).encode(), wecom.now())
    with pytest.raises(httpx.ReadTimeout):
        httpx.post(wecom.hook, params=query, content=body, timeout=httpx.Timeout(10, read=0.5))
    bot.drain()
    assert [wecom.shown[int(seen.id)].via for seen in wecom.seen()] == ["response_url"]
