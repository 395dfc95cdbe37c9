"""Draws a card as a `button_interaction` template card, which has room for its buttons and for little else."""

import textwrap
from dataclasses import dataclass

from adapters.wecom import wording
from adapters.wecom.text import digest, inert, size
from bot.model.base import Json
from bot.model.card import Button, Card
from bot.model.card_text import CUT, TONE_MARKS, head, tail
from bot.model.chat import Posted, TapResult
from bot.model.message import Tap

# In characters.
MAX_TITLE = 26
MAX_DESCRIPTION = 30
MAX_BODY = 112
MAX_ROW = 26
MAX_LABEL = 10
MAX_REASON = 32  # it is also the option's id, which takes 128 bytes

MAX_ROWS = MAX_BUTTONS = 6
MAX_OPTIONS = 10
MAX_KEY_BYTES = 1024

REASON = "reason"
NO_REASON = "none"
STYLES = {"primary": 1, "default": 2, "danger": 3}


@dataclass(frozen=True)
class Parts:
    """The messages that one card takes, in the order in which they are sent."""

    text: Card | None
    buttons: Json | None
    """A message's body. It may be sent only once the text has been."""


def task_id(posted: Posted) -> str:
    """It records which plan came with the card, since a tap tells nothing else about what was shown."""
    return posted.key + _plan_mark(posted.card)


def parts_of(posted: Posted) -> Parts:
    card = posted.card
    if all(button.action == "refresh" for button in card.buttons):
        return Parts(card, None)
    lines = _lines(card)
    if _is_all_lines(card) and len("\n".join(lines)) <= MAX_BODY:
        return Parts(None, _message(_draw(card, task_id(posted), "\n".join(lines))))
    text = wording.with_lines(card, *_hidden_labels(card))
    return Parts(text, _message(_draw(card, task_id(posted), head("".join(lines[:1]), MAX_BODY))))


def replacement(tap: Tap, result: TapResult, *, plan_was_sent: bool = False) -> Json:
    """What takes the tapped card's place. It offers Confirm only for a plan that the chat is shown whole."""
    # A card cannot do without buttons, and Refresh is harmless.
    bare = Card(title="Muster", buttons=(Button(action="refresh", label="↻", value=tap.value),))
    card = result.card or bare
    notices = [] if result.accepted and result.card else [inert(result.notice)]
    body, rows = _flowed([*notices, *_lines(card)])
    is_whole = _is_all_lines(card) and len(rows) <= MAX_ROWS
    if not (is_whole or plan_was_sent or tap.handle.endswith(_plan_mark(card))):
        card = wording.without_confirm(card)
    if len(rows) > MAX_ROWS:
        rows = [*rows[: MAX_ROWS - 2], CUT, rows[-1]]  # the last says when this state was read
    drawn = _draw(card, tap.handle, body)
    if rows:
        drawn["horizontal_content_list"] = [{"keyname": "·", "value": row} for row in rows]
    return drawn if drawn["button_list"] else drawn | {"button_list": _buttons(bare)}


def _plan_mark(card: Card) -> str:
    return next((f"_{digest(button.value)}" for button in card.buttons if button.action == "confirm"), "")


def _message(template_card: Json) -> Json:
    return {"msgtype": "template_card", "template_card": template_card}


def _draw(card: Card, task_id: str, body: str) -> Json:
    title, description = _heading(card)
    drawn: Json = {
        "card_type": "button_interaction",
        "task_id": task_id,
        "main_title": {"title": head(title, MAX_TITLE), "desc": tail(description, MAX_DESCRIPTION)},
        "sub_title_text": body,
        "button_list": _buttons(card),
    }
    if card.reasons:
        reasons = [head(inert(reason), MAX_REASON) for reason in card.reasons[:MAX_OPTIONS]]
        options = [{"id": reason if index else NO_REASON, "text": reason} for index, reason in enumerate(reasons)]
        title = next((button.label for button in card.buttons if button.action == "reject"), "")
        drawn["button_selection"] = {"question_key": REASON, "title": _label(title), "option_list": options}
    return drawn


def _heading(card: Card) -> tuple[str, str]:
    """A title starts with the environment and ends with the service, and both have to outlast a cut."""
    start, _, rest = inert(card.title).partition(" · ")
    return f"{TONE_MARKS[card.tone]} {' · '.join(filter(None, (inert(card.reference), start)))}", rest


def _lines(card: Card) -> list[str]:
    return [inert(line.text) for line in card.lines if line.text.strip()]


def _is_all_lines(card: Card) -> bool:
    """Whether its lines are all that is left to show, once its heading and buttons are drawn."""
    title, description = _heading(card)
    fits = len(title) <= MAX_TITLE and len(description) <= MAX_DESCRIPTION
    return fits and not (card.excerpt or card.chart or _hidden_labels(card))


def _flowed(lines: list[str]) -> tuple[str, list[str]]:
    """The card's body, and in rows what is left over."""
    pieces = [piece for line in lines for piece in textwrap.wrap(line, MAX_BODY)]
    body: list[str] = []
    while pieces and len("\n".join([*body, pieces[0]])) <= MAX_BODY:
        body.append(pieces.pop(0))
    return "\n".join(body), [row for piece in pieces for row in textwrap.wrap(piece, MAX_ROW)]


def _shown_buttons(card: Card) -> list[Button]:
    """Choices give way to the others. A value that is too long takes its button with it."""
    buttons = [button for button in wording.lettered(card) if size(_key(button)) <= MAX_KEY_BYTES]
    kept = sorted(buttons, key=lambda button: button.action == "choose")[:MAX_BUTTONS]
    return [button for button in buttons if button in kept]


def _hidden_labels(card: Card) -> list[str]:
    """Labels that the buttons do not show in full. One choice brings all, so that they can be compared."""
    buttons, shown = wording.lettered(card), _shown_buttons(card)
    hidden = {button.action for button in buttons if button not in shown or len(button.label) > MAX_LABEL}
    return [f"▸ {button.label}" for button in buttons if button.action in hidden]


def _buttons(card: Card) -> list[Json]:
    return [
        {"text": _label(button.label), "style": STYLES[button.style], "key": _key(button)}
        for button in _shown_buttons(card)
    ]


def _label(label: str) -> str:
    return head(inert(label), MAX_LABEL)


def _key(button: Button) -> str:
    return f"{button.action}:{button.value}"
