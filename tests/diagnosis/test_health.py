"""No answer is green while something is amiss, and each says what is."""

import pytest

from tests.support.alerts import Monitor, alert
from tests.support.fake_slack import CHANNEL
from tests.support.jobs import add_cron_job
from tests.support.journal import journal_of
from tests.support.manifests import add_caller, add_quota, set_image
from tests.support.rig import OTHER_ADMIN
from tests.support.sandbox import MISSING_IMAGE, NEXT_IMAGE, deployment
from tests.support.watching import watching

QUESTIONS = ("status cart", "what is unhealthy?", "what is wrong with cart?")


def require_all_to_say(bot, mark, words):
    for question in QUESTIONS:
        text = bot.say(question).text
        assert (text.startswith(mark), words in text, "Nothing is unhealthy" in text) == (True, True, False), text


def test_a_healthy_service_is_green_and_says_what_was_not_checked(practice_bot):
    practice_bot.sandbox.deploy("cart")
    for question in QUESTIONS:
        text = practice_bot.say(question).text
        assert (text[0], "Not checked: whether requests succeed" in text) == ("✅", True), text


def test_no_pods_is_not_green(practice_bot):
    practice_bot.sandbox.deploy("cart", replicas=0)
    require_all_to_say(practice_bot, "⚠️", "no pods, so it serves nothing")


def test_an_open_incident_is_not_green_until_it_resolves(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("cart")
    bot.sandbox.deploy("checkout")
    monitor = Monitor(bot, f"slack:{CHANNEL}")
    monitor.send(fired := alert(bot.sandbox.now(), namespace=bot.sandbox.namespace, deployment="cart"))
    require_all_to_say(bot, "❌", "INC-1 is open: HighErrorRate")
    assert bot.say("status checkout").text[0] == "✅"
    monitor.send(monitor.resolved(fired))
    assert bot.say("status cart").text[0] == "✅"


def test_an_incident_of_no_workload_is_unhealthy_too(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("cart")
    Monitor(bot, f"slack:{CHANNEL}").send(alert(bot.sandbox.now(), name="CheckoutSuccessLow"))
    text = bot.say("what is unhealthy?").text
    assert (text[0], "INC-1 is open: CheckoutSuccessLow" in text) == ("❌", True)


def test_a_rollout_that_a_quota_blocks_is_not_green_though_every_old_pod_is_ready(practice_bot):
    sandbox = practice_bot.sandbox
    sandbox.deploy("cart")
    add_quota(sandbox, {"pods": "2"})
    set_image(sandbox, "cart", NEXT_IMAGE)
    sandbox.sleep(5)
    assert "2/2 ready" in practice_bot.say("status cart").text
    require_all_to_say(practice_bot, "❌", "Pods cannot be created: exceeded quota")


def test_a_rollout_past_its_deadline_is_called_stuck(practice_bot):
    practice_bot.sandbox.deploy("cart")
    set_image(practice_bot.sandbox, "cart", MISSING_IMAGE)
    practice_bot.sandbox.sleep(700)
    require_all_to_say(practice_bot, "❌", "The rollout is stuck")


def test_a_paused_rollout_is_not_green(practice_bot):
    sandbox = practice_bot.sandbox
    sandbox.deploy("cart")
    sandbox.patch("Deployment", "cart", {"spec": {"paused": True}})
    set_image(sandbox, "cart", NEXT_IMAGE)
    sandbox.sleep(5)
    require_all_to_say(practice_bot, "⚠️", "Rollouts are paused: 0 of 2 pods on the latest template")


def test_a_drill_in_force_is_not_green(practice_bot):
    practice_bot.sandbox.deploy("cart")
    practice_bot.run("inject 50% cpu into cart for 2m", until="holding", confirmer=OTHER_ADMIN)
    require_all_to_say(practice_bot, "⚠️", "Drill E1 is running")


def test_namespaces_with_nothing_in_them_are_not_green(practice_bot):
    assert practice_bot.say("what is unhealthy?").text.startswith("⚠️")


def test_the_status_of_a_pod_is_about_that_pod(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("cart")
    name = bot.sandbox.pods("cart")[0]["metadata"]["name"]
    assert f"{name}: Ready · on practice-node" in bot.say(f"status {name}").text
    gone = bot.say("status cart-7d9c5b6f48-x2k4q").text
    assert (gone.startswith("⚠️"), "There is no pod cart-7d9c5b6f48-x2k4q" in gone) == (True, True)


def test_a_question_about_one_kind_leaves_out_the_others(practice_bot):
    practice_bot.sandbox.deploy("cart", exit_code=1)
    assert "cart" in practice_bot.say("which deployments are unhealthy?").text
    text = practice_bot.say("which statefulsets are unhealthy?").text
    assert ("cart" in text, "Only this kind was checked: StatefulSet" in text) == (False, True)


def of_kind(kind, name):
    manifest = deployment(name, replicas=1) | {"kind": kind}
    if kind == "DaemonSet":
        del manifest["spec"]["replicas"]
    return manifest


@pytest.mark.parametrize("kind", ["StatefulSet", "DaemonSet"])
def test_pods_that_cannot_be_created_are_explained_for_the_other_kinds(real_bot, kind):
    add_quota(real_bot.sandbox, {"pods": "0"})
    real_bot.sandbox.create(of_kind(kind, "cart"))
    real_bot.say_until("status cart", lambda said: "exceeded quota" in said.text)
    require_all_to_say(real_bot, "❌", "Pods cannot be created: exceeded quota")


def test_a_new_pod_that_never_gets_ready_is_not_green(real_bot):
    sandbox = real_bot.sandbox
    (container,) = sandbox.deploy("cart", replicas=1)["spec"]["template"]["spec"]["containers"]
    deaf = container | {"readinessProbe": {"tcpSocket": {"port": 9}}}
    sandbox.patch("Deployment", "cart", {"spec": {"template": {"spec": {"containers": [deaf]}}}})
    sandbox.until(lambda: sandbox.get("Deployment", "cart")["status"]["replicas"] == 2)
    require_all_to_say(real_bot, "⚠️", "A rollout has not finished")


@pytest.mark.parametrize("question", ["what is wrong with redis", "redis 咋回事", "why is redis crashing"])
def test_a_question_about_an_unknown_name_is_not_green(practice_bot, question):
    practice_bot.sandbox.deploy("cart")
    text = practice_bot.say(question).text
    assert (text.startswith("⚠️"), "“redis”" in text) == (True, True), text


@pytest.mark.parametrize("question", ["settlement 咋回事", "why did the settlement job fail"])
def test_a_question_about_a_part_of_a_name_offers_the_whole(practice_bot, question):
    add_cron_job(practice_bot.sandbox, "acme-settlement")
    practice_bot.tap(practice_bot.say(question), "acme-settlement · PROD")
    assert "· acme-settlement" in practice_bot.slack.shown()[-1].text


def test_a_scale_to_zero_that_left_no_name_is_told_without_one(practice_bot):
    add_caller(practice_bot.sandbox, "stock", None)
    with watching(practice_bot):
        practice_bot.sandbox.patch("Deployment", "stock", {"spec": {"replicas": 0}})
        journal_of(practice_bot, 1)
    practice_bot.wait(30)
    assert "It was scaled from 2 to 0." in practice_bot.say("what is wrong with stock").text
