"""Restarts and rollbacks that have no pod to prove them, or that a StatefulSet would never finish."""

import pytest

from tests.support.drills import shell
from tests.support.manifests import image_of, revision_of, set_image
from tests.support.sandbox import IMAGE, MISSING_IMAGE, NEXT_IMAGE, deployment
from tests.support.service_account import confine


def test_a_workload_with_no_pods_is_not_restarted(practice_bot):
    practice_bot.sandbox.deploy("cart", replicas=0)
    card = practice_bot.say("restart cart")
    assert (card.state, "nothing to restart" in card.text) == ("refused", True)


def test_a_rollback_at_zero_sets_the_template_and_is_not_called_verified(practice_bot):
    bot, sandbox = practice_bot, practice_bot.sandbox
    sandbox.deploy("cart", replicas=0)
    set_image(sandbox, "cart", NEXT_IMAGE)
    sandbox.until(lambda: revision_of(sandbox, "cart") == 2)

    done = bot.run("roll back cart")

    assert (image_of(sandbox, "cart"), "is unverified" in done.text) == (IMAGE, True)
    assert "and verified" not in done.text
    assert "✅" not in done.text


def test_nor_is_a_restart_whose_pods_are_scaled_away_meanwhile(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("cart", replicas=4)
    card = bot.tap(bot.say("restart cart"), "confirm")
    bot.sandbox.patch("Deployment", "cart", {"spec": {"replicas": 0}})
    assert "is unverified" in bot.reaches(card, "done").text


@pytest.fixture
def stuck_queue(real_bot):
    """A StatefulSet of two, whose rollout has stopped at queue-1."""
    sandbox = real_bot.sandbox
    sandbox.create(deployment("queue") | {"kind": "StatefulSet"})
    sandbox.until(lambda: sandbox.get("StatefulSet", "queue")["status"].get("readyReplicas") == 2)
    set_image(sandbox, "queue", MISSING_IMAGE, "StatefulSet")
    sandbox.until(lambda: "ErrImage" in str(sandbox.get("Pod", "queue-1")))
    return real_bot


def test_a_stuck_statefulset_is_rolled_back_by_evicting_its_broken_pod(stuck_queue):
    bot, healthy = stuck_queue, stuck_queue.sandbox.get("Pod", "queue-0")["metadata"]["uid"]
    card = bot.say("roll back queue")
    assert "Also evicts queue-1" in card.text

    assert "2/2 ready" in bot.reaches(bot.tap(card, "confirm"), "done").text
    assert bot.sandbox.get("Pod", "queue-0")["metadata"]["uid"] == healthy


def test_where_it_may_not_be_evicted_the_card_gives_the_command(stuck_queue):
    bot, command = stuck_queue, f"kubectl -n {stuck_queue.sandbox.namespace} delete pod queue-1"
    confine(bot, without="pods/eviction")
    card = bot.say("roll back queue")
    assert command in card.text
    bot.shows(bot.tap(card, "confirm"), f"its StatefulSet waits for it. Run {command}")

    bot.sandbox.delete("Pod", "queue-1")

    bot.reaches(card, "done")


def test_a_pod_that_is_stuck_on_an_earlier_bad_release_is_evicted_too(stuck_queue):
    bot, sandbox = stuck_queue, stuck_queue.sandbox
    set_image(sandbox, "queue", NEXT_IMAGE, "StatefulSet")
    sandbox.until(lambda: sandbox.get("StatefulSet", "queue")["status"]["observedGeneration"] == 3)
    assert "evicts" not in bot.say("plan roll back queue to revision 2").text

    card = bot.say("roll back queue to revision 1")

    assert "Also evicts queue-1" in card.text
    assert "2/2 ready" in bot.reaches(bot.tap(card, "confirm"), "done").text


def test_a_pod_that_has_become_ready_since_the_card_is_not_evicted(real_bot):
    bot, sandbox = real_bot, real_bot.sandbox
    queue = deployment("queue", replicas=1) | {"kind": "StatefulSet"}
    probe = {"exec": {"command": ["test", "-e", "/www/warm"]}, "periodSeconds": 1}
    queue["spec"]["template"]["spec"]["containers"][0]["readinessProbe"] = probe
    queue["spec"]["minReadySeconds"] = 600  # keeps the controller from replacing the pod itself
    sandbox.create(queue, bot.staging)
    sandbox.until(lambda: any(pod["status", "phase"] == "Running" for pod in sandbox.cluster.find("Pod", bot.staging)))
    card = bot.say("restart queue")
    assert "Also evicts queue-0" in card.text
    uid = sandbox.get("Pod", "queue-0", bot.staging)["metadata"]["uid"]
    shell(bot, "queue-0", "touch /www/warm")
    sandbox.until(lambda: sandbox.get("StatefulSet", "queue", bot.staging)["status"].get("readyReplicas"))

    bot.shows(bot.tap(card, "confirm"), "1/1 ready")

    metadata = sandbox.get("Pod", "queue-0", bot.staging)["metadata"]
    assert (metadata["uid"], metadata.get("deletionTimestamp")) == (uid, None)
