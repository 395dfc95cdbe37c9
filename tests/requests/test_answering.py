"""An answer is read for the question that was asked, and feedback keeps its plan in sight."""

import pytest

from bot.ingress.api import calls, views
from bot.model.task import Pointer
from bot.requests.order import NewRequest
from tests.support.rig import ADMIN, DEVELOPER, LEAD, OTHER_ADMIN, VIEWER

THREAD = "1800000000.000001"


@pytest.fixture
def bot(practice_bot):
    practice_bot.sandbox.deploy("payment-gateway", replicas=6)
    practice_bot.sandbox.deploy("payment-worker")
    for namespace in (None, practice_bot.staging):
        practice_bot.sandbox.deploy("cart", namespace=namespace)
    practice_bot.sandbox.deploy("checkout", namespace=practice_bot.staging)
    return practice_bot


def labels(card):
    return [button["text"]["text"] for button in card.buttons if button["action_id"].startswith("choose")]


def reply(bot, card, text, user=ADMIN):
    bot.say(text, user, thread=card.thread)
    bot.wait(1)
    return bot.now_showing(card)


def seen_by(bot, staff_id):
    return views.find(bot.app, bot.app.guard.staff[staff_id], 1)


@pytest.mark.parametrize("answer", ["45", "四十五", "make it 45", "for 45", "45 please"])
def test_a_bare_number_for_a_duration_is_asked_about(bot, answer):
    asked = bot.tap(bot.say("scale checkout to 8 temporarily"), "answer", feedback=answer)
    assert "Is 45 seconds, minutes or hours?" in asked.text
    assert labels(asked) == ["45 s", "45 min", "45 h"]
    assert "Scale 2 → 8 for 45 min" in bot.tap(asked, "45 min").text


@pytest.mark.parametrize("unit", ["分钟", "min", "45 分钟"])
def test_the_number_and_then_its_unit_can_be_said_in_the_thread(bot, unit):
    card = bot.say("checkout 临时扩容到 8 个")
    assert "45 是秒、分钟还是小时" in reply(bot, card, "45").text
    assert "2 → 8，持续 45 分钟" in reply(bot, card, unit).text


def test_a_bare_number_is_acknowledged_in_the_language_of_its_card(bot):
    assert "收到" in bot.say("8", thread=bot.say("checkout 扩容").thread).text


def test_a_value_with_a_unit_of_its_own_still_amends(bot):
    asked = bot.tap(bot.say("scale checkout to 8 temporarily"), "answer", feedback="5 replicas")
    assert "2 → 5 replicas, for how long?" in asked.text


def test_after_too_long_a_number_is_a_duration(bot):
    asked = bot.tap(bot.say("scale checkout to 8 for 1h"), "reject", feedback="too long")
    assert labels(asked) == ["30 min", "2 h"]
    assert "Scale 2 → 8 for 10 min" in bot.tap(bot.tap(asked, "answer", feedback="10"), "10 min").text


@pytest.mark.parametrize(
    "request_", ["scale cart to 8", "roll back payment", "kill one cart pod", "每周三 3 点杀掉 checkout 一个 Pod"]
)
def test_a_number_is_no_answer_to_a_question_that_asks_for_none(bot, request_):
    card = bot.say(request_)
    with bot.app.store.read() as tx:
        intent = tx.tasks.get(1).intent
    again = reply(bot, card, "2")
    with bot.app.store.read() as tx:
        assert tx.tasks.get(1).intent == intent
    assert (again.state, labels(again), "“2”" in again.text) == ("asking", labels(card), True)


def test_a_number_is_the_size_when_the_size_was_asked(bot):
    assert "Scale 2 → 7" in reply(bot, bot.say("scale checkout"), "7").text


@pytest.mark.parametrize(
    ("request_", "typo", "answer"),
    [
        ("scale cart to 8", "sgatnig", "staging"),
        ("scale cart to 8", "not prod", "staging"),
        ("cart 扩容到 8 个", "鱼丸", "预发"),
        ("scale checkout to 8 temporarily", "an huor", "an hour"),
        ("scale checkout", "eihgt", "eight"),
        ("scale checkout", "status cart", "8"),
    ],
)
def test_a_typo_leaves_the_question_and_its_buttons_standing(bot, request_, typo, answer):
    card = bot.say(request_)
    again = bot.tap(card, "answer", feedback=typo)
    assert (again.state, labels(again), f"“{typo}”" in again.text) == ("asking", labels(card), True)
    planned = bot.tap(again, "answer", feedback=answer)
    assert (planned.state, "2 → 8" in planned.text, f"“{typo}”" in planned.text) == ("planned", True, False)


@pytest.mark.parametrize(
    ("typo", "said"), [("sgatnig", "E1 still waits for your answer: Which cart"), ("鱼丸", "E1 还在等")]
)
def test_a_typo_in_the_thread_is_answered_with_the_open_question(bot, typo, said):
    card = bot.say("scale cart to 8")
    assert "E1" not in bot.say(typo, VIEWER, thread=card.thread).text
    assert said in bot.say(typo, thread=card.thread).text
    assert reply(bot, card, "staging").state == "planned"


@pytest.mark.parametrize("answer", ["no", "never mind", "cancel", "算了"])
def test_an_answer_that_calls_it_off_ends_the_request(bot, answer):
    assert bot.tap(bot.say("scale cart to 8"), "answer", feedback=answer).state == "rejected"


@pytest.mark.parametrize("text", ["staging", "make it 3", "B"])
def test_cancel_ends_the_request_whatever_is_in_the_box(bot, text):
    assert bot.tap(bot.say("scale cart to 8"), "reject", feedback=text).state == "rejected"


@pytest.mark.parametrize("text", ["cancel E1 3 is enough", "取消 E1 改成 3 个"])
def test_a_typed_cancel_amends_nothing(bot, text):
    card = bot.say("scale checkout to 8")
    assert reply(bot, card, text).state == "rejected"


@pytest.mark.parametrize("how", ["box", "thread"])
def test_an_approver_may_answer_the_question_that_their_feedback_raised(bot, how):
    asked = bot.tap(bot.say("scale payment-gateway to 12", DEVELOPER), "reject", LEAD, "too many")
    assert all(shown in asked.text for shown in ("PROD · prod-east", "Scale 6 → 12", "Payments lead", "too many"))
    assert bot.tap(asked, "answer", VIEWER, "7").state == "asking"
    planned = bot.tap(asked, "answer", LEAD, "8") if how == "box" else reply(bot, asked, "8", LEAD)
    assert (planned.state, "Scale 6 → 8" in planned.text, "too many" in planned.text) == ("planned", True, False)


@pytest.mark.parametrize(("answerer", "state"), [(LEAD, "planned"), (ADMIN, "done")])
def test_whoever_gives_the_new_value_is_not_its_second_person(bot, answerer, state):
    asked = bot.tap(bot.say("scale payment-gateway to 1"), "reject", LEAD, "too few")
    planned = bot.tap(asked, "answer", answerer, "2")
    assert bot.tap(planned, "confirm", ADMIN).state == "planned"
    bot.reaches(bot.tap(planned, "confirm", LEAD), state)
    assert bot.replicas() == (2 if state == "done" else 6)


def test_another_approver_may_cancel_that_question(bot):
    asked = bot.tap(bot.say("scale payment-gateway to 12", DEVELOPER), "reject", LEAD, "too many")
    ended = bot.tap(asked, "reject", OTHER_ADMIN)
    assert (ended.state, "Scale 6 → 12" in ended.text) == ("rejected", True)


@pytest.mark.parametrize(("feedback", "state"), [("wait for the DBA", "rejected"), ("too many", "expired")])
def test_a_plan_that_was_turned_down_stays_on_its_card_and_in_sight(bot, feedback, state):
    card = bot.tap(bot.say("scale payment-gateway to 12", DEVELOPER), "reject", LEAD, feedback)
    assert "Scale 6 → 12" in bot.say("show E1", LEAD).text
    bot.sandbox.sleep(601)
    ended = bot.reaches(card, state)
    assert all(shown in ended.text for shown in ("PROD · prod-east", "Scale 6 → 12", feedback))
    shown = bot.say("show E1", LEAD).text
    assert ("Scale 6 → 12" in shown, shown.count("Planned E1")) == (True, 1)
    assert seen_by(bot, "E1002").card.lines[0].text == "Scale 6 → 12"
    assert bot.replicas() == 6


@pytest.mark.parametrize(
    ("order", "answer"),
    [("extend E1", "30m"), ("延长 E1", "半小时"), ("extend E1 30", "30 min"), ("extend E1 0m", "extend E1 30m")],
)
def test_an_extension_without_a_duration_asks_for_one(bot, order, answer):
    card = bot.run("scale checkout to 3 for 10m", until="holding")
    deadline = seen_by(bot, "E1001").ends_at
    asked = bot.say(order, thread=THREAD).text
    assert "by how long?" in asked or "要延长多久" in asked
    assert seen_by(bot, "E1001").ends_at == deadline
    bot.say(answer, thread=THREAD)
    assert (seen_by(bot, "E1001").ends_at, bot.now_showing(card).state) == (deadline + 1800, "holding")


@pytest.mark.parametrize("slip", [None, "30", "三十", "30 mnt", "an huor"])
def test_the_length_of_an_extension_amends_no_other_card_and_survives_a_slip(bot, slip):
    bot.run("scale checkout to 3 for 10m", until="holding")
    deadline = seen_by(bot, "E1001").ends_at
    other = bot.say("scale payment-worker to 5 for 1h")
    bot.say("extend E1", thread=other.thread)
    if slip:
        again = bot.say(slip, thread=other.thread).text
        assert "by how long?" in again or "要延长多久" in again
    assert reply(bot, other, "30m").text == other.text
    assert seen_by(bot, "E1001").ends_at == deadline + 1800
    bot.say("extend E1", thread=other.thread)
    assert "for 2 h" in reply(bot, other, "E2 2h").text


VERBS = "extend 延长 confirm 确认 keep 保留 run 执行 skip 跳过 postpone 推迟 rerun show recover 恢复 reject 取消"


@pytest.mark.parametrize("state", ["asking", "planned", "holding"])
def test_no_decision_with_a_part_missing_is_an_internal_error(bot, state):
    """The rig fails a test in which a worker crashed."""
    bot.set_policy("limits.yaml", "requests_per_minute: 1000")
    bot.say(f"scale checkout to 3 {'temporarily' if state == 'asking' else 'for 1h'}")
    if state == "holding":
        bot.say("confirm E1.1")
        bot.wait(10)
    person = bot.app.guard.staff["E1001"]
    for number, verb in enumerate(VERBS.split()):  # those that would end the task come last
        for index, form in enumerate(("{}", "{} 30m", "{} E9", "{} E1 30", "{} E1.7", "{} E1")):
            key = f"{number}-{index}"
            calls.submit(bot.app, person, key, NewRequest(text=form.format(verb)))
            bot.drain()
            result = calls.result_of(bot.app, person, key)
            assert result.outcome in ("decided", "refused", "unclear", "answered", "task")
            assert "went wrong" not in result.model_dump_json()
            assert "内部出错" not in result.model_dump_json()


def test_through_the_api_an_answer_is_read_the_same_way(bot):
    person = bot.app.guard.staff["E1001"]
    calls.submit(bot.app, person, "key", NewRequest(text="scale checkout to 8 temporarily"))
    bot.drain()
    for text, question in (("soonish", "2 → 8 replicas, for how long?"), ("45", "Is 45 seconds, minutes or hours?")):
        calls.decide(bot.app, person, "answer", Pointer(number=1), text)
        bot.drain()
        assert seen_by(bot, "E1001").question == question


@pytest.mark.parametrize(
    ("later", "follow_up", "planned"),
    [
        ("scale payment-worker to 5000", "make it 3", True),
        ("payment-worker 扩容到 5000 个", "改成 3 个", True),
        ("what if I scale payment-worker to 9", "make it 3", False),
        ("scale payment-worker to 9 once the frobnicator is idle", "make it 3", False),
        ("scale payment-worker to 9 " + "!" * 5000, "make it 3", False),
    ],
    ids=["refused", "refused in Chinese", "what-if", "not understood", "too long"],
)
@pytest.mark.parametrize("between", [None, "whoami"])
def test_a_follow_up_to_a_request_without_a_live_card_amends_no_older_one(bot, later, follow_up, planned, between):
    older = bot.say("scale checkout to 8")
    bot.say(later, thread=older.thread)
    if between:
        bot.say(between, thread=older.thread)
    answer = bot.say(follow_up, thread=older.thread)
    bot.wait(1)
    assert bot.now_showing(older).text == older.text
    if planned and not between:
        assert (answer.state, "payment-worker" in answer.text, "2 → 3" in answer.text) == ("planned", True, True)
    assert "2 → 4" in reply(bot, older, "E1 make it 4").text
    bot.say("cancel E3")
    bot.say("cancel E2")
    assert "2 → 5" in reply(bot, older, "make it 5").text


def test_after_a_later_card_is_cancelled_the_older_one_is_meant(bot):
    older = bot.say("scale checkout to 8")
    bot.tap(bot.say("scale payment-worker to 9", thread=older.thread), "reject")
    assert "2 → 3" in reply(bot, older, "make it 3").text


def test_asking_what_stopping_a_drill_would_do_does_not_stop_it(bot):
    card = bot.run("inject 50% cpu into checkout for 5m", until="holding")
    bot.say("what if I stop the drill")
    assert bot.now_showing(card).state == "holding"
