"""Which changes some words speak of, whether or not they order them."""

from bot.nlu.spans import DETAILS, NAMES, QUANTITIES, Words


def actions_of(words: Words) -> frozenset[str]:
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
    elif not found and _sizes(words):
        found.add("scale")
    return frozenset(found)


def _ends_a_drill(words: Words) -> bool:
    if words.has("recover", "stop", "undo", "reject"):
        return words.has("drill", "fault", "inject", "strain")
    removing = words.has("rollback") or any(span.kind == "step" and span.value == "down" for span in words.spans)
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


def _sizes(words: Words) -> bool:
    """Whether the words ask for a scale without saying "scale"."""
    if words.has("factor") or (words.has("step", "more") and words.has("pods")):
        return True
    # "Cart to 5" asks. "Cart down to 5" may well report.
    terse = words.has("to") and words.kinds <= DETAILS and (words.has("request", "urge") or not words.has("way"))
    wished = words.may_have("wish") and words.has("to", "at")
    counted = words.has("count", "number", "replicas", "times", "half")
    return counted and (words.has("step", "set", "more") or terse or wished)


def means_a_drill(order: Words, *, announced: bool) -> bool:
    """A fault word alone may be a complaint ("cart cpu 90%") or a wish for resources ("add cpu to cart").

    A drill is `announced` when another clause speaks of one, or the whole is a what-if.
    """
    if order.may_have("stop"):
        return order.has("pods", "pod")  # "terminate cart" may mean the whole service
    if order.has("inject", "full") or (order.has("drill") and not order.has("fault")):
        return True
    if order.has("drill"):
        # "Nuke cart's drill" asks for no drill.
        return order.has("run", "article", "pods", "strain", *QUANTITIES) or order.may_have("resource", "metric")
    asked = order.has("step", "set", "urge", "request", "run", "random")
    if order.may_have("resource"):
        resizing = order.has("step", "set") and not {"to", "percent", "duration"} <= order.kinds
        return (asked and order.may_have("strain")) or (not resizing and (announced or order.has("duration")))
    measured = order.has("percent", "latency") and not order.has("of")
    imperative = order.opening == "fault" and not measured and not order.may_have("metric", "symptom")
    return announced or asked or imperative or order.has("duration", "pods", "count", "pod")
