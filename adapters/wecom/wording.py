"""The lines that WeCom's limits add to a card."""

from string import ascii_uppercase

from bot.model.card import Button, Card, Line

SENTENCES = {
    "type": {
        "en": "This message can have no buttons. Tap Refresh on the earlier card, or mention me and type:",
        "zh": "这条消息无法带按钮。请点之前卡片上的「刷新」，或者提及我并输入：",
    },
    "too_long": {
        "en": "This plan is too long to show whole, so it has no Confirm. Reject it, and ask in fewer words.",
        "zh": "计划太长，无法完整显示，因此没有「确认」。请驳回后用更短的话重新提出。",
    },
}


def lettered(card: Card) -> list[Button]:
    """Each choice starts with the letter that types it, which also tells apart labels that are cut short."""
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
    shorn = without_confirm(card)
    return card if shorn == card else with_lines(shorn, SENTENCES["too_long"][card.language])


def with_commands(card: Card) -> Card:
    """Say what to type in place of each button."""
    buttons = [button for button in lettered(card) if _can_be_typed(button, card)]
    commands = [f"▸ {_command(button, card)}" for button in buttons]
    return with_lines(card, SENTENCES["type"][card.language], *commands) if commands else card


def _can_be_typed(button: Button, card: Card) -> bool:
    ends_another_task = button.action == "recover" and card.state == "asking"
    return button.action != "refresh" and not ends_another_task


def _command(button: Button, card: Card) -> str:
    if button.typed:
        return button.typed
    if button.action == "choose":
        return f"{card.task} {button.label[0]} ({button.label[2:]})"
    return f"{button.action} {card.reference}" + (" 30m" if button.action == "extend" else "")
