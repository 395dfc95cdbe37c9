"""Replacing one pod: which one, what is refused, and what counts as done."""

import itertools

import pytest

from bot.model.errors import ClusterError
from tests.support.api_calls import ask, decide
from tests.support.manifests import add_budget, set_image
from tests.support.orders import order
from tests.support.rig import DEVELOPER, LEAD
from tests.support.sandbox import IMAGE, MISSING_IMAGE, deployment
from tests.tasks.test_surviving import Killed, around_writes


def names(bot, service="cart", namespace=None):
    return {pod["metadata"]["name"] for pod in bot.sandbox.pods(service, namespace)}


def replace(bot, pod=None, service="cart", **more):
    return order(bot, action="replace-pod", service=service, pod=pod, **more)


def break_every_pod(bot):
    """Three pods that cannot start, under a budget that allows nothing."""
    bot.sandbox.deploy("cart", replicas=3, exit_code=1)
    spec = {"minAvailable": 2, "selector": {"matchLabels": {"app": "cart"}}}
    bot.sandbox.create(
        {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": "floor"}, "spec": spec}
    )


def test_the_named_pod_is_replaced_in_prod_by_one_person_and_the_others_stay(bot):
    bot.sandbox.deploy("cart", replicas=3)
    victim, *others = sorted(names(bot))
    card = replace(bot, victim)
    assert "second person" not in card.text
    assert "Drill" not in card.text
    done = bot.reaches(bot.tap(card, "confirm"), "done")
    (new,) = names(bot) - set(others)
    assert new != victim
    assert f"{new} is ready in its place · 3/3 ready" in done.text


def test_with_no_odd_pod_or_an_unknown_one_each_pod_gets_a_button(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("cart", replicas=3)
    assert "cart has no pod cart-gone" in replace(bot, "cart-gone").text
    question = replace(bot)
    assert (question.state, sum(each.startswith("choose") for each in question.actions)) == ("asking", 3)
    assert f"Replace the pod {min(names(bot))}" in bot.tap(question, "choose").text
    typed = bot.tap(replace(bot), "answer", feedback=max(names(bot)))
    assert f"Replace the pod {max(names(bot))}" in typed.text


def test_with_no_name_the_pod_that_logs_errors_is_chosen(real_bot):
    manifest = stateful_set("cart", replicas=3)
    script = 'httpd -p 8080; while sleep 0.2; do [ $HOSTNAME = cart-1 ] && echo "ERROR pool exhausted"; done'
    manifest["spec"]["template"]["spec"]["containers"][0]["command"] = ["sh", "-c", script]
    manifest["spec"]["podManagementPolicy"] = "Parallel"
    real_bot.sandbox.create(manifest)
    real_bot.sandbox.until(lambda: real_bot.sandbox.get("StatefulSet", "cart")["status"].get("readyReplicas") == 3)
    real_bot.wait(4)
    assert "Replace the pod cart-1" in replace(real_bot).text


def test_the_only_ready_pod_is_refused_in_prod_and_warned_of_elsewhere(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("cart", replicas=1)
    bot.sandbox.deploy("search", replicas=1, namespace=bot.staging)
    refused = replace(bot)
    assert refused.state == "refused"
    assert "only ready pod" in refused.text
    assert "Nothing serves until" in replace(bot, service="search").text


def test_a_ready_pod_keeps_to_its_budget(practice_bot):
    practice_bot.sandbox.deploy("cart")
    add_budget(practice_bot.sandbox, "cart", 2)
    card = replace(practice_bot, min(names(practice_bot)))
    assert card.state == "refused"
    assert "budget floor allows no pod down" in card.text


def test_an_unready_pod_goes_whatever_its_budget_and_a_replacement_that_crashes_is_no_success(practice_bot):
    bot = practice_bot
    break_every_pod(bot)
    victim = min(names(bot))
    card = replace(bot, victim)
    assert "deleted instead" in card.text
    failed = bot.reaches(bot.tap(card, "confirm"), "failed")
    assert victim not in names(bot)
    assert "CrashLoopBackOff" in failed.text


def test_a_card_is_not_green_while_other_pods_are_not_ready(real_bot):
    bot = real_bot
    bot.sandbox.deploy("cart", replicas=3)
    victim, sick, _ = sorted(names(bot))
    container = bot.sandbox.get("Pod", sick)["spec"]["containers"][0]
    bot.sandbox.patch("Pod", sick, {"spec": {"containers": [container | {"image": MISSING_IMAGE}]}})
    bot.sandbox.until(lambda: bot.sandbox.get("Deployment", "cart")["status"].get("readyReplicas") == 2)
    done = bot.reaches(bot.tap(replace(bot, victim), "confirm"), "done")
    assert done.text.startswith("⚠️")
    assert "cart is still short of ready pods: 2/3" in done.text


def test_a_card_is_void_once_its_pod_has_become_the_only_ready_one(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("cart")
    victim, other = sorted(names(bot))
    card = replace(bot, victim)
    bot.sandbox.delete("Pod", other)
    bot.reaches(bot.tap(card, "confirm"), "refused")
    assert victim in names(bot)


def test_it_needs_the_right_to_restart(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("cart")
    before = names(bot)
    card = replace(bot, min(before), user=DEVELOPER)
    assert [bot.tap(card, "confirm", user).state for user in (DEVELOPER, LEAD)] == ["planned", "planned"]
    bot.set_policy("rules.csv", "p, role:sre-admin, *, *, *, *, *, allow\np, *, prod, *, *, *, restart, deny\n")
    assert replace(bot, min(before)).state == "refused"
    assert names(bot) == before


@pytest.mark.parametrize("ending", [Killed, ClusterError])
@pytest.mark.parametrize("written", [False, True])
def test_a_crash_or_a_timeout_at_the_eviction_replaces_one_pod(practice_bot, written, ending):
    bot, calls = practice_bot, itertools.count()
    bot.sandbox.deploy("cart", replicas=3)
    before = names(bot)

    def fail_once(write):
        if next(calls):
            return write()
        if written:
            write()
        raise ending("the API server did not answer in time")

    card = replace(bot, min(before))
    around_writes(bot, fail_once)
    bot.deliver(bot.slack.tap(card, "confirm"))
    try:
        bot.drain()
    except Killed:
        bot.start()
    bot.reaches(card, "done")
    assert before - names(bot) == {min(before)}


def stateful_set(name, replicas):
    manifest = deployment(name, replicas)
    return manifest | {"kind": "StatefulSet", "spec": manifest["spec"] | {"serviceName": name}}


def test_it_finishes_the_stuck_rollback_of_a_stateful_set(real_bot):
    bot, sandbox = real_bot, real_bot.sandbox
    sandbox.create(stateful_set("cart", replicas=2))

    def status():
        return sandbox.get("StatefulSet", "cart")["status"]

    def image():
        pod = sandbox.get("Pod", "cart-1")
        return pod and pod["spec"]["containers"][0]["image"]

    sandbox.until(lambda: status().get("readyReplicas") == 2)
    set_image(sandbox, "cart", MISSING_IMAGE, "StatefulSet")
    sandbox.until(lambda: image() == MISSING_IMAGE)
    set_image(sandbox, "cart", IMAGE, "StatefulSet")
    sandbox.until(lambda: status()["observedGeneration"] == 3)
    card = replace(bot, "cart-1")
    assert "The rollout then goes on" in card.text
    assert "2/2 ready" in bot.reaches(bot.tap(card, "confirm"), "done").text
    assert image() == IMAGE


def test_a_pod_that_came_between_the_card_and_the_tap_is_not_taken_for_the_replacement(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy("cart", replicas=3)
    victim, other, _ = sorted(names(bot))
    card = replace(bot, victim)
    bot.sandbox.delete("Pod", other)
    bot.sandbox.settle("cart")
    bot.sandbox.sleep(5)
    before = names(bot)
    done = bot.reaches(bot.tap(card, "confirm"), "done")
    (new,) = names(bot) - before
    assert f"{new} is ready in its place · 3/3 ready" in done.text


def test_a_replacement_that_is_ready_only_between_its_crashes_is_never_done(real_bot):
    bot, manifest = real_bot, deployment("cart", replicas=1)
    manifest["spec"]["template"]["spec"]["containers"][0]["command"] = ["sh", "-c", "httpd -p 8080; sleep 4; exit 1"]
    bot.sandbox.create(manifest)
    bot.sandbox.until(lambda: "CrashLoopBackOff" in str(bot.sandbox.pods("cart")))
    assert decide(bot, ask(bot, "replace-pod"), "confirm").state == "failed"
