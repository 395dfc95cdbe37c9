"""What a model is told, and the one shape in which it may answer."""

import json
import re
from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field, ValidationError, create_model

from bot.config.documents import parse_yaml, read_text, validate
from bot.model.action import plain_type, slots_of
from bot.model.base import Env, Frozen, Json
from bot.model.intent import FaultEntry
from bot.model.llm import LlmError, Turn
from bot.nlu.frames import CHANGES, SPOKEN
from bot.nlu.sentence import Span

Tool = Literal["find_workloads", "status", "read_skill"]
Name = Annotated[str, Field(max_length=253)]

LONGEST_REPLY = 4000
LAST_LOOK_UP = "No more look-ups. Answer now."
CORRECTION = 'Answer again, with one JSON object and only the listed fields, such as {"action":"none"}.'
_REASONING_TAG = "(?:think|thinking|thought|reasoning)"


class BaseReply(Frozen):
    action: str
    quote: Name | None = None
    service: Name | None = None
    node: Name | None = None
    env: Env | None = None
    cluster: Name | None = None
    namespace: Name | None = None
    duration_s: int | None = None
    dry_run: bool | None = None
    tool: Tool | None = None
    argument: Name | None = None


_ACTIONS = (*(name for name in SPOKEN if name not in ("whoami", "undo")), "clarify", "none", "look_up")

if TYPE_CHECKING:
    Reply = BaseReply
else:
    # Without their bounds, which not every endpoint takes in a schema. Each value is traced to the message instead.
    _SLOTS = {name: (plain_type(slot) | None, None) for name, slot in slots_of(CHANGES.values()).items()}
    Reply = create_model("Reply", __base__=BaseReply, action=Literal[*_ACTIONS], **_SLOTS)

SCHEMA = Reply.model_json_schema()


class Example(Frozen):
    given: Json
    reply: Reply


class Prompt(Frozen):
    instructions: str
    examples: tuple[Example, ...] = ()

    @classmethod
    def load(cls, file: Path | None) -> "Prompt":
        source = file or files("bot.nlu.llm") / "prompt.yaml"
        return validate(cls, parse_yaml(read_text(source), source), source)

    def opening(self, faults: Mapping[str, FaultEntry], *, brief: bool = False) -> list[Turn]:
        """The same for every person and message, so that an endpoint can cache it. `brief` is for a small context."""
        listed = ", ".join(f"{name}({', '.join(faults[name].parameters)})" for name in sorted(faults))
        turns = [Turn("system", f"{self.instructions}\nFaults: {listed}")]
        for example in () if brief else self.examples:
            reply = example.reply.model_dump(exclude_none=True)
            turns += [Turn("user", _json(example.given)), Turn("assistant", _json(reply))]
        return turns


def question(text: str, named: Iterable[Span], card: Json | None, tools_out: Iterable[Tool]) -> Turn:
    """Of the installation it tells only the names that the message itself holds, and the request that it may amend."""
    names = {span.text: f"{span.kind.replace('pod', 'service')} {span.value}" for span in named}
    given: Json = {"message": text, "names": names}
    given |= {"card": {slot: value for slot, value in card.items() if slot in Reply.model_fields}} if card else {}
    return Turn("user", _json(given | ({"tools_out": out} if (out := list(tools_out)) else {})))


def finding(tool: Tool, result: object, *, last: bool) -> Turn:
    return Turn("user", _json({"tool": tool, "result": result, **({"note": LAST_LOOK_UP} if last else {})}))


def correction(problem: str) -> Turn:
    return Turn("user", _json({"invalid": problem, "note": CORRECTION}))


def parse(text: str) -> Reply:
    answer = _after_reasoning(text)
    if len(answer) > LONGEST_REPLY:
        raise LlmError("format", f"over {LONGEST_REPLY} characters")
    try:
        reply = Reply.model_validate_json(_json_in(answer))
    except ValidationError as error:
        first = error.errors()[0]
        field = next((str(part) for part in first["loc"][:1] if part in Reply.model_fields), "the object")
        raise LlmError("format", f"{field}: {first['type']}") from None
    if reply.action == "look_up" and not (reply.tool and reply.argument):
        raise LlmError("format", "look_up needs tool and argument")
    return reply


def _after_reasoning(text: str) -> str:
    """Drop the model's reasoning, finished or not, since it may hold drafts of the answer."""
    answer = re.split(rf"</{_REASONING_TAG}>", text)[-1]
    return re.split(rf"<{_REASONING_TAG}>", answer)[0]


def _json_in(answer: str) -> str:
    """Drop a code fence, and any words round the object. Two objects stay two, and do not parse."""
    parts = answer.split("```")
    body = parts[1] if len(parts) == 3 else answer
    return body[body.find("{") : body.rfind("}") + 1]


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
