"""The whole job, on every platform in every mode. A test may ask what a platform can do, and never which it is."""

import pytest

from bot.model.message import Conversation, Message, Sender
from bot.requests.receive import Receiver
from tests.adapters.chat.conftest import PAIRS
from tests.support.manifests import add_quota
from tests.support.process import eventually
from tests.support.rig import ADMIN, DEVELOPER, LEAD, STRANGER

pytestmark = pytest.mark.platforms

HOSTILE = (
    '<!channel> <@U0LEAD> <at id=all></at> <at user_id="all"></at> <a atId=x>x</a> [a](http://x.example) @all **b**'
)


def only(pairs):
    return pytest.mark.parametrize("pair", pairs, ids="-".join)


# DingTalk's webhook signs no body, so nothing can be confirmed through it.
CONFIRMING = only([pair for pair in PAIRS if pair != ("dingtalk", "webhook")])
SOCKETS = only([pair for pair in PAIRS if pair[1] == "socket"])
WEBHOOKS = only([pair for pair in PAIRS if pair[1] == "webhook"])


def text_of(messages):
    return "\n".join(seen.text for seen in messages)


@pytest.mark.parametrize("direct", [False, True])
def test_a_question_is_answered_where_it_was_asked(room, direct):
    answers = room.say("看下支付网关的状态", ADMIN, direct=direct)
    assert "2/2" in text_of(answers)
    assert {seen.chat for seen in answers} == {None if direct else room.people.chat}


@CONFIRMING
@pytest.mark.parametrize("direct", [False, True])
def test_a_change_goes_from_the_message_to_its_result_within_eight_calls(room, direct):
    card = room.card("scale payment-gateway to 4, flash sale", ADMIN, direct=direct, deliveries=3)
    assert "Scale 2 → 4" in text_of(room.people.seen())
    assert [seen for seen in room.people.seen() if "confirm" in seen.actions] == [card]
    assert room.replicas() == 2
    room.press(card, "confirm", ADMIN)
    done = room.showing("Done, and verified")
    assert "4/4" in done.text
    assert "E1" in done.text
    assert (done.id == card.id) == room.can.edits
    assert all("confirm" not in seen.actions for seen in room.people.seen())
    assert room.people.calls <= 8


@CONFIRMING
def test_a_long_drill_is_shown_and_recovered_within_twelve_calls(room):
    room.sandbox.deploy("accounting", namespace=room.staging)
    room.press(room.card("给 accounting 注入 CPU 压力 80%，持续 30 分钟", DEVELOPER), "confirm", DEVELOPER)
    room.showing("注入中")
    for _ in range(10):
        room.sandbox.sleep(100)
        room.drain()
    if not room.can.buttons_unprompted:
        assert "recover E1.1" in room.showing("注入中").text
        room.press(room.offering("refresh"), "refresh", LEAD)
    room.press(room.offering("recover"), "recover", LEAD)
    assert "恢复后" in room.showing("恢复已验证").text
    assert room.people.calls <= 12


@SOCKETS
def test_a_game_day_shows_its_last_step_before_it_is_confirmed_and_reports_its_result(room):
    room.sandbox.deploy("accounting", namespace=room.staging)
    steps = "; ".join(f"{percent}% cpu for 10s" for percent in range(20, 100, 10))
    room.card(f"game day on accounting: {steps}", DEVELOPER)
    assert "CPU pressure 90%" in text_of(room.people.seen())
    room.press(room.card("game day on accounting: kill one pod, then 50% cpu for 10s", DEVELOPER), "confirm", DEVELOPER)
    assert "CPU pressure 50%" in room.showing("Every step ran").text
    assert room.people.calls <= 16


@CONFIRMING
def test_an_undo_hours_later_is_reported_unprompted(room):
    room.press(room.card("scale payment-gateway to 3 for 3h", ADMIN), "confirm", ADMIN)
    room.showing("3/3")
    room.sandbox.sleep(3 * 3600)
    assert "2/2" in room.showing("The recovery is verified").text
    assert room.people.calls <= 8


@CONFIRMING
def test_feedback_amends_the_plan_and_the_old_card_confirms_nothing(room):
    first = room.card("生产 payment-gateway 扩容到 8 个", ADMIN)
    if room.can.takes_text:
        room.press(first, "reject", ADMIN, feedback="太多了，改成 3 个")
    else:
        room.press(first, "reject", ADMIN)
        room.showing("要怎么改")
        room.say("太多了，改成 3 个", ADMIN, after=first)
    amended = room.showing("2 → 3")
    if not room.can.buttons_unprompted:
        assert "「刷新」" in amended.text
        room.press(room.offering("refresh"), "refresh", ADMIN)
    second = room.offering("confirm")
    room.press(first, "confirm", ADMIN)
    assert (room.state(), room.replicas()) == ("planned", 2)
    room.press(second, "confirm", ADMIN)
    room.showing("3/3")


@CONFIRMING
def test_a_reason_without_a_new_value_rejects_for_good(room):
    card = room.card("restart payment-gateway", ADMIN)
    if room.can.takes_text:
        room.press(card, "reject", LEAD, feedback="waiting for the DBA")
    else:
        room.press(card, "reject", LEAD)
        room.say("waiting for the DBA", LEAD, after=card)
    assert "Rejected by E1002" in room.showing("waiting for the DBA").text
    assert room.state() == "rejected"


@CONFIRMING
def test_a_refused_tap_tells_that_person_why_and_leaves_the_card_to_others(room):
    card = room.card("scale payment-gateway to 3", DEVELOPER)
    assert "staff list" in room.press(card, "confirm", STRANGER)
    assert "You may not scale" in room.press(card, "confirm", DEVELOPER)
    assert (room.state(), room.replicas()) == ("planned", 2)
    for _ in range(2):
        room.press(card, "confirm", LEAD)
    room.showing("3/3")
    assert len(room.audit(kind="write")) == 1


@CONFIRMING
def test_a_typed_confirmation_works_too(room):
    room.say("scale payment-gateway to 3", ADMIN)
    room.say("确认 E1.1", ADMIN)
    room.showing("3/3")


def test_an_unclear_place_is_settled_by_a_choice(room):
    room.sandbox.deploy("payment-gateway", replicas=1, namespace=room.staging)
    card = room.card("scale payment-gateway to 3", ADMIN)
    if room.can.buttons:
        room.press(card, "choose", ADMIN, nth=1)
    else:
        assert "E1 B (for PROD" in card.text
        room.say("E1 B", ADMIN)
    room.showing("Scale 2 → 3")


@only([("dingtalk", "webhook")])
def test_where_the_sender_is_not_sure_no_write_is_confirmed(room):
    assert "Stream" in room.card("restart payment-gateway", ADMIN).text
    assert "Stream" in text_of(room.say("confirm E1.1", ADMIN))
    assert (room.state(), room.audit(kind="write")) == ("planned", [])
    room.start(staff=[room.config["staff"][0] | {"console": "me"}], chat=room.config["chat"] | {"console": {}})
    elsewhere = {"sender": Sender(user_id="me"), "conversation": Conversation(platform="console", channel="room")}
    Receiver(room.app).receive(Message(key="1", text="confirm E1.1", sent_at=room.sandbox.now(), **elsewhere))
    room.drain()
    assert room.state() == "planned"
    room.say("reject E1 not today", ADMIN)
    assert room.state() == "rejected"


@CONFIRMING
def test_glass_can_be_broken_and_is_announced_where_nobody_asked(room):
    room.set_policy("freezes.yaml", "- {name: always, from: 00:00, until: 24:00}")
    card = room.card("scale payment-gateway to 3", ADMIN)
    if room.can.takes_text:
        room.press(card, "confirm", ADMIN, feedback="orders are failing")
    else:
        room.say("confirm E1.1 break glass: orders are failing", ADMIN)
    room.showing("3/3")
    assert "orders are failing" in text_of(seen for seen in room.people.seen() if seen.chat == room.people.other_chat)


@CONFIRMING
def test_a_failure_is_also_a_message_of_its_own(room):
    add_quota(room.sandbox, {"pods": "2"})
    card = room.card("scale payment-gateway to 3", ADMIN)
    room.press(card, "confirm", ADMIN)
    room.wait(40)
    assert [seen for seen in room.people.seen() if "Failed" in seen.text and seen.id != card.id]
    assert room.people.calls <= 8


def test_logs_reach_the_asker_alone_redacted_and_inert(room):
    answers = room.say("logs payment-gateway", DEVELOPER)
    with_logs = [seen for seen in answers if "password=" in seen.text]
    assert [seen.only_for.casefold() for seen in with_logs] == [DEVELOPER.casefold()] * (room.can.whispers != "never")
    assert with_logs or "direct message" in text_of(answers)
    answers += room.say("logs payment-gateway", DEVELOPER, direct=True)
    assert "redacted" in answers[-1].text
    assert "hunter2" not in str([seen.wire for seen in answers])
    assert [markup for seen in answers for markup in seen.active_markup] == []


def test_nothing_that_someone_wrote_mentions_anyone_or_becomes_a_link(room):
    room.say("restart payment-gateway", ADMIN)
    room.say(f"reject E1 not now {HOSTILE}", ADMIN)
    assert "channel" in room.audit(kind="request")[-1]["text"]
    room.say(f"restart payment-gateway, break glass: {HOSTILE}", ADMIN)
    room.showing("x.example")
    assert [markup for seen in room.people.seen() for markup in seen.active_markup] == []


def test_the_longest_log_and_the_longest_reason_fit(room):
    room.sandbox.deploy("cart", prints="\n".join(f"{number} {'日志<&>' * 60}" for number in range(300)))
    assert "299 " in text_of(room.say("last 200 log lines from cart", ADMIN, direct=True))
    assert "重启 2 个 Pod" in text_of(room.say(f"restart cart, break glass: {'很<长>' * 900}", ADMIN))


def test_bots_edits_and_at_all_are_ignored_and_outsiders_get_nothing_done(room):
    room.people.chatter("restart payment-gateway", ADMIN)
    room.people.say("restart payment-gateway", ADMIN, external=True)
    room.say("whoami", LEAD)
    assert room.audit(kind="verdict") == []
    assert [entry["staff"] for entry in room.audit(kind="request") if entry["staff"].startswith("E")] == ["E1002"]


@only([pair for pair in PAIRS if pair != ("wecom", "socket")])  # whose messages carry no time
def test_a_request_that_arrives_late_is_not_planned(room):
    room.people.say("restart payment-gateway", ADMIN, age_s=3600)
    room.say("whoami", LEAD)
    assert "planned" not in [entry["state"] for entry in room.audit(kind="verdict")]


@WEBHOOKS
def test_a_forged_or_stale_request_gets_401(room):
    assert room.people.forge("restart payment-gateway", ADMIN) == [401, 401]
    room.drain()
    assert (room.audit(), room.people.seen()) == ([], [])


@SOCKETS
def test_a_dropped_socket_is_connected_again(room):
    for _ in range(2):
        room.people.drop_connections()
        eventually(lambda: room.people.connections() and room.connection.ready)
        assert "E1001" in text_of(room.say("whoami", ADMIN))


@CONFIRMING
def test_an_outage_a_rate_limit_and_a_revoked_token_only_delay_the_result(room):
    room.press(room.card("scale payment-gateway to 3 for 30s", ADMIN), "confirm", ADMIN)
    room.showing("3/3")
    room.people.down = True
    room.wait(60)
    assert room.replicas() == 2
    room.people.down = False
    room.people.revoke_tokens()
    room.people.throttle(5)
    if room.people.connections():
        eventually(lambda: room.connection.ready)
    room.showing("The recovery is verified", 180)


@CONFIRMING
def test_a_card_that_can_no_longer_be_edited_is_posted_anew(room):
    card = room.card("scale payment-gateway to 3 for 30s", ADMIN)
    room.press(card, "confirm", ADMIN)
    room.people.lose(room.showing("3/3"))
    assert room.showing("The recovery is verified").id != card.id


def test_the_directory_finds_someone_whose_account_is_not_listed(room):
    user = room.people.enrol("U0UNLISTED", "E2001", "unlisted@example.com")
    assert "staff list" in text_of(room.say("whoami", user))
    room.start(chat={room.platform: room.people.settings | room.people.directory_settings})
    assert "sre-admin" in text_of(room.say("whoami", user))
    other = room.people.enrol("U0OTHER", "E9999", "other@example.com")
    assert "staff list" in text_of(room.say("whoami", other))


@CONFIRMING
def test_a_first_tap_waits_for_the_directory_and_then_counts(room):
    user = room.people.enrol("U0UNLISTED", "E2001", "unlisted@example.com")
    room.start(chat={room.platform: room.people.settings | room.people.directory_settings})
    room.press(room.card("scale payment-gateway to 3", DEVELOPER), "confirm", user)
    assert "confirmed by E2001" in room.showing("3/3").text


@CONFIRMING
def test_feedback_goes_to_the_card_that_was_rejected(room):
    room.sandbox.deploy("cart")
    first = room.card("scale payment-gateway to 8", ADMIN)
    room.say("scale cart to 9", ADMIN)
    room.press(first, "reject", ADMIN, **({"feedback": "make it 3"} if room.can.takes_text else {}))
    if not room.can.takes_text:
        room.say("make it 3", ADMIN)
    assert "payment-gateway" in room.showing("2 → 3").text


@CONFIRMING
def test_a_card_from_a_direct_chat_never_shows_in_a_group(room):
    room.press(room.card("scale payment-gateway to 3 for 1h, INC-77", ADMIN, direct=True), "confirm", ADMIN)
    room.showing("3/3")
    offer = room.card("abort the drill", LEAD)
    told = room.press(offer, "recover", STRANGER)
    assert ("staff list" in told, "INC-77" in told) == (True, False)
    room.press(offer, "recover", LEAD)
    assert room.replicas() == 2
    assert "INC-77" not in text_of(seen for seen in room.people.seen() if seen.chat)


@CONFIRMING
def test_a_plan_is_shown_whole_before_it_can_be_confirmed(room):
    room.sandbox.deploy("accounting", replicas=24, namespace=room.staging)
    shown = text_of(room.say(f"kill 12 accounting pods, break glass: {'原因' * 140}结尾", ADMIN))
    victims = sorted(pod["metadata"]["name"] for pod in room.sandbox.pods("accounting", room.staging))[:12]
    assert [words for words in (*victims, "结尾") if words not in shown] == []
