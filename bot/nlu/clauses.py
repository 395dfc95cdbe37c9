"""Cuts spans into clauses, each with its actions and its mood."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from bot.nlu.actions import actions_of
from bot.nlu.moods import Mood, mood_of
from bot.nlu.spans import NAMES, PADDING, QUANTITIES, VERBS, Span, Words, after, before, kinds

_VALUES = NAMES | QUANTITIES
_OPENERS = VERBS - {"fault"} | NAMES | kinds("request modal urge look diagnose not subject symptom")
_TIES_BACK = kinds("of condition after if aspect mark whether close polite")
_READING = NAMES | kinds("fault strain percent latency at to of in filler")
_UNDOING = kinds("recover undo back rollback stop")


@dataclass(frozen=True)
class Clause(Words):
    actions: frozenset[str]
    mood: Mood
    joined: bool
    """Follows "and" or 然后."""
    pasted: bool
    """Part of a log line or an alert."""
    supposed: bool
    """Part of a what-if."""

    @property
    def is_deadline(self) -> bool:
        """Whether it is like 半小时后恢复 or "put it back after an hour"."""
        plain = self.kinds <= _UNDOING | kinds("duration after in filler scale set way close polite past")
        return plain and self.has("duration") and self.has(*_UNDOING)


def clauses_of(spans: Sequence[Span]) -> list[Clause]:
    supposed = any(span.kind == "whatif" for span in spans)
    lines = [list(line) for ended, line in groupby(spans, lambda span: span.kind == "newline") if not ended]
    clauses = [clause for line in lines for clause in _clauses_in(line, supposed)]
    return _with_readings(_after_withdrawal(clauses))


def spans_of(clauses: Sequence[Clause], *moods: Mood) -> tuple[Span, ...]:
    """The spans of the clauses in these moods, or of all."""
    return tuple(span for clause in clauses if not moods or clause.mood in moods for span in clause.spans)


def _clauses_in(line: Sequence[Span], supposed: bool) -> Iterator[Clause]:
    pasted = any(span.kind == "stamp" for span in line) or _is_alert(line)
    for part, joined in _parts(line):
        if part:
            words = Words(tuple(part))
            actions = actions_of(words)
            mood = "remark" if pasted else mood_of(words, actions, supposed=supposed)
            yield Clause(words.spans, actions, mood, joined, pasted, supposed)


def _is_alert(line: Sequence[Span]) -> bool:
    """A line that starts with a bracketed tag, such as [FIRING:1] or 【告警】, other than a place or a ticket."""
    return line[0].text in ("[", "【") and after(line, 0).kind in ("metric", "unknown", "symptom")


def _parts(line: Sequence[Span]) -> Iterator[tuple[list[Span], bool]]:
    part: list[Span] = []
    has_verb = joined = False
    for index, span in enumerate(line):
        if span.kind in ("break", "and") or _starts_clause(line, index, has_verb):
            yield part, joined
            part, has_verb, joined = [], False, span.kind == "and"
        if span.kind not in ("break", "and"):
            part.append(span)
            has_verb = has_verb or (span.kind in VERBS and span.kind != "fault")
    yield part, joined


def _starts_clause(line: Sequence[Span], index: int, has_verb: bool) -> bool:
    """People leave out commas, above all when they dictate."""
    span, last = line[index], before(line, index)
    if span.kind == "because" or (last.kind in ("mark", "close") and span.kind not in ("mark", "close")):
        return True
    if span.kind == "not" and last.kind in _VALUES and after(line, index, PADDING).kind in _VALUES:
        return True  # "staging not prod"
    if span.kind in _TIES_BACK or span.text == "再":
        return False
    if last.kind == "aspect":
        return last.end < span.start or after(line, index - 1, ("filler",)).kind in _OPENERS
    if has_verb:
        return _starts_reason(line, index)
    return last.kind in ("symptom", "occasion") and span.kind in VERBS - {"fault", "stop"} | {"request", "urge"}


def _starts_reason(line: Sequence[Span], index: int) -> bool:
    span = line[index]
    if span.kind == "for":
        return after(line, index, PADDING | {"time", "unknown"}).kind == "occasion"
    if span.text.isascii():
        return span.text.lower() in ("it's", "its")
    return span.kind in ("symptom", "metric", "occasion", "past") and before(line, index).end < span.start


def _after_withdrawal(clauses: list[Clause]) -> list[Clause]:
    """Nothing counts that came before "never mind"."""
    last = max((index for index, clause in enumerate(clauses) if clause.mood == "withdrawal"), default=None)
    if last is None:
        return clauses
    rest = clauses[last + 1 :]
    return rest if any(clause.actions or clause.has(*_VALUES) for clause in rest) else [clauses[last]]


def _with_readings(clauses: list[Clause]) -> list[Clause]:
    """Beside an order for something else, "cpu 90%" is why."""
    if not any(clause.mood == "order" and clause.actions & {"scale", "restart", "rollback"} for clause in clauses):
        return clauses
    return [replace(clause, mood="remark") if _is_reading(clause) else clause for clause in clauses]


def _is_reading(clause: Clause) -> bool:
    return clause.actions == {"inject"} and clause.kinds <= _READING and clause.may_have("strain", "resource", "metric")
