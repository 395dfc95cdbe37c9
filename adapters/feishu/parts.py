"""Joins an event that the long connection delivers in several frames."""

from adapters.feishu.wire import Frame

MAX_PARTS = 64
MAX_UNFINISHED = 16


class Parts:
    def __init__(self) -> None:
        self._unfinished: dict[tuple[str, int], dict[int, bytes]] = {}

    def join(self, frame: Frame) -> bytes | None:
        """The whole payload, once this frame completes it. Raise `ValueError` if its numbering makes no sense."""
        count, position = int(frame.headers.get("sum", 1)), int(frame.headers.get("seq", 0))
        if not 0 <= position < count <= MAX_PARTS:
            raise ValueError("a part is out of range")
        key = (frame.headers.get("message_id", ""), count)
        parts = self._unfinished.pop(key, {}) | {position: frame.payload}
        if len(parts) == count:
            return b"".join(parts[index] for index in range(count))
        self._unfinished[key] = parts
        if len(self._unfinished) > MAX_UNFINISHED:  # it was never acknowledged, so Feishu sends it again
            del self._unfinished[next(iter(self._unfinished))]
        return None
