"""What drawing a card takes on every platform: escaping, fitting to a size, and naming buttons."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from bot.model.card import Button, Card

ADDRESS = r":(?=//)|(?<=www)\."
# An underscore inside a word makes no emphasis.
MARKDOWN = rf"[<>\[\]`*#|~\\@]|(?<![^\W_])_|_(?![^\W_])|{ADDRESS}"
TO_FULL_WIDTH = ord("！") - ord("!")


def to_full_width(markup: str, text: str) -> str:
    """Replace each character that the pattern `markup` matches with its full-width twin, where there is no escape."""
    return re.sub(markup, lambda found: chr(ord(found[0]) + TO_FULL_WIDTH), text, flags=re.IGNORECASE)


def largest_that_fits(below: int, room: int, size_at: Callable[[int], int]) -> int:
    """The largest number under `below` whose `size_at` is within `room`, or 0. Sizes must not fall as it grows."""
    return bisect_right(range(1, below), room, key=size_at)


def with_unique_names(buttons: Iterable[Button], separator: str) -> Iterator[tuple[str, Button]]:
    """Name each button after its action, and number those that repeat one."""
    uses = Counter[str]()
    for button in buttons:
        uses[button.action] += 1
        yield button.action if uses[button.action] == 1 else f"{button.action}{separator}{uses[button.action]}", button


def button_for(card: Card, action: str) -> Button | None:
    return next((button for button in card.buttons if button.action == action), None)
