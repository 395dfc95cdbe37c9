"""Running, suspending and resuming jobs. On the practice cluster, the test plays the Job controller."""

from functools import partial

import pytest
from typer.testing import CliRunner

from bot.cli.main import cli
from tests.support import orders
from tests.support.crashes import confirm_and_crash
from tests.support.jobs import add_cron_job, job, job_spec
from tests.support.manifests import notes_on
from tests.support.rig import DEVELOPER
from tests.support.service_account import confine

order = partial(orders.order, action="run-job", service="settlement")
carry_out = partial(orders.carry_out, action="run-job", service="settlement")


def runs(bot):
    return bot.sandbox.cluster.find("Job", bot.sandbox.namespace, labels="muster/task")


def set_status(bot, **status):
    for run in runs(bot):
        bot.sandbox.patch("Job", run.name, {"status": status})


def succeed(bot):
    set_status(bot, conditions=[{"type": "Complete", "status": "True"}])


def is_suspended(bot):
    return bot.sandbox.get("CronJob", "settlement")["spec"]["suspend"]


@pytest.fixture
def shop(practice_bot):
    add_cron_job(practice_bot.sandbox, "settlement", concurrencyPolicy="Forbid", suspend=False)
    return practice_bot


def test_a_run_that_is_deleted_as_it_ends_is_made_once_through_a_crash_and_its_result_is_known(real_bot):
    sandbox = real_bot.sandbox
    add_cron_job(sandbox, "settlement")
    sandbox.patch("CronJob", "settlement", {"spec": {"jobTemplate": {"spec": {"ttlSecondsAfterFinished": 0}}}})
    done = confirm_and_crash(real_bot, order(real_bot), meanwhile=lambda: sandbox.until(lambda: not runs(real_bot)))
    assert (done.state, "has succeeded" in done.text) == ("done", True)
    started = sandbox.cluster.find("Event", sandbox.namespace, fields="reason=SuccessfulCreate")
    assert [event["count",] for event in started] == [1]


def test_a_failed_job_is_run_again_and_is_done_only_once_it_succeeds(real_bot):
    bot, sandbox = real_bot, real_bot.sandbox
    confine(bot)
    settings = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}, "data": {"CODE": "3"}}
    sandbox.create(settings)
    manifest = job("settlement", 'exit "$CODE"')
    manifest["spec"]["template"]["spec"]["containers"][0]["envFrom"] = [{"configMapRef": {"name": "settings"}}]
    sandbox.create(manifest)
    sandbox.until(lambda: sandbox.get("Job", "settlement")["status"].get("conditions"))
    assert "exit code 3" in carry_out(bot, "failed").text
    sandbox.patch("ConfigMap", "settings", {"data": {"CODE": "0"}})
    assert "has succeeded" in carry_out(bot).text
    assert "succeeded. This does its work again" in order(bot).text


def test_a_run_whose_image_cannot_be_pulled_fails(real_bot):
    add_cron_job(real_bot.sandbox, "settlement")
    spec = job_spec("true")
    spec["template"]["spec"]["containers"][0]["image"] = "localhost/workload:missing"
    real_bot.sandbox.patch("CronJob", "settlement", {"spec": {"jobTemplate": {"spec": spec}}})
    assert "ImagePullBackOff" in carry_out(real_bot, "failed").text


@pytest.mark.parametrize("written", [False, True])
@pytest.mark.parametrize("at", range(2))
def test_there_is_one_run_whichever_write_a_crash_strikes(shop, at, written):
    done = confirm_and_crash(shop, order(shop), at=at, written=written, meanwhile=partial(succeed, shop))
    assert (done.state, [run.owner for run in runs(shop)]) == ("done", ["settlement"])


def test_a_long_run_is_followed_without_keeping_other_changes_away(shop):
    card = shop.tap(order(shop), "confirm")
    set_status(shop, failed=1)
    for _ in range(4):
        shop.sandbox.sleep(1800)
        shop.drain()
    assert "trying again" in shop.now_showing(card).text
    carry_out(shop, action="suspend-job")
    succeed(shop)
    shop.reaches(card, "done")


def test_a_run_that_never_ends_is_unverified(shop):
    card = shop.tap(order(shop), "confirm")
    set_status(shop, failed=1)
    shop.sandbox.sleep(86400)
    assert "Its result is unverified" in shop.reaches(card, "done").text


def test_a_run_that_someone_deletes_is_not_done(shop):
    card = shop.tap(order(shop), "confirm")
    shop.sandbox.delete("Job", runs(shop)[0].name)
    assert ("its result is not known" in shop.reaches(card, "failed").text, runs(shop)) == (True, [])


def test_forbid_is_honoured_also_if_a_run_begins_after_the_card(shop):
    card = order(shop)
    shop.sandbox.create(job("settlement-29", "true", of=shop.sandbox.get("CronJob", "settlement")))
    failed = shop.reaches(shop.tap(card, "confirm"), "failed")
    assert ("settlement-29 is still running" in failed.text, runs(shop), order(shop).state) == (True, [], "refused")
    shop.sandbox.patch("CronJob", "settlement", {"spec": {"concurrencyPolicy": "Allow"}})
    assert "runs beside it" in order(shop).text


def test_the_audit_record_has_the_image_of_a_run_and_not_its_variables(practice_bot):
    add_cron_job(practice_bot.sandbox, "settlement", script="settle --partner acme")
    practice_bot.tap(order(practice_bot), "confirm")
    recorded = str(practice_bot.audit())
    assert ("workload:v1" in recorded, "acme" in recorded) == (True, False)


def test_a_suspension_is_made_through_a_crash_and_undone(bot):
    add_cron_job(bot.sandbox, "settlement", suspend=False)
    assert (confirm_and_crash(bot, order(bot, action="suspend-job")).state, is_suspended(bot)) == ("done", True)
    assert "suspended already" in order(bot, action="suspend-job").text
    bot.run("undo E1")
    assert is_suspended(bot) is False


def test_a_suspension_for_a_time_ends_by_itself(shop):
    card = carry_out(shop, "holding", action="suspend-job", duration_s=60)
    assert is_suspended(shop)
    shop.reaches(card, "done")
    assert (is_suspended(shop), notes_on(shop.sandbox, "CronJob", "settlement")) == (False, [])


@pytest.mark.parametrize(("action", "suspended"), [("resume-job", False), ("suspend-job", True)])
def test_a_permanent_change_takes_over_from_it(shop, action, suspended):
    first = carry_out(shop, "holding", action="suspend-job", duration_s=60)
    carry_out(shop, action=action)
    shop.wait(70)
    assert ("Taken over by E2" in shop.now_showing(first).text, is_suspended(shop)) == (True, suspended)


def test_recover_by_force_ends_a_suspension_and_leaves_a_run(shop):
    carry_out(shop, "holding", action="suspend-job", duration_s=600)
    shop.tap(order(shop), "confirm")
    result = CliRunner().invoke(cli, ["recover", "--force", "--config", str(shop.file)], input="y\n")
    assert (result.exit_code, is_suspended(shop), len(runs(shop))) == (0, False, 1), result.output


@pytest.mark.parametrize(
    ("action", "service", "said"),
    [
        ("run-job", "cart", "no CronJob or Job called cart"),
        ("suspend-job", "migrate", "has no schedule"),
        ("run-job", "migrate", "one run at a time"),
        ("resume-job", "settlement", "is not suspended"),
    ],
)
def test_what_cannot_be_done_is_refused(shop, action, service, said):
    shop.sandbox.deploy("cart")
    shop.sandbox.create(job("migrate", "true"))
    card = order(shop, action=action, service=service)
    assert (card.state, said in card.text) == ("refused", True), card.text


@pytest.mark.parametrize(("action", "old"), [("run-job", "restart"), ("suspend-job", "scale")])
def test_a_deny_of_the_nearest_right_stops_it(shop, action, old):
    shop.set_policy("rules.csv", f"p, *, *, *, *, *, *, allow\np, role:developer, *, *, *, *, {old}, deny")
    assert order(shop, DEVELOPER, action=action).state == "refused"


def test_a_card_from_before_a_colleagues_run_starts_no_second_one(shop):
    first, second = order(shop), order(shop)
    shop.tap(first, "confirm")
    succeed(shop)
    shop.reaches(first, "done")
    again = shop.tap(second, "confirm")
    assert (again.state, "E1 has run it" in again.text, len(runs(shop))) == ("planned", True, 1)
    shop.tap(again, "confirm")
    assert len(runs(shop)) == 2


def test_a_task_that_has_ended_keeps_no_copy_of_the_job(practice_bot):
    add_cron_job(practice_bot.sandbox, "settlement", script="settle --partner acme")
    card = practice_bot.tap(order(practice_bot), "confirm")
    succeed(practice_bot)
    practice_bot.reaches(card, "done")
    practice_bot.wait(15)
    with practice_bot.app.store.read() as tx:
        assert "acme" not in tx.tasks.get(1).model_dump_json()
