"""`muster serve` whole: uvicorn, the embedded Redis, RQ workers and the clock, with Slack and a cluster on sockets."""

import os
import re
import shutil
import signal
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

import httpx
import psutil
import pytest
import yaml
from redis import Redis

from bot.runtime.embedded_redis import EmbeddedRedis
from tests.support.fake_slack import FakeSlack
from tests.support.process import Running, eventually, muster
from tests.support.rig import ADMIN, configuration


class Site:
    def __init__(self, folder, sandbox, slack, stack):
        self.folder, self.sandbox, self.slack, self._stack = folder, sandbox, slack, stack
        self.config = configuration(sandbox, "staging", {"slack": slack.settings})
        del self.config["policies"], self.config["admin_channel"], self.config["services"]
        self.write_config()

    def write_config(self, **settings):
        self.config |= settings
        (self.folder / "muster.yaml").write_text(yaml.safe_dump(self.config))

    def start(self, command):
        return self._stack.enter_context(Running(self.folder, command, "--config", "muster.yaml"))

    def serve(self):
        running = self.start("serve")
        self.hook = running.address()
        return running

    def send(self, signed):
        return httpx.post(self.hook, content=signed.body, headers=signed.headers, timeout=30).status_code

    def card(self, state):
        return eventually(lambda: next((card for card in self.slack.shown() if card.state == state), None))

    def confirm(self, text):
        assert self.send(self.slack.mention(text)) == 200
        assert self.send(self.slack.tap(self.card("planned"), "confirm", ADMIN)) == 200

    def replicas(self):
        return self.sandbox.get("Deployment", "cart")["spec"]["replicas"]


@pytest.fixture
def site(tmp_path, wall_clock_sandbox):
    wall_clock_sandbox.deploy("cart", wait=False)
    with FakeSlack() as slack, ExitStack() as stack:
        yield Site(tmp_path, wall_clock_sandbox, slack, stack)


def descendants(running):
    return psutil.Process(running.process.pid).children(recursive=True)


def all_ended(processes):
    return not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in processes)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_serves_a_change_and_stops_cleanly_with_nothing_left(site, stop):
    running = site.serve()
    site.confirm("scale cart to 3")
    assert "3/3" in site.card("done").text
    started = descendants(running)
    running.process.send_signal(stop)
    assert running.process.wait(30) == 0
    assert started
    eventually(lambda: all_ended(started))
    assert not any(word in running.output for word in ("Traceback", "ERROR", "WARNING"))


def test_after_kill_9_it_starts_again_and_undoes_what_was_due(site):
    running = site.serve()
    site.confirm("scale cart to 4 for 10s")
    site.card("holding")
    started = descendants(running)
    assert site.send(site.slack.mention("whoami")) == 200
    folder = started[0].cwd()
    running.process.kill()
    eventually(lambda: all_ended(started))
    assert not Path(folder).exists()
    assert site.replicas() == 4
    site.serve()
    site.card("done")
    assert site.replicas() == 2
    eventually(lambda: any("sre-admin" in card.text for card in site.slack.shown()))


def test_a_start_frees_the_leases_of_a_dead_process_and_not_those_of_a_frozen_one(site):
    def prolong_the_cards_lease():
        with closing(sqlite3.connect(site.folder / "data" / "muster.db")) as database, database:
            held = "kind = 'card' AND holder IS NOT NULL"
            return database.execute(f"UPDATE jobs SET leased_until = 1e12 WHERE {held} RETURNING holder").fetchall()

    first = site.serve()
    with site.slack.hanging():
        assert site.send(site.slack.mention("whoami")) == 200
        holders = eventually(prolong_the_cards_lease)
        first.process.send_signal(signal.SIGSTOP)
    site.start("worker").prints("ready")
    assert prolong_the_cards_lease() == holders
    first.process.kill()
    first.process.wait()
    site.serve()
    assert prolong_the_cards_lease() != holders


def test_a_start_on_an_emptied_database_says_what_nobody_will_undo(site):
    running = site.serve()
    site.confirm("scale cart to 3 for 1h")
    site.card("holding")
    running.process.kill()
    running.process.wait()
    shutil.rmtree(site.folder / "data")
    site.serve().prints(r'"ERROR".*muster recover --force.*Deployment cart')


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="only Linux can limit another process's files")
def test_it_is_not_ready_while_its_disk_takes_no_write(site):
    process = psutil.Process(site.serve().process.pid)
    readyz = httpx.URL(site.hook).copy_with(path="/readyz")
    process.rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY))
    answer = httpx.get(readyz, timeout=30)
    assert (answer.status_code, answer.json()["store"]) == (503, False)
    process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))
    eventually(lambda: httpx.get(readyz, timeout=30).json()["store"])


def test_the_embedded_redis_is_replaced_if_it_dies(site):
    running = site.serve()
    (server,) = psutil.Process(running.process.pid).children()
    server.kill()
    site.confirm("scale cart to 3")
    site.card("done")
    assert site.replicas() == 3


def test_a_worker_process_finishes_the_job_on_a_shared_redis_that_was_emptied(site):
    with closing(EmbeddedRedis()) as redis:
        redis.keep_running()
        site.write_config(redis_url=redis.url)
        running = site.serve()
        site.start("worker").prints("ready")
        site.confirm("scale cart to 4 for 8s")
        site.card("holding")
        running.process.terminate()
        running.process.wait(30)
        assert "stopping with E1 unfinished" in running.output
        Redis.from_url(redis.url).flushall()
        site.card("done")
    assert site.replicas() == 2


def test_bad_requests_get_their_status_and_no_reply(site):
    site.serve()
    body = site.slack.mention("restart cart").body
    assert site.send(site.slack.sign(body, secret="another")) == 401
    assert site.send(site.slack.sign(body, age=400)) == 401
    assert site.send(site.slack.sign(body[:-9])) == 400
    assert site.send(site.slack.sign(body + b" " * 2**20)) == 413
    with pytest.raises(httpx.HTTPError):  # a 400, unless the connection is closed before that is read
        httpx.get(site.hook.replace("/hooks/slack", "/healthz"), headers={"padding": "x" * 2**20}).raise_for_status()
    base = site.hook.removesuffix("/hooks/slack")
    statuses = [httpx.get(f"{base}{path}").status_code for path in ("/healthz", "/console/", "/hooks/feishu", "/docs")]
    assert statuses == [200, 404, 404, 404]
    assert site.send(site.slack.mention("whoami")) == 200
    eventually(site.slack.shown)
    assert len(site.slack.shown()) == 1


def test_a_change_to_the_staff_list_is_picked_up(site):
    running = site.serve()
    assert site.send(site.slack.mention("restart cart")) == 200
    site.card("planned")
    site.write_config(staff=site.config["staff"][1:])
    site.card("refused")
    running.prints("reloaded")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"chat": {"slack": {"bot_token": "xoxb-hidden"}}}, "chat.slack.signing_secret: this key is required"),
        ({"chat": {"teams": {}}}, "chat.teams: no such adapter is installed"),
        ({"clusters": {"a": {"env": "dev", "namespaces": "x", "kubeconfig": "none"}}}, "clusters.a.kubeconfig: "),
        ({"data_dir": f"{os.devnull}/data"}, "data_dir: "),
        ({"redis_url": "unix://:hidden@/nowhere.sock"}, "redis_url: "),
        ({"database_url": "postgresql://u:hidden@/db?host=/nowhere"}, "database_url: "),
    ],
)
def test_a_bad_configuration_stops_the_start_with_no_traceback_and_no_secret(site, settings, message):
    site.write_config(**settings)
    result = muster("serve", "--config", "muster.yaml", cwd=site.folder)
    assert result.returncode == 2
    assert re.match(rf"muster: muster\.yaml: line \d+: {re.escape(message)}", result.stderr)
    assert "Traceback" not in result.stderr
    assert "hidden" not in result.stderr
