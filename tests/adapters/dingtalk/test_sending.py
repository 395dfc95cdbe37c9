import pytest

from bot.model.card import Button, Card
from bot.model.chat import DirectoryEntry
from bot.model.errors import CardGone, ContentRefused, DeliveryError, StoreUnavailable
from tests.support.dingtalk_api import UNDELIVERED

LOGS = Card(title="cart", excerpt="\n".join(f'{number} "日志" {"x" * 90}' for number in range(300)))


def test_a_card_is_made_whole_in_one_call_and_cannot_be_forwarded(chat, dingtalk, plan, posted):
    chat.post(posted(plan()))
    (seen,), (_, _, body) = dingtalk.seen(), dingtalk.api.requests[-1]
    assert (dingtalk.calls, seen.chat, seen.actions) == (1, dingtalk.chat, ("confirm", "reject"))
    assert "Scale 2 → 4" in seen.text
    assert (body["imGroupOpenSpaceModel"], body["userIdType"]) == ({"supportForward": False}, 1)


@pytest.mark.parametrize("card", [Card(title="short"), LOGS], ids=["card", "message"])
def test_a_private_answer_goes_to_the_direct_chat_and_only_once(chat_with, dingtalk, posted, card):
    private = posted(card, private_to="u1")
    assert chat_with().post(private) == chat_with().post(private)
    assert ([(seen.chat, seen.only_for) for seen in dingtalk.seen()], dingtalk.calls) == ([(None, "u1")], 1)


def test_a_card_that_dingtalk_already_has_counts_as_posted(chat, dingtalk, plan, posted):
    dingtalk.api.scripted = [(400, {"code": "param.cardAlreadyExist"})]
    assert chat.post(again := posted(plan())) == again.key


def test_a_long_answer_goes_as_a_message_with_its_newest_lines(chat, dingtalk, posted):
    chat.post(posted(LOGS))
    lines = dingtalk.seen()[0].text.splitlines()
    assert (lines[:2], lines[-100:]) == (["💬 cart", "…"], LOGS.excerpt.splitlines()[-100:])


def test_an_undelivered_card_is_tried_under_new_ids_and_then_given_up(chat, dingtalk, plan, posted):
    lost, permanent = posted(plan(), channel="cidNotJoined"), []
    for _ in range(3):
        with pytest.raises(DeliveryError, match="robot is in the group") as failure:
            chat.post(lost)
        assert UNDELIVERED in str(failure.value)
        permanent.append(failure.value.permanent)
    assert (permanent, len(dingtalk.api.undelivered)) == ([False, False, True], 3)


def test_another_revision_retires_the_card_once(chat, dingtalk, plan, posted):
    handle = chat.post(posted(plan()))
    for _ in range(2):
        with pytest.raises(CardGone):
            chat.update(handle, plan("E7.2"))
    (seen,) = dingtalk.seen()
    assert (seen.actions, dingtalk.calls) == ((), 2)
    assert seen.text == "💬 PROD · E7.1\nThis card was replaced by E7.2, below."


def test_a_button_never_takes_on_another_value(chat, plan, posted):
    handle = chat.post(posted(plan()))
    with pytest.raises(CardGone):
        chat.update(handle, plan().model_copy(update={"buttons": (Button(action="confirm", label="", value="E8"),)}))


def test_a_token_is_reused_and_is_renewed_when_it_is_old_or_refused(chat, dingtalk, host, plan, posted):
    handle = chat.post(posted(plan()))
    chat.update(handle, plan())
    host.time += 3 * 3600
    chat.update(handle, plan())
    dingtalk.revoke_tokens()
    chat.update(handle, plan())
    calls = [path.rsplit("/", 1)[1] for _, path, _ in dingtalk.api.requests]
    assert calls == ["accessToken", "createAndDeliver", *["instances", "accessToken", "instances"] * 2]


@pytest.mark.parametrize(
    ("status", "answer", "permanent", "retry_after"),
    [
        (403, {"code": "Forbidden.AccessDenied.QpsLimitForApi"}, False, 1),
        (403, {"code": "Forbidden.AccessDenied.ApiCountLimitForOrg"}, True, None),
        (400, {"code": "param.templateUnpublished"}, True, None),
        (400, {"code": "param.contentUnsafe"}, True, None),
        (400, {"code": "send.too.fast"}, False, 10),
        (400, {"code": "too.many.group"}, False, 60),
        (400, {"code": "too.many.people"}, False, 60),
        (500, {"code": "system.busy"}, False, None),
        (200, {"success": False}, False, None),
        (200, {"success": True, "result": False}, False, None),
        (200, {"status": 1111, "punish": "deny"}, False, 300),
        (200, b"<html>", False, None),
    ],
)
def test_each_failure_says_whether_and_when_to_try_again(
    chat, dingtalk, plan, posted, status, answer, permanent, retry_after
):
    handle = chat.post(posted(plan()))
    dingtalk.api.scripted = [(status, answer)]
    with pytest.raises(DeliveryError) as failure:
        chat.update(handle, plan())
    assert (failure.value.permanent, failure.value.retry_after) == (permanent, retry_after)


@pytest.mark.parametrize("code", ["contain.notAllowed.text", "contain.notAllowed.content", "contain.unsafe.url"])
def test_a_message_that_moderation_refuses_is_left_to_the_core(chat, dingtalk, posted, code):
    dingtalk.api.scripted = [(400, {"code": code})]
    with pytest.raises(ContentRefused):
        chat.post(posted(LOGS))


@pytest.mark.parametrize(
    ("code", "fix"),
    [
        ("Forbidden.AccessDenied.IpNotInWhiteList", "outbound IPs"),
        ("invalid.openConversationId", "whoami"),
        ("group.disbanded", "use another"),
        ("invalidParameter.robotCode.notExsit", "add the robot to the group"),
        ("chatbotId.notAllow.sendOTO", "enable the robot"),
    ],
)
def test_what_an_admin_has_to_mend_is_final_and_names_the_fix(chat, dingtalk, posted, code, fix):
    dingtalk.api.scripted = [(400, {"code": code})]
    with pytest.raises(DeliveryError, match=fix) as failure:
        chat.post(posted(LOGS))
    assert failure.value.permanent


def test_the_reason_for_an_undelivered_card_is_logged_without_a_secret(chat, dingtalk, plan, posted):
    outcome = {"success": False, "errorMsg": "bad value\npassword=hunter2"}
    dingtalk.api.scripted = [(200, {"success": True, "result": {"deliverResults": [outcome]}})]
    with pytest.raises(DeliveryError, match="bad value password=") as failure:
        chat.post(posted(plan()))
    assert "hunter2" not in str(failure.value)


def test_no_card_is_shown_whose_buttons_could_not_be_recorded(chat, dingtalk, host, plan, posted):
    host.error = StoreUnavailable()
    with pytest.raises(DeliveryError, match="database"):
        chat.post(posted(plan()))
    assert dingtalk.seen() == []


def test_the_directory_gives_the_employee_number_and_not_the_email(chat_with, dingtalk):
    look_up = chat_with(directory=True).directory
    assert look_up(dingtalk.enrol("u1", "E1001", "editable@example.com")) == DirectoryEntry(staff_id="E1001")
    dingtalk.revoke_tokens()
    assert (look_up(dingtalk.enrol("u2", "", "")), look_up("left")) == (None, None)


def test_a_directory_error_inside_a_200_is_an_error(chat_with, dingtalk):
    dingtalk.api.scripted = [(200, {"errcode": 88, "sub_code": "60011"})]
    with pytest.raises(DeliveryError, match="qyapi_get_member"):
        chat_with(directory=True).directory("u1")
