"""Finds the drills whose words are also a report or a repair: a node or a zone down, a drain, a rolling restart.

"node2 is down" reports, and "drain node2" repairs. Such words name a fault only in a clause that orders a drill, and
says nothing else.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.nlu.sentence import PADDING, PLACES, Sentence, Span, Words, kinds

NODE_DOWN, ZONE_DOWN, NODE_DRAIN, ROLLING_RESTART = "node-down", "zone-down", "node-drain", "pod-rolling-restart"
ONLY_IF_ORDERED = frozenset({NODE_DOWN, ZONE_DOWN, NODE_DRAIN, ROLLING_RESTART})

# In the text that the patterns see, these stand for each character of such a span.
_MASKS = {"node": "\x01", "service": "\x02", "env": "\x03", "cluster": "\x03", "namespace": "\x03"}
_PLACE = "(?:(?:the |在)?\x03+ ?的? ?)*"
_NODE = f"{_PLACE}(?:the |a )?(?:node |节点 ?)?\x01+(?: node| ?节点)?"
_SERVICE = f"{_PLACE}\x02+"
_ZONE_WORD = "(?:availability zone|zone|az|可用区)"
_CLOUD_ZONE = "[a-z]{2,12}(?:-[a-z]{2,16}[0-9]?){1,2}-(?:[0-9]{1,2}[a-z]|[a-z])"
_ZONE_NAME = "(?!(?:for|in|on|as|to|down|drill|outage|failure|loss)\\b)[a-z0-9](?:[-a-z0-9._]{0,61}[a-z0-9])?"
_ZONE = (
    f"{_PLACE}(?:the )?(?:(?P<zone>(?:zone|az)-{_ZONE_NAME}|{_CLOUD_ZONE})(?: zone| ?可用区)?"
    f"|{_ZONE_WORD} ?(?P<zone_after>{_ZONE_NAME})|(?P<zone_before>{_ZONE_NAME}) ?可用区"
    f"|(?:an? |one |一个)?(?:whole |整个)?{_ZONE_WORD})"
)
_STAGE = "(?:simulate|emulate|rehearse|inject|drill|模拟|演练|演习|注入|制造)(?:一?下|一?个|一次)?"
_RUN = "(?:(?:run|do|start) an? |(?:做|来|搞)一?[个次下])?"
_A_DRILL = "(?:drill|exercise|experiment|(?:容灾|故障)?(?:演练|演习|实验))"
_ON = "(?:on|of|in|into|for)"
_DOWN = "(?:(?:going |being )?down|outage|loss|crash|crashing|dying|宕机|宕掉|挂掉|失联|掉线|断电|断网)"
# On a node, "a failure" and 故障 may be any fault.
_NODE_OUTAGE = f"(?:node[ -]|节点)?{_DOWN}|node failure"
_ZONE_OUTAGE = f"(?:(?:zone|az)[ -]|可用区)?(?:{_DOWN}|failure|failing|故障|不可用|丢失)"
_DRAIN = "(?:drain|排空|腾空)"
_RESTART = "(?:(?:rolling|rollout)[ -])?restart|(?:滚动)?重启"


class _Form(NamedTuple):
    fault: str
    pattern: re.Pattern[str]
    needs_a_sign: bool
    """It is a drill only with a duration or a word for one."""


def _named(target: str, name: str) -> Iterator[str]:
    """The ways to order a drill by its name: "simulate an outage of X", "X outage drill"."""
    yield f"{_STAGE} ?(?:an? |the )?{target} ?的? ?(?:{name})(?: ?{_A_DRILL})?"
    yield f"{_STAGE} (?:an? |the )?(?:{name})(?: {_A_DRILL})? {_ON} {target}"
    yield f"{_RUN} ?(?:an? )?(?:[给对在] ?)?{target} ?[的上]? ?{_RUN} ?(?:{name}) ?{_A_DRILL}"
    yield f"{_RUN}(?:{name}) {_A_DRILL} {_ON} {target}"
    yield f"[给对在] ?{target} ?上?{_STAGE} ?(?:{name})"


def _taken_down(target: str) -> Iterator[str]:
    yield f"(?:take|bring|shut|knock|power) (?:down|out|off|offline) {target}"
    yield f"(?:take|bring|shut|knock|power) {target} (?:down|off|offline|out(?! of))"
    yield f"(?:lose|fail|crash|kill) {target}"
    yield f"[让把使将] ?{target} ?(?:宕机|宕掉|挂掉|失联|断网|[搞弄打]挂|关掉|断掉)"
    yield f"(?:[搞弄打]挂|关掉|断掉|宕掉) ?{target}"


def _forms() -> Iterator[_Form]:
    by_fault = {
        NODE_DOWN: (
            [*_named(_NODE, _NODE_OUTAGE), f"(?:simulate|rehearse) losing {_NODE}", f"模拟(?:一?下)? ?{_NODE} ?挂了"],
            [*_taken_down(_NODE)],
        ),
        ZONE_DOWN: (
            [
                *_named(_ZONE, _ZONE_OUTAGE),
                f"(?:(?:simulate|rehearse) losing|lose) {_ZONE}",
                f"模拟(?:一?下)? ?{_ZONE} ?挂了",
            ],
            [*_taken_down(_ZONE)],
        ),
        NODE_DRAIN: (
            [*_named(_NODE, f"(?:node[ -]|节点)?{_DRAIN}"), f"{_STAGE} ?(?:draining|{_DRAIN}) ?{_NODE}"],
            [f"{_DRAIN} ?{_NODE}", f"[把将] ?{_NODE} ?{_DRAIN}"],
        ),
        # "Simulate a restart" asks what would happen.
        ROLLING_RESTART: (
            [
                f"(?!simulate|emulate|模拟){form}"
                for form in (*_named(_SERVICE, f"(?:pod-)?(?:{_RESTART})"), f"{_STAGE} ?(?:{_RESTART}) ?{_SERVICE}")
            ],
            [f"(?:(?:do )?a )?(?:{_RESTART}) ?(?:of |on )?{_SERVICE}"],
        ),
    }
    for fault, (by_name, by_verb) in by_fault.items():
        for pattern in (*by_name, *by_verb):
            yield _Form(fault, re.compile(f"(?<![-a-z0-9]){pattern}(?![-a-z0-9])"), pattern in by_verb)


_FORMS = list(_forms())
_ANY_WORD = re.compile(f"{_ZONE_OUTAGE}|{_DRAIN}|{_RESTART}|take|bring|shut|knock|power|los[ei]|fail|kill|[挂关断]")
_AS_A_DRILL = re.compile(rf"\bas an? (?:chaos )?{_A_DRILL}|(?:作为|当作|当成|做个?)(?:一次)?{_A_DRILL}")
_ONLY_A_DRILL = re.compile(r"(?:it's |this is )?(?:just |only )?(?:as )?(?:an? )?drill|(?:这是|作为|只是)?演练")
_FOR_REAL = re.compile("maint|upgrad|patch|decommission|维护|维修|升级|下线|换")
_BEFORE = PADDING | PLACES | kinds("and not whatif ticket")
_AFTER = PADDING | PLACES | kinds("duration for whatif mark ticket at time")


def mark_staged_faults(sentence: Sentence, folded: str) -> None:
    """Turn the words of each such order into its fault. A zone then stands where a node would."""
    if not _ANY_WORD.search(folded):
        return
    masked = list(folded)
    for span in sentence.of_kind(*_MASKS):
        masked[span.start : span.end] = _MASKS[span.kind] * (span.end - span.start)
    text = "".join(masked)
    is_announced = any(_ONLY_A_DRILL.fullmatch(text, *_extent(clause)) for clause in sentence.clauses)
    for clause in sentence.clauses:
        for form in _FORMS:
            match = form.pattern.search(text, *_extent(clause))
            if match and _is_an_order(form, match, clause, is_announced):
                _mark(form.fault, match, clause)
                break


def is_ordered(fault: str, word: Span, sentence: Sentence) -> bool:
    """Whether this word may stand for the fault. By its own name that takes a verb: an alert may be called NodeDown."""
    is_staged = sentence.clauses[word.clause].may_have("staged") and not word.taken_for
    return fault not in ONLY_IF_ORDERED or word.can_be("ordered") or is_staged


def _extent(clause: Words) -> tuple[int, int]:
    return clause.spans[0].start, clause.spans[-1].end


def _within(clause: Words, start: int, end: int) -> list[Span]:
    return [span for span in clause.spans if span.start < end and span.end > start]


def _is_an_order(form: _Form, match: re.Match[str], clause: Words, is_announced: bool) -> bool:
    text, (start, end) = match.string, _extent(clause)
    sign = _AS_A_DRILL.search(text, match.end(), end)
    purpose = next((span.start for span in clause.spans if span.can_be("probing") and span.start >= match.end()), end)
    own = _within(clause, *match.span()) + (_within(clause, *sign.span()) if sign else [])
    before, after = (
        Words([span for span in _within(clause, *extent) if span not in own])
        for extent in ((start, match.start()), (match.end(), purpose))
    )
    supposing = kinds("if subject") if before.may_have("whatif") else frozenset()
    if not (before.kinds <= _BEFORE | supposing and after.kinds <= _AFTER):
        return False
    if not form.needs_a_sign or sign or is_announced:
        return True
    # In Chinese the duration is mostly a clause of its own.
    is_timed = (
        after.has("duration") or re.match(" ?, ?(?:持续|for) ?[0-9一二两三四五六七八九十半]", text[end:]) is not None
    )
    return is_timed and form.fault != ROLLING_RESTART and (form.fault == NODE_DRAIN or not _FOR_REAL.search(text))


def _mark(fault: str, match: re.Match[str], clause: Words) -> None:
    words = [span for span in _within(clause, *match.span()) if span.kind not in _MASKS]
    group = next((name for name, found in match.groupdict().items() if found), None)
    zone = _within(clause, *match.span(group))[0] if group else None
    for span in words:
        span.mean({"filler": None})
        span.taken_for = ""
    if zone and group:
        zone.mean({"node": match[group], "zone": None})
    cue = next(span for span in words if span is not zone)
    cue.mean({"fault": (fault,), "harm": None, "staged": None, "ordered": None})
