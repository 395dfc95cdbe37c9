import json

import pytest

from adapters.feishu.cards import action_of, content_of, draw, draw_simply
from adapters.feishu.chat import FeishuChat
from bot.model.card import Button, Card, Chart, Line, Sample, Stage
from tests.support.cards import STATES, card_in
from tests.support.feishu_cards import components, fault_in, markup_on, tagged, text_on

HOSTILE = "<at id=all></at> [a](http://x.example) ``` &copy"


def sent(card, style=draw):
    content = content_of(card, style)
    assert fault_in(content) is None
    return json.loads(content)


def filled_with(text, count):
    return Card(
        title=text,
        lines=(Line(text=text),) * count,
        excerpt=text,
        chart=Chart(label=text, unit=text, samples=(Sample(phase="during", seconds=1234.5, value=123456.78),) * 60),
        stages=(Stage(label=text, status="done"),) * 7,
        feedback_hint=text,
        buttons=(
            *(Button(action="choose", label=text, value="7.1.abc123.1"),) * count,
            Button(action="reject", label=text, value="7.1.abc123", takes_text=True),
        ),
    )


@pytest.mark.parametrize("state", STATES)
def test_each_state_is_drawn_as_before(state, snapshot):
    assert sent(card_in(state, FeishuChat.abilities)) == snapshot


def test_only_buttons_that_take_text_are_in_the_form_and_repeats_are_numbered():
    card = sent(card_in("asking", FeishuChat.abilities))
    controls = [(part["name"], inside) for part, inside in components(card) if part["tag"] in ("button", "input")]
    places = {name.partition("__")[0]: "form" in inside for name, inside in controls}
    assert places == {"choose": False, "choose_2": False, "feedback": True, "answer": True, "reject": True}


@pytest.mark.parametrize("style", [draw, draw_simply])
def test_every_string_is_inert(style):
    card = sent(filled_with(HOSTILE, 2), style)
    assert HOSTILE in text_on(card)
    assert markup_on(card) == ()


@pytest.mark.parametrize("style", [draw, draw_simply])
@pytest.mark.parametrize("text", ["长" * 4000, '\x01"\\' * 1000], ids=["wide", "escaped"])
def test_the_fullest_card_fits_and_can_still_be_rejected(style, text):
    assert action_of(tagged(sent(filled_with(text, 120), style), "button")[-1]["name"]) == "reject"


def test_a_long_excerpt_keeps_its_newest_whole_lines():
    lines = [f"{number} {'日志' * 60}" for number in range(300)]
    mark, *kept = text_on(sent(Card(title="Logs", excerpt="\n".join(lines)))["body"]).split("\n")
    assert (mark, kept) == ("…", lines[-len(kept) :])
    assert len(kept) > 50


def test_long_lines_do_not_crowd_out_a_warning_after_them():
    lines = (*(Line(text="长" * 4000),) * 5, Line(text="This is prod", style="warning"))
    assert "This is prod" in text_on(sent(Card(title="t", lines=lines)))


def test_a_sample_that_is_no_number_is_left_off_the_chart():
    samples = tuple(Sample(phase="before", seconds=0, value=value) for value in (1, float("nan")))
    (chart,) = tagged(sent(Card(title="t", chart=Chart(label="CPU", unit="m", samples=samples))), "chart")
    assert [point["value"] for point in chart["chart_spec"]["data"]["values"]] == [1]
