"""A cluster or a platform that hangs costs the others nothing."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.fleet.breaker import OPEN_FOR_S
from bot.model.errors import ClusterError, DeliveryError
from bot.runtime.metrics import MetricsCollector
from bot.runtime.worker import run_job
from tests.support.rig import ADMINS_CHANNEL


class Hang:
    """Stands in for a port's methods, and takes a whole timeout of the sandbox's clock to fail."""

    def __init__(self, bot, patch, port, methods, error):
        self.calls, self._bot, self._error = 0, bot, error
        for method in methods:
            patch.setattr(port, method, self)

    def __call__(self, *_, **__):
        self.calls += 1
        self._bot.sandbox.sleep(5)
        raise self._error("no answer in time")


@pytest.fixture
def bot(practice_bot):
    practice_bot.sandbox.deploy("cart")
    practice_bot.sandbox.deploy("ledger", namespace=practice_bot.staging)
    return practice_bot


def hang_staging(bot, patch):
    return Hang(bot, patch, bot.app.fleet.clusters["staging"].cluster, ("get", "find"), ClusterError)


def queues(bot):
    with bot.app.store.read() as tx:
        return {f"E{job.subject}": job.queue for job in tx.jobs.due(9) if job.kind == "task"}


def test_a_hung_cluster_is_unknown_at_once_until_a_probe_gets_through(bot):
    bot.say("status cart")
    with pytest.MonkeyPatch.context() as patch:
        hang = hang_staging(bot, patch)
        for _ in range(2):
            bot.say("status ledger")
        calls, answer = hang.calls, bot.say("status cart").text
        assert (hang.calls, "2/2" in answer, "staging is unknown" in answer) == (calls, True, True)
        assert 'breaker="cluster:staging",state="open"} 1.0' in MetricsCollector(bot.app).text().decode()
    bot.sandbox.sleep(OPEN_FOR_S)
    bot.say("status ledger")
    assert "unknown" not in bot.say("status ledger").text


def test_an_undo_goes_on_trying_through_an_open_breaker_in_a_queue_of_its_own(bot):
    stuck = bot.run("scale ledger to 3 for 20s", until="holding")
    bot.run("scale cart to 3 for 80s", until="holding")
    with pytest.MonkeyPatch.context() as patch:
        hang = hang_staging(bot, patch)
        bot.sandbox.sleep(20)
        for _ in range(4):
            bot.sandbox.sleep(5)
            run_job(bot.app, "task", 1)
        assert (hang.calls, bot.app.breakers["cluster:staging"].state) == (4, "open")
        bot.sandbox.sleep(40)
        assert queues(bot) == {"E1": "stuck", "E2": "undo"}
    bot.reaches(stuck, "done")
    assert bot.replicas("ledger", bot.staging) == 2


def test_the_undos_of_a_cluster_that_is_known_to_hang_leave_the_shared_queue_without_a_call(bot):
    bot.sandbox.deploy("stock", namespace=bot.staging)
    for name in ("ledger", "stock"):
        bot.run(f"scale {name} to 3 for 60s", until="holding")
    with pytest.MonkeyPatch.context() as patch:
        hang = hang_staging(bot, patch)
        bot.say("status ledger")
        bot.sandbox.sleep(60)
        calls = hang.calls
        assert queues(bot) == {"E1": "undo", "E2": "undo"}
        for number in (1, 2):
            run_job(bot.app, "task", number)
        assert (hang.calls, queues(bot)) == (calls, {"E1": "stuck", "E2": "stuck"})
        for number in (1, 2):
            run_job(bot.app, "task", number)  # its undo begins
        assert queues(bot) == {"E1": "stuck", "E2": "stuck"}


def test_a_cluster_whose_first_calls_have_not_timed_out_yet_leaves_a_worker_for_the_others(bot, monkeypatch):
    others = ("stock", "search", "basket", "billing")
    for name in others:
        bot.sandbox.deploy(name, namespace=bot.staging)
    for name in ("ledger", *others, "cart"):
        card = bot.run(f"scale {name} to 3 for 60s", until="holding")
    bot.sandbox.sleep(60)
    for number in range(1, 6):
        run_job(bot.app, "task", number)
    called, answer = threading.Semaphore(0), threading.Event()

    def hang(*_):
        called.release()
        answer.wait()
        raise ClusterError("no answer in time")

    monkeypatch.setattr(bot.app.fleet.clusters["staging"].cluster, "get", hang)
    with ThreadPoolExecutor(5) as workers:
        try:
            for number in range(1, 5):
                workers.submit(run_job, bot.app, "task", number)
                assert called.acquire(timeout=30)
            workers.submit(run_job, bot.app, "task", 5).result(timeout=30)
            assert queues(bot) == {"E5": "stuck", "E6": "undo"}
            for _ in range(2):
                run_job(bot.app, "task", 6)
            assert (card.task, bot.replicas("cart")) == ("E6", 2)
        finally:
            answer.set()


def test_a_hung_platform_is_not_called_for_each_waiting_card(bot):
    with pytest.MonkeyPatch.context() as patch:
        hang = Hang(bot, patch, bot.app.chats["slack"], ("post",), DeliveryError)
        for _ in range(8):
            bot.say("whoami")
        assert hang.calls == 2
    bot.wait(30)
    assert len(bot.slack.shown()) == 8


def test_a_card_that_a_frozen_worker_posts_late_is_marked_as_a_copy(bot, monkeypatch):
    chat = bot.app.chats["slack"]
    post = chat.post

    def late(posted):
        monkeypatch.setattr(chat, "post", post)
        bot.sandbox.sleep(11)
        bot.drain()
        return post(posted)

    monkeypatch.setattr(chat, "post", late)
    card = bot.say("restart cart")
    assert [each.actions for each in bot.slack.shown()] == [["confirm", "reject"], []]
    assert "second copy of E1.1" in bot.slack.shown()[1].text
    bot.reaches(bot.tap(card, "confirm"), "done")


def test_an_undo_that_met_a_quick_refusal_keeps_its_own_queue(bot):
    bot.run("scale cart to 3 for 20s", until="holding")
    with bot.sandbox.outage():
        bot.wait(25)
        bot.sandbox.sleep(10)
        assert queues(bot) == {"E1": "undo"}


def test_a_notice_to_the_admins_outlasts_an_outage_that_an_answer_does_not(bot):
    bot.slack.down = True
    bot.say("stop")
    bot.sandbox.sleep(3600)
    bot.slack.down = False
    bot.drain()
    assert [card.channel for card in bot.slack.shown()] == [ADMINS_CHANNEL]
