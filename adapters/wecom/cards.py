"""Draws a card as markdown, for its text, and as a template card, which has room for little but its buttons."""

import hashlib
import textwrap
from bisect import bisect_right
from dataclasses import dataclass
from string import ascii_uppercase

from adapters.chat import words
from adapters.chat.cards import ADDRESS, MARKDOWN, to_full_width
from bot.model.base import Json
from bot.model.card import CUT, TONE_ICONS, Button, Card, Line, head, sparklines, stages_line, tail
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
BOT_BYTES = 20480
GROUP_WEBHOOK_BYTES = 4096
ROOM_FOR_EXCERPT = 1024
SHORTEST_CUT = 40
FENCED = "\n```\n{}\n```"


# Less is escaped in a code block, so that a command can be copied from it.
MARKUP_IN_CODE = rf"[<>`]|(?<=\])\(|{ADDRESS}"


@dataclass(frozen=True)
class Parts:
    """The messages that one card takes, in the order in which they are sent."""

    text: Card | None
    buttons: Json | None
    """A message's body. It may be sent only once the text has been."""


def task_id(posted: Posted) -> str:
    """The template card's id. It records which plan came with the card, since a tap tells nothing else about that."""
    return posted.key + _plan_suffix(posted.card)


def parts_of(posted: Posted) -> Parts:
    card = posted.card
    if all(button.action == "refresh" for button in card.buttons):
        return Parts(card, None)
    lines = _lines(card)
    if _is_all_lines(card) and len("\n".join(lines)) <= MAX_BODY:
        return Parts(None, _template_message(_draw_template(card, task_id(posted), "\n".join(lines))))
    text = with_lines(card, *_hidden_labels(card))
    return Parts(text, _template_message(_draw_template(card, task_id(posted), head("".join(lines[:1]), MAX_BODY))))


def replacement(tap: Tap, result: TapResult, *, plan_was_sent: bool = False) -> Json:
    """Draw what takes a tapped card's place. It offers Confirm only for a plan that the chat is shown whole."""
    # A card cannot do without buttons, and Refresh is harmless.
    bare = Card(title="Muster", buttons=(Button(action="refresh", label="↻", value=tap.value),))
    card = result.card or bare
    notices = [] if result.accepted and result.card else [escaped(result.notice)]
    body, rows = _wrapped([*notices, *_lines(card)])
    shows_all = _is_all_lines(card) and len(rows) <= MAX_ROWS
    if not (shows_all or plan_was_sent or tap.handle.endswith(_plan_suffix(card))):
        card = without_confirm(card)
    if len(rows) > MAX_ROWS:
        rows = [*rows[: MAX_ROWS - 2], CUT, rows[-1]]  # the last says when this state was read
    drawn = _draw_template(card, tap.handle, body)
    if rows:
        drawn["horizontal_content_list"] = [{"keyname": "·", "value": row} for row in rows]
    return drawn if drawn["button_list"] else drawn | {"button_list": _buttons(bare)}


def _plan_suffix(card: Card) -> str:
    return next((f"_{digest(button.value)}" for button in card.buttons if button.action == "confirm"), "")


def _template_message(template_card: Json) -> Json:
    return {"msgtype": "template_card", "template_card": template_card}


def _draw_template(card: Card, task_id: str, body: str) -> Json:
    title, description = _heading(card)
    drawn: Json = {
        "card_type": "button_interaction",
        "task_id": task_id,
        "main_title": {"title": head(title, MAX_TITLE), "desc": tail(description, MAX_DESCRIPTION)},
        "sub_title_text": body,
        "button_list": _buttons(card),
    }
    if card.reasons:
        reasons = [head(escaped(reason), MAX_REASON) for reason in card.reasons[:MAX_OPTIONS]]
        options = [{"id": reason if index else NO_REASON, "text": reason} for index, reason in enumerate(reasons)]
        title = next((button.label for button in card.buttons if button.action == "reject"), "")
        drawn["button_selection"] = {"question_key": REASON, "title": _label(title), "option_list": options}
    return drawn


def _heading(card: Card) -> tuple[str, str]:
    """Split the title in two, so that a cut spares both the environment at its start and the service at its end."""
    start, _, rest = escaped(card.title).partition(" · ")
    return f"{TONE_ICONS[card.tone]} {' · '.join(filter(None, (escaped(card.reference), start)))}", rest


def _lines(card: Card) -> list[str]:
    return [escaped(line.text) for line in card.lines if line.text.strip()]


def _is_all_lines(card: Card) -> bool:
    """Whether its lines are all that is left to show, once its heading and buttons are drawn."""
    title, description = _heading(card)
    fits = len(title) <= MAX_TITLE and len(description) <= MAX_DESCRIPTION
    return fits and not (card.excerpt or card.chart or _hidden_labels(card))


def _wrapped(lines: list[str]) -> tuple[str, list[str]]:
    """Wrap lines into the card's body, and what is left over into rows."""
    pieces = [piece for line in lines for piece in textwrap.wrap(line, MAX_BODY)]
    body: list[str] = []
    while pieces and len("\n".join([*body, pieces[0]])) <= MAX_BODY:
        body.append(pieces.pop(0))
    return "\n".join(body), [row for piece in pieces for row in textwrap.wrap(piece, MAX_ROW)]


def _shown_buttons(card: Card) -> list[Button]:
    """The buttons that fit. Choices are dropped first, and so is any button whose value is too long."""
    buttons = [button for button in lettered(card) if size(_key(button)) <= MAX_KEY_BYTES]
    kept = sorted(buttons, key=lambda button: button.action == "choose")[:MAX_BUTTONS]
    return [button for button in buttons if button in kept]


def _hidden_labels(card: Card) -> list[str]:
    """The labels that the buttons do not show in full. If one choice is cut, all are listed, to be compared."""
    buttons, shown = lettered(card), _shown_buttons(card)
    hidden = {button.action for button in buttons if button not in shown or len(button.label) > MAX_LABEL}
    return [f"▸ {button.label}" for button in buttons if button.action in hidden]


def _buttons(card: Card) -> list[Json]:
    return [
        {"text": _label(button.label), "style": STYLES[button.style], "key": _key(button)}
        for button in _shown_buttons(card)
    ]


def _label(label: str) -> str:
    return head(escaped(label), MAX_LABEL)


def _key(button: Button) -> str:
    return f"{button.action}:{button.value}"


def draw_markdown(card: Card, limit: int = BOT_BYTES) -> str:
    """Draw a card within `limit` bytes. The longest lines are cut first, and an excerpt keeps its newest lines."""
    room = _room_for_lines(card, limit)
    cuts = range(SHORTEST_CUT, limit)
    fitting = bisect_right(cuts, room, key=lambda cut: size(_markdown(card, cut)))
    text = _markdown(card, cuts[fitting - 1]) if fitting else head(_markdown(card, SHORTEST_CUT), room, size)
    return text + _excerpt(card.excerpt, limit - size(text))


def draw_without_buttons(card: Card, limit: int = BOT_BYTES) -> str:
    return draw_markdown(with_commands(confirmable_if_whole(card, limit)), limit)


def confirmable_if_whole(card: Card, limit: int = BOT_BYTES) -> Card:
    """The card, without Confirm if only a part of its plan can be shown."""
    return card if is_whole(with_commands(card), limit) else too_long_to_confirm(card)


def markdown_message(text: str) -> Json:
    return {"msgtype": "markdown", "markdown": {"content": text}}


def is_whole(card: Card, limit: int = BOT_BYTES) -> bool:
    """Whether every line can be shown in full."""
    return size(_markdown(card, limit)) <= _room_for_lines(card, limit)


def _room_for_lines(card: Card, limit: int) -> int:
    return limit - ROOM_FOR_EXCERPT if card.excerpt else limit


def _markdown(card: Card, cut: int) -> str:
    title = " · ".join(filter(None, (head(escaped(card.title), cut), escaped(card.reference))))
    lines = [_markdown_line(line, cut) for line in card.lines if line.text.strip()]
    notes = [head(escaped(note), cut) for note in (*sparklines(card), stages_line(card)) if note]
    return "\n".join([f"{TONE_ICONS[card.tone]} **{title}**", *lines, *notes])


def _markdown_line(line: Line, cut: int) -> str:
    text = head(escaped(line.text), cut)
    return {"lead": f"**{text}**", "warning": f"{TONE_ICONS['warning']} {text}"}.get(line.style, text)


def _excerpt(excerpt: str, room: int) -> str:
    text = to_full_width(MARKUP_IN_CODE, excerpt).rstrip()
    return FENCED.format(tail(text, room - size(FENCED), size)) if text else ""


def lettered(card: Card) -> list[Button]:
    """The buttons, each choice led by the letter that types it. That also tells apart labels that are cut short."""
    letters = iter(ascii_uppercase)
    return [
        button.model_copy(update={"label": f"{next(letters, '')} {button.label}"})
        if button.action == "choose"
        else button
        for button in card.buttons
    ]


def with_lines(card: Card, *texts: str) -> Card:
    return card.model_copy(update={"lines": (*card.lines, *(Line(text=text) for text in texts))})


def without_confirm(card: Card) -> Card:
    return card.model_copy(update={"buttons": tuple(button for button in card.buttons if button.action != "confirm")})


def too_long_to_confirm(card: Card) -> Card:
    stripped = without_confirm(card)
    return card if stripped == card else with_lines(stripped, words.TOO_LONG_TO_CONFIRM[card.language])


def with_commands(card: Card) -> Card:
    """Say what to type in place of each button."""
    buttons = [button for button in lettered(card) if _can_be_typed(button, card)]
    commands = [f"▸ {_command(button, card)}" for button in buttons]
    return with_lines(card, words.NO_BUTTONS[card.language], *commands) if commands else card


def _can_be_typed(button: Button, card: Card) -> bool:
    ends_another_task = button.action == "recover" and card.state == "asking"
    return button.action != "refresh" and not ends_another_task


def _command(button: Button, card: Card) -> str:
    if button.typed:
        return button.typed
    if button.action == "choose":
        return f"{card.task} {button.label[0]} ({button.label[2:]})"
    return f"{button.action} {card.reference}" + (" 30m" if button.action == "extend" else "")


def escaped(text: str) -> str:
    """The text on one line, with no markup, mention or link. WeCom documents no escapes."""
    return to_full_width(MARKDOWN, " ".join(text.split()))


def size(text: str) -> int:
    return len(text.encode())


def digest(text: str) -> str:
    """A short hash, for keys and ids that are limited in length and alphabet."""
    return hashlib.sha256(text.encode()).hexdigest()[:24]
