"""Real processes and real time."""

import signal
from contextlib import ExitStack, closing

import httpx
import psutil
import pytest
import yaml

from bot.runtime.embedded_redis import EmbeddedRedis
from tests.support.fake_slack import CHANNEL, FakeSlack
from tests.support.process import Running, eventually
from tests.support.rig import configuration

pytestmark = pytest.mark.cluster


@pytest.fixture
def site(real_sandbox, tmp_path):
    with FakeSlack() as slack, closing(EmbeddedRedis()) as redis, ExitStack() as stack:
        redis.keep_running()
        staging = real_sandbox.another_namespace()
        config = configuration(real_sandbox, staging, {"slack": slack.settings})
        del config["policies"], config["services"]

        def serve(**settings):
            shared = {"redis_url": redis.url, "admin_channel": f"slack:{CHANNEL}"}
            (tmp_path / "muster.yaml").write_text(yaml.safe_dump(config | shared | settings))
            running = stack.enter_context(Running(tmp_path, "serve", "--config", "muster.yaml"))
            return running.address().removesuffix("/hooks/slack")

        yield serve, slack, redis, staging


def test_an_entry_runs_on_the_real_cluster_and_two_replicas_fire_once(site, real_sandbox):
    serve, slack, _, staging = site
    real_sandbox.deploy("cart", replicas=3, namespace=staging)
    before = {pod["metadata"]["name"] for pod in real_sandbox.pods("cart", staging)}
    entry = {
        "name": "often",
        "cron": "* * * * *",
        "request": "对预发 cart 杀一个 pod",
        "owner": "E1001",
        "notice": "10s",
    }
    base, _ = (serve(drills=[entry | {"announce": f"slack:{CHANNEL}"}]) for _ in range(2))
    eventually(lambda: any(card.actions == ["skip", "postpone"] for card in slack.shown()), 120)
    eventually(lambda: any(card.state == "done" for card in slack.shown()), 45)
    # A start in the last 10 s of a minute also says, once, that the nearest time is left out.
    assert [card.task for card in slack.shown() if card.task] == ["E1"]
    assert len(slack.shown()) <= 2
    real_sandbox.settle("cart", staging)
    assert len(before - {pod["metadata"]["name"] for pod in real_sandbox.pods("cart", staging)}) == 1
    assert 'muster_job_grade{grade="fresh",name="schedule:S1"} 1.0' in httpx.get(f"{base}/metrics").text


def test_workers_that_hang_on_a_frozen_redis_are_reported_and_so_is_their_return(site):
    serve, slack, redis, _ = site
    serve()
    server = psutil.Process(redis._process.pid)
    server.send_signal(signal.SIGSTOP)
    try:
        eventually(lambda: any("undo worker has not run" in card.text for card in slack.shown()), 150)
    finally:
        server.send_signal(signal.SIGCONT)
    eventually(lambda: any("undo worker is no longer overdue" in card.text for card in slack.shown()), 90)
    assert sum("undo worker" in card.text for card in slack.shown()) == 2
