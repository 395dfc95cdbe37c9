"""Open event streams are limited, and are told of changes."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import httpx
import pytest
import uvicorn
from sqlalchemy import Engine, event
from typer.testing import CliRunner

from adapters.console import chat as console
from bot.cli.main import cli
from bot.config.file import load_config
from bot.ingress import web
from bot.ingress.api import routes
from bot.runtime.embedded_redis import EmbeddedRedis
from bot.runtime.relay import relaying
from bot.runtime.reloading import GuardLoader
from bot.runtime.wiring import build_app, store_at
from tests.support.process import eventually, free_port
from tests.support.rig import Pipeline
from tests.support.served import ADMIN, OTHER_ADMIN


def test_a_person_at_the_limit_is_refused_alone_and_muster_run_carries_on(served):
    ours, theirs = served.http(OTHER_ADMIN), served.http(ADMIN)
    task = ours.post("/requests", json={"intent": {"action": "restart", "service": served.workload()}}).json()["task"]
    path, name = f"/tasks/{task['id']}/events", served.workload()

    def status(client):
        with client.stream("GET", path) as response:
            return response.status_code

    with ExitStack() as held:
        assert [held.enter_context(ours.stream("GET", path)).status_code for _ in range(16)] == [200] * 16
        assert (status(ours), status(theirs)) == (429, 200)
        scale = ("--action", "scale", "--service", name, "--replicas", "2", "--yes", "--until", "in-force")
        result = CliRunner().invoke(cli, ["run", *scale], env=served.environment(OTHER_ADMIN), catch_exceptions=False)
        assert (result.exit_code, served.replicas(name)) == (0, 2)
    eventually(lambda: status(ours) == 200)
    assert ours.post(f"/tasks/{task['id']}/reject", json={"revision": 1}).status_code == 200


@pytest.fixture
def replicas(practice_sandbox, tmp_path, monkeypatch):
    """One that serves HTTP and never looks for itself, and one that does the work. They share a database and Redis."""
    monkeypatch.setattr(routes, "LOOK_AGAIN_AFTER_S", 600)
    monkeypatch.setattr(console, "NEWS", console.NEWS._replace(at_most_s=600))
    with ExitStack() as stack:
        worker = stack.enter_context(closing(Pipeline(practice_sandbox, tmp_path, {"console": {}}, admin_channel=None)))
        config, now = load_config(worker.file), practice_sandbox.now
        store = stack.enter_context(closing(store_at(config, worker.file, now)))
        app = build_app(config, worker.file, GuardLoader(worker.file, config).load(), store, now)
        redis = stack.enter_context(closing(EmbeddedRedis()))
        redis.keep_running()
        for each in (app, worker.app):
            stack.enter_context(relaying(redis.url, each.store.changes))
        api, port = routes.api_app(app, lambda: False), free_port()
        served = web.web_app(app.chats.values(), dict, bytes, api=api, changes=store.changes)
        server = uvicorn.Server(uvicorn.Config(served, port=port, log_config=None, timeout_graceful_shutdown=1))
        threading.Thread(target=server.run, daemon=True).start()
        stack.callback(setattr, server, "should_exit", True)
        eventually(lambda: server.started)
        yield worker, app, stack.enter_context(httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=20))


def statements_within(seconds):
    ran = []
    event.listen(Engine, "before_cursor_execute", note := lambda _c, _cursor, statement, *_: ran.append(statement))
    time.sleep(seconds)
    event.remove(Engine, "before_cursor_execute", note)
    return ran


def test_a_call_and_a_stream_hear_of_what_another_process_did_and_read_nothing_meanwhile(replicas):
    worker, app, http = replicas
    worker.sandbox.deploy("cart", namespace=worker.staging)
    with app.store.write() as tx:
        http.headers["authorization"] = f"Bearer {tx.tokens.create(ADMIN, '', None)[1]}"
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(http.post, "/api/v1/requests?wait=30", json={"text": "restart cart in staging"})
        eventually(lambda: not statements_within(0.5) and worker.step("message"))
        assert call.result().json()["task"]["state"] == "planned"
    with http.stream("GET", "/api/v1/tasks/E1/events") as stream:
        states = (json.loads(line[5:])["state"] for line in stream.iter_lines() if line.startswith("data:"))
        assert next(states) == "planned"
        eventually(lambda: not statements_within(0.5), 10)
        worker.wait(app.guard.limits.card_lifetime + 1)
        assert list(states) == ["expired"]


def test_the_console_waits_for_a_card_that_another_process_stores(replicas):
    worker, app, http = replicas
    http.headers["authorization"] = "Bearer " + app.chats["console"].entrance("").partition("#token=")[2]
    assert http.post("/console/api/messages", json={"key": "k" * 16, "account": "oncall", "text": "whoami"}).is_success
    known = {"if-none-match": http.get("/console/api/room").headers["etag"]}
    with ThreadPoolExecutor(1) as pool:
        room = pool.submit(http.get, "/console/api/room?wait=true", headers=known)
        eventually(lambda: not statements_within(0.5), 10)
        assert not room.done()
        worker.drain()
        assert "sre-admin" in room.result().text
