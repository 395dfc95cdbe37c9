"""Crashes, outages and slow workers. A crash is a BaseException, which no handler tidies up after."""

import itertools
from functools import partial

import pytest

from bot.model.errors import ClusterError, Conflict, ContentRefused, StoreUnavailable
from bot.store.jobs import LEASE_S
from tests.support.manifests import notes_on, revision_of
from tests.support.rig import ADMINS_CHANNEL

GATEWAY = "payment-gateway"


class Killed(BaseException):
    pass


@pytest.fixture
def bot(practice_bot):
    practice_bot.sandbox.deploy(GATEWAY)
    practice_bot.sandbox.deploy("accounting", namespace=practice_bot.staging)
    return practice_bot


def around_writes(bot, wrapper):
    """Let `wrapper(write)` stand in for each real write and eviction."""

    def wrapped(real, *arguments, **options):
        write = partial(real, *arguments, **options)
        return write() if options.get("dry_run") else wrapper(write)

    for cluster in bot.app.fleet.clusters.values():
        cluster.write, cluster.evict = partial(wrapped, cluster.write), partial(wrapped, cluster.evict)


def footprint(bot):
    pods = bot.sandbox.pods("accounting", bot.staging)
    created = bot.sandbox.cluster.find("Event", bot.staging, fields="reason=SuccessfulCreate")
    return {
        "replicas": bot.replicas(),
        "revision": revision_of(bot.sandbox, GATEWAY),
        "faults": sum(len(pod["spec"].get("ephemeralContainers", ())) for pod in pods),
        "replaced": len(created) - 2,
    }


UNTOUCHED = {"replicas": 2, "revision": 1, "faults": 0, "replaced": 0}


@pytest.mark.parametrize("ending", [Killed, ClusterError])
@pytest.mark.parametrize("written", [False, True])
@pytest.mark.parametrize(
    ("request_text", "effect"),
    [
        ("restart payment-gateway", {"revision": 2}),
        ("add 2 replicas to payment-gateway", {"replicas": 4}),
        ("scale payment-gateway to 5 for 40s", {}),
        ("kill one accounting pod", {"replaced": 1}),
        ("inject 80% cpu into accounting for 40s", {"faults": 1}),
    ],
)
def test_a_crash_or_a_timeout_at_a_write_has_the_effect_once(bot, request_text, effect, written, ending):
    calls = itertools.count()

    def fail_every_other(write):
        if next(calls) % 2:
            return write()
        if written:
            write()
        raise ending("the API server did not answer in time")

    card = bot.say(request_text)
    around_writes(bot, fail_every_other)
    bot.deliver(bot.slack.tap(card, "confirm"))
    for _ in range(3):
        try:
            bot.reaches(card, "done")
        except Killed:
            continue
    assert bot.now_showing(card).state == "done"
    assert footprint(bot) == UNTOUCHED | effect
    assert next(calls) > 0


def test_a_change_is_not_made_again_after_someone_has_reverted_it(bot):
    def write_and_die(write):
        write()
        raise Killed

    card = bot.say("scale payment-gateway to 5")
    around_writes(bot, write_and_die)
    with pytest.raises(Killed):
        bot.tap(card, "confirm")
    bot.sandbox.patch("Deployment", GATEWAY, {"spec": {"replicas": 2}})
    bot.start()
    bot.reaches(card, "failed")
    assert bot.replicas() == 2


def test_a_write_that_arrives_after_its_task_has_ended_conflicts(bot):
    delayed = []

    def lose_the_first(write):
        if delayed:
            return write()
        delayed.append(write)
        raise ClusterError("the API server did not answer in time")

    card = bot.say("scale payment-gateway to 5 for 1h")
    around_writes(bot, lose_the_first)
    bot.reaches(bot.tap(bot.tap(card, "confirm"), "recover"), "done")
    with pytest.raises(Conflict):
        delayed[0]()
    assert bot.replicas() == 2


def test_a_worker_that_froze_past_its_lease_writes_nothing_when_it_wakes(bot):
    card = bot.say("scale payment-gateway to 5 for 30s")
    bot.deliver(bot.slack.tap(card, "confirm"))
    bot.step("task")
    cluster, writes = bot.app.fleet.clusters["prod-east"], []
    get = cluster.get

    def read_then_freeze(*arguments):
        seen = get(*arguments)
        cluster.get = get
        bot.sandbox.sleep(LEASE_S)
        bot.reaches(card, "done")
        around_writes(bot, writes.append)
        return seen

    cluster.get = read_then_freeze
    bot.drain()
    assert (writes, bot.now_showing(card).state, bot.replicas()) == ([], "done", 2)


def test_an_undo_outlasts_an_outage_and_calls_for_help_meanwhile(bot):
    card = bot.run("scale payment-gateway to 5 for 30s", until="holding")
    with bot.sandbox.outage():
        bot.wait(120)
        bot.sandbox.sleep(86400)
        bot.drain()
        assert bot.now_showing(card).state == "undoing"
        (call,) = bot.slack.shown(ADMINS_CHANNEL)
        assert "NOT undone yet" in call.text
    assert "after its deadline" in bot.reaches(card, "done").text
    assert (bot.replicas(), notes_on(bot.sandbox, "Deployment", GATEWAY)) == (2, [])


def test_an_undo_that_is_due_goes_to_its_own_workers(bot):
    bot.run("scale payment-gateway to 5 for 60s", until="holding")
    queues = []
    for _ in range(2):
        bot.sandbox.sleep(30)
        with bot.app.store.read() as tx:
            queues += [job.queue for job in tx.jobs.due(10) if job.kind == "task"]
    assert queues == ["task", "undo"]


def test_a_confirmed_change_is_not_begun_after_its_card_has_expired(bot):
    card = bot.say("scale payment-gateway to 5")
    with bot.sandbox.outage():
        assert "Not begun yet" in bot.tap(card, "confirm").text
    bot.sandbox.sleep(600)
    bot.reaches(card, "expired")
    assert bot.replicas() == 2


def test_a_change_that_waits_for_the_cluster_can_be_called_off(bot):
    card = bot.say("scale payment-gateway to 5")
    with bot.sandbox.outage():
        assert bot.tap(bot.tap(card, "confirm"), "reject").state == "rejected"
    bot.wait(10)
    assert bot.replicas() == 2


def test_a_change_that_had_only_been_recorded_is_not_written_long_after(bot):
    card = bot.say("scale payment-gateway to 5")
    bot.deliver(bot.slack.tap(card, "confirm"))
    bot.step("task")
    bot.sandbox.sleep(120)
    assert "nothing was changed" in bot.reaches(card, "failed").text
    assert bot.replicas() == 2


def test_a_result_that_cannot_be_read_is_unverified_and_not_done(bot):
    card = bot.tap(bot.say("scale payment-gateway to 5"), "confirm")
    with bot.sandbox.outage():
        bot.wait(5)
        bot.sandbox.sleep(600)
        assert "unverified" in bot.reaches(card, "failed").text


def test_a_poisoned_message_gets_an_answer_and_holds_up_no_other(bot):
    bot.may_crash = True
    read = bot.app.reader.read
    bot.app.reader.read = lambda text, *rest, **options: 1 / 0 if "poison" in text else read(text, *rest, **options)
    assert bot.say("poison") is None
    assert "2/2" in bot.say("status payment-gateway").text
    bot.wait(10)
    assert "Something went wrong" in bot.slack.shown()[-1].text


def test_a_busy_database_never_gets_a_request_given_up(bot, monkeypatch):
    def busy(*_, **__):
        raise StoreUnavailable("the database is busy")

    with monkeypatch.context() as meanwhile:
        meanwhile.setattr(bot.app.fleet, "locate", busy)
        assert bot.say("scale payment-gateway to 3") is None
        bot.wait(30)
    bot.wait(2)
    assert [card.state for card in bot.slack.shown()] == ["planned"]


def test_a_chat_outage_delays_the_card_and_nothing_else(bot):
    card = bot.say("scale payment-gateway to 5 for 20s")
    bot.slack.down = True
    bot.tap(card, "confirm")
    bot.wait(10)
    assert bot.replicas() == 5
    bot.wait(30)
    assert bot.replicas() == 2
    bot.slack.down, calls = False, len(bot.slack.calls)
    bot.wait(20)
    assert bot.now_showing(card).state == "done"
    assert len(bot.slack.calls) == calls + 1


def test_a_throttled_card_waits_as_long_as_it_is_told(bot):
    card = bot.say("scale payment-gateway to 3")
    bot.slack.throttle(30)
    bot.tap(card, "confirm")
    calls = len(bot.slack.calls)
    bot.wait(25)
    assert len(bot.slack.calls) == calls
    bot.wait(10)
    assert bot.now_showing(card).state == "done"


def test_a_deleted_card_is_posted_anew(bot):
    card = bot.run("scale payment-gateway to 3 for 20s", until="holding")
    bot.slack.delete(card)
    bot.wait(30)
    assert [(each.task, each.state) for each in bot.slack.shown()] == [("E1", "done")]


def test_an_answer_that_could_not_be_sent_in_time_is_dropped(bot):
    bot.slack.down = True
    bot.say("status payment-gateway")
    bot.sandbox.sleep(601)
    bot.slack.down = False
    bot.wait(20)
    assert bot.slack.shown() == []


def test_an_ordinary_change_takes_few_calls_to_the_platform(bot):
    bot.run("restart payment-gateway")
    assert len(bot.slack.calls) <= 5


def test_an_undo_on_a_cluster_that_is_no_longer_configured_calls_for_help(bot):
    card = bot.run("scale payment-gateway to 4 for 20s", until="holding")
    clusters = dict(bot.config["clusters"])
    bot.start(clusters={"staging": clusters["staging"]})
    bot.wait(60)
    assert "no longer in the configuration" in bot.slack.shown(ADMINS_CHANNEL)[0].text
    bot.start(clusters=clusters)
    bot.reaches(card, "done")
    assert bot.replicas() == 2


def test_a_task_that_keeps_crashing_its_worker_calls_for_help(bot):
    bot.may_crash = True
    bot.run("scale payment-gateway to 4 for 20s", until="holding")
    bot.app.fleet.clusters["prod-east"].get = lambda *_: 1 / 0
    bot.wait(40)
    assert "keeps failing inside Muster" in bot.slack.shown(ADMINS_CHANNEL)[0].text


def test_a_result_outlasts_a_refusal_that_needs_an_admin_without_spending_the_quota(bot):
    card = bot.run("scale payment-gateway to 3 for 20s", until="holding")
    bot.slack.fail("token_revoked", times=2)
    calls = len(bot.slack.calls)
    bot.wait(200)
    assert (len(bot.slack.calls) - calls, bot.now_showing(card).state) == (1, "holding")
    for _ in range(2):
        bot.start()
        bot.drain()
    assert bot.now_showing(card).state == "done"


def test_a_long_outage_is_probed_ever_more_seldom(bot):
    bot.slack.down = True
    bot.say("scale payment-gateway to 51")
    for _ in range(240):
        bot.sandbox.sleep(30)
        bot.drain()
    assert 10 < len(bot.slack.calls) < 30


def test_a_card_whose_text_is_refused_shows_its_state_and_cannot_be_confirmed(bot):
    slack = bot.app.chats["slack"]
    post = slack.post

    def censor(posted):
        if "2 → 9" in str(posted.card.lines):
            raise ContentRefused("moderated")
        return post(posted)

    slack.post = censor
    card = bot.say("scale payment-gateway to 9")
    assert (card.actions, "content check" in card.text) == (["reject"], True)
    assert "could not be shown" in bot.say("confirm E1.1").text
    assert bot.replicas() == 2
