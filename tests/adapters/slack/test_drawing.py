from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from slack_sdk.models.blocks import Block

from adapters.slack.cards import draw, draw_simply
from bot.model.card import Button, Card, Chart, Line, Sample, Stage, Tone
from tests.support.fake_slack import Shown, content_error, nodes

CONFIRM = Button(action="confirm", label="Confirm", value="E7.1", style="primary")
STYLES = ("lead", "plain", "muted", "warning")
HOSTILE = "<!channel> @here <@U1> <https://evil.example|docs> *b* _i_ ~s~ ``` :fire: #ops &lt;"


def shown(card):
    return Shown("C1", "1.1", None, None, draw(card))


def chart(*values, label="CPU", unit="m"):
    return Chart(label=label, unit=unit, samples=tuple(Sample(phase="during", seconds=0, value=v) for v in values))


def filled_with(text, times=1):
    return Card(
        title=text,
        reference=text,
        lines=tuple(Line(text=text, style=style) for style in STYLES) * times,
        excerpt=text,
        chart=chart(1, 2, label=text, unit=text),
        stages=(Stage(label=text, status="done"),) * times,
        feedback_hint=text,
        buttons=(CONFIRM, *[Button(action="choose", label=text, value="v")] * times),
    )


def test_a_card_reads_from_its_title_down_to_its_buttons():
    card = Card(
        title="PROD · cart",
        reference="E7.1",
        tone="waiting",
        lines=(Line(text="Scale 6 → 20", style="lead"), Line(text="Near the quota", style="warning")),
        excerpt="one\ntwo\n",
        chart=chart(0, 80, 160),
        stages=tuple(Stage(label=status, status=status) for status in ("done", "active", "todo", "failed")),
        buttons=(CONFIRM,),
    )
    assert shown(card).text.splitlines() == [
        "⏳ PROD · cart · E7.1",
        "Scale 6 → 20",
        "⚠️ Near the quota",
        "one",
        "two",
        "CPU ▁▅█ 0–160 m",
        "✓ done  ● active  ○ todo  ✗ failed",
        "Confirm",
    ]


def test_each_tone_has_a_sign_of_its_own():
    assert len({shown(Card(title="x", tone=tone)).text for tone in get_args(Tone)}) == len(get_args(Tone))


@pytest.mark.parametrize("drawing", [draw, draw_simply])
def test_slacks_sdk_accepts_each_block(drawing):
    blocks = drawing(filled_with("text"))["blocks"]
    assert [block.to_dict()["type"] for block in Block.parse_all(blocks)] == [block["type"] for block in blocks]


@pytest.mark.parametrize("drawing", [draw, draw_simply])
def test_no_string_can_mention_link_or_format(drawing):
    message = drawing(filled_with(HOSTILE))
    holders = [node for node in nodes(message["blocks"]) if isinstance(node.get("text"), str)]
    assert any(HOSTILE in node["text"] for node in holders)
    assert all(node["type"] == "text" or (node["type"], node["emoji"]) == ("plain_text", False) for node in holders)
    assert not set(message["text"]) & set("<>&@#*_~`:")
    assert message["parse"] == "none"


def test_the_feedback_input_is_new_for_each_revision_and_only_then():
    def field(reference, title):
        return draw(Card(title=title, reference=reference, feedback_hint="Instead…"))["blocks"][-1]

    assert field("E7.1", "a")["element"]["action_id"] == "feedback"
    assert field("E7.1", "a")["block_id"] == field("E7.1", "b")["block_id"] != field("E7.2", "a")["block_id"]


def test_a_long_excerpt_keeps_its_newest_whole_lines():
    lines = [f"line {number} <&>" for number in range(1000)]
    (preformatted,) = draw(Card(title="Logs", excerpt="\n".join(lines)))["blocks"][1]["elements"]
    mark, *kept = preformatted["elements"][0]["text"].splitlines()
    assert (preformatted["type"], mark) == ("rich_text_preformatted", "…")
    assert len(kept) > 100
    assert kept == lines[-len(kept) :]


def test_one_endless_log_line_keeps_its_end():
    assert shown(Card(title="Logs", excerpt="x" * 9000 + " the cause")).text.endswith("x the cause")


def test_a_long_title_or_line_hides_neither_the_reference_nor_a_warning():
    lines = (Line(text="r" * 9000), Line(text="Takes the last pod", style="warning"))
    text = shown(Card(title="t" * 500, reference="E7.1", lines=lines)).text
    assert "… · E7.1" in text
    assert "Takes the last pod" in text


def test_lines_that_do_not_fit_leave_a_mark():
    lines = tuple(Line(text="x", style=style) for style in STYLES) * 30
    assert shown(Card(title="Many", lines=lines)).text.endswith("\n…")


def test_text_that_outgrows_a_limit_only_once_escaped_is_cut():
    assert content_error(draw(Card(title="<" * 100, excerpt="&" * 2000))) is None


def test_a_button_whose_value_is_too_long_is_left_out_and_never_cut():
    card = Card(title="x", buttons=(Button(action="choose", label="Long", value="v" * 2001), CONFIRM))
    assert [button["value"] for button in shown(card).buttons] == ["E7.1"]


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    unit=st.text(st.sampled_from('a&<"\n \x01汉😀'), max_size=3),
    repeats=st.sampled_from([1, 70, 900, 4000]),
    times=st.sampled_from([0, 1, 3, 30]),
)
def test_whatever_a_card_holds_it_fits_and_keeps_its_first_button(unit, repeats, times):
    card = filled_with(unit * repeats, times)
    for message in (draw(card), draw_simply(card)):
        assert content_error(message) is None
        assert message["blocks"][-1]["elements"][0]["value"] == "E7.1"
