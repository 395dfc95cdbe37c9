"""From a message's content to what the person typed."""

import re
from collections.abc import Mapping

from adapters.feishu.payloads import Node, PlainText, RichText, Said
from bot.model.base import Json

READABLE_TYPES = ("text", "post")
MENTION = re.compile(r"@_user_[0-9]+|@_all")
LINK = re.compile(r"\[([^\[\]]*)\]\((?:https?://|mailto:)[^\s()\[\]]*\)")


def as_typed(said: Said, own_id: str | None) -> str:
    names = {"@_all": "@all"} | {
        mention.key: "" if own_id and mention.open_id == own_id else f"@{mention.name}"
        for mention in said.mentions or ()
    }
    if said.message_type == "post":
        return _from_rich_text(said.content, names).strip()
    text = LINK.sub(r"\1", PlainText.model_validate(said.content).text)
    return MENTION.sub(lambda token: names.get(token[0], token[0]), text).strip()


def _from_rich_text(content: Json, names: Mapping[str, str]) -> str:
    # It may be wrapped in the name of its language, as in {"zh_cn": {...}}.
    post = RichText.model_validate(content if "content" in content else next(iter(content.values()), None))
    lines = ("".join(_from_node(node, names) for node in line) for line in post.content)
    return "\n".join([post.title or "", *lines])


def _from_node(node: Node, names: Mapping[str, str]) -> str:
    return names.get(node.user_id, f"@{node.user_name}") if node.tag == "at" else node.text
