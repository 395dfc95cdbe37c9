"""Takes pod templates, and lists from them, out of a plan that has ended. Their variables may be secrets."""

from pydantic import JsonValue

from bot.model.plan import Plan


def without_templates(plan: Plan) -> Plan:
    return Plan.model_validate(erased(plan.model_dump(mode="json")))


def erased(node: JsonValue) -> JsonValue:
    """The stored form of a plan, in which each fact and field change keeps only its plain values."""
    if isinstance(node, list):
        return [erased(item) for item in node]
    if not isinstance(node, dict):
        return node
    copied = ("value", "before", "after", "restore") if "path" in node else ("left_behind",)
    return {
        key: None if key in copied and isinstance(value, dict | list) else erased(value) for key, value in node.items()
    }
