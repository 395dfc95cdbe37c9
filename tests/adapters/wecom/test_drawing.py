import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.wecom import cards
from adapters.wecom.chat import ABILITIES
from bot.model.card import Button, Card, Line
from bot.model.chat import Posted, TapResult
from bot.model.message import Sender, Tap
from tests.support import wecom_rules as rules
from tests.support.cards import STATES, card_in
from tests.support.wecom_bench import GROUP, plan

TAP = Tap(key="1", sender=Sender(user_id="a"), conversation=GROUP, action="refresh", value="v", handle="task")
PIECES = ["<@all>", "<think>", "[a](b)", "http://x.example", "www.x.example", "```", "长" * 700, "😀" * 90, " ", "\n"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def messages(card):
    parts = cards.parts_of(Posted(key="0" * 32, conversation=GROUP, card=card))
    return list(filter(None, [parts.text and cards.markdown_message(cards.draw_markdown(parts.text)), parts.buttons]))


def replacement(card):
    drawn = cards.replacement(TAP, TapResult(accepted=True, notice="", card=card))
    return {"msgtype": "template_card", "template_card": drawn}


@pytest.mark.parametrize("state", STATES)
def test_each_state_is_drawn(state, snapshot):
    card = card_in(state, ABILITIES["socket"])
    assert {
        "posted": messages(card),
        "after a tap": replacement(card),
        "by webhook": cards.draw_without_buttons(card, cards.GROUP_WEBHOOK_BYTES),
    } == snapshot


@pytest.mark.platforms
@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(TEXTS, st.lists(TEXTS, max_size=12), TEXTS)
def test_whatever_a_card_holds_fits_and_is_inert(title, texts, excerpt):
    card = Card(
        title=title,
        lines=tuple(Line(text=text) for text in texts),
        excerpt=excerpt,
        reasons=tuple(texts),
        buttons=tuple(Button(action="choose", label=text, value=str(n)) for n, text in enumerate(texts)),
    )
    by_webhook = cards.markdown_message(cards.draw_without_buttons(card, cards.GROUP_WEBHOOK_BYTES))
    rules.check_message(by_webhook, ["markdown"], 4096)
    for body in [*messages(card), replacement(card), by_webhook]:
        rules.check_message(body, ["markdown", "template_card"])
        assert rules.ACTIVE.findall(rules.text_of(body)) == []
        assert rules.text_of(body).count("```") in (0, 2)


def test_an_excerpt_keeps_its_newest_lines():
    text = cards.draw_markdown(Card(title="Logs", excerpt="\n".join(f"line {n} {'日' * 99}" for n in range(300))))
    assert "line 299 " in text
    assert "line 0 " not in text


def test_choices_that_do_not_fit_are_listed_and_leave_room_for_the_other_buttons():
    choices = [Button(action="choose", label=f"PROD · cluster-{n}", value=str(n)) for n in range(7)]
    text, buttons = messages(plan().model_copy(update={"buttons": (*choices, *plan().buttons[1:])}))
    assert rules.actions_of(buttons) == (*["choose"] * 4, "reject", "refresh")
    assert "G PROD · cluster-6" in rules.text_of(text)
