"""What ends a drill before its time, and what is said of it afterwards."""

import itertools

import pytest

from bot.model.errors import ClusterError
from tests.support.drills import deploy_to_burn
from tests.support.rig import ADMIN, ADMINS_CHANNEL, DEVELOPER, OTHER_ADMIN, STRANGER, VIEWER

BURN = "inject 50% cpu into accounting for 10m"


@pytest.fixture
def ready(practice_bot):
    practice_bot.sandbox.deploy("accounting", replicas=4, namespace=practice_bot.staging)
    practice_bot.sandbox.deploy("cart", namespace=practice_bot.staging)
    return practice_bot


def bystander(bot):
    return next(
        pod["metadata"]["name"]
        for pod in bot.sandbox.pods("accounting", bot.staging)
        if "ephemeralContainers" not in pod["spec"]
    )


@pytest.mark.parametrize("word", ["停", "stop", "ABORT!"])
def test_one_word_ends_every_drill_and_refuses_new_ones_until_an_admin_resumes(ready, word):
    bot = ready
    scale = bot.run("scale cart to 3 for 1h", until="holding")
    drills = [bot.run(text, until="holding") for text in (BURN, "inject 50% cpu into cart for 10m")]
    waiting = bot.say("kill one accounting pod")
    bot.say(word, STRANGER)
    assert bot.now_showing(drills[0]).state == "holding"
    assert "E3, E2" in bot.say(word, VIEWER).text
    assert [bot.reaches(drill, "done").state for drill in drills] == ["done", "done"]
    assert bot.now_showing(scale).state == "holding"
    assert "Viewer (E1004)" in bot.slack.shown(ADMINS_CHANNEL)[0].text

    bot.start()
    assert bot.tap(waiting, "confirm", OTHER_ADMIN).state == "planned"
    assert "You may not" in bot.say("resume", DEVELOPER).text
    assert "has stopped all drills" in bot.say(BURN).text
    bot.say("resume")
    assert bot.say(BURN).state == "planned"
    assert [entry["kind"] for entry in bot.audit() if entry["kind"] in ("stop", "resume")] == ["stop", "resume"]


def test_stop_comes_between_two_evictions(ready):
    old = {pod["metadata"]["name"] for pod in ready.sandbox.pods("accounting", ready.staging)}
    card = ready.say("kill 2 accounting pods")
    ready.deliver(ready.slack.tap(card, "confirm"))
    for _ in range(3):  # its record, its baseline and its first step
        ready.step("task")
    ready.deliver(ready.slack.mention("stop"))
    ready.drain("message")
    assert "after 1 of 2 steps" in ready.reaches(card, "failed").text
    assert len(old & {pod["metadata"]["name"] for pod in ready.sandbox.pods("accounting", ready.staging)}) == 3


def test_a_drill_halts_when_a_pod_that_was_not_hit_stops_being_ready(bot, sandbox):
    deploy_to_burn(sandbox, "accounting", replicas=2, namespace=bot.staging)
    sandbox.patch("Deployment", "accounting", {"spec": {"minReadySeconds": 0}}, bot.staging)
    card = bot.run(BURN, until="holding")
    sandbox.sleep(2)
    sandbox.delete("Pod", bystander(bot), bot.staging)
    failed = bot.reaches(card, "failed")
    for said in (
        "Only 0 ready, of the 1 pod that was not hit",
        "Service held: no",
        "1 fewer ready",
        "Recovery: recovered",
        "SAFETY_REJECTED",
    ):
        assert said in failed.text


def test_a_bound_that_cannot_be_read_keeps_the_drill_from_beginning(ready):
    ready.start(services={"accounting": {"halt": [{"name": "errors", "query": "up", "max": 1}]}})
    assert "no data for errors" in ready.run(BURN, until="failed").text
    assert not any("ephemeralContainers" in pod["spec"] for pod in ready.sandbox.pods("accounting", ready.staging))


def test_the_result_answers_three_questions_apart(ready):
    done = ready.reaches(ready.tap(ready.run(BURN, until="holding"), "recover"), "done")
    for answer in ("Took effect: yes", "Service held: not measured", "Recovery: recovered"):
        assert answer in done.text


def test_an_overlap_takes_a_second_person_names_the_other_drill_and_adds_up(ready):
    first = ready.run(BURN, until="holding")
    second = ready.say(BURN)
    assert "overlaps with drill E1" in second.text
    assert "Hits 2 of 4 ready pods in all. This drill is aimed at" in second.text
    assert ready.tap(second, "confirm", ADMIN).state == "planned"
    ready.reaches(ready.tap(second, "confirm", OTHER_ADMIN), "holding")
    assert sum("ephemeralContainers" in pod["spec"] for pod in ready.sandbox.pods("accounting", ready.staging)) == 2
    assert ready.now_showing(first).state == "holding"


def test_an_overlap_that_begins_after_the_card_voids_it(ready):
    card = ready.say(BURN)
    ready.run(BURN, until="holding")
    again = ready.tap(card, "confirm")
    assert (again.state, "overlaps with drill E2" in again.text) == ("planned", True)


def test_the_adaptation_table_adjusts_a_plan_and_says_why(ready):
    why = "{en: 'Cut from {{ asked.percent }}%', zh: '从 {{ asked.percent }}% 调低'}"
    ready.set_policy(
        "adaptations.yaml", f"- {{skills: pod-*, when: cpu_limit < 500, set: {{percent: 20}}, why: {why}}}"
    )
    card = ready.say(BURN)
    for said in ("CPU pressure 20%", "Burns 40m", "Cut from 50%"):
        assert said in card.text
    ready.set_policy("adaptations.yaml", f"- {{when: cpu_limt < 500, why: {why}}}")
    assert "'cpu_limt' is undefined" in ready.say(BURN).text


def test_a_recovery_that_is_only_partial_calls_a_person_and_is_still_watched(ready):
    bot = ready
    card = bot.run("inject 50% cpu into cart for 10m", until="holding")
    bot.sandbox.create(
        {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "q"}, "spec": {"hard": {"pods": "1"}}},
        bot.staging,
    )
    bot.sandbox.patch("Deployment", "cart", {"spec": {"replicas": 3}}, bot.staging)
    bot.tap(card, "recover")
    bot.wait(60)
    assert "Recovery: partial" in bot.now_showing(card).text
    assert "not recovered" in bot.slack.shown(ADMINS_CHANNEL)[0].text
    bot.sandbox.sleep(600)
    assert "RECOVERY_VERIFICATION_TIMEOUT" in bot.reaches(card, "failed").text


def test_a_passing_error_is_retried_and_the_attempts_are_shown(ready):
    cluster, calls = ready.app.fleet.clusters["staging"], itertools.count()
    card, evict = ready.say("kill one accounting pod"), cluster.evict

    def fail_once(pod):
        if not next(calls):
            raise ClusterError("the API server did not answer in time")
        evict(pod)

    cluster.evict = fail_once
    done = ready.reaches(ready.tap(card, "confirm"), "done")
    assert "v1 failed" in done.text
    assert "v2 succeeded" in done.text


def test_a_target_that_will_not_keep_still_is_given_up(ready):
    card = ready.say("scale cart to 20")
    for size in range(3, 7):
        ready.sandbox.patch("Deployment", "cart", {"spec": {"replicas": size}}, ready.staging)
        card = ready.tap(card, "confirm")
    assert (card.state, "4 times in a row" in card.text) == ("refused", True)


def test_a_drill_that_never_ran_carries_its_reason(ready):
    assert "USER_REJECTED" in ready.tap(ready.say(BURN), "reject").text
    assert "SAFETY_REJECTED" in ready.say("inject 50% cpu into cart for 2h").text
    with ready.sandbox.outage():
        assert "PLANNING_TIMEOUT" in ready.say(BURN).text
    ready.start(faults={})
    assert "PREREQUISITE_FAILED" in ready.say(BURN).text


def test_a_stop_that_is_read_late_still_stops(ready):
    card = ready.run("inject 50% cpu into cart for 30m", until="holding")
    ready.deliver(ready.slack.mention("stop"))
    ready.sandbox.sleep(610)
    assert "ended by" in ready.reaches(card, "done").text


def test_a_killed_pod_that_is_not_replaced_is_a_partial_recovery(ready):
    bot = ready
    bot.sandbox.deploy("solo", replicas=1, namespace=bot.staging)
    bot.start()
    quota = {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "q"}, "spec": {"hard": {"pods": "0"}}}
    bot.sandbox.create(quota, bot.staging)
    card = bot.run("kill one solo pod", until="running")
    bot.wait(60)
    for answer in ("Took effect: yes", "Service held: no", "Recovery: partial"):
        assert answer in bot.now_showing(card).text
    assert "not recovered" in bot.slack.shown(ADMINS_CHANNEL)[0].text
    bot.sandbox.sleep(600)
    assert "RECOVERY_VERIFICATION_TIMEOUT" in bot.reaches(card, "failed").text


def test_a_service_with_no_ready_pod_has_not_held(ready):
    card = ready.run("inject replica shortage into 2 cart pods for 30s", until="holding", confirmer=OTHER_ADMIN)
    assert "Service held: no, for a time nothing could serve" in ready.reaches(card, "done").text


def test_stop_calls_off_a_container_kill_that_has_not_struck(ready):
    ready.start(faults={"image": "localhost/workload:missing"})
    card = ready.run("kill a container of cart", until="running")
    ready.say("stop")
    ready.reaches(card, "undoing", 5)
    done = ready.reaches(card, "done")
    assert "Ended early" in done.text
    assert "Recovery" not in done.text


def test_a_drill_that_someone_has_taken_back_ends_and_says_so(ready):
    card = ready.run("inject a replica shortage into accounting for 10m", until="holding")
    ready.sandbox.patch("Deployment", "accounting", {"spec": {"replicas": 4}}, ready.staging)
    assert "already taken the fault back" in ready.reaches(card, "done").text
