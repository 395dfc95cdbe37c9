"""Draws a card in card JSON 2.0. All text is `plain_text`, in which Feishu acts on no markup."""

import json
import math
from collections.abc import Callable, Iterator, Sequence

from adapters.chat import words
from adapters.chat.cards import largest_that_fits, with_unique_names
from bot.model.base import Json, Language
from bot.model.card import Button, Card, Chart, Line, Tone, head, stages_line, tail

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
MAX_FEEDBACK_LENGTH = 1000
BEFORE_VALUE = "__"
MAX_BYTES = 26_000  # Feishu measures a card after adding styles of its own
MAX_LINES = 50
MAX_BUTTONS = 24
MAX_LABEL_LENGTH = 100
EXCERPT_SHARE = 4  # an excerpt may be this many times as long as the longest line


def content_of(card: Card, draw: Callable[[Card], Json]) -> str:
    """Draw a card as JSON text within 30 KB and 200 elements. The longest texts are cut first, to spare warnings."""
    card = _with_few_elements(card)

    def content(length: int) -> str:
        return json.dumps(draw(_cut(card, length)), ensure_ascii=False, separators=(",", ":"))

    if _size(whole := content(MAX_BYTES)) <= MAX_BYTES:
        return whole
    return content(largest_that_fits(MAX_BYTES, MAX_BYTES, lambda length: _size(content(length))))


def draw(card: Card) -> Json:
    header = {"title": _plain(card.title), "template": COLOURS[card.tone]}
    return {
        "schema": "2.0",
        "config": {"update_multi": True, "enable_forward": False},
        "header": header | ({"subtitle": _plain(card.reference)} if card.reference else {}),
        "body": {"elements": [*_content(card), *_controls(card)]},
    }


def draw_simply(card: Card) -> Json:
    """Draw a card with only what is least likely to be refused: unstyled text, and buttons that need no input."""
    texts = [card.reference, *(line.text for line in card.lines), card.excerpt, stages_line(card)]
    buttons = [
        _button(name, button) for name, button in with_unique_names(card.buttons, "_") if button.action != "answer"
    ]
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


def _content(card: Card) -> Iterator[Json]:
    yield from (_text(line.text, line.style) for line in card.lines if line.text)
    if card.excerpt:
        # Not a code block: that is markdown, which a log line could break out of.
        yield _text(card.excerpt, "excerpt")
    for chart in card.charts:
        if chart.samples:
            yield _text(f"{chart.label} ({chart.unit})" if chart.unit else chart.label, "muted")
            yield _chart(chart, card.language)
    if card.stages:
        yield _text(stages_line(card), "muted")


def _controls(card: Card) -> Iterator[Json]:
    outside, submitting = list[Json](), list[Json]()
    for name, button in with_unique_names(card.buttons, "_"):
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


def _chart(chart: Chart, language: Language) -> Json:
    values = [
        {"s": round(sample.seconds, 1), "value": round(sample.value, 2), "phase": words.PHASES[language][sample.phase]}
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


def _size(content: str) -> int:
    """The content's bytes in the request, where it is escaped once more."""
    return len(json.dumps(content, ensure_ascii=False).encode())


def _with_few_elements(card: Card) -> Card:
    lines, buttons = card.lines, card.buttons
    if len(lines) > MAX_LINES:
        lines = (*lines[: MAX_LINES - 1], Line(text="\n".join(line.text for line in lines[MAX_LINES - 1 :])))
    if len(buttons) > MAX_BUTTONS:  # the last two are the ways out of a long list of choices
        buttons = (*buttons[: MAX_BUTTONS - 2], *buttons[-2:])
    return card.model_copy(update={"lines": lines, "buttons": buttons})


def _cut(card: Card, length: int) -> Card:
    def label(text: str) -> str:
        return head(text, min(length, MAX_LABEL_LENGTH))

    chart = card.chart
    return card.model_copy(
        update={
            "title": head(card.title, min(length, 2 * MAX_LABEL_LENGTH)),
            "lines": tuple(line.model_copy(update={"text": head(line.text, length)}) for line in card.lines),
            "excerpt": tail(card.excerpt, length * EXCERPT_SHARE),
            "chart": chart and chart.model_copy(update={"label": label(chart.label), "unit": label(chart.unit)}),
            "stages": tuple(stage.model_copy(update={"label": label(stage.label)}) for stage in card.stages),
            "feedback_hint": label(card.feedback_hint),
            "buttons": tuple(button.model_copy(update={"label": label(button.label)}) for button in card.buttons),
        }
    )
