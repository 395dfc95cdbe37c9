"""A frozen process, and a drill that names its container."""

import pytest

from tests.support.drills import confirmed, ends_by_itself, run_drill
from tests.support.network import Pod
from tests.support.sandbox import deployment

FREEZE = "freeze the process of accounting for 5m"


@pytest.mark.every_skill
def test_a_frozen_server_answers_nothing_and_thaws_by_itself(real_bot):
    victim = Pod(real_bot, "accounting", command="trap exit TERM; httpd -f -p 8080 & wait")
    peer = Pod(real_bot, "peer")
    ends_by_itself(real_bot, "freeze the process of accounting for 30s", lambda: not peer.reaches(victim.address))


@pytest.mark.every_skill
def test_it_thaws_when_the_fault_container_is_killed(real_bot):
    victim = Pod(real_bot, "accounting", shareProcessNamespace=True)
    real_bot.reaches(confirmed(real_bot, FREEZE), "holding")
    assert not victim.reaches("127.0.0.1")
    victim.kill_fault_container()
    real_bot.sandbox.until(lambda: victim.reaches("127.0.0.1"), 15)


@pytest.mark.every_skill
def test_only_the_named_container_is_frozen(real_bot):
    victim = Pod(real_bot, "accounting", sidecar="envoy", shareProcessNamespace=True)

    def is_frozen():
        assert victim.reaches("127.0.0.1")
        return "stopped" in victim.run("grep State /proc/[0-9]*/status")

    run_drill(real_bot, "freeze the envoy container of accounting for 5m", is_frozen)


@pytest.mark.every_skill
def test_a_server_that_is_process_1_is_left_alone(real_bot):
    victim = Pod(real_bot, "accounting")
    assert "is process 1, which cannot be frozen" in real_bot.reaches(confirmed(real_bot, FREEZE), "failed").text
    assert victim.reaches("127.0.0.1")


@pytest.fixture
def with_a_sidecar(bot):
    manifest = deployment("accounting", replicas=1)
    containers = manifest["spec"]["template"]["spec"]["containers"]
    command = ["sh", "-c", "trap exit TERM; sleep 9999 & wait"]
    containers.append({"name": "envoy", "image": containers[0]["image"], "command": command})
    bot.sandbox.create(manifest, bot.staging)
    bot.sandbox.settle("accounting", bot.staging)
    return bot


def test_the_named_container_is_the_one_that_is_killed(with_a_sidecar):
    bot = with_a_sidecar
    bot.reaches(confirmed(bot, "kill the envoy container of accounting"), "done")
    (pod,) = bot.sandbox.pods("accounting", bot.staging)
    assert {each["name"]: each["restartCount"] for each in pod["status"]["containerStatuses"]} == {"app": 0, "envoy": 1}


def test_a_container_that_is_not_there_or_of_no_use_is_refused(with_a_sidecar):
    for text, why in (
        ("kill the nginx container of accounting", "It runs app, envoy"),
        ("inject 30% packet loss into accounting, container envoy", "not aimed at one container"),
        ("inject pod-kill into accounting, container envoy", "not aimed at one container"),
    ):
        card = with_a_sidecar.say(text)
        assert (card.state, why in card.text) == ("refused", True), card.text
