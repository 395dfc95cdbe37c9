"""What Feishu accepts as a card in JSON 2.0, and what a person sees on one."""

import json
import re

MAX_BYTES, MAX_ELEMENTS, MAX_DEPTH = 30_000, 200, 5
TOO_LARGE, BAD_CARD = 230025, 230099
PROPERTIES = {
    "plain_text": {"content", "text_size", "text_color"},
    "lark_md": {"content"},
    "markdown": {"content"},
    "div": {"text"},
    "chart": {"chart_spec", "aspect_ratio"},
    "column_set": {"columns", "flex_mode"},
    "column": {"elements", "width"},
    "form": {"name", "elements"},
    "input": {"name", "input_type", "max_length", "placeholder", "required", "rows", "width"},
    "button": {"name", "text", "type", "behaviors", "form_action_type", "confirm"},
}
MARKUP = re.compile(r"<at\b[^>]*>|<a\b[^>]*>|\[[^\]]*\]\([^)]*\)|https?://\S+")


def components(node, inside=()):
    """Each tagged part of a card, with the tags of those that hold it."""
    if isinstance(node, dict):
        if "tag" in node:
            yield node, inside
            inside = (*inside, node["tag"])
        node = [value for key, value in node.items() if key not in ("chart_spec", "behaviors")]
    for child in node if isinstance(node, list) else ():
        yield from components(child, inside)


def tagged(card, *tags):
    return [part for part, _ in components(card) if part["tag"] in tags]


def text_on(card):
    return "\n".join(part["content"] for part in tagged(card, "plain_text", "lark_md", "markdown"))


def markup_on(card):
    return tuple(found for part in tagged(card, "lark_md", "markdown") for found in MARKUP.findall(part["content"]))


def fault_in(content):
    """The code with which Feishu would refuse it, if any."""
    if len(json.dumps(content, ensure_ascii=False).encode()) > MAX_BYTES:
        return TOO_LARGE
    card = json.loads(content)
    parts = list(components(card))
    names = [part["name"] for part, _ in parts if "name" in part]
    sound = (
        card.get("schema") == "2.0"
        and set(card) <= {"schema", "config", "header", "body"}
        and card["config"].get("update_multi") is True
        and len(parts) <= MAX_ELEMENTS
        and all(names)
        and len(names) == len(set(names))
        and all(_is_sound(part, inside) for part, inside in parts)
    )
    return None if sound else BAD_CARD


def _is_sound(part, inside):
    tag = part["tag"]
    if tag not in PROPERTIES or not set(part) <= {"tag", *PROPERTIES[tag]} or len(inside) > MAX_DEPTH:
        return False
    if tag == "form":
        submits = [button for button in tagged(part, "button") if button.get("form_action_type") == "submit"]
        return not inside and "name" in part and bool(submits)
    if tag == "button":
        in_form = "form" in inside
        return "behaviors" in part and in_form == ("form_action_type" in part) and ("name" in part or not in_form)
    if tag == "chart":
        return {"type", "data", "xField", "yField"} <= set(part["chart_spec"])
    return part.get("max_length", 0) <= 1000
