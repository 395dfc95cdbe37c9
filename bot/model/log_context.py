"""What the running code is working on, for each line that it logs."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

_subject: ContextVar[Mapping[str, object]] = ContextVar("subject")


def current() -> Mapping[str, object]:
    return _subject.get({})


@contextmanager
def about(**fields: object) -> Iterator[None]:
    """Add fields such as `task="E7"` to those of the enclosing block. A field that is None is left out."""
    token = _subject.set({**current(), **{name: value for name, value in fields.items() if value is not None}})
    try:
        yield
    finally:
        _subject.reset(token)
