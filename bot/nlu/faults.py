"""Which fault an order names, how hard it hits, on how many pods and for how long."""

from dataclasses import dataclass
from functools import cached_property

from bot.model.intent import Catalogue
from bot.nlu.doubts import Unsettled
from bot.nlu.reading import Reading
from bot.nlu.slots import Slots
from bot.nlu.spans import ARROWS, LONGEST_LATENCY_S, NAMES, PADDING, QUANTITIES, Words, after, before, kinds

_BEFORE_PODS = NAMES | kinds("of filler urge random in kind article")
_SHORTEST_DRILL_S = 5
_PLAIN_PERCENTAGES = range(25, 101)


def put_fault(slots: Slots, order: Words, catalogue: Catalogue, base: Reading) -> None:
    takes = {"duration_s", "percent", "latency_ms", "pods", "pods_percent"}
    if name := _fault(slots, order, catalogue, base):
        slots.values["fault"] = name
        fault = catalogue.faults[name]
        takes = {"duration_s", *fault.parameters, *(("pods", "pods_percent") if fault.target == "pod" else ())}
    strength = _Strength(order, takes, base)
    for index, span in enumerate(order.spans):
        if span.kind in QUANTITIES | {"full", "all", "article"} and not strength.is_idle(index):
            slot, value = strength.slot_at(index) or ("", 0)
            # "Delay it by 200ms" is a delay of 200ms only where there is none yet.
            relative = ("from",) if slot == "latency_ms" and not base.latency_ms else ("from", "by")
            if slot not in takes or before(order.spans, index).kind in relative:
                raise Unsettled("unread", [span])
            slots.put(slot, value, span)


def _fault(slots: Slots, order: Words, catalogue: Catalogue, base: Reading) -> str | None:
    """The fault that all the fault words agree on, of those that fit the target."""
    words = [span for span in order.spans if span.kind == "fault"]
    if not words and base.fault not in catalogue.faults:
        return None
    named = frozenset.intersection(*(word.value for word in words)) if words else _siblings(base.fault or "", catalogue)
    if not named:
        raise Unsettled("several", words)
    on_node = "node" in slots.values or bool(base.node and "service" not in slots.values)
    fitting = [name for name in named if (catalogue.faults[name].target == "node") == on_node]
    if not words and base.fault in fitting:
        return base.fault
    if not fitting and not (slots.values.keys() & {"node", "service"} or base.service or base.node):
        fitting = list(named)
    if len(fitting) != 1:
        raise Unsettled("conflict" if fitting else "unsupported", words)
    return fitting[0]


def _siblings(name: str, catalogue: Catalogue) -> frozenset[str]:
    """The faults that share a word with this one, so that "use node-2 instead" turns pod-cpu into node-cpu."""
    words = set(catalogue.faults[name].words)
    return frozenset({name, *(other for other, fault in catalogue.faults.items() if words.intersection(fault.words))})


@dataclass(frozen=True)
class _Strength:
    order: Words
    takes: set[str]
    base: Reading

    def is_idle(self, index: int) -> bool:
        """Whether a word only looks like a quantity: "a pod kill", 注入一个 CPU 故障, the 满载 of 满载 80%."""
        spans = self.order.spans
        match spans[index].kind:
            case "percent" | "latency" | "duration":
                return self._is_superseded(index)
            case "full":
                return self._states_percent
            case "article":
                named = after(spans, index, ("pods",)).kind == "fault" and before(spans, index).kind != "random"
                return named or not self._counts_pods(index)
            case "count" if spans[index].value == 1 and not self._counts_pods(index):
                return index < self._last_fault_word
        return False

    def _is_superseded(self, index: int) -> bool:
        """The 50% of "50% → 70%" and 从 50% 改到 70%, when the card says 50%."""
        spans, span = self.order.spans, self.order.spans[index]
        carded = {"percent": self.base.percent, "latency": self.base.latency_ms, "duration": self.base.duration_s}
        marked = before(spans, index).kind == "from" or after(spans, index).text in ARROWS
        return marked and span.value == carded[span.kind] and after(spans, index, ("set", "to")).kind == span.kind

    def slot_at(self, index: int) -> tuple[str, float] | None:
        span = self.order.spans[index]
        match span.kind:
            case "full":
                return "percent", 100
            case "all" | "half" if self._counts_pods(index) or "percent" not in self.takes:
                return "pods_percent", 100 if span.kind == "all" else 50
            case "percent":
                return "pods_percent" if self._is_share(index) else "percent", span.value
            case "latency":
                return "latency_ms", span.value
            case "duration":
                return self._period(index)
            case "article":
                return "pods", 1
            case "count" | "number":
                return self._number(index)
        return None

    def _period(self, index: int) -> tuple[str, float] | None:
        """Beside the word for a delay, "2s" is the delay itself."""
        spans, span = self.order.spans, self.order.spans[index]
        lead = before(spans, index, ("to", "at", "inject", "strain", "filler", "by", "step", "set"))
        beside_fault = "fault" in (lead.kind, after(spans, index, ("of", "filler", "strain")).kind)
        beside_fault |= self.order.opening == "fault" and before(spans, index).kind == "by"  # "delay cart by 2s"
        lasting = lead.kind == "for" or span.can_be("lifetime")
        if lasting or "latency_ms" not in self.takes or self.order.has("latency"):
            return "duration_s", span.value
        if not beside_fault:
            # No drill is this short, so it may be the delay.
            return ("duration_s", span.value) if span.value > _SHORTEST_DRILL_S else None
        return ("latency_ms", span.value * 1000) if span.value <= LONGEST_LATENCY_S else None

    def _number(self, index: int) -> tuple[str, float] | None:
        span = self.order.spans[index]
        if span.kind == "count" or self._counts_pods(index) or self.takes <= {"duration_s", "pods", "pods_percent"}:
            # "Down to 1 pod" counts the survivors, unless it amends a count.
            dosed = self.base.fault or self._states_percent or self.order.has("latency")
            misleading = ("for", "at") if dosed else ("for", "at", "to")
            return None if before(self.order.spans, index).kind in misleading else ("pods", span.value)
        answers = self.base.fault and not (self.base.percent and self.base.pods)
        return ("percent", span.value) if answers or self._is_level(index) else None

    def _is_level(self, index: int) -> bool:
        """As in "peg cpu at 85". A small number may be cores, gigabytes or the hour."""
        spans = self.order.spans
        aimed = before(spans, index, PADDING | kinds("to at inject set")).kind == "fault"
        return aimed and spans[index].value in _PLAIN_PERCENTAGES and self.order.has("inject", "duration")

    def _counts_pods(self, index: int) -> bool:
        return after(self.order.spans, index, _BEFORE_PODS).kind == "pods"

    def _is_share(self, index: int) -> bool:
        """Whether a percentage is of the pods."""
        following = after(self.order.spans, index).kind
        if "percent" not in self.takes and (following == "of" or self.order.has("pods")):
            return True
        return following in ("of", "pods") and self._counts_pods(index)

    @cached_property
    def _states_percent(self) -> bool:
        return any(span.kind == "percent" and not self._is_share(index) for index, span in enumerate(self.order.spans))

    @cached_property
    def _last_fault_word(self) -> int:
        return max((index for index, span in enumerate(self.order.spans) if span.kind in ("fault", "drill")), default=0)
