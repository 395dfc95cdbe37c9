"""Cuts spans into clauses, each with its actions and its mood."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from bot.nlu.actions import actions_of
from bot.nlu.moods import ASKING, Mood, mood_of
from bot.nlu.spans import (
    EVIDENCE,
    NAMES,
    PADDING,
    QUANTITIES,
    REMEDIES,
    TARGETS,
    VERBS,
    Span,
    Words,
    after,
    before,
    kinds,
)

_VALUES = NAMES | QUANTITIES
_OPENERS = VERBS - {"fault"} | NAMES | kinds("request modal urge look diagnose not subject symptom")
_TIES_BACK = kinds("of condition after if aspect mark whether close polite")
_READING = NAMES | kinds("fault strain percent latency at to of in filler")
_LEVELS = kinds("count number revision")
_STANDING = NAMES | _LEVELS | kinds("filler of in at for run pods copula whether part subject past")
_UNDOING = kinds("recover undo back rollback stop")


@dataclass(frozen=True)
class Clause(Words):
    actions: frozenset[str]
    mood: Mood
    joined: bool
    """Follows "and" or 然后."""
    introduces: bool
    """Ends in a colon."""
    pasted: bool
    """Part of a log line or an alert."""
    supposed: bool
    """Part of a what-if."""

    @property
    def is_deadline(self) -> bool:
        """Whether it is like 半小时后恢复 or "put it back after an hour"."""
        plain = self.kinds <= _UNDOING | kinds("duration after in to of drill filler scale set way close polite past")
        return plain and self.has("duration") and self.has(*_UNDOING)

    @property
    def is_evident(self) -> bool:
        """Whether it is plainly about why."""
        return self.opening == "because" or self.may_have(*EVIDENCE)

    @property
    def only_supposes(self) -> bool:
        """Whether it is like "just curious" or 不要执行 beside a what-if, which changes nothing in any case."""
        verbs = () if self.mood == "denial" and self.may_have("really", "run") else VERBS
        others = () if self.has("whatif") and self.has("urge") else ("said", "subject")
        return self.supposed and not self.has(*_VALUES, *verbs, *others, "time", "elsewhere", "except", "also")


def clauses_of(spans: Sequence[Span]) -> list[Clause]:
    supposed = any(span.kind == "whatif" for span in spans)
    lines = [list(line) for ended, line in groupby(spans, lambda span: span.kind == "newline") if not ended]
    clauses = [clause for line in lines for clause in _clauses_in(line, supposed)]
    return _with_purposes(_with_readings(_with_starting_point(_after_withdrawal(clauses))))


def spans_of(clauses: Sequence[Clause], *moods: Mood) -> tuple[Span, ...]:
    """The spans of the clauses in these moods, or of all."""
    return tuple(span for clause in clauses if not moods or clause.mood in moods for span in clause.spans)


def _clauses_in(line: Sequence[Span], supposed: bool) -> Iterator[Clause]:
    pasted = any(span.kind == "stamp" for span in line) or _is_alert(line)
    colons = {last.end for last, span in pairwise(line) if span.text in (":", "：")}
    for part, joined in _parts(line):
        if part:
            words = Words(tuple(part))
            actions = actions_of(words, supposed=supposed)
            mood = "remark" if pasted else mood_of(words, actions, supposed=supposed)
            yield Clause(words.spans, actions, mood, joined, part[-1].end in colons, pasted, supposed)


def _is_alert(line: Sequence[Span]) -> bool:
    """A line that starts with a bracketed tag, such as [FIRING:1] or 【告警】, other than a place or a ticket."""
    tagged = line[0].text in ("[", "【") and after(line, 0).kind in ("metric", "unknown", "symptom", "past")
    return tagged and all(span.kind != "plea" for span in line)


def _parts(line: Sequence[Span]) -> Iterator[tuple[list[Span], bool]]:
    part: list[Span] = []
    has_verb = troubled = joined = False
    for index, span in enumerate(line):
        # Dictation runs the complaint into the request: 排队很严重帮我扩到 10 个.
        if (
            (troubled and not has_verb and _pleads(line, index))
            or span.kind in ("break", "and")
            or _starts_clause(line, index, has_verb)
        ):
            yield part, joined
            part, has_verb, troubled, joined = [], False, False, span.kind == "and"
        if span.kind not in ("break", "and"):
            part.append(span)
            troubled = troubled or span.kind == "symptom"
            has_verb = has_verb or (span.kind in VERBS and (span.kind != "fault" or _is_a_verb(span)))
    yield part, joined


def _is_a_verb(fault: Span) -> bool:
    """As "kill" and "cordon" are, and "cpu" and "packet loss" are not."""
    return not fault.can_be("symptom", "resource", "metric")


def _pleads(line: Sequence[Span], index: int) -> bool:
    span = line[index]
    spaced = before(line, index).end < span.start and not (span.text.isascii() and span.text.isalpha())
    return span.kind == "request" or span.can_be("pleading") or (spaced and span.kind in REMEDIES | {"step"})


def _starts_clause(line: Sequence[Span], index: int, has_verb: bool) -> bool:
    """People leave out commas, above all when they dictate."""
    span, last = line[index], before(line, index)
    if span.kind == "because":
        return last.kind != "because"
    if last.kind in ("mark", "close") and span.kind not in ("mark", "close"):
        return True
    if span.kind == "not" and last.kind in _VALUES and after(line, index, PADDING).kind in _VALUES:
        return True  # "staging not prod"
    if span.can_be("affirming") and last.kind in _VALUES and before(line, index - 1).kind == "not":
        return True  # 不是华东是华北
    if has_verb and _watches(line, index):
        return True
    if has_verb and span.kind == "duration" and after(line, index).kind == "after":
        return last.kind in QUANTITIES | {"pods"}  # 扩到 8 个一小时后缩回
    if span.kind in _TIES_BACK or span.can_be("afterwards"):
        return False
    if last.kind == "aspect":
        if before(line, index - 1).can_be("blunt") and span.kind in NAMES:
            return False  # 杀了 cart 三个 pod
        return last.end < span.start or after(line, index - 1, ("filler",)).kind in _OPENERS
    if has_verb:
        return _starts_reason(line, index)
    if span.kind in REMEDIES and after(line, index).kind in ("nothing", "break"):
        return False  # "cart oom restart" may tell what happened
    return last.kind in ("symptom", "occasion", "excess") and span.kind in VERBS - {"fault", "stop"} | {
        "request",
        "urge",
    }


def _watches(line: Sequence[Span], index: int) -> bool:
    """As in 压到 90% 看它响不响."""
    return line[index].kind == "look" and before(line, index).kind in QUANTITIES and not line[index].text.isascii()


def _starts_reason(line: Sequence[Span], index: int) -> bool:
    span = line[index]
    if span.kind == "for":
        return after(line, index, PADDING | {"time", "unknown"}).kind == "occasion"
    if span.text.isascii():
        own = span.kind == "subject" and before(line, index).kind in _VALUES | {"request", "pods"}
        return own or span.can_be("pronoun")
    last = before(line, index)
    if span.kind == "version" and last.kind == "urge" and line[-1].kind in ("symptom", "aspect"):
        return before(line, index - 1).kind == "rollback"  # 回滚一下刚才那个版本有问题
    if span.kind == "subject" and last.kind in _VALUES | kinds("urge pods"):
        return True  # 重启一下我刚改了配置
    if span.kind == "occasion" and last.kind in REMEDIES | _LEVELS and after(line, index).kind != "whether":
        return True  # 回滚止血
    if span.kind in ("occasion", "metric") and last.kind in ("pods", "duration") and line[-1].kind == "aspect":
        return True  # 扩到三十个副本直播要开始了
    return span.kind in ("symptom", "metric", "occasion", "past") and last.end < span.start and last.kind != "fault"


def _after_withdrawal(clauses: list[Clause]) -> list[Clause]:
    """Nothing counts that came before "never mind"."""
    last = max((index for index, clause in enumerate(clauses) if clause.mood == "withdrawal"), default=None)
    if last is None:
        return clauses
    rest = clauses[last + 1 :]
    return rest if any(clause.actions or clause.has(*_VALUES) for clause in rest) else [clauses[last]]


def _with_starting_point(clauses: list[Clause]) -> list[Clause]:
    """Before 降到 8 个, the 12 of 目前是 12 个 is no second value."""
    first = next((index for index, clause in enumerate(clauses) if clause.mood == "order"), 0)
    if not (first and _gives_a_new_level(clauses[first])):
        return clauses
    return [*map(_as_starting_point, clauses[:first]), *clauses[first:]]


def _gives_a_new_level(order: Clause) -> bool:
    aimed = order.has("factor") or (order.has("to") and order.has(*_LEVELS))
    return aimed and not order.actions.isdisjoint(("scale", "rollback"))


def _as_starting_point(clause: Clause) -> Clause:
    told = clause.has("copula", "whether", "subject") and clause.has("pods", "at", "in")
    terse = clause.kinds == {"service", "at", "number"}  # "cart's at 4"
    current = told or terse or clause.may_have("present")
    if not (current and clause.has(*_LEVELS) and clause.kinds <= _STANDING):
        return clause
    spans = [span.taken_as("said_now") if span.kind in _LEVELS else span for span in clause.spans]
    return replace(clause, spans=tuple(span for span in spans if span.kind in NAMES | {"said_now"}), mood="detail")


def _with_readings(clauses: list[Clause]) -> list[Clause]:
    """Beside a question or an order for something else, "cpu 90%" is why."""
    remedied = any(clause.mood == "order" and clause.actions & REMEDIES for clause in clauses)
    if any(clause.mood == "question" and clause.has("diagnose") for clause in clauses):
        return [replace(clause, mood="remark") if _is_trouble(clause) else clause for clause in clauses]
    return [replace(clause, mood="remark") if remedied and _is_reading(clause) else clause for clause in clauses]


def _with_purposes(clauses: list[Clause]) -> list[Clause]:
    """After an order, 看看告警响不响 and "see whether it holds" say what it is for."""
    first = next((index for index, clause in enumerate(clauses) if clause.mood == "order"), len(clauses))
    return [_as_purpose(clause) if index > first else clause for index, clause in enumerate(clauses)]


def _as_purpose(clause: Clause) -> Clause:
    first, *rest = clause.spans
    if not first.can_be("watching") or clause.actions or clause.has(*ASKING - {"look"}, *TARGETS):
        return clause
    # 看流量 with no question in it means "depending on the traffic".
    if not clause.has("whether", "modal", "not"):
        return clause
    return replace(clause, spans=(first.taken_as("because"), *rest), mood="remark")


def _is_reading(clause: Clause) -> bool:
    return clause.actions == {"inject"} and clause.kinds <= _READING and clause.may_have("strain", "resource", "metric")


def _is_trouble(clause: Clause) -> bool:
    """Beside "why?", a change that nobody plainly asks for is what has happened: "latency up 3x after scale-up"."""
    commanding = clause.opening in VERBS - {"fault", "factor"} or clause.has("request", "urge", "drill")
    measured = clause.has("percent", "latency", "factor", "times", "full", "after")
    return _is_reading(clause) or (clause.mood == "order" and measured and not commanding and not clause.has("pods"))
