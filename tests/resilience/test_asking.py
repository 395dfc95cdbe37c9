"""Weak spots in chat, on the practice cluster: the ranking, a service's card, its buttons, and what drills change."""

import re

import pytest

from bot.model.plan import Radius, Reach
from bot.model.task import task_number
from bot.model.workload import Node
from tests.support.manifests import add_budget, add_service
from tests.support.questions import hide_payments_from_viewers
from tests.support.rig import OTHER_ADMIN, VIEWER
from tests.support.sandbox import deployment


@pytest.fixture
def bot(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("cart", replicas=1, namespace=bot.staging)
    bot.sandbox.deploy("checkout", replicas=3, namespace=bot.staging)
    add_service(bot.sandbox, "cart", bot.staging)
    return bot


def score(card):
    return int(re.search(r"Resilience: (\d+) of 100", card.text)[1])


def labels(card):
    return [button["text"]["text"] for button in card.buttons]


def tapped(bot, card, label):
    """The cards that the tap brings."""
    before = len(bot.slack.shown())
    bot.tap(card, label)
    return bot.slack.shown()[before:]


def test_the_weakest_comes_first_and_its_button_opens_its_card(bot):
    ranking = bot.say("which services in staging are weakest?")
    assert re.findall(r"\d+ · (\w+):", ranking.text) == ["cart", "checkout"]
    assert "cart: One replica" in ranking.text
    (opened,) = tapped(bot, ranking, "See cart")
    assert "−30 One replica. Run two or more." in opened.text
    assert "−30 单副本" in bot.say("cart 抗得住吗").text


def test_a_failed_drill_lowers_the_score_until_it_has_faded(bot):
    card = bot.say("is cart resilient?")
    (plan,) = tapped(bot, card, "Pod kill")
    assert plan.state == "planned"
    bot.reaches(bot.tap(plan, "confirm"), "done")
    failed = bot.say("is cart resilient?")
    assert (score(failed), f"−20 Did not hold: Pod kill ({plan.task}" in failed.text) == (
        max(0, score(card) - 20),
        True,
    )
    assert "cart：没扛住“杀 Pod”" in bot.say("预发哪些服务最薄弱").text
    bot.sandbox.sleep(91 * 86400)
    assert score(bot.say("is cart resilient?")) == score(card)


def test_a_no_on_a_node_is_held_only_against_those_that_had_all_their_pods_there(bot):
    number = task_number(bot.run("kill one cart pod").task)
    with bot.app.store.write() as tx:
        task = tx.tasks.get(number)
        plan = task.plan
        reach = [
            Reach(workload=plan.workload.but(name=name), place=plan.place, radius=Radius(hit=1, ready=ready))
            for name, ready in (("cart", 1), ("checkout", 3))
        ]
        task.plan = plan.but(workload=plan.workload.but(kind="Node", name="node-1"), reach=tuple(reach))
        tx.tasks.save(task)
    cart, checkout = (bot.say(f"is {name} resilient?").text for name in ("cart", "checkout"))
    assert (cart.count("Did not hold"), "Did not hold" in checkout, "no verdict" in checkout) == (1, False, True)


def test_a_yes_on_a_node_counts_only_for_those_that_were_measured(practice_bot):
    bot = practice_bot
    bot.sandbox.add_nodes({f"node{number}": "zone-a" for number in range(1, 5)})
    for name in ("cart", "mailer"):
        bot.sandbox.deploy(name, replicas=4, namespace=bot.staging)
    add_service(bot.sandbox, "cart", bot.staging)
    card = bot.tap(bot.say("drain node2 for 2m while probing cart /items"), "confirm", OTHER_ADMIN)
    assert "Service held: yes" in bot.reaches(card, "done", 300).text
    assert ["earned nothing" in bot.say(f"is {name} resilient?").text for name in ("cart", "mailer")] == [False, True]


def test_a_drill_with_no_verdict_earns_nothing(bot):
    before = score(bot.say("is checkout resilient?"))
    drill = bot.run("kill one checkout pod")
    card = bot.say("is checkout resilient?")
    assert (score(card), f"gave no verdict, so it earned nothing. “show {drill.task}”" in card.text) == (before, True)


def test_a_pass_earns_points_only_if_the_fault_lasted_a_minute(bot):
    def after_a_drill_of(duration):
        card = bot.tap(bot.say(f"50% cpu on checkout for {duration} while probing checkout /items"), "confirm")
        assert "Service held: yes" in bot.reaches(card, "done", 200).text
        return bot.say("is checkout resilient?")

    add_service(bot.sandbox, "checkout", bot.staging)
    before, short = score(bot.say("is checkout resilient?")), after_a_drill_of("45s")
    assert (score(short), "45 s is too short to earn points" in short.text) == (before, True), short.text
    assert "adds 10 (a timed one has to last 1 min)" in short.text
    assert score(after_a_drill_of("1m")) == before + 10


def test_every_button_leads_to_a_plan(bot):
    card = bot.say("is cart resilient?")
    assert {"Pod kill", "Game day"} < set(labels(card))
    assert [tapped(bot, card, label)[0].state for label in labels(card)] == ["planned"] * len(labels(card))


def test_pods_on_one_node_get_buttons_for_it_and_its_zone_and_the_game_day_leaves_those_out(bot):
    bot.sandbox.add_nodes({"node1": "zone-a", "node2": "zone-b"})
    node = Node.of(bot.sandbox.cluster.get("Node", "", "node2"))
    manifest = deployment("orders")
    manifest["spec"]["template"]["spec"]["nodeSelector"] = {"kubernetes.io/hostname": node.name}
    bot.sandbox.create(manifest, bot.staging)
    bot.sandbox.settle("orders", bot.staging)
    card = bot.say("is orders resilient?")
    on_nodes = [label for label in labels(card) if label.endswith((node.name, node.zone))]
    assert [tapped(bot, card, label)[0].state for label in on_nodes] == ["planned"] * 3, card.text
    assert node.name not in bot.say("test orders").text


def test_a_drill_that_would_be_refused_has_no_button_and_the_card_says_why(bot):
    bot.sandbox.deploy("payment-gateway", replicas=1)
    in_prod = bot.say("is payment-gateway resilient?")
    assert (labels(in_prod), "Run two or more" in in_prod.text) == ([], True)
    assert "Cannot run now. Pod kill:" in in_prod.text
    assert "No drill can run on payment-gateway now" in bot.say("test payment-gateway").text
    add_budget(bot.sandbox, "checkout", 3, bot.staging)
    assert labels(bot.say("is checkout resilient?")) == []
    assert labels(bot.say("is cart resilient?", VIEWER)) == []


def test_a_disabled_skill_is_not_proposed(bot):
    bot.say("skills disable pod-kill")
    assert "Pod kill" not in labels(bot.say("is cart resilient?"))


def test_testing_a_service_proposes_a_game_day_that_ends_with_the_likeliest_to_fail(bot):
    pods, card = bot.sandbox.pods("cart", bot.staging), bot.say("test cart")
    assert (card.state, bot.sandbox.pods("cart", bot.staging)) == ("planned", pods)
    assert card.text.index("CPU pressure") < card.text.index("Pod kill")


@pytest.mark.parametrize("limit", ["max_steps: 1", "{longest_drill: 1m, default_drill: 1m}"])
def test_the_game_day_keeps_to_the_limits_with_the_drill_that_matters_most(bot, limit):
    bot.set_policy("limits.yaml", limit)
    card = bot.say("test cart")
    assert (card.state, "Pod kill" in card.text, "CPU" in card.text) == ("planned", True, False)


def test_a_service_that_the_asker_may_not_see_is_named_nowhere(bot):
    bot.sandbox.deploy("payment-gateway", replicas=1, namespace=bot.staging)
    add_service(bot.sandbox, "payment-gateway", bot.staging)
    caller = deployment("orders")
    caller["spec"]["template"]["spec"]["containers"][0]["env"] += [{"name": "URL", "value": "http://payment-gateway"}]
    bot.sandbox.create(caller, bot.staging)
    bot.sandbox.settle("orders", bot.staging)
    assert "Never drilled losing payment-gateway" in bot.say("is orders resilient?").text
    hide_payments_from_viewers(bot)
    ranking, orders = (bot.say(text, VIEWER) for text in ("weak spots", "is orders resilient?"))
    assert "payment" not in ranking.text + orders.text + " ".join(labels(ranking))
    assert ("3 services" in ranking.text, "Never drilled losing …" in orders.text) == (True, True)


def test_a_cluster_that_cannot_be_read_is_said_to_be_so(bot):
    bot.say("status cart")
    with bot.sandbox.outage():
        card = bot.say("weak spots in staging")
    assert ("unknown" in card.text.lower(), "no running service" in card.text) == (True, False), card.text
