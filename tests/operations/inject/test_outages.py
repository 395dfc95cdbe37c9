"""Drills that take a node or a zone out, and the rolling restart, on a practice cluster of four nodes in two zones."""

import re

import pytest

from bot.fleet import own_nodes
from bot.model.workload import ZONE_LABEL, Node, Pod
from tests.support.drills import confirmed, objects
from tests.support.manifests import add_budget, add_service
from tests.support.rig import ADMIN, ADMINS_CHANNEL, DEVELOPER, LEAD, OTHER_ADMIN
from tests.support.sandbox import deployment
from tests.support.watching import watching

ZONES = {"node1": "zone-a", "node2": "zone-b", "node3": "zone-a", "node4": "zone-b"}
DOWN, ZONE_DOWN, DRAIN = "take node2 down for 2m", "lose zone b for 2m", "drain node2 for 2m"
RESTART = "restart cart as a drill"
RELEASED_RULES = """
p, role:sre-admin, *, *, *, *, status|propose|scale|restart|rollback|inject|inject-node, allow
p, role:developer, *, *, *, *, status|inject|restart, allow
"""


@pytest.fixture
def bot(practice_bot):
    practice_bot.sandbox.add_nodes(ZONES)
    practice_bot.sandbox.deploy("cart", replicas=4, namespace=practice_bot.staging)
    return practice_bot


def nodes(bot):
    return list(map(Node.of, bot.sandbox.cluster.find("Node", "")))


def down(bot):
    return [node.name for node in nodes(bot) if node.ailments]


def cart(bot):
    return list(map(Pod.of, bot.sandbox.cluster.find("Pod", bot.staging, labels="app=cart")))


def change_node(bot, name, **patch):
    node = bot.sandbox.cluster.get("Node", "", name)
    bot.sandbox.cluster.write(node, node.body | {key: node.body[key] | part for key, part in patch.items()})


def refusal(bot, text, user=ADMIN):
    card = bot.say(text, user)
    assert card.state == "refused", card.text
    return card.text


def lone_pod(bot, node="node2"):
    spec = deployment("lone")["spec"]["template"]["spec"] | {"nodeSelector": {"kubernetes.io/hostname": node}}
    bot.sandbox.create({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "lone"}, "spec": spec}, bot.staging)


@pytest.mark.parametrize(("text", "lost"), [(DOWN, ["node2"]), (ZONE_DOWN, ["node2", "node4"])])
def test_nodes_go_down_and_come_back(bot, text, lost):
    before, card = objects(bot), bot.say(text)
    assert f"cart {len(lost)}/4" in card.text
    assert "cannot be ended early" in card.text
    holding = bot.reaches(bot.tap(card, "confirm", OTHER_ADMIN), "holding")
    assert (down(bot), sum(pod.ready for pod in cart(bot))) == (lost, 4 - len(lost))
    assert "cannot be ended early" in holding.text
    done = bot.reaches(holding, "done", 200)
    for answer in ("Took effect: yes", "Recovery: recovered", f"Ready nodes: {len(lost)}"):
        assert answer in done.text
    assert (down(bot), sum(pod.ready for pod in cart(bot)), objects(bot)) == ([], 4, before)


def test_requests_fail_until_the_node_is_noticed(bot):
    add_service(bot.sandbox, "cart", bot.staging)
    done = bot.reaches(confirmed(bot, "take node2 down for 90s while probing cart /items"), "done", 200)
    failed = int(re.search(r"Service held: no, (\d+) of \d+ requests", done.text)[1])
    assert 25 < failed < 70  # a quarter of those of the first 45 s


def test_a_probe_does_not_speak_for_a_namesake_in_another_namespace(bot):
    add_service(bot.sandbox, "cart", bot.staging)
    bot.sandbox.patch("Deployment", "cart", {"metadata": {"annotations": {"muster/probe": "/items"}}}, bot.staging)
    bot.sandbox.deploy("cart", replicas=4)
    done = bot.reaches(confirmed(bot, DRAIN), "done", 200)
    assert "No caller's request was measured" in done.text


def test_recover_says_that_the_node_stays_down_and_the_admins_are_called(bot):
    card = bot.reaches(confirmed(bot, "take node2 down for 4m"), "holding")
    assert "cannot be ended early" in bot.say(f"recover {card.task}").text
    card = bot.now_showing(card)
    assert (card.state, "Nothing can reach node2" in card.text) == ("undoing", True), card.text
    bot.wait(60)
    assert (bot.now_showing(card).state, down(bot)) == ("undoing", ["node2"])
    assert any("Nothing can reach node2" in each.text for each in bot.slack.shown(ADMINS_CHANNEL))
    assert "Recovery: recovered" in bot.reaches(card, "done", 300).text


def test_stop_says_so_too(bot):
    card = bot.reaches(confirmed(bot, ZONE_DOWN), "holding")
    assert f"{card.task} cannot be ended early: zone-b stays down until" in bot.say("stop").text


def test_another_node_failing_halts_it_and_the_card_does_not_claim_an_end(bot):
    card = bot.reaches(confirmed(bot, "take node2 down for 5m"), "holding")
    bot.sandbox.fail_node("node3", 60)
    halted = bot.reaches(card, "undoing")
    assert "Halted. node3 has NotReady" in halted.text
    assert "Nothing can reach node2" in bot.shows(card, "Nothing can reach").text
    bot.reaches(card, "failed", 400)
    assert down(bot) == []


def test_a_node_that_does_not_come_back_is_reported(bot):
    card = bot.reaches(confirmed(bot, DOWN), "holding")
    bot.sandbox.fail_node("node2", 400)
    assert "failed: the fault is still there" in bot.shows(card, "node2 should have come back", 300).text


def test_an_image_that_cannot_be_pulled_fails_it_with_no_node_down(bot):
    bot.start(faults={"image": "localhost/workload:missing"})
    failed = bot.reaches(confirmed(bot, DOWN), "failed", 200)
    assert ("ImagePullBackOff" in failed.text, down(bot)) == (True, [])


def test_pods_are_given_up_after_their_toleration_and_the_card_said_so(bot):
    assert "Kubernetes evicts" not in bot.say("take node2 down for 5m").text
    (doomed,) = (pod.name for pod in cart(bot) if pod.node == "node2")
    card = bot.say("take node2 down for 8m")
    assert f"Kubernetes evicts 1 pod, past any budget, and their emptyDir data is lost: {doomed}" in card.text
    assert "Recovery: recovered" in bot.reaches(bot.tap(card, "confirm", OTHER_ADMIN), "done", 600).text
    assert doomed not in [pod.name for pod in cart(bot)]


def test_no_drill_destroys_a_pod_that_nothing_would_start_again(bot):
    lone_pod(bot)
    for text in ("take node2 down for 8m", DRAIN):
        assert "no controller starts them again: lone" in refusal(bot, text)
    assert bot.say(DOWN).state == "planned"


def test_a_drain_drill_moves_the_pods_and_lifts_its_cordon(bot):
    add_budget(bot.sandbox, "cart", 3, bot.staging)
    holding = bot.reaches(confirmed(bot, DRAIN), "holding")
    assert [node.name for node in nodes(bot) if node.cordoned] == ["node2"]
    assert "node2" not in [pod.node for pod in cart(bot)]
    done = bot.reaches(bot.say("uncordon node2") and holding, "done")
    assert "Recovery: recovered" in done.text
    assert not any(node.cordoned for node in nodes(bot))


def test_a_bare_drain_stays_the_repair(bot):
    assert "Muster does not lift the cordon" in bot.run("drain node2", confirmer=OTHER_ADMIN).text
    assert [node.name for node in nodes(bot) if node.cordoned] == ["node2"]


def test_a_rolling_restart_replaces_every_pod_and_stop_does_not_claim_to_end_it(bot):
    old = {pod.uid for pod in cart(bot)}
    card = bot.tap(bot.say(RESTART, DEVELOPER), "confirm", DEVELOPER)
    assert f"{card.task} has struck already" in bot.say("stop").text
    assert "Took effect: yes" in bot.reaches(card, "done").text
    assert old.isdisjoint(pod.uid for pod in cart(bot) if not pod.terminating)


def test_what_a_workload_loses_on_each_node_of_a_zone_adds_up(bot):
    add_budget(bot.sandbox, "cart", 3, bot.staging)
    assert bot.say(DOWN).state == "planned"
    assert "floor" in refusal(bot, ZONE_DOWN)


def test_prod_may_not_lose_a_workloads_last_pod(bot):
    bot.sandbox.deploy("payment-gateway", replicas=1)
    (pod,) = bot.sandbox.pods("payment-gateway")
    assert "1 of 1" in refusal(bot, f"take {pod['spec']['nodeName']} down for 2m")


@pytest.mark.parametrize("text", [DOWN, ZONE_DOWN, DRAIN])
def test_the_cluster_has_to_be_able_to_spare_it(bot, text):
    for name in ("node1", "node3", "node4"):
        change_node(bot, name, spec={"unschedulable": True})
    assert ("only zone" if text == ZONE_DOWN else "last node") in refusal(bot, text)
    bot.sandbox.fail_node("node1", 600)
    bot.wait(60)
    assert "node1 has NotReady" in refusal(bot, text)


def test_each_node_of_a_zone_is_judged(bot, monkeypatch):
    monkeypatch.setenv("MUSTER_NODE", "node4")
    own_nodes.announce(bot.app.store)
    assert "Muster itself runs on node4" in refusal(bot, ZONE_DOWN)
    assert bot.say(DOWN).state == "planned"
    change_node(bot, "node4", metadata={"labels": {ZONE_LABEL: "zone-b", "node-role.kubernetes.io/control-plane": ""}})
    assert "node4 is a control-plane node" in refusal(bot, ZONE_DOWN)


@pytest.mark.parametrize("text", [DOWN, ZONE_DOWN, DRAIN])
@pytest.mark.parametrize("state", ["refused", "failed"])
def test_a_node_that_muster_has_moved_to_since_the_card_is_spared(bot, monkeypatch, text, state):
    add_service(bot.sandbox, "cart", bot.staging)
    card = bot.say(f"{text} while probing cart /items")
    if state == "failed":  # during the probe's baseline
        bot.tap(card, "confirm", OTHER_ADMIN)
    monkeypatch.setenv("MUSTER_NODE", "node2")
    own_nodes.announce(bot.app.store)
    if state == "refused":
        bot.tap(card, "confirm", OTHER_ADMIN)
    assert "Muster itself runs on node2" in bot.reaches(card, state, 200).text
    bot.wait(60)
    assert (down(bot), sum(pod.node == "node2" for pod in cart(bot))) == ([], 1)


def test_a_probe_that_is_said_names_the_workloads_that_it_does_not_reach(bot):
    add_service(bot.sandbox, "cart", bot.staging)
    bot.sandbox.deploy("mailer", replicas=4, namespace=bot.staging)
    done = bot.reaches(confirmed(bot, f"{DRAIN} while probing cart /items"), "done", 200)
    assert "Service held: yes, by cart /items (not measured: mailer)" in done.text


def test_a_workload_that_is_short_already_refuses_it(bot):
    bot.sandbox.deploy("search", replicas=4, namespace=bot.staging, exit_code=1)
    assert "search 0/4" in refusal(bot, DOWN)


def test_a_second_node_cannot_follow_before_the_first_is_noticed(bot):
    first, second = bot.say(DOWN), bot.say("take node1 down for 2m")
    bot.tap(first, "confirm", OTHER_ADMIN)
    assert f"{first.task} is at work on node2" in bot.reaches(bot.tap(second, "confirm", OTHER_ADMIN), "refused").text


def test_where_node_faults_are_off_a_node_can_only_be_cordoned_or_drained(bot):
    for cluster in bot.config["clusters"].values():
        cluster["node_faults"] = False
    bot.start()
    for text in (DOWN, ZONE_DOWN, "inject 50% cpu into node2 for 1m"):
        assert "Faults on nodes are off" in refusal(bot, text)
    assert [bot.say(text).state for text in (DRAIN, "cordon node2 for 1m")] == ["planned", "planned"]


def test_the_minute_that_kubernetes_needs_is_asked_for(bot):
    assert "90 s or more" in refusal(bot, "take node2 down for 1m")


@pytest.mark.parametrize("text", ["simulate a zone outage", "lose zone x for 2m"])
def test_a_zone_that_is_not_known_is_asked_for(bot, text):
    card = bot.say(text)
    assert card.state == "asking"
    assert "zone-a" in bot.tap(card, "choose").text


def test_it_takes_an_sre_admin_and_a_second_person(bot):
    card = bot.say(ZONE_DOWN, DEVELOPER)
    assert bot.tap(card, "confirm", LEAD).state == "planned"
    assert bot.tap(card, "confirm", ADMIN).state == "running"


@pytest.mark.parametrize("text", [DOWN, ZONE_DOWN, DRAIN, RESTART])
def test_rules_written_before_these_drills_allow_none_of_them(bot, text):
    bot.set_policy("rules.csv", RELEASED_RULES)
    assert bot.say("cordon node2 for 1m").state == "planned"
    refusal(bot, text)


@pytest.mark.parametrize(
    ("denied", "text"), [("inject", ZONE_DOWN), ("node-down", ZONE_DOWN), ("drain", DRAIN), ("restart", RESTART)]
)
def test_a_deny_on_one_workload_stops_them(bot, denied, text):
    bot.set_policy("rules.csv", f"p, *, *, *, *, *, *, allow\np, *, *, *, *, storefront, {denied}, deny")
    assert "deny" in refusal(bot, text)


def test_a_freeze_on_a_lone_pod_or_a_job_there_counts(bot):
    lone_pod(bot, "node4")
    bot.sandbox.deploy("lone", replicas=0, namespace=bot.staging)
    bot.set_policy("freezes.yaml", "- {name: Audit, from: 2020-01-01, until: 2040-01-01, services: [lone]}")
    assert "Audit" in refusal(bot, ZONE_DOWN)


def test_a_game_day_says_that_its_step_cannot_be_ended(bot):
    card = bot.say("game day on cart: kill one pod, then lose zone b for 90s")
    assert "cannot reach a node that is down" in card.text
    card = bot.tap(card, "confirm", OTHER_ADMIN)
    bot.sandbox.until(lambda: bot.drain() or down(bot), 120)
    bot.say(f"recover {card.task}")
    bot.shows(card, "Nothing can reach zone-b")


def test_the_practice_clusters_nodes_are_watched(bot):
    with watching(bot):
        assert bot.say(DOWN).state == "planned"
