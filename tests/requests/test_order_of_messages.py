"""What ends something goes ahead of any backlog. What depends on an earlier message waits for it."""

import pytest

from bot.runtime.worker import run_job
from tests.support.rig import DEVELOPER, OTHER_ADMIN, STRANGER

THREAD = "1800000000.000000"


@pytest.fixture
def bot(practice_bot):
    for name in ("cart", "ledger"):
        practice_bot.sandbox.deploy(name, replicas=2, namespace=practice_bot.staging)
    return practice_bot


def queue(bot, *texts, **who):
    """Store them unread, and return their jobs in that order."""
    before = due(bot)
    for text in texts:
        bot.deliver(bot.slack.mention(text, thread=THREAD, **who))
    return sorted((job for job in due(bot) if job not in before), key=lambda job: job.subject)


def due(bot):
    with bot.app.store.read() as tx:
        return tx.jobs.due(1000)


def run(bot, *jobs):
    for job in jobs:
        run_job(bot.app, job.kind, job.subject)


def task(bot, number):
    with bot.app.store.read() as tx:
        return tx.tasks.get(number)


@pytest.mark.parametrize("words", ["stop", "停", "recover E1", "结束 E1", "stop the drill on cart"])
def test_an_ending_has_a_queue_of_its_own_and_its_undo_goes_first(bot, words):
    bot.run("inject a bad image into cart for 5m", until="holding")
    bot.run("scale ledger to 3 for 20s", until="holding")
    bot.sandbox.sleep(60)
    *backlog, ending = queue(bot, "status cart", "thanks!", "restart ledger", words)
    assert ({job.queue for job in backlog}, ending.queue) == ({"message"}, "urgent")
    run(bot, ending)
    with bot.app.store.write() as tx:
        assert [tx.jobs.claim_next("undo").subject for _ in range(2)] == [1, 2]


def test_a_stranger_cannot_fill_that_queue(bot):
    assert [job.queue for job in queue(bot, "stop", user=STRANGER)] == ["message"]


def test_an_undo_that_was_called_for_goes_ahead_of_those_that_are_merely_due(bot):
    bot.run("scale ledger to 3 for 20s", until="holding")
    drill = bot.run("inject a bad image into cart for 5m", until="holding")
    bot.sandbox.sleep(60)
    bot.deliver(bot.slack.tap(drill, "recover"))
    with bot.app.store.read() as tx:
        assert [job.subject for job in tx.jobs.due(1) if job.queue == "undo"] == [2]


def test_a_resume_that_a_stop_has_overtaken_resumes_nothing(bot):
    bot.say("stop")
    (resume,), (stop,) = queue(bot, "resume"), queue(bot, "stop", user=OTHER_ADMIN)
    run(bot, stop, resume)
    bot.drain()
    assert bot.say("kill one cart pod").state == "refused"
    bot.say("resume")
    assert bot.say("kill one cart pod").state == "planned"


@pytest.mark.parametrize("words", ["recover E1", "stop the drill"])
def test_an_ending_does_not_miss_the_confirmation_that_it_overtook(bot, words):
    bot.say("inject a bad image into cart for 5m")
    confirm, ending = queue(bot, "confirm E1.1", words)
    run(bot, ending, confirm, ending)
    bot.wait(30)
    assert task(bot, 1).outcome


def test_feedback_does_not_overtake_its_request(bot):
    bot.say("scale ledger to 6", thread=THREAD)
    request, feedback = queue(bot, "scale cart to 8", "E2 make it 3")
    run(bot, feedback, request)
    bot.drain()
    assert [task(bot, number).intent.slots()["replicas"] for number in (1, 2)] == [6, 3]


def test_nor_does_it_amend_an_older_card_instead(bot):
    bot.say("scale ledger to 6", thread=THREAD)
    request, feedback = queue(bot, "scale cart to 8", "make it 3")
    run(bot, feedback, request)
    bot.drain()
    assert task(bot, 1).intent.slots()["replicas"] == 6


def test_a_later_request_does_not_overtake_feedback(bot):
    bot.say("scale ledger to 6", thread=THREAD)
    feedback, request = queue(bot, "make it 3", "scale cart to 8")
    run(bot, request, feedback)
    bot.drain()
    assert [task(bot, number).intent.slots()["replicas"] for number in (1, 2)] == [3, 8]


def test_a_second_thought_waits_until_the_first_has_been_planned(bot):
    bot.say("scale cart to 8", thread=THREAD)
    run(bot, *queue(bot, "make it 3", "make it 4"))
    bot.wait(1)
    assert (task(bot, 1).intent.slots()["replicas"], task(bot, 2)) == (4, None)


def test_nobody_waits_for_someone_else_and_a_plain_question_for_nothing(bot):
    _, question = queue(bot, "scale cart to 8", "what is the status of cart?")
    (other,) = queue(bot, "thanks!", user=DEVELOPER)
    run(bot, question, other)
    bot.drain("card")
    assert len(bot.slack.shown()) == 2
