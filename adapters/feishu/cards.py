"""Draws a card in card JSON 2.0. All text is `plain_text`, in which Feishu acts on no markup."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from bot.model.base import Json, Language
from bot.model.card import Button, Card, Chart, Line, Phase, Tone
from bot.model.card_text import stages_line

COLOURS: dict[Tone, str] = {
    "neutral": "grey",
    "waiting": "orange",
    "working": "blue",
    "good": "green",
    "warning": "yellow",
    "bad": "red",
}
STYLES: dict[str, Json] = {
    "lead": {"text_size": "heading"},
    "plain": {},
    "muted": {"text_size": "notation", "text_color": "grey"},
    "warning": {"text_color": "red"},
    "excerpt": {"text_size": "notation"},
}
PHASES: dict[Language, dict[Phase, str]] = {
    "en": {"before": "before", "during": "during", "after": "after"},
    "zh": {"before": "之前", "during": "期间", "after": "之后"},
}
MAX_FEEDBACK_LENGTH = 1000
BEFORE_VALUE = "__"


def draw(card: Card) -> Json:
    header = {"title": _plain(card.title), "template": COLOURS[card.tone]}
    return {
        "schema": "2.0",
        "config": {"update_multi": True, "enable_forward": False},
        "header": header | ({"subtitle": _plain(card.reference)} if card.reference else {}),
        "body": {"elements": [*_content(card), *_controls(card)]},
    }


def draw_simply(card: Card) -> Json:
    """With only the components that are least likely to be refused: unstyled text, and buttons that need no input."""
    texts = [card.reference, *(line.text for line in card.lines), card.excerpt, stages_line(card)]
    buttons = [_button(name, button) for name, button in _named(card.buttons) if button.action != "answer"]
    return {
        "schema": "2.0",
        "config": {"update_multi": True},
        "header": {"title": _plain(card.title), "template": COLOURS[card.tone]},
        "body": {"elements": [_text("\n".join(filter(None, texts))), *buttons]},
    }


def action_of(name: str) -> str:
    return name.partition("_")[0]


def value_of(name: str) -> str:
    """The value that a submit button's name holds, or an empty string."""
    return bytes.fromhex(name.partition(BEFORE_VALUE)[2]).decode()


def _named(buttons: Sequence[Button]) -> Iterator[tuple[str, Button]]:
    """A name has to be unique on its card."""
    uses = Counter[str]()
    for button in buttons:
        uses[button.action] += 1
        yield button.action if uses[button.action] == 1 else f"{button.action}_{uses[button.action]}", button


def _content(card: Card) -> Iterator[Json]:
    yield from (_line(line) for line in card.lines if line.text)
    if card.excerpt:
        # Not a code block: that is markdown, which a log line could break out of.
        yield _text(card.excerpt, "excerpt")
    if card.chart and card.chart.samples:
        yield _text(f"{card.chart.label} ({card.chart.unit})" if card.chart.unit else card.chart.label, "muted")
        yield _chart(card.chart, card.language)
    if card.stages:
        yield _text(stages_line(card), "muted")


def _controls(card: Card) -> Iterator[Json]:
    outside, submitting = list[Json](), list[Json]()
    for name, button in _named(card.buttons):
        if button.takes_text and card.feedback_hint:
            submitting.append(_submit(name, button))
        else:
            outside.append(_button(name, button))
    if outside:
        yield _row(outside)
    if submitting:
        yield {"tag": "form", "name": "form", "elements": [_input(card.feedback_hint), _row(submitting)]}


def _plain(text: str) -> Json:
    return {"tag": "plain_text", "content": text}


def _text(text: str, style: str = "plain") -> Json:
    return {"tag": "div", "text": _plain(text) | STYLES[style]}


def _line(line: Line) -> Json:
    return _text(line.text, line.style)


def _chart(chart: Chart, language: Language) -> Json:
    values = [
        {"s": round(sample.seconds, 1), "value": round(sample.value, 2), "phase": PHASES[language][sample.phase]}
        for sample in chart.samples
        if math.isfinite(sample.value)
    ]
    spec = {
        "type": "line",
        "data": {"values": values},
        "xField": "s",
        "yField": "value",
        "seriesField": "phase",
        "legends": {"visible": True},
    }
    return {"tag": "chart", "aspect_ratio": "16:9", "chart_spec": spec}


def _input(hint: str) -> Json:
    return {
        "tag": "input",
        "name": "feedback",
        "input_type": "multiline_text",
        "rows": 1,
        "width": "fill",
        "max_length": MAX_FEEDBACK_LENGTH,
        "placeholder": _plain(hint),
    }


def _button(name: str, button: Button) -> Json:
    # The action is in the value too, since a tap outside a form may not tell the button's name.
    callback = {"type": "callback", "value": {"action": button.action, "value": button.value}}
    return {"tag": "button", "name": name, "type": button.style, "text": _plain(button.label), "behaviors": [callback]}


def _submit(name: str, button: Button) -> Json:
    # A submit may arrive with only the button's name, so that holds the value too, as plain letters and digits.
    return _button(f"{name}{BEFORE_VALUE}{button.value.encode().hex()}", button) | {"form_action_type": "submit"}


def _row(buttons: Sequence[Json]) -> Json:
    columns = [{"tag": "column", "width": "auto", "elements": [button]} for button in buttons]
    return {"tag": "column_set", "flex_mode": "flow", "columns": columns}
