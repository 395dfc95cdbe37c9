"""Each fault does what its name says, and what rehearsals have found in the product stays fixed."""

import json

import pytest

from bot.rehearsal.ports import GARBAGE

SCALE = "scale accounting to 3"


def events(result, name):
    return [event for event in map(json.loads, result.trace.splitlines()) if event["event"] == name]


def reads_before(result, event):
    return sum(read["n"] < event["n"] for read in events(result, "cluster.read"))


@pytest.mark.parametrize(
    ("fault", "received"),
    [
        ({"do": "timeout-before"}, [(5, 200)]),
        ({"do": "timeout-after"}, [(0, 200)]),
        ({"do": "twice"}, [(0, 200), (0, 409)]),
        ({"do": "late", "seconds": 20}, [(5, 200), (25, 409)]),
        ({"do": "die-before"}, [(10, 200)]),
        ({"do": "delay", "seconds": 40}, [(10, 200), (40, 409)]),
        ({"do": "truncated"}, [(0, 200)]),
    ],
)
def test_a_write_under_a_fault_has_its_effect_once(play, fault, received):
    result = play(SCALE, {"at": "cluster.write", **fault})
    assert [(write["t"], write["status"]) for write in events(result, "cluster.write")] == received
    assert (result.breaches, result.states, result.writes) == ((), ("done",), 1)


@pytest.mark.parametrize(("idempotent", "copies"), [(True, 0), (False, 1)])
def test_a_post_whose_answer_is_lost_is_counted_where_it_shows_twice(play, idempotent, copies):
    result = play(SCALE, {"at": "chat.post", "do": "timeout-after"}, taps=(), idempotent_posts=idempotent)
    assert (result.breaches, result.extra_copies) == ((), copies)


def test_a_message_that_could_not_be_stored_is_sent_again(play):
    result = play(SCALE, {"at": "store", "do": "reset", "lasting": 5})
    assert [message["t"] for message in events(result, "message")] == [0, 1, 11]
    assert (result.breaches, result.states) == ((), ("done",))


def test_a_delayed_message_is_overtaken(play):
    result = play("status accounting", {"at": "delivery.message", "do": "delay"}, then=[{"say": "help", "at": 1}])
    assert [message["request"] for message in events(result, "message")] == [2, 1]


@pytest.mark.parametrize("seed", range(len(GARBAGE)))
def test_an_unreadable_answer_is_a_cluster_that_did_not_answer(play, seed):
    result = play("scale accounting in staging to 3", {"at": "cluster.read", "do": "malformed"}, seed=seed)
    assert result.breaches == ()
    assert "answer could not be read" in result.trace


def test_conflicts_that_go_on_are_retried_ever_more_seldom(play):
    result = play(SCALE, {"at": "cluster.write", "do": "409", "lasting": 30})
    assert (result.breaches, result.states) == ((), ("done",))


def test_an_undo_is_not_skipped_on_the_word_of_a_stale_read(play):
    say = "scale accounting to 3 for 8s"
    undo = events(calm := play(say), "cluster.write")[-1]
    result = play(say, {"at": "cluster.read", "do": "stale", "call": reads_before(calm, undo)})
    assert (result.breaches, result.states, result.writes) == ((), ("done",), 2)


def test_a_write_in_doubt_is_not_given_up_on_the_word_of_a_stale_read(play):
    then = [{"say": "scale accounting to 4 for 20s", "at": 30, "taps": [{"press": "confirm"}]}]
    lost = {"at": "cluster.write", "do": "timeout-after", "call": 2}
    write = events(calm := play(SCALE, lost, then=then), "cluster.write")[1]
    result = play(SCALE, lost, {"at": "cluster.read", "do": "stale", "call": reads_before(calm, write) + 1}, then=then)
    assert (result.breaches, result.states, result.writes) == ((), ("done", "done"), 3)


def test_a_fault_is_not_taken_for_one_that_never_began_on_the_word_of_a_stale_read(play, monkeypatch):
    monkeypatch.setattr("bot.execution.faults.START_WINDOW_S", 2)  # the hazard begins once that is over
    say, taps = "inject 80% cpu into accounting for 5m", [{"press": "confirm"}, {"press": "recover", "after": 8}]
    ending = events(calm := play(say, taps=taps), "tap")[-1]
    result = play(say, {"at": "cluster.read", "do": "stale", "call": reads_before(calm, ending) + 1}, taps=taps)
    assert (result.breaches, result.states) == ((), ("done",))


@pytest.mark.parametrize("fault", ["dropped", "stalled", "410", "truncated"])
def test_a_change_is_verified_and_undone_whatever_happens_to_the_watches(play, fault):
    result = play(f"{SCALE} for 30s", {"at": "watch", "do": fault, "lasting": 70})
    assert [event["do"] for event in events(result, "fault")][:1] == [fault]
    assert (result.breaches, result.states, result.writes) == ((), ("done",), 2)


def test_a_hold_is_not_polled_while_its_watch_lasts_and_is_once_that_is_lost(play):
    faults = [], [{"at": "watch", "do": "dropped", "lasting": 3600}]
    watched, lost = (len(events(play(f"{SCALE} for 10m", *each), "cluster.read")) for each in faults)
    assert watched < 40 < 80 < lost
