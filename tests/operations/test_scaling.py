import json

import pytest

from tests.support.manifests import add_budget, add_quota, notes_on

GATEWAY = "payment-gateway"


def test_a_scale_waits_for_the_tap_and_is_done_when_the_pods_are_ready(bot, sandbox):
    sandbox.deploy(GATEWAY)
    card = bot.say("scale payment-gateway to 4 in prod, flash sale INC-4821")
    for shown in ("PROD · prod-east", "Scale 2 → 4", "This is permanent", "INC-4821", "On-call (E1001)"):
        assert shown in card.text
    assert bot.replicas() == 2
    done = bot.reaches(bot.tap(card, "confirm"), "done")
    assert sandbox.get("Deployment", GATEWAY)["status"]["readyReplicas"] == 4
    assert "4/4 ready" in done.text
    assert done.actions == []


@pytest.mark.parametrize(
    ("request_text", "size"),
    [
        ("add 3 replicas to payment-gateway", 8),
        ("支付网关减2个", 3),
        ("double payment-gateway", 10),
        ("支付网关副本砍一半", 3),
    ],
)
def test_a_relative_size_starts_from_the_live_count(practice_bot, request_text, size):
    practice_bot.sandbox.deploy(GATEWAY, replicas=5)
    practice_bot.run(request_text)
    assert practice_bot.replicas() == size


def test_a_scale_up_to_fewer_than_there_are_is_a_question(practice_bot):
    practice_bot.sandbox.deploy(GATEWAY, replicas=6)
    card = practice_bot.say("支付网关扩容到 4 个")
    assert card.state == "asking"
    assert "6 → 10" in practice_bot.tap(card, "6 → 10").text


def test_a_temporary_scale_holds_and_then_leaves_the_object_as_it_was(bot, sandbox):
    sandbox.deploy(GATEWAY)
    holding = bot.run("帮我把华东生产集群的 payment-gateway 服务临时扩容到 4 个副本，持续 12 秒", until="holding")
    assert "4/4 就绪" in holding.text
    (key,) = notes_on(sandbox, "Deployment", GATEWAY)
    note = json.loads(sandbox.get("Deployment", GATEWAY)["metadata"]["annotations"][key])
    assert [change["restore"] for change in note["changes"]] == [2]
    assert "2/2 就绪" in bot.reaches(holding, "done").text
    assert bot.replicas() == 2
    assert notes_on(sandbox, "Deployment", GATEWAY) == []


def test_a_temporary_scale_lasts_its_whole_time(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy(GATEWAY)
    card = bot.say("scale payment-gateway to 4 for 100s")
    confirmed_at = bot.sandbox.now()
    bot.tap(card, "confirm")
    bot.sandbox.until(lambda: bot.drain() or bot.replicas() == 2, 200)
    assert 100 <= bot.sandbox.now() - confirmed_at < 101


def test_an_undo_leaves_a_count_that_someone_else_has_set(bot, sandbox):
    sandbox.deploy(GATEWAY)
    holding = bot.run("scale payment-gateway to 4 for 1h", until="holding")
    sandbox.patch("Deployment", GATEWAY, {"spec": {"replicas": 3}})
    done = bot.reaches(bot.tap(holding, "recover"), "done")
    assert bot.replicas() == 3
    assert "Someone else has set replicas to 3" in done.text


def test_an_undo_does_not_depend_on_its_annotation(bot, sandbox):
    sandbox.deploy(GATEWAY)
    holding = bot.run("scale payment-gateway to 3 for 1h", until="holding")
    sandbox.patch(
        "Deployment", GATEWAY, {"metadata": {"annotations": dict.fromkeys(notes_on(sandbox, "Deployment", GATEWAY))}}
    )
    bot.reaches(bot.tap(holding, "recover"), "done")
    assert bot.replicas() == 2


def test_an_undo_spares_a_new_workload_of_the_same_name(bot, sandbox):
    sandbox.deploy(GATEWAY, replicas=1)
    holding = bot.run("scale payment-gateway to 2 for 1h", until="holding")
    sandbox.delete("Deployment", GATEWAY)
    sandbox.deploy(GATEWAY, replicas=2, wait=False)
    assert "is gone" in bot.reaches(bot.tap(holding, "recover"), "done").text
    assert bot.replicas() == 2


@pytest.mark.parametrize("second_size", [3, 4])
def test_a_second_temporary_scale_takes_over_and_keeps_the_first_baseline(bot, sandbox, second_size):
    sandbox.deploy(GATEWAY)
    first = bot.run("scale payment-gateway to 3 for 1h", until="holding")
    second = bot.run(f"scale payment-gateway to {second_size} for 2h", until="holding")
    assert "Then back to 2" in second.text
    assert "Taken over by E2" in bot.reaches(first, "done").text
    bot.reaches(bot.tap(second, "recover"), "done")
    assert bot.replicas() == 2
    assert notes_on(sandbox, "Deployment", GATEWAY) == []


def test_a_permanent_scale_over_a_temporary_one_is_not_undone(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy(GATEWAY)
    bot.run("scale payment-gateway to 5 for 60s", until="holding")
    bot.run("scale payment-gateway to 5")
    bot.wait(90)
    assert bot.replicas() == 5


def test_a_card_that_counted_on_a_temporary_scale_is_void_once_that_was_kept(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy(GATEWAY)
    first = bot.run("scale payment-gateway to 5 for 1h", until="holding")
    second = bot.say("scale payment-gateway to 8 for 10m")
    bot.reaches(bot.tap(first, "keep"), "done")
    again = bot.tap(second, "confirm")
    assert (again.state, bot.replicas()) == ("planned", 5)
    assert "Then back to 5" in again.text


def test_a_long_change_reminds_its_asker_who_can_extend_it_once_for_each_look(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy(GATEWAY)
    holding = bot.run("scale payment-gateway to 4 for 1h", until="holding")
    bot.sandbox.sleep(3400)
    bot.drain()
    reminder = bot.slack.shown()[-1]
    assert reminder.ts != holding.ts
    assert reminder.actions == ["recover", "extend", "keep"]
    bot.tap(reminder, "extend")
    bot.tap(reminder, "extend")
    bot.sandbox.sleep(3700)
    bot.drain()
    assert bot.replicas() == 4
    bot.sandbox.sleep(100)
    bot.reaches(holding, "done")
    assert bot.replicas() == 2


def test_keeping_a_temporary_scale_makes_it_permanent(bot, sandbox):
    sandbox.deploy(GATEWAY)
    holding = bot.run("scale payment-gateway to 3 for 1h", until="holding")
    assert "now permanent" in bot.reaches(bot.tap(holding, "keep"), "done").text
    assert (bot.replicas(), notes_on(sandbox, "Deployment", GATEWAY)) == (3, [])


def test_a_change_that_a_controller_undoes_is_reported(bot, sandbox):
    sandbox.deploy(GATEWAY)
    sandbox.patch("Deployment", GATEWAY, {"metadata": {"labels": {"kustomize.toolkit.fluxcd.io/name": "apps"}}})
    card = bot.say("scale payment-gateway to 3")
    assert "Managed by Flux (apps)" in card.text
    bot.reaches(bot.tap(card, "confirm"), "done")
    sandbox.patch("Deployment", GATEWAY, {"spec": {"replicas": 2}})
    assert bot.shows(card, "did not stick").state == "failed"
    assert bot.replicas() == 2


def test_scaling_back_through_the_bot_is_no_failure_of_the_first_change(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy(GATEWAY)
    first = bot.run("scale payment-gateway to 3")
    bot.run("scale payment-gateway to 2")
    bot.wait(30)
    assert bot.now_showing(first).state == "done"


def test_a_full_quota_is_foretold_and_then_named_as_the_cause(bot, sandbox):
    sandbox.deploy(GATEWAY)
    add_quota(sandbox, {"pods": "3"})
    card = bot.say("scale payment-gateway to 5")
    assert "room for 1 more pod, not 3" in card.text
    failed = bot.reaches(bot.tap(card, "confirm"), "failed")
    assert "exceeded quota" in failed.text
    assert "3/5 ready" in failed.text
    assert "exceeded quota" in bot.slack.shown()[-1].text
    assert bot.slack.shown()[-1].ts != card.ts


def test_the_quota_that_runs_out_first_is_the_one_shown(real_bot):
    real_bot.sandbox.deploy(GATEWAY)
    add_quota(real_bot.sandbox, {"pods": "10", "limits.cpu": "1"})
    assert "room (limits.cpu) has room for 3 more pods" in real_bot.say("scale payment-gateway to 3").text


def test_a_stuck_temporary_scale_keeps_the_pods_that_it_got_until_its_time_is_up(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy(GATEWAY)
    add_quota(bot.sandbox, {"pods": "3"})
    card = bot.tap(bot.say("scale payment-gateway to 5 for 2m"), "confirm")
    bot.wait(100)
    assert (bot.now_showing(card).state, bot.replicas()) == ("running", 5)
    assert "exceeded quota" in bot.reaches(card, "failed").text
    assert bot.replicas() == 2


def test_a_scale_down_past_a_disruption_budget_says_so(bot, sandbox):
    sandbox.deploy(GATEWAY, replicas=4)
    add_budget(sandbox, GATEWAY, 3)
    assert "Removes 2 pods, where disruption budget floor allows 1" in bot.say("scale payment-gateway to 2").text


def test_each_write_leaves_an_event_with_the_person_and_the_task(bot, sandbox):
    sandbox.deploy(GATEWAY, replicas=1)
    bot.reaches(bot.tap(bot.run("scale payment-gateway to 2 for 1h", until="holding"), "recover"), "done")
    events = {each.body["reason"]: each.body["message"] for each in sandbox.cluster.find("Event", sandbox.namespace)}
    assert events["MusterScale"] == "Task E1: replicas 1 → 2 (asked by On-call (E1001); confirmed by On-call (E1001))"
    assert "replicas back to 1" in events["MusterUndo"]


@pytest.mark.parametrize(
    "text", ["支付网关临时扩容到 4 个", "temporarily scale payment-gateway to 4", "scale payment-gateway to 4 for now"]
)
def test_temporary_with_no_duration_is_a_question_and_never_permanent(practice_bot, text):
    practice_bot.sandbox.deploy(GATEWAY)
    card = practice_bot.say(text)
    assert card.state == "asking"
    practice_bot.reaches(practice_bot.tap(practice_bot.tap(card, "choose"), "confirm"), "holding")


def test_temporary_is_not_forgotten_while_the_service_is_asked_for(practice_bot):
    practice_bot.sandbox.deploy(GATEWAY)
    assert "要保持多久" in practice_bot.tap(practice_bot.say("临时扩容到 4 个"), f"{GATEWAY} · PROD").text


@pytest.mark.parametrize("feedback", ["make it permanent", "改成永久"])
def test_feedback_can_drop_the_duration(practice_bot, feedback):
    practice_bot.sandbox.deploy(GATEWAY)
    card = practice_bot.tap(practice_bot.say("scale payment-gateway to 4 for 1h"), "reject", feedback=feedback)
    assert "This is permanent" in card.text


def test_a_number_that_could_be_a_size_or_a_step_is_offered_as_both(practice_bot):
    practice_bot.sandbox.deploy(GATEWAY)
    card = practice_bot.say("支付网关扩容 3 个")
    assert [button["text"]["text"] for button in card.buttons[:2]] == ["2 → 3", "2 → 5"]


def test_a_wrong_starting_count_is_pointed_out(practice_bot):
    practice_bot.sandbox.deploy(GATEWAY)
    assert "You said from 6, but it has 2" in practice_bot.say("scale payment-gateway from 6 to 8").text
    assert "You said" not in practice_bot.say("scale payment-gateway from 2 to 8").text


def test_scaling_back_during_a_temporary_scale_offers_its_baseline_first(practice_bot):
    practice_bot.sandbox.deploy(GATEWAY)
    practice_bot.run("scale payment-gateway to 6 for 1h", until="holding")
    assert practice_bot.say("scale payment-gateway back").buttons[0]["text"]["text"] == "6 → 2"


def test_a_stuck_scale_up_is_reminded_of_and_can_be_extended(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy(GATEWAY)
    add_quota(bot.sandbox, {"pods": "3"})
    bot.tap(bot.say("scale payment-gateway to 4 for 20m"), "confirm")
    bot.wait(30)
    bot.sandbox.sleep(1000)
    bot.drain()
    (reminder,) = (card for card in bot.slack.shown() if "This ends at" in card.text)
    bot.tap(reminder, "extend")
    bot.sandbox.sleep(300)
    bot.drain()
    assert bot.replicas() == 4


def test_an_outage_does_not_end_the_watch_for_a_controllers_revert(practice_bot):
    bot = practice_bot
    bot.sandbox.deploy(GATEWAY)
    bot.sandbox.patch("Deployment", GATEWAY, {"metadata": {"labels": {"argocd.argoproj.io/instance": "shop"}}})
    card = bot.run("scale payment-gateway to 3")
    with bot.sandbox.outage():
        bot.wait(12)
    bot.sandbox.patch("Deployment", GATEWAY, {"spec": {"replicas": 2}})
    bot.shows(card, "did not stick")


def test_a_dead_pod_from_before_does_not_fail_a_slow_scale(real_bot, monkeypatch):
    monkeypatch.setattr("bot.execution.executor.STUCK_FOR_S", 2)
    sandbox = real_bot.sandbox
    sandbox.deploy(GATEWAY, replicas=1)
    sandbox.patch("Pod", sandbox.pods(GATEWAY)[0]["metadata"]["name"], {"spec": {"activeDeadlineSeconds": 1}})
    sandbox.until(lambda: "Failed" in [pod["status"]["phase"] for pod in sandbox.pods(GATEWAY)])
    sandbox.patch("Deployment", GATEWAY, {"spec": {"minReadySeconds": 8}})
    assert "2/2 ready" in real_bot.run("scale payment-gateway to 2").text
