import json
from urllib.parse import parse_qs, urlencode

import pytest

from adapters.slack.inbound import as_typed
from bot.model.card import Button, Card
from bot.model.chat import Posted
from bot.model.errors import StoreUnavailable
from bot.model.message import Conversation
from tests.support.fake_slack import BOT_USER, CHANNEL, TEAM, USER

CARD = Card(title="Scale", feedback_hint="Instead…", buttons=(Button(action="confirm", label="Go", value="E7.1"),))


@pytest.fixture
def show(chat, slack, host):
    def post(card=CARD, private_to=None, **place):
        conversation = Conversation(platform="slack", **{"channel": CHANNEL} | place)
        host.posted.append(Posted(key="k", conversation=conversation, card=card, private_to=private_to))
        chat.post(host.posted[-1])
        return slack.shown()[-1]

    return post


def tap_with(slack, signed, **fields):
    payload = json.loads(parse_qs(signed.body.decode())["payload"][0])
    return slack.sign(urlencode({"payload": json.dumps(payload | fields)}))


@pytest.mark.parametrize(
    ("delivered", "typed"),
    [
        ("<@U0BOT> status <http://pay.example.com|pay.example.com>", "status pay.example.com"),
        ("restart cart <@U0BOT|muster>", "restart cart"),
        ("for <@U0LEAD> in <#C1|ops> <#C2|> <!here> <!subteam^S1|@sre>", "for @U0LEAD in #ops #C2 @here @sre"),
        ("see <https://x.example/?a=1&amp;b=2> <mailto:a@b.c|a@b.c>", "see https://x.example/?a=1&b=2 a@b.c"),
        ("&lt;@U0BOT&gt; &amp;lt; &copy;", "<@U0BOT> &lt; &copy;"),
        ("scale `cart` and *pay-gw* and _web_ and *_api_*", "scale cart and pay-gw and web and api"),
        ("```restart cart```", "restart cart"),
        ("重启*购物车*和`cart`", "重启购物车和cart"),
        ("my_long_name 2*3*4 */5 * * * *", "my_long_name 2*3*4 */5 * * * *"),
        ("restart ~cart~ web", "restart ~cart~ web"),
        ("logs\N{NO-BREAK SPACE}cart —namespace “shop”", 'logs cart --namespace "shop"'),
        ("扩容——因为大促 — now", "扩容——因为大促 — now"),
    ],
)
def test_text_is_restored_to_what_was_typed(delivered, typed):
    assert as_typed(delivered, BOT_USER) == typed


@pytest.mark.parametrize(
    "text",
    [
        f"&gt; restart cart\n<@{BOT_USER}> status cart",
        f"<@{BOT_USER}> status cart\n&gt; restart cart\n&gt; confirm E7.1",
        f"<@{BOT_USER}> status cart\n&gt;&gt;&gt;restart cart\nconfirm E7.1",
    ],
)
def test_quoted_lines_are_no_part_of_the_request(text):
    assert as_typed(text, BOT_USER) == "status cart"


def test_a_forwarded_message_is_no_part_of_the_request(deliver, slack, host):
    deliver(slack.mention("status cart", attachments=[{"is_share": True, "text": "restart cart"}]))
    assert host.messages[0].text == "status cart"


def test_a_confirmation_can_be_typed_as_a_mention_in_the_cards_thread(deliver, slack, host):
    deliver(slack.mention("confirm `E7.2`", thread="1.000001"))
    (message,) = host.messages
    assert (message.text, message.conversation.thread) == ("confirm E7.2", "1.000001")


def test_a_direct_message_in_a_thread_is_answered_there(deliver, slack, host):
    deliver(slack.dm("status", thread="1.000001"))
    assert host.messages[0].conversation.thread == "1.000001"


def test_a_message_keeps_its_key_under_a_new_event_id_and_a_retry_header(deliver, slack, host):
    retry = slack.mention("status", ts="5.000001")
    retry.headers["x-slack-retry-num"] = "1"
    for signed in (retry, slack.mention("status", ts="5.000001"), slack.mention("status", ts="5.000001", channel="C2")):
        deliver(signed)
    assert [message.key for message in host.messages] == ["C0OPS:5.000001", "C0OPS:5.000001", "C2:5.000001"]


@pytest.mark.parametrize(
    "fields",
    [
        {"bot_id": "B0OTHER"},
        {"subtype": "bot_message", "user": None},
        {"subtype": "message_deleted"},
        {"user": BOT_USER},
        {"user": "USLACKBOT"},
        {"channel_type": "channel"},
        {"type": "reaction_added"},
        {"type": "app_uninstalled"},
    ],
)
def test_what_no_person_said_to_the_bot_is_acknowledged_and_dropped(deliver, slack, host, fields):
    assert deliver(slack.dm("restart cart", **fields)).status == 200
    assert not host.messages


@pytest.mark.parametrize("body", ['{"type": "app_rate_limited"}', "ssl_check=1&token=x"])
def test_notices_from_slack_are_acknowledged(deliver, slack, body):
    assert deliver(slack.sign(body)).status == 200


def test_text_sent_with_a_file_is_read(deliver, slack, host):
    deliver(slack.dm("status cart", subtype="file_share"))
    assert host.messages[0].text == "status cart"


@pytest.mark.parametrize(
    ("origin", "enterprise", "shared", "external"),
    [
        (TEAM, None, True, False),
        ("T0OTHER", None, False, True),
        (None, None, False, False),
        (None, None, True, True),
        ("T0SIBLING", "E0OURS", False, False),
        ("E0OURS", "E0OURS", True, False),
        ("E0THEIRS", "E0OURS", True, True),
        ("T0OTHER", "E0OURS", True, True),
    ],
)
def test_a_sender_is_compared_with_the_installation(deliver, slack, host, origin, enterprise, shared, external):
    body = json.loads(slack.mention("status", team=origin).body)
    body["authorizations"][0]["enterprise_id"] = enterprise
    deliver(slack.sign(json.dumps(body | {"team_id": origin, "is_ext_shared_channel": shared})))
    assert host.messages[0].sender.external is external


@pytest.mark.parametrize(
    ("origin", "fields", "external"),
    [
        (TEAM, {}, False),
        ("T0OTHER", {}, True),
        ("T0SIBLING", {"team": None, "enterprise": {"id": "E0OURS"}}, False),
        ("E0THEIRS", {"enterprise": {"id": "E0OURS"}}, True),
    ],
)
def test_whoever_taps_is_compared_with_the_installation(deliver, slack, host, show, origin, fields, external):
    deliver(tap_with(slack, slack.tap(show(), "confirm", team=origin), **fields))
    assert host.taps[0].sender.external is external


def test_a_tap_names_the_thread_that_its_card_is_in(deliver, slack, host, show):
    with_replies = show()
    deliver(slack.tap(show(thread="1.000001"), "confirm"))
    deliver(slack.tap(show(thread="1.000001", private_to=USER), "confirm"))
    deliver(tap_with(slack, slack.tap(with_replies, "confirm"), message={"thread_ts": with_replies.ts}))
    assert [tap.conversation.thread for tap in host.taps] == ["1.000001", "1.000001", None]


def test_a_repeated_delivery_of_a_tap_keeps_its_key_and_a_second_tap_does_not(deliver, slack, host, show):
    card = show()
    first = slack.tap(card, "confirm", feedback=" 改成 3 个 ")
    for signed in (first, first, slack.tap(card, "confirm")):
        deliver(signed)
    assert host.taps[0].key == host.taps[1].key != host.taps[2].key
    assert host.taps[0].feedback == "改成 3 个"


def test_each_of_several_choices_comes_back_with_its_own_value(deliver, slack, host, show):
    card = show(Card(title="Where?", buttons=tuple(Button(action="choose", label=v, value=f"<{v}>") for v in "abc")))
    for label in "abc":
        deliver(slack.tap(card, label))
    assert [(tap.action, tap.value) for tap in host.taps] == [("choose", "<a>"), ("choose", "<b>"), ("choose", "<c>")]


def test_an_action_that_no_card_has_is_acknowledged_and_dropped(deliver, slack, host, show):
    signed = tap_with(slack, slack.tap(show(), "confirm"), actions=[{"action_id": "feedback"}])
    assert deliver(signed).status == 200
    assert not host.taps


def test_a_command_in_two_peoples_direct_channel_is_answered_in_the_askers_own(deliver, slack, host, chat):
    deliver(slack.command("status", channel="D0TWOPEOPLE"))
    handle = chat.post(Posted(key="k", conversation=host.messages[0].conversation, card=CARD))
    chat.update(handle, Card(title="Done"))
    assert "Done" in slack.shown(f"D{USER}")[0].text


def test_a_command_is_told_privately_what_to_do_if_no_answer_comes(deliver, slack):
    receipt = json.loads(deliver(slack.command("status", channel="C0ELSEWHERE")).body)
    assert receipt["response_type"] == "ephemeral"
    assert "Invite me" in receipt["text"]


def test_nothing_is_acknowledged_while_the_store_is_down(deliver, slack, host, show):
    requests = [slack.mention("a"), slack.dm("b"), slack.command("c"), slack.tap(show(), "confirm")]
    host.error = StoreUnavailable()
    assert [deliver(signed).status for signed in requests] == [503] * 4


def test_a_tap_that_was_not_stored_is_asked_for_again(deliver, slack, host, show):
    tap = slack.tap(show(thread="1.000001"), "confirm")
    host.error = StoreUnavailable()
    deliver(tap)
    notice = slack.shown()[-1]
    assert (notice.private_to, notice.thread) == (USER, "1.000001")
    assert "tap again" in notice.text
    slack.down = True
    assert deliver(tap).status == 503


def test_an_unsigned_header_cannot_get_a_message_acknowledged_unstored(deliver, slack, host):
    signed = slack.mention("status")
    signed.headers["x-slack-bolt-lazy-only"] = "1"
    assert (deliver(signed).status, len(host.messages)) == (200, 1)
