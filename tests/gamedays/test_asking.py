"""From a sentence or a file to one card, and the guard's judgement of it."""

import pytest

from bot.ingress.api import calls
from bot.requests.order import NewRequest
from tests.support.manifests import add_service
from tests.support.rig import ADMIN, DEVELOPER, LEAD, OTHER_ADMIN, VIEWER

DAY = "game day on cart: kill one pod, then 80% cpu for 20s"
KILL, BURN = ("cart", "pod-kill", None), ("cart", "pod-cpu", 20)
FILE = """
hypothesis: Shoppers do not notice a lost pod.
service: cart
env: staging
steps:
  - kill one pod
  - 80% cpu for 20s
"""


def steps(bot, card):
    assert card.state == "planned", card.text
    parts = bot.task(int(card.task[1:])).parts
    return [(part.plan.workload.name, part.intent.values["fault"], part.plan.hold_s) for part in parts]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (DAY, [KILL, BURN]),
        ("Run a gameday for cart in staging: first kill a pod; 80% cpu, for 20s.", [KILL, BURN]),
        ("game day on cart:\n1. kill one pod\n2. 80% cpu on it for 20s", [KILL, BURN]),
        ("game day on cart: kill one pod, 80% cpu for 20s", [KILL, BURN]),
        ("game day: kill one cart pod, then 80% cpu for 20s", [KILL, BURN]),
        ("game day on cart: kill one stock pod, then 80% cpu for 20s", [("stock", "pod-kill", None), BURN]),
        ("game day on cart: kill one pod", [KILL]),
        ("预发 cart 演练日：先杀一个 Pod，然后 CPU 80%，持续 20 秒", [KILL, BURN]),
        ("给 cart 做一次演练日：杀一个 Pod；再给它注入 CPU 80% 持续 20 秒", [KILL, BURN]),
        ("演练日 cart：杀一个 Pod → CPU 80% 20 秒", [KILL, BURN]),
    ],
)
def test_a_sentence_becomes_one_card_with_every_step(bot, text, expected):
    assert steps(bot, bot.say(text)) == expected
    assert bot.writes() == []


@pytest.mark.parametrize(
    "text",
    [
        "game day on cart: kill one pod, then cut it off from stock for 1m",
        "game day on cart: kill one pod, then block its traffic to stock for 1m",
        "cart 演练日：先杀一个 Pod，然后切断它到 stock 的网络 1 分钟",
        "cart 演练日：杀一个 Pod，然后切断到 stock 的网络 1 分钟",
    ],
)
def test_the_day_s_service_is_the_caller_of_a_dependency(bot, text):
    add_service(bot.sandbox, "stock", bot.staging)
    assert steps(bot, bot.say(text)) == [KILL, ("cart", "dependency-cut", 60)]


def test_a_step_that_may_be_on_either_service_is_asked_about(bot):
    asking = bot.say("game day on cart: kill one pod, then cut off from stock for 1m")
    assert (asking.state, len(asking.buttons)) == ("asking", 4)  # two readings, Answer and Cancel


@pytest.mark.parametrize(
    "text", [f"don't run {DAY}", DAY.replace("cart:", "cart at 19:30:"), "别给 cart 做演练日：杀一个 Pod；CPU 80%"]
)
def test_a_game_day_with_other_words_before_its_steps_is_not_planned(bot, text):
    assert bot.say(text).task is None


def test_one_drill_that_mentions_a_game_day_stays_one_drill(bot):
    assert "Drill: Pod kill" in bot.say("game day: kill one cart pod").text


@pytest.mark.parametrize("step", ["dance wildly", "restart it", "don't burn cpu", "50% cpu on zzz for 20s"])
def test_an_unsure_step_is_asked_about_and_the_others_are_kept(bot, step):
    asking = bot.say(f"game day on cart: kill one pod, then {step}, then kill one pod")
    assert (asking.state, f"Step 2, “{step}”" in asking.text) == ("asking", True)
    assert steps(bot, bot.tap(asking, "answer", feedback="80% cpu for 20s")) == [KILL, BURN, KILL]


def test_an_answer_that_is_no_drill_is_asked_about_again(bot):
    asking = bot.say("game day on cart: kill one pod, then cpu for 20s")
    asking = bot.tap(asking, "answer", feedback="scale it to 6 instead")
    assert (asking.state, "Step 2" in asking.text) == ("asking", True)


def test_what_a_step_lacks_is_asked_for_with_buttons(bot):
    asking = bot.say("game day on cart: kill one pod, then cpu for 20s")
    assert "Step 2: CPU pressure: how much?" in asking.text
    bot.say("80%", thread=asking.thread)
    assert steps(bot, bot.now_showing(asking)) == [KILL, BURN]


def test_it_is_asked_about_after_a_step_on_another_service(bot):
    asking = bot.say("game day on cart: kill one stock pod, then 80% cpu on it for 20s")
    assert ("into cart" in asking.text, "into stock" in asking.text) == (True, True)


def test_the_place_is_asked_for_once(bot):
    bot.sandbox.deploy("cart", replicas=4)
    asking = bot.say(DAY)
    bot.say("staging", thread=asking.thread)
    assert steps(bot, planned := bot.now_showing(asking)) == [KILL, BURN]
    assert "PROD" not in planned.text


def test_a_mistyped_subject_is_asked_about(bot):
    asking = bot.say(DAY.replace("cart", "crat"))
    assert steps(bot, bot.tap(asking, "answer", feedback="cart")) == [KILL, BURN]


@pytest.mark.parametrize(
    ("feedback", "expected"),
    [
        ("step 2: for 30s", [KILL, ("cart", "pod-cpu", 30)]),
        ("第 2 步改成 30 秒", [KILL, ("cart", "pod-cpu", 30)]),
        ("drop step 1", [BURN]),
        ("game day on stock: kill one pod", [("stock", "pod-kill", None)]),
    ],
)
def test_feedback_makes_a_new_revision_and_the_old_card_confirms_nothing(bot, feedback, expected):
    old = bot.say(DAY)
    assert steps(bot, bot.tap(old, "reject", feedback=feedback)) == expected
    assert bot.tap(old, "confirm").state == "planned"


def test_feedback_can_move_the_day_and_is_asked_about_if_it_names_no_step(bot):
    bot.sandbox.deploy("cart", replicas=4)
    moved = bot.tap(bot.say(DAY.replace("cart", "cart in prod")), "reject", feedback="in staging")
    assert (steps(bot, moved), "PROD" in moved.text) == ([KILL, BURN], False)
    assert "Name the step" in bot.tap(moved, "reject", feedback="50%").text


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("game day on payment-gateway: kill one pod, then kill 3 pods", "Step 2 may not run, so none does"),
        ("game day on cart: 50% cpu for 20m, then 80% cpu for 20m", "The steps last 40 min in all"),
        (f"game day on cart: {'kill one pod; ' * 9}", "9 steps, and the limit is 8"),
    ],
)
def test_if_a_step_or_their_sum_may_not_run_none_does(bot, text, why):
    refused = bot.say(text)
    assert (refused.state, why in refused.text) == ("refused", True), refused.text


def test_a_freeze_that_begins_during_a_later_step_refuses_the_day(bot):
    bot.set_policy("freezes.yaml", "- {name: Sale, from: 2027-01-15 16:15, until: 2027-01-15 18:00}")
    assert bot.say("50% cpu on cart for 10m").state == "planned"
    assert "Sale" in bot.say("game day on cart: 50% cpu for 10m, then 80% cpu for 10m").text


def test_the_strictest_step_says_who_confirms_and_the_title_says_prod(bot):
    card = bot.say("game day: kill one cart pod, then kill one payment-gateway pod in prod")
    assert "PROD" in card.text.splitlines()[0]
    assert "Developer" not in card.text
    for user in (ADMIN, DEVELOPER, VIEWER):
        assert bot.tap(card, "confirm", user).state == "planned"
    assert bot.tap(card, "confirm", LEAD).state == "running"


def test_a_confirmer_needs_the_right_on_every_step(bot):
    bot.sandbox.deploy("ledger", replicas=4)
    card = bot.say("game day: kill one payment-gateway pod, then kill one ledger pod")
    assert "Payments lead" not in card.text
    assert bot.tap(card, "confirm", LEAD).state == "planned"
    assert bot.tap(card, "confirm", OTHER_ADMIN).state == "running"


def test_a_what_if_in_any_step_runs_nothing(bot):
    assert bot.say(f"{DAY}, dry run").state == bot.say(f"plan {DAY}").state == "done"
    assert bot.writes() == []


def test_a_what_if_can_be_asked_for_in_earnest(bot):
    bot.tap(bot.say(f"plan {DAY}"), "run")
    assert steps(bot, bot.slack.shown()[-1]) == [KILL, BURN]


def test_a_file_is_run_by_name_from_chat_and_from_the_api(bot):
    (bot.folder / "days" / "lost-pod.yaml").write_text(FILE)
    for text in ("game day lost-pod", "演练日 lost-pod"):
        card = bot.say(text)
        assert (steps(bot, card), "Shoppers do not notice a lost pod." in card.text) == ([KILL, BURN], True)
    assert steps(bot, bot.tap(bot.say("game days"), "choose")) == [KILL, BURN]
    admin = bot.app.guard.staff["E1001"]
    calls.submit(bot.app, admin, "key", NewRequest(intent={"action": "game-day", "file": "lost-pod"}))
    bot.drain()
    task = calls.result_of(bot.app, admin, "key").task
    assert (task.may_confirm, task.exact, task.drill) == (True, True, True)


def test_a_request_can_add_to_what_the_file_says_and_change_none_of_it(bot):
    (bot.folder / "days" / "basics.yaml").write_text(FILE.replace("service: cart", ""))
    assert steps(bot, bot.say("game day basics on cart in staging")) == [KILL, BURN]
    (bot.folder / "days" / "lost-pod.yaml").write_text(FILE)
    assert "says env: staging" in bot.say("game day lost-pod in prod").text


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (FILE.replace("steps", "step"), "line 5"),
        (FILE.replace("hypothesis", "# "), "hypothesis"),
        (FILE.replace("  - 80", "\t- 80"), "indent with spaces"),
        (FILE.replace("staging", "qa"), "env"),
        (FILE.replace("cart", "Cart"), "line 3: service: write its exact name"),
        (FILE + "  -\n", "steps"),
        ("- kill one pod", "should hold the keys hypothesis and steps"),
        ("#" * 70_000, "larger than 64 KiB"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(bot, content, why):
    (bot.folder / "days" / "bad.yaml").write_text(content)
    refused = bot.say("game day bad")
    assert (refused.state, "bad.yaml: " in refused.text, why in refused.text) == ("refused", True, True), refused.text
    assert str(bot.folder) not in refused.text
