"""Cordon, uncordon and drain, on a real cluster. They close its nodes, so no other test may run beside them."""

import json
import secrets
import subprocess
from contextlib import suppress

import pytest

from bot.model.errors import ClusterError
from tests.support.drills import confirmed
from tests.support.manifests import add_budget
from tests.support.orders import order
from tests.support.rig import ADMIN, DEVELOPER, LEAD, OTHER_ADMIN, VIEWER
from tests.support.sandbox import deployment
from tests.tasks.test_surviving import Killed, around_writes

pytestmark = pytest.mark.alone

NODE, OTHER_NODE = "node2", "node1"
ADMINS_MAY = "p, role:sre-admin, *, *, *, *, *, allow\np, role:developer, *, *, *, *, status|propose, allow\n"


def kubectl(bot, *arguments):
    command = ["kubectl", "--kubeconfig", bot.sandbox.kubeconfig, *arguments]
    subprocess.run(command, check=True, capture_output=True, timeout=60)


@pytest.fixture
def bot(real_bot):
    yield real_bot
    kubectl(real_bot, "uncordon", NODE, OTHER_NODE)


@pytest.fixture
def dead_node(bot):
    """A node that has no kubelet, so that it is NotReady and its pods never finish terminating."""
    name = f"dead-{secrets.token_hex(3)}"
    bot.sandbox.cluster.create("Node", "", {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}})
    yield name
    kubectl(bot, "delete", "node", name)


def node(bot, name=NODE):
    return bot.sandbox.cluster.get("Node", "", name)


def pods_on(bot, name=NODE, namespace=None):
    found = bot.sandbox.cluster.find("Pod", namespace or bot.sandbox.namespace, fields=f"spec.nodeName={name}")
    return [pod.name for pod in found if not pod.terminating]


def place(bot, *manifests, namespace=None):
    """Start these on the node that is to be drained, with nothing to keep them there."""
    kubectl(bot, "cordon", OTHER_NODE)
    for manifest in manifests:
        bot.sandbox.create(manifest, namespace)

    def all_ready():
        pods = bot.sandbox.cluster.find("Pod", namespace or bot.sandbox.namespace)
        wanted = sum(manifest["spec"].get("replicas", 1) for manifest in manifests)
        return len(pods) >= wanted and all(pod.condition("Ready").get("status") == "True" for pod in pods)

    bot.sandbox.until(all_ready)
    kubectl(bot, "uncordon", OTHER_NODE)


def bare_pod(name, **spec):
    template = deployment(name)["spec"]["template"]
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": template["spec"] | spec}


def daemon_set(name):
    spec = {key: value for key, value in deployment(name)["spec"].items() if key != "replicas"}
    return deployment(name) | {"kind": "DaemonSet", "spec": spec}


def drain(bot, name=NODE, user=ADMIN):
    return order(bot, action="drain", node=name, user=user)


def blocked_drain(bot):
    place(bot, deployment("cart"))
    add_budget(bot.sandbox, "cart", 2)
    card = drain(bot)
    assert "will wait for these disruption budgets" in card.text
    return bot.shows(bot.tap(card, "confirm", OTHER_ADMIN), "the disruption budget floor does not let cart-")


def test_an_admin_alone_cordons_a_failing_node_for_good_and_opens_it_again(bot, dead_node):
    card = order(bot, action="cordon", node=dead_node)
    assert "NotReady" in card.text
    assert "Drill" not in card.text
    assert bot.tap(card, "confirm", LEAD).state == "planned"
    bot.reaches(bot.tap(card, "confirm"), "done")
    bot.say("stop")
    assert node(bot, dead_node)["spec", "unschedulable"]
    back = bot.say("undo E1")
    assert "still has NotReady" in back.text
    assert "cordoned already" in order(bot, action="cordon", node=dead_node).text
    bot.reaches(bot.tap(back, "confirm"), "done")
    assert not node(bot, dead_node)["spec", "unschedulable"]
    assert "is not cordoned" in order(bot, action="uncordon", node=dead_node).text


def test_anyone_ends_a_cordon_drill_with_uncordon(bot):
    holding = bot.reaches(confirmed(bot, f"cordon {NODE} for 2m"), "holding")
    order(bot, action="uncordon", node=NODE, user=VIEWER)
    bot.reaches(holding, "done")
    assert not node(bot)["spec", "unschedulable"]


def test_a_drain_moves_the_listed_pods_one_at_a_time_and_survives_a_crash_at_every_write(bot):
    unlisted = bot.sandbox.another_namespace()
    place(bot, bare_pod("theirs"), namespace=unlisted)
    place(bot, deployment("cart"), bare_pod("scratch", volumes=[{"name": "data", "emptyDir": {}}]), daemon_set("agent"))
    card = drain(bot)
    for words in ("evict 3 pods", f"{unlisted}/theirs", "start these again: scratch", "emptyDir data: scratch"):
        assert words in card.text
    assert bot.tap(card, "confirm").state == "planned"
    ready = []

    def write_and_die(write):
        write()
        pods = bot.sandbox.cluster.find("Pod", bot.sandbox.namespace, labels="app=cart")
        ready.append(sum(not pod.terminating and pod.condition("Ready").get("status") == "True" for pod in pods))
        raise Killed

    bot.deliver(bot.slack.tap(card, "confirm", DEVELOPER))
    while bot.now_showing(card).state != "done":
        around_writes(bot, write_and_die)
        with suppress(Killed):
            bot.reaches(card, "done")
        bot.start()
    assert "Evicted 3 of 3" in bot.now_showing(card).text
    assert len(ready) >= 4
    assert min(ready) == 1
    assert [name.partition("-")[0] for name in pods_on(bot)] == ["agent"]
    assert pods_on(bot, namespace=unlisted) == ["theirs"]
    assert bot.sandbox.get("Deployment", "cart")["status"]["readyReplicas"] == 2
    bot.reaches(bot.tap(bot.say("undo E1"), "confirm"), "done")
    assert not node(bot)["spec", "unschedulable"]


def test_a_drain_waits_for_a_budget_and_goes_on_once_it_allows(bot):
    card = blocked_drain(bot)
    assert "Evicted 0 of 2" in card.text
    bot.sandbox.patch("PodDisruptionBudget", "floor", {"spec": {"minAvailable": 1}})
    bot.reaches(card, "done")
    assert pods_on(bot) == []


@pytest.mark.parametrize("how", ["button", "words", "stop", "uncordon", "freeze"])
def test_a_drain_that_is_stopped_evicts_nothing_more(bot, how):
    card = blocked_drain(bot)
    if how == "button":
        bot.tap(card, "recover", VIEWER)
    elif how == "words":
        bot.tap(bot.say("enough", VIEWER), "recover", VIEWER)
    elif how == "stop":
        bot.say("stop", VIEWER)
    elif how == "uncordon":
        kubectl(bot, "uncordon", NODE)
    else:
        bot.set_policy("freezes.yaml", "- {name: sale, from: 2000-01-01, until: 2100-01-01, services: cart}")
    bot.sandbox.delete("PodDisruptionBudget", "floor")
    ended = bot.reaches(card, "done" if how in ("button", "words", "stop") else "failed")
    assert "✅" not in ended.text
    assert ended.actions == []
    assert "uncordon node2" in ended.text
    assert len(pods_on(bot)) == 2


def test_the_rules_of_each_workload_on_the_node_apply_to_a_drain_and_not_to_a_cordon(bot):
    place(bot, deployment("cart", replicas=1), namespace=bot.staging)
    bot.set_policy("freezes.yaml", "- {name: sale, from: 2000-01-01, until: 2100-01-01, envs: staging}")
    assert "The freeze “sale”" in drain(bot).text
    assert drain(bot, user=DEVELOPER).state == "refused"
    bot.set_policy("freezes.yaml", "")
    bot.set_policy("rules.csv", f"{ADMINS_MAY}p, *, staging, *, *, storefront, restart, deny\n")
    assert "it is denied by" in drain(bot).text
    assert order(bot, action="cordon", node=NODE).state == "planned"
    for right in ("inject-node", "inject"):
        bot.set_policy("rules.csv", f"{ADMINS_MAY}p, *, *, *, *, *, {right}, deny\n")
        assert order(bot, action="cordon", node=NODE).state == "refused"


def test_a_pod_that_the_card_did_not_show_stays_and_the_drain_is_no_success(bot):
    card = drain(bot)
    place(bot, bare_pod("late"))
    failed = bot.reaches(bot.tap(card, "confirm", OTHER_ADMIN), "failed")
    assert "were not evicted: late" in failed.text
    assert pods_on(bot) == ["late"]


def test_pods_that_muster_may_not_evict_are_named_and_stay(bot):
    place(bot, bare_pod("guarded"), namespace=bot.staging)
    place(bot, bare_pod("free"))

    def forbidden(*_, **__):
        raise ClusterError("pods/eviction is forbidden", permanent=True)

    bot.app.fleet.clusters["staging"].evict = forbidden
    done = bot.reaches(bot.tap(drain(bot), "confirm", OTHER_ADMIN), "done")
    assert "may not evict them: guarded" in done.text
    assert "node2 is not empty" in done.text
    assert (pods_on(bot), pods_on(bot, namespace=bot.staging)) == ([], ["guarded"])


def strand(bot, manifest, dead_node):
    """Give the workload its one pod on the dead node, and let later ones be scheduled as usual."""
    name, kind = manifest["metadata"]["name"], manifest["kind"]
    kubectl(bot, "cordon", NODE, OTHER_NODE)
    bot.sandbox.create(manifest)
    (pod,) = bot.sandbox.until(lambda: bot.sandbox.pods(name))
    binding = {"apiVersion": "v1", "kind": "Binding", "metadata": {"name": pod["metadata"]["name"]}}
    (bot.folder / kind).write_text(json.dumps(binding | {"target": {"kind": "Node", "name": dead_node}}))
    kubectl(bot, "-n", bot.sandbox.namespace, "create", "-f", bot.folder / kind)
    kubectl(bot, "uncordon", NODE, OTHER_NODE)


def test_on_a_dead_node_a_drain_does_not_wait_for_pods_to_stop_and_says_that_they_may_still_run(bot, dead_node):
    strand(bot, deployment("cart", replicas=1), dead_node)
    card = drain(bot, dead_node)
    assert "will stay Terminating" in card.text
    done = bot.reaches(bot.tap(card, "confirm", OTHER_ADMIN), "done")
    assert "perhaps still running" in done.text
    assert "✅" not in done.text
    assert bot.sandbox.settle("cart")


def test_on_a_dead_node_a_stateful_set_gets_no_replacement_and_the_card_says_what_to_do(bot, dead_node):
    manifest = deployment("ledger", replicas=1)
    strand(bot, manifest | {"kind": "StatefulSet", "spec": manifest["spec"] | {"serviceName": "ledger"}}, dead_node)
    failed = bot.reaches(bot.tap(drain(bot, dead_node), "confirm", OTHER_ADMIN), "failed")
    assert "delete pod ledger-0 --force" in failed.text
