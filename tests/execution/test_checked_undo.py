"""An undo counts only once the fields read back as they were."""

import pytest

from tests.support.gateway import behind_gateway, reply, status
from tests.support.manifests import autoscaler, notes_on


@pytest.fixture
def bot(practice_bot):
    practice_bot.sandbox.deploy("cart", replicas=2)
    return practice_bot


def test_an_object_that_was_said_to_be_gone_and_is_there_is_undone_after_all(bot):
    answers = [reply(404, status(404, "NotFound", kind="deployments", name="cart"))]
    with behind_gateway(bot) as gateway:
        card = bot.run("scale cart to 4 for 1h", until="holding")
        gateway.answer = lambda request: answers and answers.pop()
        done = bot.reaches(bot.tap(card, "recover"), "done")

    assert (answers, bot.replicas("cart"), notes_on(bot.sandbox, "Deployment", "cart")) == ([], 2, [])
    assert "The recovery is verified" in done.text


def test_a_write_that_is_accepted_and_changes_nothing_is_tried_again(bot):
    with behind_gateway(bot) as gateway:
        card = bot.run("scale cart to 4 for 1h", until="holding")
        unchanged = reply(200, bot.sandbox.get("Deployment", "cart"))
        gateway.answer = lambda request: request.method == "PATCH" and unchanged
        card = bot.tap(card, "recover")
        bot.wait(30)
        assert "replicas is still 4, and should be 2" in bot.now_showing(card).text

        gateway.answer = lambda request: None
        bot.reaches(card, "done")
    assert bot.replicas("cart") == 2


@pytest.mark.parametrize(("kind", "field"), [("Deployment", "replicas"), ("HorizontalPodAutoscaler", "minReplicas")])
def test_a_field_that_something_sets_again_at_once_is_not_called_recovered(bot, kind, field):
    if kind != "Deployment":
        bot.sandbox.create(autoscaler("cart", 2, 10))
    card = bot.run("scale cart to 4 for 1h", until="holding")
    bot.deliver(bot.slack.tap(card, "recover", "U0ADMIN"))
    while bot.sandbox.get(kind, "cart")["spec"][field] != 2:
        assert bot.step()

    bot.sandbox.patch(kind, "cart", {"spec": {field: 4}})

    assert f"{field} is still 4, and should be 2" in bot.reaches(card, "failed").text


def test_an_undo_keeps_to_a_retry_after(bot):
    with behind_gateway(bot) as gateway:
        card = bot.run("scale cart to 4 for 1h", until="holding")
        gateway.requests.clear()
        gateway.answer = lambda request: reply(429, status(429, "TooManyRequests"), Retry_After=30)
        bot.tap(card, "recover")
        bot.wait(20)
        assert len(gateway.requests) == 1

        gateway.answer = lambda request: None
        bot.reaches(card, "done")


def test_undos_that_are_due_together_are_all_written_before_any_is_tidied_up(bot):
    bot.sandbox.deploy("search", replicas=2)
    with behind_gateway(bot) as gateway:
        cards = [bot.run(f"scale {name} to 4 for 1h", until="holding") for name in ("cart", "search")]
        bot.sandbox.sleep(3700)
        gateway.requests.clear()
        while bot.replicas("cart") + bot.replicas("search") > 4:
            assert bot.step("task")
        assert [request.method for request in gateway.requests] == ["GET", "PATCH"] * 2

        for card in cards:
            bot.reaches(card, "done")
    assert sum("/events?" in request.target for request in gateway.requests if request.method == "POST") == 2
    assert notes_on(bot.sandbox, "Deployment", "cart") == []


def test_an_undo_at_its_deadline_is_on_record_before_it_is_written(bot):
    def note_state(request):
        if request.method == "PATCH":
            with bot.app.store.read() as tx:
                states.append(tx.tasks.get(1).state)

    states = []
    with behind_gateway(bot) as gateway:
        bot.run("scale cart to 4 for 1h", until="holding")
        bot.sandbox.sleep(3700)
        gateway.answer = note_state
        bot.step("task")
    assert (states, bot.replicas("cart")) == (["undoing"], 2)
