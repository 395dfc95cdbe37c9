"""A stored row that is strange or broken harms no other, and one that has ended holds no pod template."""

import json
import sqlite3
from contextlib import closing

import pytest

from bot.cards import posting
from bot.ingress.api import views
from bot.store.repository import FORMAT
from tests.support.alerts import Monitor
from tests.support.fake_slack import CHANNEL
from tests.support.rig import ADMINS_CHANNEL
from tests.support.sandbox import IMAGE, NEXT_IMAGE, deployment

BREAKAGES = {
    "cut-short": lambda body: body[:-20],
    "empty": lambda body: "",
    "not-an-object": lambda body: "[]",
    "newer-format": lambda body: json.dumps(json.loads(body) | {"format": FORMAT + 1}),
    "wrong-value": lambda body: json.dumps(json.loads(body) | {"state": "s3cret-state"}),
}


@pytest.fixture
def bot(practice_bot):
    for name in ("cart", "ledger", "search"):
        practice_bot.sandbox.deploy(name, replicas=3, namespace=practice_bot.staging)
    return practice_bot


def rewrite(bot, table, where, change, column="body"):
    """Return what the row held."""
    with closing(sqlite3.connect(bot.folder / "data" / "muster.db")) as database, database:
        (body,) = database.execute(f"SELECT {column} FROM {table} WHERE {where}").fetchone()
        database.execute(f"UPDATE {table} SET {column} = ? WHERE {where}", [change(body)])
    return body


def told_admins(bot):
    return [card.text for card in bot.slack.shown(ADMINS_CHANNEL)]


def test_a_key_that_a_later_release_added_is_ignored(bot):
    def with_new_keys(body):
        task = json.loads(body)
        task["plan"]["steps"][0]["new"] = task["plan"]["new"] = task["intent"]["new"] = 1
        return json.dumps(task)

    card = bot.run("scale cart to 4 for 1m", until="holding")
    rewrite(bot, "tasks", "number = 1", with_new_keys)
    bot.reaches(card, "done")
    assert (bot.replicas("cart", bot.staging), told_admins(bot)) == (3, [])


@pytest.mark.parametrize("breakage", BREAKAGES.values(), ids=BREAKAGES)
def test_a_task_that_cannot_be_read_stops_no_other_and_calls_for_help_once(bot, breakage):
    lost = bot.run("inject a bad image into cart for 5m", until="holding")
    other = bot.run("inject a bad image into ledger for 5m", until="holding")
    sound = rewrite(bot, "tasks", "number = 1", breakage)
    bot.wait(40)
    (call,) = told_admins(bot)
    assert ("E1 cannot be read" in call, "muster recover --force" in call, "s3cret" in call) == (True, True, False)
    assert bot.slack.shown(CHANNEL)[-1].text == call

    bot.run("restart search")
    assert "E2" in bot.say("tasks").text
    for words in ("recover E1", "show E1", "rerun E1"):
        assert "E1 cannot be read" in bot.say(words).text
    assert "NOT ended, as the stored record cannot be read: E1" in bot.say("stop").text
    bot.reaches(other, "done")

    rewrite(bot, "tasks", "number = 1", lambda _: sound)
    bot.reaches(lost, "done", 400)
    assert (
        bot.sandbox.get("Deployment", "cart", bot.staging)["spec"]["template"]["spec"]["containers"][0]["image"]
        == IMAGE
    )


def test_a_page_of_tasks_goes_on_past_one_that_cannot_be_read(bot):
    for name in ("cart", "ledger", "search", "cart"):
        bot.say(f"restart {name}")
    rewrite(bot, "tasks", "number = 3", BREAKAGES["cut-short"])
    page = views.page(bot.app, bot.app.guard.staff["E1001"], None, (), 2)
    assert ([task.id for task in page.tasks], page.next) == (["E4", "E2"], "E2")


@pytest.mark.parametrize(
    ("table", "where", "column", "name"),
    [
        ("schedules", "number = 1", "body", "S1"),
        ("incidents", "number = 1", "body", "INC-1"),
        ("traces", "task = 2 AND id = (SELECT max(id) FROM traces WHERE task = 2)", "body", "of E2"),
        ("inbox", "id = (SELECT max(id) FROM inbox)", "message", "of message"),
    ],
)
def test_nor_does_any_other_kind_of_row(bot, table, where, column, name):
    monitor = Monitor(bot, f"slack:{CHANNEL}")
    monitor.send(monitor.about_payments())
    bot.tap(bot.say("every day 17:00 kill one search pod"), "confirm")
    held = bot.run("scale cart to 4 for 1m", until="holding")
    bot.deliver(bot.slack.mention("whoami"))
    rewrite(bot, table, where, BREAKAGES["cut-short"], column)
    bot.start()
    bot.drain()
    assert bot.say("schedules")
    bot.run("restart ledger")
    bot.reaches(held, "done")
    bot.drain()
    assert bot.replicas("cart", bot.staging) == 3
    assert [call for call in told_admins(bot) if "cannot be read" in call and name in call]


@pytest.mark.parametrize("headline", [{"key": "from.a.later.release", "values": {}}, {"key": "scale", "values": {}}])
def test_a_phrase_with_no_wording_does_not_block_the_undo(bot, headline):
    def with_strange_phrases(body):
        task = json.loads(body)
        task["plan"]["headline"], task["progress"]["remarks"] = headline, [headline]
        return json.dumps(task)

    bot.may_crash = True
    card = bot.run("scale cart to 4 for 1m", until="holding")
    rewrite(bot, "tasks", "number = 1", with_strange_phrases)
    assert "no words for" in bot.reaches(card, "done").text
    assert bot.replicas("cart", bot.staging) == 3


def test_a_card_that_cannot_be_drawn_blocks_no_undo_and_cannot_be_confirmed(bot, monkeypatch):
    bot.may_crash = True
    card = bot.run("scale cart to 4 for 1m", until="holding")
    monkeypatch.setattr(posting, "task_card", lambda *_: 1 / 0)
    assert "E1 is done. Its card could not be drawn" in bot.reaches(card, "done").text
    assert bot.replicas("cart", bot.staging) == 3
    unseen = bot.say("restart ledger")
    assert (unseen.state, unseen.actions) == ("failed", [])


def test_a_task_that_has_ended_keeps_no_variable_of_a_pod_template(bot):
    for image, value in ((IMAGE, "first-literal"), (NEXT_IMAGE, "second-literal")):
        template = deployment("cart", image=image, prints=value)["spec"]["template"]
        bot.sandbox.patch("Deployment", "cart", {"spec": {"template": template}}, bot.staging)
        bot.sandbox.settle("cart", bot.staging)
    for words in ("roll back cart", "restart cart", "kill one cart pod", "inject a bad image into cart for 30s"):
        bot.run(words)
    bot.tap(bot.say("restart cart"), "reject")
    bot.say("plan restart cart")
    expiring = bot.say("roll back cart")
    bot.sandbox.sleep(3600)
    bot.reaches(expiring, "expired")
    bot.close()
    assert b"-literal" not in (bot.folder / "data" / "muster.db").read_bytes()
