"""Each task's trace, in chat and on the command line."""

import json

import pytest
from typer.testing import CliRunner

from bot.cli.main import cli
from bot.runtime import housekeeping
from tests.support.rig import DEVELOPER, OTHER_ADMIN, VIEWER


@pytest.fixture
def bot(practice_bot):
    practice_bot.sandbox.deploy("cart")
    return practice_bot


@pytest.fixture
def scaled(bot):
    card = bot.tap(
        bot.say("scale cart to 8 for 30s, flash sale", DEVELOPER),
        "reject",
        DEVELOPER,
        "make it 4",
    )
    return bot.reaches(bot.tap(card, "confirm"), "done")


def muster(bot, *arguments):
    return CliRunner().invoke(cli, [*arguments, "--config", str(bot.file)])


def test_a_trace_links_each_thing_done_to_the_tap_and_the_request_behind_it(bot, scaled):
    events = [json.loads(line) for line in muster(bot, "show", "e1", "--format", "jsonl").stdout.splitlines()]
    by_id, told = {each["id"]: each for each in events}, [each for each in events if each["kind"] != "measured"]
    assert [each["kind"] for each in told] == [
        *("heard", "read", "decided") * 2,
        *("heard", "did", "decided", "decided", "did", "decided"),
    ]
    applied, undone = (each for each in events if each["kind"] == "did")
    assert (applied["data"]["after"], undone["data"]["after"]) == ({"spec.replicas": 4}, {"spec.replicas": 2})
    assert told[1]["data"]["cart:spec.replicas"] == 2
    tap = by_id[applied["parent"]]
    assert (tap["said"]["en"], tap["parent"], applied["cause"]) == ("On-call (E1001) confirmed E1.2", 1, tap["id"])
    assert by_id[undone["cause"]]["said"]["en"] == "Undoing. Its time is up."
    assert {each["version"] for each in events} == {1}


def test_a_trace_holds_nothing_of_a_pod_template_but_its_images(bot):
    bot.sandbox.deploy("payment-gateway", prints="hunter2")
    bot.run("restart payment-gateway")
    trace = muster(bot, "show", "E1", "--json").stdout
    assert ("Applied" in trace, "hunter2" in trace) == (True, False)


def test_show_in_chat_has_the_timeline(bot, scaled):
    text = bot.say("show E1", VIEWER).text
    assert all(row in text for row in ("Developer (E1003) answered: make it 4", "Applied: a change to Deployment cart"))


def test_replay_prints_the_trace_at_its_own_pace_and_writes_nothing(bot, scaled, monkeypatch):
    pauses, before = [], bot.sandbox.get("Deployment", "cart")
    monkeypatch.setattr("bot.cli.traces.time.sleep", pauses.append)
    assert muster(bot, "replay", "E1", "--speed", "10").stdout == muster(bot, "show", "E1").stdout
    assert 3 <= sum(pauses) <= 4
    assert bot.sandbox.get("Deployment", "cart") == before


def test_the_report_has_the_chart_and_keeps_text_as_text(bot):
    card = bot.say("inject 50% cpu into cart for 20s, because of <script>alert</script> errors")
    bot.reaches(bot.tap(card, "confirm", OTHER_ADMIN), "done")
    page = muster(bot, "show", "E1", "--format", "html").stdout
    assert all(f'<circle class="{phase}"' in page for phase in ("before", "during", "after"))
    assert ("&lt;script&gt;" in page, "<script" in page) == (True, False)


def test_tasks_lists_them_and_an_unknown_one_is_named(bot, scaled):
    assert [(row["task"], row["state"]) for row in json.loads(muster(bot, "tasks", "--json").stdout)] == [
        ("E1", "done")
    ]
    assert muster(bot, "show", "E9").stderr == "muster: there is no task E9; `muster tasks` lists them\n"


def test_rerun_is_a_fresh_card_under_the_rights_of_whoever_asks(bot, scaled):
    bot.sandbox.patch("Deployment", "cart", {"spec": {"replicas": 3}})
    card = bot.say("rerun E1")
    assert (card.state, card.task, "3 → 4" in card.text, "flash sale" in card.text) == ("planned", "E2", True, False)
    assert bot.say("重跑 E1", VIEWER).state == "refused"
    assert bot.replicas("cart") == 3


def test_old_messages_and_figures_are_pruned_but_no_record_and_nothing_unfinished(bot, scaled):
    bot.sandbox.deploy("payment-gateway")
    bot.run("scale payment-gateway to 3 for 1h", until="holding")
    with bot.sandbox.outage():
        bot.sandbox.sleep(31 * 86400)
        bot.say("whoami")
        audited = bot.audit()
        housekeeping.start_pruning(bot.app)
        bot.drain("pruning")
    with bot.app.store.read() as tx:
        assert [message.text for _, message in tx.inbox.latest("slack", 9)] == ["whoami"]
        done, undoing = tx.tasks.get(1), tx.tasks.get(2)
        assert (tx.outbox.card(done.mark), tx.outbox.card(undoing.mark).state) == (None, "undoing")
        assert [{event.kind for event in tx.traces.of(number)} >= {"measured"} for number in (1, 2)] == [False, True]
    assert bot.audit() == audited
    assert "Applied" in muster(bot, "show", "E1").stdout
