"""Which changes some words speak of, whether or not they order them."""

from itertools import pairwise

from bot.nlu.spans import DETAILS, NAMES, QUANTITIES, Words


def actions_of(words: Words, *, supposed: bool) -> frozenset[str]:
    """Actions of `Intent`, and "unsupported" for an operation that is not offered."""
    found = set(words.kinds & {"restart", "rollback", "scale", "unsupported"})
    if _ends_a_drill(words):
        return frozenset(found - {"rollback"} | {"recover"})
    if words.has("roll"):
        found.add("rollback" if words.has("back") else "restart")
    if undoing := _undoing(words):
        found.add(undoing)
    if _injects(words) or (words.has("drill") and words.has("urge", "run") and not found):
        found.add("inject")
    elif not found and _sizes(words, supposed):
        found.add("scale")
    return frozenset(found)


def _ends_a_drill(words: Words) -> bool:
    if (words.may_have("cleaning") and words.may_have("resource")) or (words.has("stop") and words.may_have("topic")):
        return words.has("drill", "inject", "strain")
    if words.has("recover", "stop", "undo", "reject"):
        return words.has("drill", "fault", "inject", "strain")
    removing = words.has("rollback") or any(span.kind == "step" and span.value == "down" for span in words.spans)
    # "Remove the latency" ends a drill. "Remove cpu" and "remove 100ms of latency" may not.
    if words.has("rollback") and words.has("fault") and words.has("inject"):
        return True  # "roll back the delay that was injected"
    if removing and not words.has("rollback", *QUANTITIES) and words.has("fault") and not words.may_have("resource"):
        return not words.may_have("blunt", "topic")
    terminating = words.may_have("stop") and not words.has("pods")
    return (removing or terminating) and words.has("drill", "strain")


def _undoing(words: Words) -> str | None:
    """What "restore" and 恢复 mean depends on what is to come back."""
    if words.has("undo", "recover", "back") and words.has("version", "revision"):
        return "rollback"
    if words.has("recover") or (words.has("undo") and words.has("duration")):
        return "scale" if words.has("to") and words.has("count", "number") else "recover"
    return "unsupported" if words.has("stop", "undo") else None


def _injects(words: Words) -> bool:
    # 打, "hit" and "break" are everyday words too.
    everyday = words.has("unknown") and not words.has("drill", "resource", *NAMES, *QUANTITIES)
    loaded = words.has("strain") and words.has("percent")
    return words.has("full", "fault") or loaded or (words.has("inject") and not everyday)


def _sizes(words: Words, supposed: bool) -> bool:
    """Whether the words ask for a scale without saying "scale"."""
    if words.has("factor") or (words.has("step", "more") and words.has("pods")):
        return True
    wished = words.may_have("wish") and words.has("to", "at")
    asked = words.has("step", "set", "more") or wished or _is_terse(words, supposed) or _runs_so_many(words, supposed)
    return asked and words.has("count", "number", "replicas", "times", "half")


def _is_terse(words: Words, supposed: bool) -> bool:
    """As in "cart to 5", "cart replicas=9" and cart 一个副本就够了. "Cart down to 5" may well report."""
    if not words.kinds <= DETAILS | ({"if", "copula"} if words.has("if") else set()):
        return False
    if words.has("to"):
        return supposed or words.has("request", "urge") or not words.has("way")
    return (
        words.has("service")
        and not words.may_have("present")
        and (words.has("replicas") or (words.has("pods") and words.may_have("sufficing")))
    )


def _runs_so_many(words: Words, supposed: bool) -> bool:
    """As in "run 5 cart pods" and "I need 5 cart pods". cart 运行 5 个副本 tells how many there are."""
    supposing = {"if", "subject"} if supposed else set()
    running = words.has("run") and (supposed or words.opening == "run" or words.has("request"))
    return (running or words.may_have("needing")) and words.has("pods", "at") and words.kinds <= DETAILS | supposing


def means_a_drill(order: Words, *, announced: bool) -> bool:
    """A fault word alone may be a complaint ("cart cpu 90%") or a wish for resources ("add cpu to cart").

    A drill is `announced` when another clause speaks of one, or the whole is a what-if.
    """
    if order.may_have("blunt"):
        # "Kill cart" may mean the whole service, and "nuke cart's drill" asks for no drill.
        return order.has("pods", "pod", "count", "number", "percent", "half", "inject") and not order.has("strain")
    if order.has("inject", "full"):
        return announced or not _is_everyday(order)
    if order.has("drill"):
        # 故障 and "fault" are also what people call an outage.
        outage = all(span.can_be("outage") for span in order.spans if span.kind == "drill") and order.has("fault")
        dosed = order.has("run", "article", "pods", "strain", *QUANTITIES) or order.may_have("resource", "metric")
        return dosed or not outage
    if order.may_have("lowering") and order.has("to") and order.has("latency"):
        return announced  # "drop the latency to 100ms"
    asked = order.has("step", "set", "urge", "request", "run", "random") and not _is_existing(order)
    if order.may_have("resource"):
        resizing = order.has("step", "set") and not {"to", "percent", "duration"} <= order.kinds
        return (asked and order.may_have("strain")) or (not resizing and (announced or order.has("duration")))
    if order.opening == "fault" and order.has("by") and not order.has("way", "more"):
        return True  # "delay cart by 200ms"
    measured = order.has("percent", "latency") and not order.has("of")
    leading = order.opening == "fault" or order.has("node")
    imperative = leading and not measured and not order.may_have("metric", "symptom")
    return announced or asked or imperative or order.has("duration", "pods", "count", "pod")


def _is_everyday(order: Words) -> bool:
    """As in cart 内存占用 85%, which tells, and 给 cart 来点 CPU, which may ask for more of it."""
    weak = all(span.can_be("everyday") for span in order.spans if span.kind in ("inject", "full"))
    aimed = order.has("percent", "full") and (order.has("urge", "request", "to") or order.opening in ("inject", "full"))
    loaded = order.has("strain") and not order.has("full")
    return weak and order.may_have("resource") and not (aimed or loaded or order.has("duration", "drill"))


def _is_existing(order: Words) -> bool:
    """Whether the fault is spoken of as something already there: "change cart's DNS", 搞下 cart 的丢包."""
    if order.has(*QUANTITIES):
        return False
    definite = any(
        one.can_be("definite") and then.kind == "fault" and then.can_be("symptom", "metric", "resource")
        for one, then in pairwise(order.spans)
    )
    return order.may_have("topic") or (definite and not order.may_have("causing"))
