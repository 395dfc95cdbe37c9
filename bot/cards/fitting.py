"""Fits a card to what its platform can do, and says on it what to do instead."""

from bot.cards.locale import Locale
from bot.model.card import Button, Card, Line
from bot.model.chat import Abilities
from bot.model.incident import IncidentPointer
from bot.model.phrase import Phrase, say
from bot.model.states import ACTIVE, WAITING
from bot.model.task import Pointer

WRITING_ACTIONS = ("confirm", "extend", "keep")


def fitted(card: Card, abilities: Abilities, own_pointer: Pointer | IncidentPointer | None, locale: Locale) -> Card:
    buttons, notes, reasons = list(card.buttons), list[Phrase](), tuple[str, ...]()
    actions = {button.action for button in buttons}
    if not abilities.confirms and actions.intersection(WRITING_ACTIONS):
        buttons = [button for button in buttons if button.action not in WRITING_ACTIONS]
        notes.append(say("refuse.unsigned"))
    if card.feedback_hint and not abilities.takes_text:
        notes += _instead_of_input(buttons, card.reference)
        reasons = _preset_reasons(locale) if "confirm" in actions else ()
        buttons = [button for button in buttons if button.action != "answer"]
    if buttons and not abilities.buttons:
        notes.append(say("instead.type", commands=" · ".join(_typed(button, locale) for button in buttons)))
        buttons = []
    if own_pointer and not abilities.edits:
        buttons.append(Button(action="refresh", label=locale(say("button.refresh")), value=str(own_pointer)))
        notes += [say("instead.follow")] if card.state in (*WAITING, *ACTIVE) else []
    return card.model_copy(
        update={
            "language": locale.language,
            "lines": (*card.lines, *(Line(text=locale(note), style="muted") for note in notes)),
            "buttons": tuple(buttons),
            "feedback_hint": card.feedback_hint if abilities.takes_text else "",
            "reasons": reasons,
        }
    )


def withheld(card: Card, locale: Locale) -> Card:
    """The card without the text that its platform refused, and with only the buttons that end or refresh."""
    state = [say("withheld.state", state=say(f"state.{card.state}"))] if card.state else []
    lines = tuple(Line(text=locale(phrase), style="warning") for phrase in (*state, say("withheld")))
    buttons = tuple(button for button in card.buttons if button.action in ("reject", "skip", "recover", "refresh"))
    return card.model_copy(update={"lines": lines, "excerpt": "", "buttons": buttons})


def _instead_of_input(buttons: list[Button], reference: str) -> list[Phrase]:
    if any(button.action == "confirm" and button.takes_text for button in buttons):
        return [say("instead.glass", reference=reference)]
    return [say("instead.answer")] if any(button.action == "answer" for button in buttons) else []


def _preset_reasons(locale: Locale) -> tuple[str, ...]:
    return tuple(map(locale, (say("preset.none"), say("preset.excess"), say("preset.later"), say("preset.wrong"))))


def _typed(button: Button, locale: Locale) -> str:
    if button.typed:
        return button.typed
    pointer = Pointer.parse(button.value)
    assert pointer is not None
    if button.action == "choose":
        return locale(
            say("typed.choose", task=f"E{pointer.number}", option=chr(ord("A") + pointer.choice), label=button.label)
        )
    return locale(say(f"typed.{button.action}", task=f"E{pointer.number}.{pointer.revision}"))
