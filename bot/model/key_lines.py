"""Where each key stands in the files that were read, so that a complaint made long after can name its line."""

import re

_lines: dict[str, dict[str, int]] = {}
"""By file, then by dotted key. Reading a file again replaces its entry."""


def remember(source: object, lines: dict[str, int]) -> None:
    _lines[str(source)] = lines


def with_line(complaint: str) -> str:
    """`FILE: a.b: cause` becomes `FILE: line 7: a.b: cause`. A key that is missing takes the line of its parent."""
    for colon in re.finditer(": ", complaint):
        source, rest = complaint[: colon.start()], complaint[colon.end() :]
        if lines := _lines.get(source):
            key = rest.partition(": ")[0]
            while key and key not in lines:
                key = key.rpartition(".")[0]
            return f"{source}: line {lines[key]}: {rest}" if key else complaint
    return complaint
