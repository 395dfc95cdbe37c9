"""The API on the whole pipeline, beside Slack, in one thread and on a virtual clock."""

import json
import sqlite3
from contextlib import closing

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from bot.cli.main import cli
from bot.ingress.api import tokens
from bot.ingress.api.routes import api_app
from bot.ingress.web import web_app
from bot.store import database
from tests.support import rig
from tests.support.served import ADMIN, DEVELOPER, OTHER_ADMIN, VIEWER

SCALE = {"action": "scale", "service": "cart", "replicas": 5}


class Caller:
    def __init__(self, bot, staff_id=None, lifetime_s=None):
        self.bot, self.secret = bot, "none"
        if staff_id:
            with bot.app.store.write() as tx:
                self.token, self.secret = tokens.create(tx, bot.app.guard.staff[staff_id], "", lifetime_s)
        web = web_app([], dict, bytes, api=api_app(bot.app, lambda: False))
        self.http = TestClient(web, "http://127.0.0.1/api/v1", headers={"authorization": f"Bearer {self.secret}"})

    def send(self, what, key=None, **more):
        body = {"text" if isinstance(what, str) else "intent": what, **more}
        return self.http.post("/requests?wait=0", json=body, headers={"idempotency-key": key} if key else {})

    def ask(self, what, key=None, **more):
        sent = self.send(what, key, **more)
        assert sent.status_code in (200, 202), sent.text
        self.bot.drain()
        return self.http.get(f"/requests/{sent.json()['id']}?wait=0").json()

    def decide(self, action, task="E1", **body):
        response = self.http.post(f"/tasks/{task}/{action}", json=body)
        self.bot.drain()
        return response

    def task(self, task="E1"):
        return self.http.get(f"/tasks/{task}").json()

    def reaches(self, state, task="E1"):
        return self.bot.sandbox.until(lambda: self.bot.drain() or ((now := self.task(task))["state"] == state and now))

    def listed(self, query=""):
        return [task["id"] for task in self.http.get(f"/tasks?{query}").json()["tasks"]]


@pytest.fixture
def bot(practice_bot):
    practice_bot.sandbox.deploy("cart", 4, prints="a line of the log")
    return practice_bot


@pytest.fixture
def admin(bot):
    return Caller(bot, ADMIN)


def test_the_api_is_off_until_the_command_has_made_a_token_and_only_its_hash_is_kept(bot):
    nobody = Caller(bot).http
    before = [nobody.get("/openapi.json"), nobody.get("/tasks"), nobody.post("/requests", content="{")]
    assert [each.status_code for each in before] == [404] * 3

    created = CliRunner().invoke(cli, ["token", "create", ADMIN, "--expires", "never", "--config", str(bot.file)])
    secret = created.stdout.strip()

    after = [nobody.get("/openapi.json"), nobody.get("/tasks"), nobody.post("/requests", content="{")]
    assert [each.status_code for each in after] == [200, 401, 401]
    assert nobody.get("/tasks", headers={"authorization": f"Bearer {secret}"}).status_code == 200
    bot.say(f"我的令牌是{secret}")
    assert [(entry["staff"], entry["action"]) for entry in bot.audit(kind="token")] == [(ADMIN, "create")]
    with closing(sqlite3.connect(bot.app.site.sqlite_file)) as connection:
        assert secret[-64:] not in "".join(connection.iterdump())


def test_access_ends_with_revocation_expiry_or_leaving_the_staff(bot):
    revoked, brief, leaver = Caller(bot, ADMIN), Caller(bot, ADMIN, 60), Caller(bot, DEVELOPER)
    assert [each.http.get("/tasks").status_code for each in (revoked, brief, leaver)] == [200] * 3

    with bot.app.store.write() as tx:
        tokens.revoke(tx, revoked.token)
    bot.sandbox.sleep(60)
    bot.write_config(staff=[person for person in rig.STAFF if person["id"] != DEVELOPER])
    bot.reload()

    for caller, cause in ((revoked, "revoked"), (brief, "expired"), (leaver, "not on the staff list")):
        response = caller.http.get("/tasks")
        assert (response.status_code, cause in response.text) == (401, True)


def test_a_typed_intent_writes_only_once_its_very_revision_is_confirmed(bot, admin):
    assert admin.ask(SCALE | {"reason": "password=hunter2"})["task"]["may_confirm"]
    admin.decide("reject", revision=1, feedback="make it 6")

    assert admin.decide("confirm", revision=1).status_code == 409
    assert bot.replicas("cart") == 4
    assert admin.decide("confirm", revision=2).json()["state"] == "running"
    assert admin.reaches("done")["verified"]
    assert bot.replicas("cart") == 6
    assert {"request", "verdict", "tap", "write", "outcome"} == {each["kind"] for each in bot.audit(task="E1")}
    with closing(sqlite3.connect(bot.app.site.sqlite_file)) as connection:
        assert "hunter2" not in "".join(connection.iterdump())


def test_a_key_belongs_to_one_person_and_one_request(bot, admin):
    other = Caller(bot, OTHER_ADMIN)
    admin.send(SCALE, "deploy-7")

    assert admin.ask(SCALE, "deploy-7") == admin.ask(SCALE, "deploy-7")
    assert admin.send(SCALE | {"replicas": 6}, "deploy-7").status_code == 409
    assert admin.listed() == ["E1"]
    assert other.http.get("/requests/deploy-7").status_code == 404
    assert other.ask("restart cart", "deploy-7")["task"]["id"] == "E2"


def test_only_requests_of_one_conversation_can_refer_to_each_other(admin):
    admin.ask("scale cart to 5")
    assert admin.ask("make it 6")["outcome"] != "decided"
    assert admin.ask("restart it")["task"]["question"]
    assert admin.task()["revision"] == 1

    admin.ask("status cart", conversation="mine")
    assert "cart" in admin.ask("restart it", conversation="mine")["task"]["card"]["title"]


@pytest.mark.parametrize("way", ["token", "chat"])
def test_a_second_person_confirms_what_its_author_cannot(bot, admin, way):
    task = admin.ask(SCALE | {"replicas": 1})["task"]
    assert (task["may_confirm"], task["approvers"]) == (False, ["Second on-call (E1005)"])
    assert Caller(bot, ADMIN).decide("confirm", revision=1).status_code == 409
    assert Caller(bot, VIEWER).decide("confirm", revision=1).status_code == 409
    bot.say("confirm E1.1", rig.ADMIN)
    assert admin.task()["state"] == "planned"

    if way == "token":
        Caller(bot, OTHER_ADMIN).decide("confirm", revision=1)
    else:
        assert "4 → 1" in bot.say("show E1", rig.OTHER_ADMIN).text
        bot.say("confirm E1.1", rig.OTHER_ADMIN)

    admin.reaches("done")
    assert bot.replicas("cart") == 1


def test_the_admins_hear_once_of_a_card_that_waits_for_someone_else(bot, admin):
    admin.ask(SCALE)
    admin.ask(SCALE | {"replicas": 1}, "once")
    admin.ask(SCALE | {"replicas": 1}, "once")

    (notice,) = bot.slack.shown(rig.ADMINS_CHANNEL)
    assert all(words in notice.text for words in ("4 → 1", "Second on-call", "show E2"))


def test_a_second_person_keeps_sight_of_a_task_that_is_planned_anew(bot, admin):
    other = Caller(bot, OTHER_ADMIN)
    admin.ask(SCALE | {"replicas": 1})
    admin.ask({"action": "scale", "service": "cart"})
    bot.sandbox.patch("Deployment", "cart", {"spec": {"replicas": 6}})
    other.http.post("/tasks/E1/confirm", json={"revision": 1})

    assert bot.step("task")
    assert (other.task()["state"], other.listed()) == ("asking", ["E1"])
    assert other.decide("confirm", revision=1).status_code == 409
    assert (other.task()["revision"], other.task()["may_confirm"]) == (2, True)


@pytest.mark.parametrize(("outage_s", "verified"), [(30, True), (600, False)])
def test_a_second_look_that_the_cluster_did_not_answer_settles_nothing(bot, admin, outage_s, verified):
    admin.ask(SCALE)
    admin.decide("confirm", revision=1)
    admin.reaches("done")
    with bot.sandbox.outage():
        bot.wait(15)
        assert not admin.task()["settled"]
        bot.sandbox.sleep(outage_s)
        bot.drain()
    bot.wait(40)
    assert (admin.task()["settled"], admin.task()["verified"]) == (True, verified)


def test_a_temporary_change_is_extended_once_and_recovered(bot, admin):
    admin.ask(SCALE | {"duration_s": 600})
    admin.decide("confirm", revision=1)
    ends_at = admin.reaches("holding")["ends_at"]

    assert [admin.decide("extend", revision=1, duration_s=60).status_code for _ in range(2)] == [200, 409]
    assert admin.task()["ends_at"] == ends_at + 60
    assert admin.http.post("/tasks/E1/recover").status_code == 200
    admin.reaches("done")
    assert bot.replicas("cart") == 4


def test_a_question_and_its_logs_are_for_the_asker_alone(bot, admin):
    bot.sandbox.deploy("cart", namespace=bot.staging, prints="a line of the log")
    other = Caller(bot, OTHER_ADMIN)
    assert len(admin.ask("logs cart")["task"]["choices"]) == 2
    assert other.decide("answer", revision=1, choice=0).status_code == 404
    assert admin.decide("answer", revision=1, choice=2).status_code == 409

    admin.decide("answer", revision=1, choice=0)

    assert "a line of the log" in admin.task()["answer"]["excerpt"]
    assert (other.listed(), other.http.get("/tasks/E1/events").status_code) == ([], 404)
    assert Caller(bot, VIEWER).ask("logs cart in staging")["outcome"] == "refused"


def test_tasks_are_listed_by_state_and_by_page(bot, admin):
    bot.say("restart cart")
    admin.ask(SCALE | {"dry_run": True})
    admin.ask(SCALE)

    assert admin.listed("state=planned") == ["E3", "E1"]
    assert admin.http.get("/tasks?limit=2").json()["next"] == "E2"
    assert admin.listed("before=E2") == ["E1"]


def test_the_pace_limit_spends_no_key_and_holds_back_no_ending(bot, admin):
    bot.set_policy("limits.yaml", "requests_per_minute: 2")
    bot.say("status cart")
    admin.ask(SCALE, "first")

    assert admin.send("status cart", "later").status_code == 429
    assert admin.send(SCALE, "first").status_code == 200
    assert admin.ask("stop")["outcome"] == "answered"
    assert [admin.decide("confirm", revision=9).status_code for _ in range(3)] == [409, 409, 429]
    assert admin.decide("recover").status_code == 409
    bot.sandbox.sleep(61)
    assert admin.ask("status cart", "later")["outcome"] == "answered"


def test_nothing_is_acknowledged_while_the_database_takes_no_write(bot, admin, monkeypatch):
    monkeypatch.setattr(database, "WAIT_S", 0.01)
    with bot.app.store.write():
        assert admin.send(SCALE, "once").status_code == 503
    assert admin.http.get("/requests/once").status_code == 404


def test_bad_input_is_told_its_cause_and_stores_nothing(bot, admin):
    cases = {
        json.dumps({"text": "x" * 4001}): (422, "4000"),
        json.dumps({"text": "x" * 2**20}): (413, "Large"),
        json.dumps({"text": "status cart", "intent": SCALE}): (422, "either"),
        json.dumps({"intent": SCALE | {"replicas": True}}): (422, "replicas"),
        json.dumps({"intent": SCALE | {"replicas_delta": 1}}): (422, "only one of"),
        json.dumps({"intent": SCALE | {"service": "cart,metadata.name!=x"}}): (422, "service"),
        json.dumps({"intent": {"action": "restart", "duration_s": 60}}): (422, "restart takes no duration_s"),
        json.dumps({"intent": {"action": "confirm"}}): (422, "action"),
        json.dumps({"text": "\ud800"}): (422, "text"),
        json.dumps({"\ud800": 1}): (422, "body"),
        "[" * 100_000: (400, "body"),
    }
    for body, (status, cause) in cases.items():
        response = admin.http.post("/requests", content=body, headers={"content-type": "application/json"})
        assert (response.status_code, cause in response.text) == (status, True), response.text
    assert not bot.step("message")


def test_an_incomplete_or_odd_intent_gets_a_question_or_a_refusal(admin):
    inject = {"action": "inject", "service": "cart"}
    for intent, state in [
        ({"action": "scale"}, "asking"),
        ({"action": "scale", "service": "cart"}, "asking"),
        (SCALE | {"replicas": 51}, "refused"),
        (SCALE | {"cluster": "nowhere"}, "refused"),
        (SCALE | {"namespace": "kube-system"}, "refused"),
        (SCALE | {"service": "carts"}, "refused"),
        (inject | {"fault": "no-such"}, "asking"),
        (inject | {"fault": "pod-kill", "percent": 5}, "refused"),
        ({"action": "inject", "node": "nowhere", "fault": "pod-kill"}, "refused"),
    ]:
        assert admin.ask(intent)["task"]["state"] == state, intent
