"""Faults that set a field of a workload, its autoscaler, its Service or a node."""

import subprocess

import pytest

from bot.model.kube import dig
from tests.support.drills import confirmed, objects, run_drill, shell
from tests.support.manifests import autoscaler
from tests.support.sandbox import deployment

NAME = "accounting"
ONE_SHORT = "inject a replica shortage into accounting for 5m"


def ready(bot):
    pods = bot.sandbox.pods(NAME, bot.staging)
    return sum(bool(dig(pod, "status", "containerStatuses", 0, "ready")) for pod in pods)


def test_replicas_short_takes_as_many_as_were_asked_for_and_gives_them_back(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy(NAME, replicas=4, namespace=bot.staging)
    card = bot.run("inject a replica shortage into 2 accounting pods for 30s", until="holding")
    assert ready(bot) == 2
    assert "4 before → 2 during → 4 after" in bot.reaches(card, "done").text
    assert ready(bot) == 4


def test_the_card_of_replicas_short_says_that_the_undo_needs_the_bot(practice_bot):
    practice_bot.sandbox.deploy(NAME, namespace=practice_bot.staging)
    assert "has to be running" in practice_bot.say(ONE_SHORT).text


def test_a_count_that_does_not_fall_far_enough_fails_the_drill_and_is_undone(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy(NAME, namespace=bot.staging)
    skill = bot.app.skills["replicas-short"]
    unreachable = skill.checks[0].model_copy(update={"at_most": "0", "within_s": 10})
    bot.app.skills[skill.name] = skill.model_copy(update={"checks": (unreachable,)})
    assert "had no effect" in bot.run(ONE_SHORT, until="failed").text
    assert bot.replicas(NAME, bot.staging) == 2


def test_a_drill_on_the_count_that_a_temporary_scale_holds_is_refused(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy(NAME, namespace=bot.staging)
    bot.run("scale accounting to 4 for 1h", until="holding")
    card = bot.say(ONE_SHORT)
    assert card.state == "refused"
    assert "holds the same setting" in card.text


def test_a_count_that_someone_sets_during_the_drill_stays_and_counts_as_recovered(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy(NAME, replicas=4, namespace=bot.staging)
    card = bot.run(ONE_SHORT, until="holding")
    bot.sandbox.patch("Deployment", NAME, {"spec": {"replicas": 2}}, bot.staging)
    bot.reaches(bot.tap(card, "recover"), "done")
    assert ready(bot) == 2


def test_a_drill_that_does_not_fit_the_workload_is_refused_with_the_way_forward(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy(NAME, namespace=bot.staging)
    assert "Ask for 1 to 2" in bot.say("inject a replica shortage into 3 accounting pods").text
    assert "Try replicas-short" in bot.say("inject daemonset-short into accounting").text
    assert "has no autoscaler" in bot.say("inject hpa-at-max into accounting").text
    refused = bot.say("inject service-no-endpoints into accounting").text
    assert "No single Service" in refused
    assert "PREREQUISITE_FAILED" in refused
    bot.sandbox.create(autoscaler(NAME, 1, 2), bot.staging)
    assert "would put the replicas straight back" in bot.say(ONE_SHORT).text
    assert "at its maximum of 2 already" in bot.say("inject hpa-at-max into accounting").text


@pytest.mark.every_skill
def test_replicas_short_takes_one_replica_away(real_bot):
    bot = real_bot
    bot.sandbox.deploy(NAME, namespace=bot.staging)
    run_drill(bot, "给 accounting 注入副本不足，持续 5 分钟", lambda: ready(bot) == 1)


@pytest.mark.every_skill
def test_a_stateful_set_is_spared_the_drills_that_could_not_be_undone(real_bot):
    bot, manifest = real_bot, deployment(NAME, replicas=1) | {"kind": "StatefulSet"}
    manifest["spec"]["persistentVolumeClaimRetentionPolicy"] = {"whenScaled": "Delete"}
    bot.sandbox.create(manifest, bot.staging)
    bot.sandbox.until(lambda: ready(bot) == 1)
    assert "no undo brings the data back" in bot.say(ONE_SHORT).text
    assert "would not roll back by itself" in bot.say("inject a bad image into accounting").text


@pytest.mark.every_skill
def test_hpa_at_max_restores_the_bounds_and_leaves_the_count_to_the_autoscaler(real_bot):
    bot = real_bot
    bot.sandbox.deploy(NAME, replicas=1, namespace=bot.staging)
    bot.sandbox.create(autoscaler(NAME, 1, 2), bot.staging)
    before = objects(bot)
    holding = bot.reaches(confirmed(bot, "simulate hpa at max on accounting for 5m"), "holding", 120)
    assert ready(bot) == 2
    bot.reaches(bot.tap(holding, "recover"), "done", 120)
    after = objects(bot)
    for state in (before, after):
        del state["Deployment", NAME][0]["replicas"]
    assert after == before


@pytest.mark.every_skill
def test_service_no_endpoints_refuses_callers_while_the_pods_stay_ready(real_bot):
    bot = real_bot
    bot.sandbox.deploy(NAME, replicas=1, namespace=bot.staging)
    spec = {"selector": {"app": NAME}, "ports": [{"port": 8080}]}
    bot.sandbox.create({"apiVersion": "v1", "kind": "Service", "metadata": {"name": NAME}, "spec": spec}, bot.staging)
    bot.sandbox.deploy("caller", replicas=1, namespace=bot.staging)
    caller = bot.sandbox.pods("caller", bot.staging)[0]["metadata"]["name"]
    address = bot.sandbox.get("Service", NAME, bot.staging)["spec"]["clusterIP"]

    def answer():
        return shell(bot, caller, f"timeout 10 wget -S -O /dev/null http://{address}:8080 2>&1")

    bot.sandbox.until(lambda: "HTTP/" in answer())
    run_drill(bot, "inject empty endpoints into accounting for 5m", lambda: "refused" in answer() and ready(bot) == 1)
    assert "HTTP/" in answer()


@pytest.fixture
def spare_node(real_sandbox):
    """Uncordoned whatever becomes of the test, since other tests schedule pods on it."""
    yield "node2"
    command = ["kubectl", "--kubeconfig", real_sandbox.kubeconfig, "uncordon", "node2"]
    subprocess.run(command, check=True, capture_output=True, timeout=60)


@pytest.mark.every_skill
def test_node_cordon_holds_until_someone_says_uncordon(real_bot, spare_node):
    bot = real_bot

    def node():
        return bot.sandbox.cluster.get("Node", "", spare_node)

    before = node()
    holding = bot.reaches(confirmed(bot, f"封锁节点 {spare_node}，持续 2 分钟"), "holding")
    assert node()["spec", "unschedulable"]
    bot.say(f"uncordon {spare_node}")
    bot.reaches(holding, "done")
    assert (node().body["spec"], node().annotations) == (before.body["spec"], before.annotations)
