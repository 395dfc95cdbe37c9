"""Cuts and searches the text of logs."""

from collections.abc import Iterable

from bot.model.card_text import CUT


def newest_bytes(chunks: Iterable[bytes], limit: int) -> bytes:
    """The end of a stream, in bounded memory. A line that was cut is dropped, unless it is the only one."""
    kept, was_cut = bytearray(), False
    for chunk in chunks:
        kept += chunk
        was_cut = was_cut or len(kept) > limit
        del kept[:-limit]
    # What is left of a line may be a secret without its label.
    whole_lines = kept.partition(b"\n")[2]
    return bytes(whole_lines if was_cut and whole_lines.strip() else kept)


def shortened(line: str, limit: int) -> str:
    """Both ends of a long line: its time and level are at one, and often its point at the other."""
    return line if len(line) <= limit else f"{line[: limit * 2 // 3]}{CUT}{line[-(limit // 3) :]}"


def matching(words: str | None, text: str) -> bool:
    """Whether the text has any of the alternatives in `a|b`, as plain text in either case."""
    return words is None or any(
        word in text.lower() for word in filter(None, words.lower().replace("\\|", "|").split("|"))
    )
