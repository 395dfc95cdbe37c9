import pytest

from bot.model.card import Card, Line
from bot.model.chat import DirectoryEntry, Posted, WebRequest
from bot.model.errors import CardGone, ContentRefused, DeliveryError
from bot.model.message import Conversation
from tests.support import feishu_wire as wire
from tests.support.cards import card_in
from tests.support.feishu_api import Refused
from tests.support.feishu_cards import tagged

pytestmark = pytest.mark.platforms

HELLO = Card(title="Hello")


def posted(card=HELLO, key="a" * 32, thread=None):
    return Posted(key=key, conversation=Conversation(platform="feishu", channel=wire.GROUP, thread=thread), card=card)


def test_another_try_at_a_post_shows_no_second_card(chat, tenant):
    assert chat.post(posted()) == chat.post(posted())
    assert len(tenant.seen()) == 1


def test_a_card_is_patched_until_it_is_two_weeks_old(chat, tenant, host):
    handle = chat.post(posted())
    chat.update(handle, Card(title="Later"))
    assert [seen.text for seen in tenant.seen()] == ["Later"]
    host.time += 15 * 86400
    with pytest.raises(CardGone):
        chat.update(handle, HELLO)


def test_a_card_goes_to_its_topic_or_else_to_the_group(chat, tenant):
    tenant.api.chat_of["om_first"] = wire.GROUP
    handles = [chat.post(posted(key="1", thread="om_first")), chat.post(posted(key="2", thread="om_recalled"))]
    tenant.api.refusals.append(Refused(230071))
    handles.append(chat.post(posted(key="3", thread="om_first")))
    assert [tenant.api.messages[handle].topic for handle in handles] == ["om_first", None, None]


@pytest.mark.parametrize("code", [230019, 230050, 230072, 230111])
def test_a_card_goes_to_the_group_when_its_topic_takes_no_reply(chat, tenant, code):
    tenant.api.chat_of["om_first"], tenant.api.unanswerable["om_first"] = wire.GROUP, code
    message = tenant.api.messages[chat.post(posted(thread="om_first"))]
    assert (message.chat, message.topic) == (wire.GROUP, None)


def test_a_bad_recipient_is_final_and_names_the_fix(chat):
    with pytest.raises(DeliveryError, match="whoami") as raised:
        chat.post(posted().model_copy(update={"conversation": Conversation(platform="feishu", channel="sre-team")}))
    assert raised.value.permanent


def test_a_private_card_for_someone_who_has_blocked_the_bot_stays_out_of_the_group(chat, tenant):
    tenant.api.blocked_by.add("ou_ann")
    with pytest.raises(DeliveryError, match="blocked the bot") as raised:
        chat.post(posted().model_copy(update={"private_to": "ou_ann"}))
    assert (raised.value.permanent, tenant.seen()) == (True, [])


def test_a_refused_token_is_replaced_at_once(chat, tenant):
    handle = chat.post(posted())
    tenant.revoke_tokens()
    chat.update(handle, Card(title="Later"))
    assert tenant.seen()[0].text == "Later"


def test_a_token_is_renewed_before_it_expires(chat, tenant, host):
    handle = chat.post(posted())
    host.time += 6900
    chat.update(handle, HELLO)
    assert len(tenant.api.tokens) == 2


def test_a_wrong_secret_is_named_and_not_shown(chat_with):
    with pytest.raises(DeliveryError, match="app_secret") as raised:
        chat_with(app_secret="hunter2").post(posted())
    assert "hunter2" not in str(raised.value)


def test_a_server_that_is_gone_is_a_passing_failure(chat, tenant):
    tenant.api.close()
    with pytest.raises(DeliveryError, match="no answer") as raised:
        chat.post(posted())
    assert not raised.value.permanent


@pytest.mark.parametrize("code", [230025, 230099])
def test_a_refused_card_is_sent_more_simply(chat, tenant, code):
    tenant.api.refusals.append(Refused(code))
    chat.post(posted(card_in("planned", chat.abilities)))
    (seen,) = tenant.seen()
    assert (seen.actions, tagged(seen.wire, "form")) == (("confirm", "reject"), [])
    assert "E7.1" in seen.text


def test_contact_details_that_trip_the_data_loss_check_are_masked(chat, tenant):
    tenant.api.banned = "ann@example|13800138000"
    chat.post(
        posted(Card(title="Logs", lines=(Line(text="call 13800138000"),), excerpt="mail to ann@example.com sent"))
    )
    assert tenant.seen()[0].text == "Logs\ncall ***\nmail to *** sent"


def test_text_that_is_refused_even_when_masked_is_left_to_the_core(chat, tenant):
    tenant.api.banned = "压力"
    with pytest.raises(ContentRefused):
        chat.post(posted(card_in("planned", chat.abilities)))


def test_the_directory_gives_only_what_an_admin_sets_and_nobody_who_has_left(chat_with, tenant):
    tenant.enrol("ou_ann", "E1", "ann@example.com")
    tenant.api.employees["ou_bob"] = {"email": "ann@example.com"}
    tenant.api.employees["ou_left"] = {"employee_no": "E3", "status": {"is_resigned": True}}
    found = map(chat_with(directory=True).directory, ["ou_ann", "ou_bob", "ou_left", "ou_guest"])
    assert list(found) == [DirectoryEntry(staff_id="E1", email="ann@example.com"), DirectoryEntry(), None, None]


def test_a_mention_is_not_acknowledged_until_the_bot_knows_its_own_id(chat, tenant, host):
    def deliver(**fields):
        payload = wire.message_event({"text": "status"}, "ou_ann", host.time, **fields)
        return chat.handle(WebRequest("POST", "", *wire.signed(wire.encrypted(payload), host.time))).status

    tenant.down = True
    assert (deliver(mentions=[wire.mention(1)]), deliver(chat_type="p2p")) == (503, 200)
