import pytest

from tests.support.fake_slack import CHANNEL
from tests.support.manifests import revision_of
from tests.support.rig import ADMIN, DEVELOPER, LEAD, STRANGER, VIEWER

GATEWAY = "payment-gateway"


@pytest.fixture
def bot(practice_bot):
    practice_bot.sandbox.deploy(GATEWAY)
    return practice_bot


def test_feedback_amends_the_plan_and_voids_the_old_revision(bot):
    first = bot.say("生产 payment-gateway 扩容到 8 个，持续 1 小时")
    second = bot.tap(first, "reject", feedback="太多了，改成 3 个")
    assert "2 → 3，持续 1 小时" in second.text
    assert bot.tap(first, "confirm").state == "planned"
    assert "E1.2" in bot.whispered(ADMIN)
    bot.reaches(bot.tap(second, "confirm"), "holding")
    assert bot.replicas() == 3


def test_the_old_revision_is_void_before_any_worker_has_run(bot):
    card = bot.say("scale payment-gateway to 8")
    bot.deliver(bot.slack.tap(card, "reject", feedback="make it 3"))
    assert bot.tap(card, "confirm").state == "planned"
    assert bot.replicas() == 2


@pytest.mark.parametrize("feedback", [None, "not now", "等DBA确认"])
def test_rejecting_with_no_new_value_ends_the_task(bot, feedback):
    card = bot.say("scale payment-gateway to 8")
    assert bot.tap(card, "reject", feedback=feedback).state == "rejected"
    bot.tap(card, "confirm")
    assert bot.replicas() == 2


def test_feedback_without_a_number_is_asked_about_and_the_plan_is_not_lost(bot):
    asking = bot.tap(bot.say("scale payment-gateway to 8 for 10m"), "reject", feedback="too many")
    assert (asking.state, asking.actions) == ("asking", ["answer", "reject"])
    assert bot.tap(asking, "answer").state == "asking"
    assert "Scale 2 → 4 for 10 min" in bot.tap(asking, "answer", feedback="4").text


def test_an_amendment_passes_the_guard_like_any_request(bot):
    refused = bot.tap(bot.say("scale payment-gateway to 8"), "reject", feedback="make it 80")
    assert refused.state == "refused"
    assert "limit of 50" in refused.text


def test_confirm_with_feedback_in_the_box_runs_nothing(bot):
    card = bot.say("scale payment-gateway to 8")
    assert bot.tap(card, "confirm", feedback="make it 3").state == "planned"
    assert "tap Reject" in bot.whispered(ADMIN)


def test_a_reply_in_the_thread_amends_only_ones_own_card(bot):
    card = bot.say("scale payment-gateway to 8")
    bot.say("make it 5", LEAD, thread=card.thread)
    bot.say("make it 6")
    assert "2 → 8" in bot.now_showing(card).text
    bot.say("make it 3", thread=card.thread)
    assert "2 → 3" in bot.now_showing(card).text


def test_a_redelivered_message_and_a_double_tap_restart_once(bot):
    signed = bot.slack.mention("restart payment-gateway")
    for _ in range(3):
        bot.deliver(signed)
    bot.drain()
    (card,) = bot.slack.shown()
    bot.deliver(bot.slack.tap(card, "confirm"))
    bot.reaches(bot.tap(card, "confirm"), "done")
    bot.tap(card, "confirm")
    assert revision_of(bot.sandbox, GATEWAY) == 2


def test_of_two_cards_for_one_restart_the_second_asks_again(bot):
    first, second = bot.say("restart payment-gateway"), bot.say("restart payment-gateway", LEAD)
    bot.reaches(bot.tap(first, "confirm"), "done")
    assert bot.tap(second, "confirm", LEAD).state == "planned"
    assert revision_of(bot.sandbox, GATEWAY) == 2


def test_a_typed_confirmation_has_to_name_the_revision(bot):
    card = bot.tap(bot.say("scale payment-gateway to 8"), "reject", feedback="make it 3")
    for vague, hint in (
        ("confirm", "Name the task"),
        ("confirm E1", "confirm E1.2"),
        ("confirm E1.1", "earlier revision"),
    ):
        assert hint in bot.say(vague).text
    assert bot.replicas() == 2
    bot.say("确认 E1.2")
    bot.reaches(card, "done")
    assert bot.replicas() == 3


def test_each_other_button_can_be_typed(bot):
    card = bot.say("scale payment-gateway to 8 for 10m")
    bot.say("reject E1 make it 4")
    bot.say("confirm E1.2")
    bot.reaches(card, "holding")
    bot.say("extend E1 30m")
    assert "extended this by 30 min" in bot.now_showing(card).text
    bot.say("recover E1")
    bot.reaches(card, "done")
    assert bot.replicas() == 2


def test_a_button_from_another_database_confirms_nothing(bot):
    old = bot.say("scale payment-gateway to 3")
    bot.start(data_dir="elsewhere")
    new = bot.say("scale payment-gateway to 9")
    bot.tap(old, "confirm")
    assert (new.task, bot.now_showing(new).state, bot.replicas()) == (old.task, "planned", 2)


def test_a_card_expires_after_ten_minutes_even_if_no_worker_has_noticed(bot):
    card = bot.say("scale payment-gateway to 3")
    bot.sandbox.sleep(600)
    assert bot.tap(card, "confirm").state == "expired"
    assert bot.replicas() == 2


def test_a_request_that_arrives_late_is_not_planned(bot):
    card = bot.say("restart payment-gateway", ts=f"{bot.sandbox.now() - 601:.6f}")
    assert card.state == "expired"
    assert "too late" in card.text


def test_a_tap_is_void_when_the_count_has_moved(bot):
    card = bot.say("add 2 replicas to payment-gateway")
    bot.sandbox.patch("Deployment", GATEWAY, {"spec": {"replicas": 6}})
    again = bot.tap(card, "confirm")
    assert "replicas is now 6, not 2" in again.text
    assert "Scale 6 → 8" in again.text
    assert bot.tap(card, "confirm").state == "planned"
    assert bot.replicas() == 6


def test_one_change_at_a_time_and_the_refusal_names_who_holds_it(bot):
    waiting = bot.say("scale payment-gateway to 4")
    restart = bot.tap(bot.say("restart payment-gateway", LEAD), "confirm", LEAD)
    assert "E2 by Payments lead (E1002)" in bot.say("scale payment-gateway to 5").text
    assert bot.tap(waiting, "confirm").state == "planned"
    assert "E2 by Payments lead (E1002)" in bot.whispered(ADMIN)
    bot.reaches(restart, "done")
    bot.reaches(bot.tap(waiting, "confirm"), "done")


def test_a_held_scale_up_blocks_nothing(bot):
    held = bot.run("scale payment-gateway to 4 for 10m", until="holding")
    bot.run("restart payment-gateway")
    bot.reaches(bot.tap(held, "recover"), "done")
    assert bot.replicas() == 2


def test_a_name_in_two_places_is_a_question_with_prod_last(bot):
    bot.sandbox.deploy("cart")
    bot.sandbox.deploy("cart", namespace=bot.staging)
    card = bot.say("scale cart to 3")
    assert [button["text"]["text"].split()[0] for button in card.buttons[:2]] == ["STAGING", "PROD"]
    bot.reaches(bot.tap(bot.tap(card, "choose"), "confirm"), "done")
    assert (bot.replicas("cart"), bot.replicas("cart", bot.staging)) == (2, 3)


def test_a_channels_default_place_settles_only_what_is_open(bot):
    bot.start(channels={f"slack:{CHANNEL}": {"cluster": "staging"}})
    bot.sandbox.deploy("cart")
    bot.sandbox.deploy("cart", namespace=bot.staging)
    assert "STAGING" in bot.say("restart cart").text
    assert "PROD" in bot.say("restart cart in prod").text
    assert "PROD" in bot.say("restart payment-gateway").text


def test_a_near_miss_name_is_offered_and_not_assumed(bot):
    card = bot.say("restart payment-gatway")
    assert card.state == "asking"
    assert bot.tap(card, f"{GATEWAY} · PROD").state == "planned"


@pytest.mark.parametrize(
    "text", ["do NOT restart payment-gateway", "delete payment-gateway", "restart payment-gateway at 3pm"]
)
def test_what_is_no_clear_order_makes_no_plan(bot, text):
    assert "confirm" not in bot.say(text).actions


def test_a_what_if_changes_nothing_and_can_be_made_real_once(bot):
    what_if = bot.say("如果把 payment-gateway 扩到 5 个会怎样")
    assert what_if.actions == ["run"]
    assert "--replicas=5" in what_if.text
    assert "E1" in bot.say("confirm E1.1").text
    bot.tap(what_if, "run")
    bot.tap(what_if, "run")
    (real,) = (card for card in bot.slack.shown() if "confirm" in card.actions)
    assert (real.task, bot.replicas()) == ("E2", 2)


def test_only_an_author_or_someone_with_the_right_may_reject(bot):
    card = bot.say("scale payment-gateway to 3")
    for user in (VIEWER, DEVELOPER):
        assert bot.tap(card, "reject", user, "make it 1").state == "planned"
    assert bot.tap(card, "reject", LEAD).state == "rejected"


def test_text_over_the_limit_is_refused_and_not_read_in_part(bot):
    assert "over 4000 characters" in bot.say("restart payment-gateway password=" + "x" * 4000).text


def test_a_stray_remark_about_another_service_leaves_the_open_card_alone(bot):
    bot.sandbox.deploy("cart")
    card = bot.say("scale payment-gateway to 8 for 1h")
    bot.say("cart 4", thread=card.thread)
    assert bot.now_showing(card).text == card.text


def test_a_reply_that_fits_two_open_cards_is_asked_about(bot):
    bot.sandbox.deploy("cart")
    first = bot.say("scale payment-gateway to 8")
    second = bot.say("scale cart to 8", thread=first.thread)
    assert "E2, E1" in bot.say("make it 3", thread=first.thread).text
    bot.say("E1 make it 3", thread=first.thread)
    assert ("2 → 3" in bot.now_showing(first).text, bot.now_showing(second).text) == (True, second.text)


def test_a_stranger_who_keeps_tapping_is_told_once(bot):
    card = bot.say("scale payment-gateway to 3")
    bot.sandbox.sleep(60 - bot.sandbox.now() % 60)
    for _ in range(10):
        bot.tap(card, "confirm", STRANGER)
    assert len(bot.slack.shown()) == 2
