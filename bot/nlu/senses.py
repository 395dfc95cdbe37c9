"""Words whose meaning depends on the words around them.

Each rule is for the words under one key of "Second meanings" in the lexicon, or for one kind of span. It gives what the
word means here, or None to leave it as it is.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from bot.nlu.spans import (
    ARROWS,
    LONGEST_LATENCY_S,
    NAMES,
    PADDING,
    PLACES,
    QUANTITIES,
    REMEDIES,
    TARGETS,
    VERBS,
    Meaning,
    Span,
    Words,
    after,
    before,
    kinds,
)

_STARTS = kinds("nothing break")
_ENDS = kinds("nothing break close")
_COUNTS = kinds("count number")
_BEFORE_A_VALUE = kinds("break filler polite set to excess aspect doubt")
_BARE_COUNT = _COUNTS | PADDING | kinds("and at pods")
_DOSES = kinds("duration percent latency")
_GATEWAY_ERRORS = ("502", "503", "504")


@dataclass(frozen=True)
class _Text(Words):
    @cached_property
    def staged(self) -> bool:
        """Whether a drill is plainly asked for. 故障 alone is also an outage."""
        asked = self.has("urge", "run") and not self.has("aspect")
        announced = any(span.kind == "drill" and (asked or not span.can_be("outage")) for span in self.spans)
        causes = (_Word(self, index) for index, span in enumerate(self.spans) if span.can_be("causing"))
        return announced or self.may_have("staged") or any(word.opens_an_order for word in causes)


@dataclass(frozen=True)
class _Word:
    text: _Text
    index: int

    @property
    def span(self) -> Span:
        return self.text.spans[self.index]

    @property
    def following(self) -> Sequence[Span]:
        return self.text.spans[self.index + 1 : self.index + 6]

    def last(self, skipping: Collection[str] = ()) -> Span:
        return before(self.text.spans, self.index, skipping)

    def next(self, skipping: Collection[str] = ()) -> Span:
        return after(self.text.spans, self.index, skipping)

    @property
    def opens_an_order(self) -> bool:
        opens = self.last(("polite", "filler", "modal")).kind in _STARTS | {"request"}
        return opens and self.next(("filler",)).kind in NAMES | {"fault"}

    @property
    def follows_a_staged_fault(self) -> bool:
        return self.text.staged and self.last(("strain", "of", "to")).can_be("fault")

    @property
    def counts(self) -> bool:
        return self.next(NAMES | {"of"}).kind in _COUNTS and not self.text.has("drill", "fault")


def in_context(spans: Sequence[Span]) -> list[Span]:
    text = _Text(tuple(spans))
    return [_sense(_Word(text, index)) for index in range(len(spans))]


def _sense(word: _Word) -> Span:
    span = word.span
    for key in (span.kind, *(other.kind for other in span.others)):
        for meaning, applies in _RULES.get(key, ()):
            if applies(word):
                return span.meaning([meaning]) if isinstance(meaning, Meaning) else span.taken_as(meaning)
    return span


def _is_dosed(word: _Word) -> bool:
    """As the lag is in "add 200ms of lag" and "lag cart by 200ms"."""
    dose_first = word.last(("of",)).kind == "latency" and word.next().kind != "copula"
    return dose_first or (word.text.has("latency") and word.next().kind in NAMES)


def _arranges_a_drill(word: _Word) -> bool:
    """As in "apply memory pressure", but not "apply more memory"."""
    what = word.next(PADDING | QUANTITIES)
    loaded = not what.can_be("resource") or word.text.has("strain")
    return what.kind == "drill" or (what.kind in ("fault", "strain") and loaded)


def _switches_a_fault_off(word: _Word) -> bool:
    what = word.next(PADDING | NAMES | {"all"})
    return what.kind in ("fault", "drill") and not what.can_be("resource", "topic", "blunt")


def _raises_a_load(word: _Word) -> bool:
    """As in 把 CPU 使用率提升到 70%."""
    aimed = word.next().kind == "to" and word.next(("to",)).kind == "percent"
    return word.span.value == "up" and aimed and word.last().kind == "strain" and word.text.has("urge", "request")


def _pushes_a_load(word: _Word) -> bool:
    """As in "drive cpu to 90%" and CPU 给我拉到七成. Unasked, CPU 拉到 90% tells."""
    text = word.text
    asked = text.may_have("request", "urge", "probing", "drill") or word.last(PADDING).kind == "nothing"
    return word.span.kind == "set" and asked and text.may_have("resource") and text.has("percent") and text.has("to")


def _deletes_at_random(word: _Word) -> bool:
    """As in 随机删除一个 Pod. A pod that is deleted by name, or for a reason, is not part of a drill."""
    text = word.text
    drawn = (
        text.has("pods")
        and not text.has("fault")
        and (text.has("random") or (text.has("drill") and text.has(*_COUNTS)))
    )
    return word.span.can_be("fault") and (drawn or word.last().can_be("staged"))


def _names_the_goal(word: _Word) -> bool:
    """As in "cart is on 2 pods, we need 6" and "I need 14 of cart"."""
    if word.next().kind not in _COUNTS:
        return False
    following = after(word.text.spans, word.index + 1)
    of_a_service = following.kind == "of" and after(word.text.spans, word.index + 2).kind == "service"
    return of_a_service or (following.kind in _ENDS and word.text.may_have("pods", "present"))


def _edits_the_count(word: _Word) -> bool:
    text = word.text
    return text.has("pods") and text.has("to") and text.has(*_COUNTS) and not text.has("version", "revision", "fault")


def _ships(word: _Word) -> bool:
    ordered = word.last(PADDING).kind in _STARTS and word.next(PADDING).kind in NAMES | {"version", "revision"}
    return ordered and not word.text.has(*VERBS, "symptom")


def _undoes_a_release(word: _Word) -> bool:
    """As in "bad deploy, undo it" and 撤回来，回滚."""
    text = word.text
    repeated = text.has("rollback") and word.next(("filler",)).kind == "break" and word.last().kind != "rollback"
    spoilt = text.has("version") and text.has("symptom") and not text.has("metric", *QUANTITIES)
    return (repeated or spoilt) and not text.has("drill", "fault")


def _rests_on_a_plan(word: _Word) -> bool:
    """As in "per the plan" and 经评估, which ask for no what-if."""
    opens = word.last(PADDING | {"look", "set"}).kind in _STARTS
    fresh = word.next(("for",)).kind not in kinds("past after aspect copula filler")
    return not ((opens and fresh) or word.next(PADDING).kind == "nothing")


def _adds_nothing(word: _Word) -> bool:
    """As 就 does in 现在就重启 and 就华东的, where no condition stands before it."""
    last = word.last()
    valued = (
        word.next(("set",)).kind in NAMES | QUANTITIES
        and word.next(NAMES | QUANTITIES | PADDING | {"pods", "set"}).kind in _ENDS
    )
    if word.next().kind == "not":
        return last.kind in VERBS  # 回滚就不必了
    return last.kind in ("nothing", "for", "polite") or last.can_be("present") or (last.kind in _ENDS and valued)


def _waits(word: _Word) -> bool:
    """As in 发布结束了，再重启, but not in 又挂了，再重启."""
    opens = word.last().kind == "break" and word.last(("break",)).kind not in ("polite", "nothing")
    recurring = word.text.has("symptom") and not word.text.may_have("easing")
    return opens and word.next(PADDING | NAMES).kind in REMEDIES and not recurring


def _chooses(word: _Word) -> bool:
    """As in 还是 6 个吧 and 等等，还是 6 个."""
    rethought = word.last(("break",)).kind in ("withdraw", "correction")
    return rethought or (word.text.has("close") and word.last().kind in _STARTS | kinds("filler polite"))


def _comes_first(word: _Word) -> bool:
    """As in 先重启再说."""
    recent = word.text.spans[max(0, word.index - 6) : word.index]
    return word.last(NAMES | {"urge", "aspect"}).kind in REMEDIES | _COUNTS and any(
        span.can_be("firstly") for span in recent
    )


def _trails_an_order(word: _Word) -> bool:
    """As in 压五分钟看看."""
    trails = word.last().kind in QUANTITIES | kinds("urge fault pods") and word.next().kind in _ENDS
    return trails and word.text.has("to", *VERBS - {"fault"})


def _commands(text: _Text) -> bool:
    """Whether the text starts as "restart cart" does, and "restarted cart" does not."""
    return text.opening in REMEDIES and not text.may_have("inflected")


def _is_approximate(word: _Word) -> bool:
    return word.next(("filler", "for")).kind == "duration" or (
        word.last().kind == "duration" and word.next().kind in _ENDS
    )


def _is_measured(word: _Word) -> bool:
    """As in "p99 at 4s"."""
    short = word.span.text[0].isdigit() and word.span.value <= LONGEST_LATENCY_S
    what = word.last(("at", "to", "copula"))
    return short and what.kind == "metric" and not what.can_be("fault")


def _is_an_error_code(word: _Word) -> bool:
    """As in "throwing 503" and cart 502 了."""
    last, following = word.last().kind, word.next().kind
    told = last in kinds("past copula symptom metric") or (last == "service" and following == "aspect")
    return told and following != "pods" and word.span.text in _GATEWAY_ERRORS


def _leads_a_scale(word: _Word) -> bool:
    """As in "up cart to 9"."""
    opens = word.last().kind in _STARTS | {"request"}
    return opens and word.next().kind == "service"


def _is_only_mentioned(word: _Word) -> bool:
    """As 命令 is in 进容器执行个命令, which asks for no help."""
    return word.text.has("run", "quote", *VERBS) and not word.text.has("task", "which", "mark", "look", "diagnose")


def _dates_a_release(word: _Word) -> bool:
    """As in "the 11:30 release" and 下午 3 点上的 cart."""
    shipped = any(one.can_be("shipped") and then.kind == "of" for one, then in pairwise(word.following))
    named = word.last().can_be("definite") and word.next(NAMES).kind == "version"
    return named or (shipped and word.next(("time",)).can_be("shipped") and word.text.has("rollback"))


def _nudges_a_dose(word: _Word) -> bool:
    """As in 调低点，55%, where the number follows."""
    vague = word.next().kind == "some" and word.next(("some",)).kind in _ENDS
    return vague and word.text.has("percent", "latency") and not word.text.has(*NAMES, "pods")


def _is_followed_by_a_value(word: _Word) -> bool:
    """As in "scratch that, 12" and 等下，是 checkout."""
    value = word.next(_BEFORE_A_VALUE)
    named = value.kind in NAMES and word.next(_BEFORE_A_VALUE | NAMES | {"close"}).kind == "nothing"
    pointing = value == word.next() and value.text.isascii() and value.text.isalpha()  # "cancel that one"
    return (value.kind in QUANTITIES - {"duration"} and not pointing) or (
        named and word.next(("break",)).can_be("affirming")
    )


def _ends_a_level(word: _Word) -> bool:
    """As "full" does in "fill the disk to 90% full"."""
    return (
        word.last().kind == "percent"
        and word.last(("percent",)).kind == "to"
        and word.text.opening in ("inject", "run", "set")
    )


def _drives_the_count(word: _Word) -> bool:
    """As in 把实例压到 3 个 and 给我堆到 25 个, where no fault is named."""
    aimed = word.next().kind == "to" and word.next(("to",)).kind == "count" and word.text.has("urge", "request")
    return aimed and not word.text.has("fault", "drill", "metric", "aspect")


def _reaches_a_value(word: _Word) -> bool:
    """As in cart 提到 8 个, 从 4 个收到 2 个 and 强度提到 70%."""
    led = word.last().kind in kinds("service pods count number") or (
        word.last().kind == "break" and word.next().kind == "count"
    )
    return (led and word.next().kind in _COUNTS) or (
        word.last().kind in ("strain", "fault") and word.next().kind in QUANTITIES
    )


def _leads_to_the_shipped(word: _Word) -> bool:
    """As "to" does in "revert the latest update to cart"."""
    return word.last().kind == "version" and word.next(("filler",)).kind == "service"


def _withdraws_a_release(word: _Word) -> bool:
    """As in 刚发的版本撤掉."""
    beside = (word.last(NAMES | PADDING).kind, word.next(NAMES | PADDING).kind)
    return "version" in beside and not word.text.has("drill", "fault", "inject", *QUANTITIES)


def _asks_the_cause(word: _Word) -> bool:
    """As in 帮忙看看原因."""
    last = word.next(PADDING | {"close", "which"}).kind == "nothing"
    return last and word.text.has("look", "which", "request")


def _settles_on_a_change(word: _Word) -> bool:
    """As in cart 还是回滚吧 and 还是改回 9 个, where nothing else is offered."""
    named = word.last().kind in NAMES and word.next(PADDING).kind in REMEDIES and word.text.has("close")
    return named or (word.index == 0 and word.next().kind == "set" and not word.text.has("mark"))


def _has_come(word: _Word) -> bool:
    """As in 低峰期了，缩到 2 and "it's off-peak"."""
    told = word.next().kind == "aspect" or word.last().can_be("pronoun", "present")
    return told and word.next(("aspect",)).kind == "break" and not word.text.may_have("afterwards")


def _stands_for_the_service(word: _Word) -> bool:
    """As "one" does in "the staging one"."""
    pointed = word.last().kind in PLACES and word.last(PLACES).can_be("definite")
    return pointed and word.span.value == 1 and word.span.text.isalpha() and word.next(PADDING).kind in _ENDS


def _changes_the_action(word: _Word) -> bool:
    """As 成 does in 改成回滚."""
    return word.last().kind == "set" and word.next(PADDING).kind in REMEDIES


def _points_inward(word: _Word) -> bool:
    """As in "scale cart in by 3" and "scale in cart by 3"."""
    return word.last(NAMES).kind == "scale" and word.next(("service",)).kind in ("by", "to")


def _recalls_the_order(word: _Word) -> bool:
    """As 的 does in 弄错了，重启的是 cart. With nothing to correct, that tells what was done."""
    cleft = word.last().kind in REMEDIES and word.next().can_be("affirming")
    return cleft and word.text.has("correction", "not") and not word.text.has("subject", "past")


def _only_asks_for_a_plan(word: _Word) -> bool:
    """As in "simulate scaling cart, don't apply it" and 假如扩到 8 个，先模拟下."""
    text = word.text
    leads = text.has("whatif") and word.next(PADDING).kind in REMEDIES
    return leads or (text.has("if") and word.next(PADDING).kind in _ENDS and not text.has("fault", "drill"))


def _follows_from_something(word: _Word) -> bool:
    """As "then" does in "sale tomorrow, scale up then" and "errors climb, then roll back"."""
    if word.next().kind in _ENDS:
        return word.text.has("time")
    return word.last().kind == "break" and word.next().kind in REMEDIES and word.text.has("symptom")


def _greets(word: _Word) -> bool:
    """As in "morning team" and "morning!"."""
    return word.index == 0 and (word.next().can_be("audience") or word.next().text == "!")


def _takes_from(word: _Word) -> bool:
    """As in "drop one replica from cart"."""
    return [span.kind for span in word.following[:3]] in (["number", "pods", "from"], ["article", "pods", "from"])


def _vouches_for_a_revision(word: _Word) -> bool:
    """As in "27 was the last good one"."""
    praise = word.next(("filler",))
    return word.last().kind in ("number", "revision") and praise.kind == "version" and praise.can_be("outcome")


def _closes_a_correction(word: _Word) -> bool:
    """As in "prod-north, my bad". After an order, "my bad" takes it back."""
    return (
        word.next(("break",)).kind == "nothing"
        and word.text.has(*NAMES, *QUANTITIES)
        and not word.text.has(*VERBS - {"set"})
    )


def _is_what_is_staged(word: _Word) -> bool:
    """As 终止 is in 模拟 Pod 被终止, which ends no drill."""
    return (
        word.text.may_have("staged")
        and word.last(("filler", "past")).kind in ("pods", "part")
        and word.next().kind in _ENDS | {"of"}
    )


def _restates_a_value(word: _Word) -> bool:
    """As in "should be dev" and "the env should be prod", which name no target."""
    valued = (
        word.next(("in",)).kind in PLACES | QUANTITIES | {"service"}
        and word.next(NAMES | QUANTITIES | {"in"}).kind == "nothing"
    )
    return word.span.can_be("obliging") and valued and word.last().kind in _STARTS | kinds("label filler correction")


def _gives_the_radius(word: _Word) -> bool:
    """As in 影响 1 个 pod and 只对一半的 pod 生效."""
    counted = word.next().kind in _COUNTS | {"half", "percent"} and word.next(QUANTITIES | {"of"}).kind == "pods"
    return (counted and word.text.has("fault")) or (
        word.last().kind == "pods" and word.next().kind in _ENDS and word.text.has("urge")
    )


_RULES: dict[str, list[tuple[str | Meaning, Callable[[_Word], bool]]]] = {
    # In a drill
    "complaint": [("fault", lambda word: word.span.can_be("fault") and (word.text.staged or _is_dosed(word)))],
    "failing": [("inject", lambda word: word.follows_a_staged_fault and not word.text.may_have("resource"))],
    "straining": [("inject", lambda word: word.follows_a_staged_fault), ("filler", _ends_a_level)],
    "situation": [("filler", lambda word: word.follows_a_staged_fault)],
    "becoming": [("filler", lambda word: word.text.staged and word.text.may_have("staged", "causing"))],
    "beginning": [("copula", lambda word: word.last().kind in NAMES | {"fault"} and not word.text.staged)],
    "arranging": [("run", _arranges_a_drill)],
    "switching": [("stop", _switches_a_fault_off)],
    "testing": [("strain", lambda word: word.last(("filler",)).kind in kinds("fault strain inject duration stop"))],
    "dosing": [("filler", lambda word: word.text.has("latency") and word.text.has("fault"))],
    "mounting": [("urge", lambda word: word.next().kind in ("percent", "latency", "fault"))],
    "attaining": [("to", lambda word: word.text.staged and word.last(("inject",)).kind in ("fault", "strain"))],
    "causing": [
        ("because", lambda word: word.last(NAMES | {"urge"}).kind in REMEDIES and word.next().kind != "nothing"),
        ("urge", lambda word: word.span.kind == "copula" and word.opens_an_order and word.text.has("inject")),
    ],
    "blunt": [("inject", lambda word: word.span.kind == "fault" and word.next(NAMES | {"of"}).can_be("topic"))],
    "impairing": [
        (
            "inject",
            lambda word: word.opens_an_order and word.text.has("fault") and word.text.has("at", "for", "duration"),
        )
    ],
    "placing": [("filler", lambda word: word.text.has("node") and word.text.has("fault", "recover"))],
    "affecting": [("filler", _gives_the_radius)],
    "exclaiming": [
        ("fault", lambda word: word.span.can_be("fault") and word.next().kind in _COUNTS | {"article", "half"})
    ],
    "allowing": [("urge", lambda word: word.text.has("node", "fault"))],
    "scale": [("set", _raises_a_load), ("excess", _nudges_a_dose)],
    "step": [("excess", _nudges_a_dose)],
    "pushing": [("inject", _pushes_a_load)],
    "deleting": [("fault", _deletes_at_random)],
    "inducing": [("urge", lambda word: word.next().kind in NAMES and word.text.may_have("fault"))],
    "housing": [("filler", lambda word: word.next(("of",)).kind in ("fault", "logs", "inject", "full"))],
    # Verbs
    "inject": [("set", _drives_the_count)],
    "symptom": [("set", _drives_the_count)],
    "stop": [("unsupported", _is_what_is_staged)],
    "starting": [("run", lambda word: word.next(PADDING).kind in REMEDIES)],
    "editing": [("set", _edits_the_count)],
    "swapping": [("set", lambda word: not word.text.has(*_COUNTS, "revision"))],
    "shedding": [(Meaning("step", "down"), lambda word: word.counts), ("rollback", _withdraws_a_release)],
    "dropping": [(Meaning("step", "down"), _takes_from)],
    "reshipping": [("rollback", lambda word: word.next(("filler",)).can_be("earlier"))],
    "shipping": [("unsupported", _ships)],
    "retargeting": [
        ("set", lambda word: word.next(("filler",)).kind == "to" and not word.text.has("service", "node", "pods"))
    ],
    "undo": [("rollback", _undoes_a_release)],
    "raising": [("scale", _leads_a_scale)],
    "puzzled": [("diagnose", lambda word: word.text.has("symptom", "volume", "percent"))],
    "several": [("some", lambda word: word.last().kind in ("scale", "step", "fault") and not word.text.has("mark"))],
    "chore": [("metric", _is_only_mentioned)],
    "cause": [("diagnose", _asks_the_cause)],
    "curious": [("look", lambda word: word.text.has("logs", "events", "status") and not word.text.has(*VERBS))],
    "manual": [("unknown", _is_only_mentioned)],
    # What an order is made of
    "kind": [("kind", lambda word: word.last().kind in VERBS and word.next().kind == "service")],
    "fresh": [("pods", lambda word: word.text.has("node", "step"))],
    "reaching": [("to", _reaches_a_value)],
    "needing": [("to", _names_the_goal)],
    "owning": [("filler", lambda word: word.last().kind in ("to", "of", "fault", "inject", "full"))],
    "label": [("filler", lambda word: word.next(("filler", "aspect")).kind == "correction")],
    "resulting": [("to", lambda word: word.next().kind in _COUNTS and word.next(_COUNTS).kind in _ENDS | {"pods"})],
    "running": [("to", lambda word: word.next().kind == "count" and word.text.has("urge", "request"))],
    "among": [("random", lambda word: word.next(("of",)).kind in ("count", "percent", "half"))],
    "classifier": [("article", lambda word: word.next(NAMES | {"of"}).kind == "pods")],
    "instrument": [("to", lambda word: word.next().kind in _COUNTS and word.text.kinds <= _BARE_COUNT)],
    "obliging": [
        ("to", lambda word: word.next().kind in _COUNTS and word.text.has("request") and not word.text.has("mark"))
    ],
    "keeping": [
        ("filler", lambda word: word.next().kind in _DOSES and word.next(_DOSES).kind in _ENDS),
        ("to", lambda word: word.next().kind == "count" and word.next(("count",)).kind in _ENDS | {"pods"}),
    ],
    "extend": [(Meaning("step", "up"), lambda word: word.next().kind == "count" and word.text.has("pods"))],
    "doubt": [("filler", _restates_a_value)],
    "pinning": [
        (
            "set",
            lambda word: (
                word.last(PADDING).kind in _STARTS and word.next(NAMES | {"in"}).kind == "at" and word.text.has("pods")
            ),
        )
    ],
    "inward": [(Meaning("way", "down"), _points_inward)],
    "stepwise": [("filler", lambda word: word.text.has("restart"))],
    "lull": [("occasion", _has_come)],
    "afterwards": [("condition", _waits)],
    "sequel": [("condition", _follows_from_something)],
    "trailing": [("filler", lambda word: word.last().kind == "duration")],
    "within": [("condition", lambda word: word.last().kind == "duration")],
    # Taking back
    "skipping": [("not", lambda word: word.next(NAMES | {"filler"}).kind in ("restart", "rollback"))],
    "leaving": [("not", lambda word: word.next(NAMES | {"in", "filler"}).kind == "at")],
    "staged": [("whatif", _only_asks_for_a_plan)],
    "nominal": [("filler", _recalls_the_order)],
    "consequence": [("filler", lambda word: word.text.has("whatif") and word.next(PADDING | {"which"}).kind in _ENDS)],
    "planning": [("doubt", _rests_on_a_plan)],
    "holding": [("whatif", lambda word: word.text.has("whatif"))],
    "replacing": [("correction", _is_followed_by_a_value)],
    "aspect": [("filler", lambda word: word.last().kind == "correction")],
    "pronoun": [("filler", lambda word: word.next().kind in NAMES and word.next(NAMES | PADDING).kind in _ENDS)],
    "copula": [("filler", _vouches_for_a_revision)],
    "whether": [("filler", _vouches_for_a_revision)],
    "afterthought": [("filler", lambda word: word.next().kind == "nothing" and word.last().kind != "break")],
    "amiss": [("symptom", lambda word: word.last(("filler",)).kind == "metric" and word.text.has(*REMEDIES))],
    "apology": [("polite", _closes_a_correction)],
    "culpable": [("filler", lambda word: word.text.has("correction"))],
    "preferring": [
        ("copula", lambda word: word.next().kind == "symptom"),
        ("filler", _settles_on_a_change),
        ("correction", _chooses),
    ],
    "meanwhile": [("close", _comes_first)],
    # Reasons
    "ubiquitous": [("copula", lambda word: word.last().kind == "symptom")],
    "downed": [
        (
            "symptom",
            lambda word: (
                word.last().kind in TARGETS
                and word.next().kind == "break"
                and word.last(NAMES).kind in _STARTS | {"ticket"}
            ),
        )
    ],
    "duration": [("symptom", _is_measured)],
    "number": [("symptom", _is_an_error_code), ("filler", _stands_for_the_service)],
    "time": [("ticket", _dates_a_release)],
    "to": [
        ("break", lambda word: word.span.text in ARROWS and word.next().kind in VERBS),
        ("of", _leads_to_the_shipped),
        ("filler", _changes_the_action),
    ],
    # Padding
    "salute": [("greeting", _greets)],
    "roughly": [("filler", _is_approximate)],
    "hesitating": [("filler", lambda word: word.next().kind in QUANTITIES | {"request"})],
    "thereupon": [("filler", _adds_nothing)],
    "attribute": [
        (
            "filler",
            lambda word: (
                word.next().kind in _ENDS | {"in", "drill"}
                or (word.last().kind in _COUNTS and word.next().kind == "pods")
            ),
        )
    ],
    "directional": [("filler", lambda word: word.last(("pods",)).kind in _COUNTS)],
    "impatient": [("filler", lambda word: word.next().kind in _ENDS and _commands(word.text))],
    "watching": [("filler", _trails_an_order)],
}
