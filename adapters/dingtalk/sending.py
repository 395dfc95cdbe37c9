"""Posts and updates cards. One outTrackId shows one revision, so that a click can mean no other."""

import json
from typing import Self

from adapters.chat import words
from adapters.chat.cards import button_for
from adapters.dingtalk import cards
from adapters.dingtalk.api import Api, Refused
from adapters.dingtalk.cards import named_buttons
from adapters.dingtalk.settings import PLATFORM, DingTalkSettings
from bot.model.base import Frozen, Json
from bot.model.card import Card, Line
from bot.model.chat import Host, Memos, Posted
from bot.model.errors import CardGone, DeliveryError
from bot.model.message import Conversation
from bot.model.redaction import one_line

MOST_UNDELIVERED = 3
KEEP_S = 14 * 24 * 3600


class _Post(Frozen):
    """How far the tries at one `Posted.key` have got."""

    undelivered: int = 0
    done: bool = False


class _Undelivered(Exception):
    """The card was made but reached nobody, and its id is used up. The text is DingTalk's reason."""


def direct_chat_with(user_id: str) -> Conversation:
    return Conversation(platform=PLATFORM, channel=user_id, direct=True)


class CardMemo(Frozen):
    """What a posted card offers. A click brings back only the card's id and a button's name."""

    conversation: Conversation
    reference: str
    values: dict[str, str] = {}
    """Of each button that the card has ever had, by name, since a client may be behind."""
    has_input: bool = False
    replaced: bool = False

    @classmethod
    def load(cls, memos: Memos, track_id: str) -> Self | None:
        memo = memos.get(f"{PLATFORM}:card:{track_id}")
        return cls.model_validate_json(memo) if memo else None

    def save(self, memos: Memos, track_id: str) -> None:
        memos.put(f"{PLATFORM}:card:{track_id}", self.model_dump_json(), KEEP_S)

    def can_show(self, card: Card) -> bool:
        """Whether each click would still mean what it meant to someone who saw an earlier state."""
        same_values = all(self.values.get(name, value) == value for name, value in _values(card).items())
        return card.reference == self.reference and same_values and not self.replaced

    def showing(self, card: Card) -> Self:
        return self.model_copy(update={"values": self.values | _values(card), "has_input": bool(card.feedback_hint)})


def _values(card: Card) -> dict[str, str]:
    return {name: button.value for name, button in named_buttons(card).items()}


class CardSender:
    def __init__(self, settings: DingTalkSettings, api: Api, host: Host) -> None:
        self._api, self._host, self._robot = api, host, settings.client_id
        self._template = settings.card_template_id or cards.PUBLIC_TEMPLATE
        self._variables = cards.own_variables if settings.card_template_id else cards.public_variables

    def post(self, posted: Posted) -> str:
        memos, memo_key = self._host.memos, f"{PLATFORM}:post:{posted.key}"
        post = _Post.model_validate_json(memos.get(memo_key) or "{}")
        track_id = f"{posted.key}-{post.undelivered}" if post.undelivered else posted.key
        if post.done:
            return track_id
        try:
            self._send(posted, track_id)
        except _Undelivered as why:
            post = _Post(undelivered=post.undelivered + 1)
            memos.put(memo_key, post.model_dump_json(), KEEP_S)
            fix = "check that the robot is in the group, or visible to the person"
            permanent = post.undelivered >= MOST_UNDELIVERED
            raise DeliveryError(f"DingTalk did not deliver a card ({why}): {fix}", permanent=permanent) from None
        memos.put(memo_key, _Post(undelivered=post.undelivered, done=True).model_dump_json(), KEEP_S)
        return track_id

    def update(self, track_id: str, card: Card) -> None:
        shown = CardMemo.load(self._host.memos, track_id)
        if shown and shown.can_show(card):
            self._show_whole_plan(shown.conversation, card)
            shown.showing(card).save(self._host.memos, track_id)
            self._put(track_id, card)
            return
        if not (shown and shown.replaced):
            self._retire(track_id, shown, card)
        raise CardGone("the card shows another revision")

    def send_text(self, place: Conversation, text: str) -> None:
        message = {
            "robotCode": self._robot,
            "msgKey": "sampleText",
            "msgParam": json.dumps({"content": text}, ensure_ascii=False),
        }
        if not place.direct:
            self._api.call("POST", "/v1.0/robot/groupMessages/send", message | {"openConversationId": place.channel})
            return
        answer = self._api.call("POST", "/v1.0/robot/oToMessages/batchSend", message | {"userIds": [place.channel]})
        if answer.get("invalidStaffIdList"):
            raise DeliveryError("DingTalk cannot reach that person: check who the app is visible to", permanent=True)
        if answer.get("flowControlledStaffIdList"):
            raise DeliveryError("DingTalk is holding back messages to that person")

    def _send(self, posted: Posted, track_id: str) -> None:
        card = posted.card
        place = direct_chat_with(posted.private_to) if posted.private_to else posted.conversation
        if not (card.task or card.buttons) and cards.outgrows_a_card(card):
            self.send_text(place, cards.message_text(card))  # it holds far more, and needs no update
            return
        self._show_whole_plan(place, card)
        CardMemo(conversation=place, reference=card.reference).showing(card).save(self._host.memos, track_id)
        try:
            self._create(place, track_id, card)
        except Refused as refusal:
            if refusal.code != "param.cardAlreadyExist":  # an earlier try got through, and its answer was lost
                raise

    def _show_whole_plan(self, place: Conversation, card: Card) -> None:
        """Send a plan that outgrows its card as text first, so that nobody confirms what they saw only part of."""
        confirm = button_for(card, "confirm")
        if confirm and cards.outgrows_a_card(card):
            key = f"{PLATFORM}:whole:{confirm.value}"
            if self._host.memos.get(key) is None:
                self.send_text(place, cards.message_text(card))
                self._host.memos.put(key, "sent", KEEP_S)

    def _create(self, place: Conversation, track_id: str, card: Card) -> None:
        instance = {
            "cardTemplateId": self._template,
            "outTrackId": track_id,
            "callbackType": "STREAM",
            "userIdType": 1,
            "cardData": {"cardParamMap": self._variables(card)},
        }
        match self._api.call("POST", "/v1.0/card/instances/createAndDeliver", instance | self._space(place)):
            case {"result": {"deliverResults": [{"success": True}]}}:
                return
            case {"result": {"deliverResults": [{"errorMsg": str(why)}]}} if why:
                raise _Undelivered(one_line(why))
        raise _Undelivered("it gave no reason")

    def _space(self, place: Conversation) -> Json:
        if place.direct:
            return {
                "openSpaceId": f"dtv1.card//IM_ROBOT.{place.channel}",
                "imRobotOpenSpaceModel": {"supportForward": False},
                "imRobotOpenDeliverModel": {"spaceType": "IM_ROBOT"},
            }
        return {
            "openSpaceId": f"dtv1.card//IM_GROUP.{place.channel}",
            "imGroupOpenSpaceModel": {"supportForward": False},
            "imGroupOpenDeliverModel": {"robotCode": self._robot},
        }

    def _retire(self, track_id: str, shown: CardMemo | None, successor: Card) -> None:
        """Replace an outdated card with a note that points to its successor."""
        note = Line(text=words.REPLACED[successor.language].format(successor.reference))
        try:
            self._put(track_id, Card(title=successor.title, reference=shown.reference if shown else "", lines=(note,)))
        except DeliveryError as error:
            if not error.permanent:  # buttons that have to stay are harmless, since they name the old revision
                raise
        if shown:
            shown.model_copy(update={"replaced": True}).save(self._host.memos, track_id)

    def _put(self, track_id: str, card: Card) -> None:
        change = {
            "outTrackId": track_id,
            "cardData": {"cardParamMap": self._variables(card)},
            "cardUpdateOptions": {"updateCardDataByKey": True},
        }
        self._api.call("PUT", "/v1.0/card/instances", change)
