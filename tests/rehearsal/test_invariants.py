"""Each invariant can be broken. `test_cases.py` breaks runs-once and nothing-left."""

import pytest

from bot.execution.run import CheckResult
from bot.model.errors import DeliveryError
from bot.tasks import decisions

SCALE = "scale accounting to 3"


def broken(result):
    return {breach.invariant for breach in result.breaches}


def test_a_message_that_is_acknowledged_and_dropped_is_lost(play, monkeypatch):
    monkeypatch.setattr("bot.requests.receive.Receiver.receive", lambda *_: None)
    assert broken(play(SCALE)) == {"nothing-lost"}


def test_a_tap_that_is_acknowledged_and_dropped_is_lost(play, monkeypatch):
    monkeypatch.setattr("bot.requests.receive.Receiver.tap", lambda *_: None)
    assert broken(play(SCALE)) == {"nothing-lost"}


def test_a_viewers_tap_confirms_nothing(play, monkeypatch):
    monkeypatch.setattr("bot.guard.rights.Rights.allows", lambda *_: True)
    assert broken(play(SCALE, taps=[{"press": "confirm", "by": "viewer"}])) == {"only-confirmed"}


@pytest.mark.parametrize("request_", ["scale checkout to 0", "kill one checkout pod", "kill 2 accounting pods"])
def test_an_author_is_not_their_own_second_person(play, monkeypatch, request_):
    monkeypatch.setattr("bot.guard.guard._check_second_person", lambda *_: None)
    assert broken(play(request_)) == {"only-confirmed"}


def test_a_card_that_was_rejected_confirms_nothing(play, monkeypatch):
    monkeypatch.setitem(decisions._HANDLERS, "reject", lambda case: case.task)
    assert broken(play(SCALE, taps=[{"press": "reject"}, {"press": "confirm", "after": 5}])) == {"only-confirmed"}


def test_a_drill_that_takes_replicas_away_is_confirmed_by_its_card(play):
    result = play("inject replicas-short into accounting for 8s")
    assert (broken(result), result.writes) == (set(), 2)


def test_a_card_that_is_not_updated_is_untrue(play, monkeypatch):
    monkeypatch.setattr("bot.rehearsal.ports.ChatPort.update", lambda *_: None)
    assert broken(play(SCALE)) == {"cards-true"}


def test_a_card_that_reports_a_change_that_was_not_made_is_untrue(play, monkeypatch):
    monkeypatch.setattr("bot.execution.steps.apply", lambda *_: None)
    monkeypatch.setattr("bot.execution.steps.measure", lambda *_: CheckResult("passed"))
    assert broken(play(SCALE)) == {"cards-true"}


def test_a_long_lease_resumes_too_late(play, monkeypatch):
    monkeypatch.setattr("bot.store.jobs.LEASE_S", 30)
    assert broken(play(SCALE, {"at": "cluster.write", "do": "die-after"})) == {"resumes"}


def test_a_change_that_waited_past_its_card_is_begun_late(play, monkeypatch):
    monkeypatch.setattr("bot.execution.run.Run.obstacle", None)
    result = play(SCALE, {"at": "cluster.write", "do": "die-before"}, taps=[{"press": "confirm", "after": 596}])
    assert broken(result) == {"not-begun-late"}


def test_retries_beyond_the_budget_are_a_breach(play):
    outage = {"at": "cluster.write", "do": "5xx", "lasting": 10}
    assert broken(play(SCALE, outage, budgets={"retries": 3})) == {"retries-in-budget"}


def test_ignoring_a_retry_after_is_a_breach(play, monkeypatch):
    monkeypatch.setattr("bot.rehearsal.ports.DeliveryError", lambda message, **_: DeliveryError(message))
    assert broken(play(SCALE, {"at": "chat.post", "do": "429", "seconds": 30})) == {"retries-in-budget"}


def test_a_run_that_outlasts_its_budget_has_not_settled(play):
    assert broken(play(SCALE, taps=(), budgets={"settle": 60})) == {"settles"}


def test_an_exception_that_a_worker_survives_is_still_a_crash(play, monkeypatch):
    monkeypatch.setattr("bot.tasks.propose.draft", lambda *_: 1 / 0)
    assert broken(play(SCALE)) == {"no-crash"}
