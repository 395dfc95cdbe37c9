"""Where advice or a count could be confidently wrong."""

import json
from zoneinfo import ZoneInfo

from bot.execution.executor import SECOND_LOOK_AFTER_S
from bot.memory.history import every_incident, import_incidents, read_history
from bot.memory.recall import trouble_of
from bot.memory.records import record_of
from tests.support.alerts import Monitor, alert
from tests.support.fake_slack import CHANNEL
from tests.support.rig import ADMINS_CHANNEL, DEVELOPER, OTHER_ADMIN
from tests.support.sandbox import deployment


def imported(chat, text):
    (chat.folder / "history").write_text(text)
    return import_incidents(chat.app.store, read_history(chat.folder / "history", ZoneInfo("UTC")).incidents)


def test_a_group_that_moves_to_another_workload_takes_no_advice_along(chat, monitor, fire):
    chat.sandbox.deploy("cart")
    monitor.release()
    monitor.remember_the_sample()
    first = fire(payments := monitor.about_payments())
    chat.sandbox.sleep(120)
    second = fire(
        monitor.resolved(payments), alert(chat.sandbox.now(), namespace=chat.sandbox.namespace, deployment="cart")
    )
    monitor.send(payments)  # a late delivery
    assert (first.actions, chat.now_showing(first).actions, "· cart" in second.text) == (["try"], [], True)
    assert [(each.service, each.state) for each in monitor.incidents()] == [
        ("payment-gateway", "resolved"),
        ("cart", "open"),
    ]


def test_neither_a_suggestion_nor_a_rerun_brings_back_a_release_that_was_rolled_back(chat, monitor, fire):
    monitor.release()
    monitor.remember_the_sample()
    chat.run("rollback payment-gateway")
    chat.sandbox.sleep(20)
    card = fire()
    assert ("try" in card.actions, "one that was rolled back" in card.text) == (False, True)
    assert chat.say("try INC-21 rollback").task is None
    assert chat.say("rerun E1").state == "refused"


def test_an_alert_just_after_a_drill_is_the_drills_until_it_outlasts_it(chat, monitor, fire):
    chat.run("inject 50% cpu into payment-gateway for 20s", confirmer=OTHER_ADMIN)
    chat.sandbox.sleep(15)
    fire()
    assert monitor.incidents()[0].is_of_a_drill
    assert "INC-1" in chat.say("diagnose payment-gateway").text
    chat.sandbox.sleep(900)
    chat.drain()
    assert not monitor.incidents()[0].is_of_a_drill


def test_one_action_under_two_alerts_is_one_sample(chat, monitor, fire):
    fire()
    fire(monitor.about_payments(name="Http5xx"), group="two")
    chat.run("restart payment-gateway")
    assert [len(each.attempts) for each in monitor.incidents()] == [1, 0]


def test_a_suggestion_is_answered_in_the_channel_where_it_was_taken(chat, monitor, fire):
    monitor.release()
    monitor.remember_the_sample()
    card = fire()
    chat.say("try INC-21 rollback", DEVELOPER, channel=ADMINS_CHANNEL)
    chat.tap(card, "try")
    assert chat.slack.shown(CHANNEL)[-1].state == "planned"


def test_a_sheet_with_a_row_for_each_action_loses_none(chat):
    rows = [f"INC-5,2026-08-01 16:20,cart,HighErrorRate,{tried}" for tried in ("restart,failed", "rollback,worked")]
    assert imported(chat, "\n".join(["id,started_at,service,alert,action,result", *rows])) == 1
    assert [each.results for each in every_incident(chat.app.store)] == [{"restart": "failed", "rollback": "worked"}]


def test_an_export_is_not_imported_again_after_its_alert_was_reworded(chat, monitor, fire):
    fire(fired := monitor.about_payments())
    export = json.dumps(record_of(monitor.incidents()[0]))
    monitor.send(fired | {"annotations": {"summary": "15% of requests end in 5xx"}})
    assert imported(chat, export) == 0


def test_a_huge_imported_id_leaves_new_ones_short(chat, fire):
    imported(chat, "id,started_at,service,alert,actions\nINC-99999999,2026-08-02,cart,X,restart: worked")
    assert "INC-2" in fire().text


def test_alert_names_that_differ_in_a_number_are_different_troubles():
    assert trouble_of("Http401", "", "") != trouble_of("Http404", "", "")


def test_a_bad_release_that_comes_again_is_dated_anew(real_bot):
    bot = real_bot
    monitor = Monitor(bot, f"slack:{CHANNEL}")
    manifest = deployment("payment-gateway", replicas=1)
    manifest["spec"]["strategy"] = {"type": "Recreate"}
    bot.sandbox.create(manifest)
    bot.sandbox.settle("payment-gateway")
    monitor.release()
    bot.run("rollback payment-gateway")
    bot.wait(SECOND_LOOK_AFTER_S + 1)  # or the rollback's own notice, that it did not stick, could come first
    monitor.release()
    diagnosis = bot.say("diagnose payment-gateway").text
    assert "Revision 4 rolled out" in diagnosis.splitlines()[2], diagnosis


def test_a_bad_release_that_comes_again_is_rolled_back_without_a_false_warning(chat, monitor):
    monitor.release()
    chat.run("rollback payment-gateway")
    monitor.release()
    plan = chat.say("rollback payment-gateway")
    assert (plan.state, "rolled away from" in plan.text) == ("planned", False)


def test_the_card_shows_how_things_are_once_a_change_has_ended(chat, fire):
    card = fire()
    chat.run("scale payment-gateway to 3")
    assert "3/3" in chat.shows(card, "3/3", 10).text
