"""A node down, a zone lost, a drain and a rolling restart on the real cluster, each seen from outside the bot."""

import subprocess

import pytest

from bot.model.workload import ZONE_LABEL, Node, Pod
from tests.support.drills import confirmed, objects, shell
from tests.support.manifests import add_service
from tests.support.sandbox import deployment

NODE, OTHER_NODE = "node2", "node1"
DOWN_FOR_S = 90

pytestmark = [pytest.mark.every_skill, pytest.mark.alone]


def kubectl(bot, *words):
    subprocess.run(["kubectl", "--kubeconfig", bot.sandbox.kubeconfig, *words], capture_output=True, check=True)


def node(bot):
    return Node.of(bot.sandbox.cluster.get("Node", "", NODE))


def pods(bot):
    found = bot.sandbox.cluster.find("Pod", bot.staging, labels="app=cart")
    return [pod for pod in map(Pod.of, found) if not pod.terminating]


@pytest.fixture
def bot(real_bot):
    """With a pod of cart on each node."""
    manifest = deployment("cart")
    pod = manifest["spec"]["template"]["spec"]
    pod["containers"][0]["command"][2] = "echo ok >/tmp/index.html; exec httpd -f -p 8080 -h /tmp"
    spread = {"maxSkew": 1, "topologyKey": "kubernetes.io/hostname", "whenUnsatisfiable": "DoNotSchedule"}
    pod["topologySpreadConstraints"] = [
        spread | {"labelSelector": manifest["spec"]["selector"], "nodeTaintsPolicy": "Honor"}
    ]
    real_bot.sandbox.create(manifest, real_bot.staging)
    add_service(real_bot.sandbox, "cart", real_bot.staging)
    real_bot.sandbox.settle("cart", real_bot.staging)
    yield real_bot
    kubectl(real_bot, "uncordon", NODE)
    kubectl(real_bot, "label", "node", NODE, OTHER_NODE, f"{ZONE_LABEL}-")
    real_bot.sandbox.until(lambda: not node(real_bot).ailments, DOWN_FOR_S + 60)


def answers(bot):
    """Whether the pod on the node answers the pod on the other one."""
    on = {pod.node: pod for pod in pods(bot)}
    return "ok" in shell(bot, on[OTHER_NODE].name, f"timeout 2 wget -qO- {on[NODE]['status', 'podIP']}:8080")


def test_a_node_goes_down_and_comes_back_with_muster_dead(bot):
    before = objects(bot)
    assert answers(bot)
    card = bot.reaches(
        confirmed(bot, f"take {NODE} down for {DOWN_FOR_S}s while probing cart /index.html"), "holding", 120
    )
    assert (answers(bot), node(bot).ailments) == (False, ["NotReady"])
    # No job runs from here until the node is back.
    bot.sandbox.until(lambda: answers(bot) and not node(bot).ailments, DOWN_FOR_S + 60)
    done = bot.reaches(card, "done", 120)
    for answer in ("Took effect: yes", "Service held: no, ", "Recovery: recovered"):
        assert answer in done.text
    bot.sandbox.until(lambda: bot.drain() or objects(bot) == before)


def test_a_zone_stays_down_after_recover_as_its_card_says(bot):
    for name, zone in ((OTHER_NODE, "zone-a"), (NODE, "zone-b")):
        kubectl(bot, "label", "node", name, f"{ZONE_LABEL}={zone}")
    card = confirmed(bot, f"lose zone b for {DOWN_FOR_S}s")
    bot.sandbox.until(lambda: bot.drain() or not answers(bot))
    bot.say(f"recover {card.task}")
    bot.shows(card, "Nothing can reach zone-b")
    bot.sandbox.until(lambda: bot.drain() or node(bot).ailments, DOWN_FOR_S)
    assert (bot.now_showing(card).state, answers(bot)) == ("undoing", False)
    bot.reaches(card, "done", DOWN_FOR_S + 90)
    assert (answers(bot), node(bot).ailments) == (True, [])


def test_a_drain_drill_empties_the_node_and_its_cordon_waits_for_muster(bot):
    card = bot.reaches(confirmed(bot, f"drain {NODE} for 30s"), "holding")
    assert "has to be running" in card.text
    assert [(pod.node, pod.ready) for pod in pods(bot)] == [(OTHER_NODE, True)] * 2
    bot.sandbox.sleep(30)
    assert node(bot).cordoned
    assert "Recovery: recovered" in bot.reaches(card, "done").text
    assert not node(bot).cordoned


def test_a_rolling_restart_runs_to_its_end_with_muster_dead(bot):
    old, card = {pod.uid for pod in pods(bot)}, confirmed(bot, "restart cart as a drill")
    bot.sandbox.until(lambda: bot.drain() or {pod.uid for pod in pods(bot)} != old)
    bot.sandbox.until(lambda: [pod.ready and pod.uid not in old for pod in pods(bot)] == [True, True])
    assert "Took effect: yes" in bot.reaches(card, "done").text
