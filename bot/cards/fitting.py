"""Fits a card to what its platform can do, and says on it what to do instead."""

from bot.cards.voice import Voice
from bot.model.card import Button, Card, Line
from bot.model.chat import Abilities
from bot.model.incident import IncidentPointer
from bot.model.phrase import Phrase, say
from bot.model.task import ACTIVE, WAITING, Pointer

WRITING_ACTIONS = ("confirm", "extend", "keep")


def fitted(card: Card, abilities: Abilities, own_pointer: Pointer | IncidentPointer | None, voice: Voice) -> Card:
    buttons, notes, reasons = list(card.buttons), list[Phrase](), tuple[str, ...]()
    actions = {button.action for button in buttons}
    if not abilities.confirms and actions.intersection(WRITING_ACTIONS):
        buttons = [button for button in buttons if button.action not in WRITING_ACTIONS]
        notes.append(say("refuse.unsigned"))
    if card.feedback_hint and not abilities.takes_text:
        notes += _instead_of_input(buttons, card.reference)
        reasons = _preset_reasons(voice) if "confirm" in actions else ()
        buttons = [button for button in buttons if button.action != "answer"]
    if buttons and not abilities.buttons:
        notes.append(say("instead.type", commands=" · ".join(_typed(button, voice) for button in buttons)))
        buttons = []
    if own_pointer and not abilities.edits:
        buttons.append(Button(action="refresh", label=voice(say("button.refresh")), value=str(own_pointer)))
        notes += [say("instead.follow")] if card.state in (*WAITING, *ACTIVE) else []
    return card.model_copy(
        update={
            "language": voice.language,
            "lines": (*card.lines, *(Line(text=voice(note), style="muted") for note in notes)),
            "buttons": tuple(buttons),
            "feedback_hint": card.feedback_hint if abilities.takes_text else "",
            "reasons": reasons,
        }
    )


def withheld(card: Card, voice: Voice) -> Card:
    state = [say("withheld.state", state=say(f"state.{card.state}"))] if card.state else []
    lines = tuple(Line(text=voice(phrase), style="warning") for phrase in (*state, say("withheld")))
    buttons = tuple(button for button in card.buttons if button.action in ("reject", "skip", "recover", "refresh"))
    return card.model_copy(update={"lines": lines, "excerpt": "", "buttons": buttons})


def _instead_of_input(buttons: list[Button], reference: str) -> list[Phrase]:
    if any(button.action == "confirm" and button.takes_text for button in buttons):
        return [say("instead.glass", reference=reference)]
    return [say("instead.answer")] if any(button.action == "answer" for button in buttons) else []


def _preset_reasons(voice: Voice) -> tuple[str, ...]:
    return tuple(map(voice, (say("preset.none"), say("preset.excess"), say("preset.later"), say("preset.wrong"))))


def _typed(button: Button, voice: Voice) -> str:
    if button.typed:
        return button.typed
    pointer = Pointer.parse(button.value)
    assert pointer is not None
    if button.action == "choose":
        return voice(
            say("typed.choose", task=f"E{pointer.number}", option=chr(ord("A") + pointer.choice), label=button.label)
        )
    return voice(say(f"typed.{button.action}", task=f"E{pointer.number}.{pointer.revision}"))
