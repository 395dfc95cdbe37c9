"""Parses a SKILL.md, and declares the keys of its front matter. `docs/skills.md` describes them."""

import re
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from bot.config.documents import parse_yaml, validate
from bot.config.errors import SetupError
from bot.model.base import Frozen, Json, Language
from bot.model.checks import GaugeSource
from bot.model.intent import FaultEntry
from bot.model.phrase import Bilingual
from bot.skills.expressions import BilingualTemplate, Expression, Template, evaluate

FILE_NAME = "SKILL.md"
# The front matter keeps its opening ---, which is YAML too, so that its lines are numbered as in the file.
_PARTS = re.compile(r"(?P<front>\s*^---[^\S\n]*\n.*?)^---[^\S\n]*$(?P<body>.*)", re.DOTALL | re.MULTILINE)
_CHINESE_HEADING = re.compile(r"^#+ +中文[^\S\n]*$", re.MULTILINE)
_BREAK_IN_CHINESE = re.compile(r"(?<=[^\x00-\u2e7f])\n *(?=[^\x00-\u2e7f])")
_ADVICE = ("A resilient service", "有韧性的服务")


ParameterName = Literal["percent", "latency_ms", "bandwidth_kbps"]
VariableName = Annotated[str, Field(pattern="^[A-Z][A-Z0-9_]*$")]


class Parameter(Frozen):
    min: int
    max: int
    suggest: tuple[int, ...]
    """Offered as buttons when the request gives no value."""


class Condition(Frozen):
    when: Expression
    say: BilingualTemplate


class MeasureRecipe(Frozen):
    label: Bilingual
    unit: str
    rise: Expression
    ceiling: Expression = "none"
    script: str
    """Takes about a second and prints one number. Never templated."""
    capabilities: tuple[Literal["NET_RAW"], ...] = ()
    mounts_tmpfs: bool = False
    """The script finds the pod's memory-backed volumes under /muster/tmpfs, read-only."""


class GaugeCheck(Frozen):
    gauge: GaugeSource
    reasons: tuple[str, ...] = ()
    rises_by: Expression = "none"
    at_most: Expression = "none"
    within_s: int = 90

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if self.rises_by == self.at_most == "none":
            raise ValueError("a check needs rises_by or at_most")
        return self


class RunFaultRecipe(Frozen):
    do: Literal["run_fault"]
    script: str = ""
    """Never templated: parameters reach it only as `command`, which is then its arguments."""
    command: tuple[Template, ...] = ()
    capabilities: tuple[Literal["NET_ADMIN", "NET_RAW", "KILL"], ...] = ()
    variables: dict[VariableName, Template] = {}
    """The environment of its scripts, and of the measure's."""
    afterwards: str = ""
    """A script that a second container runs once the first has ended, even if that one was killed."""

    @model_validator(mode="after")
    def _runs_no_text(self) -> Self:
        if not (self.script or self.command):
            raise ValueError("give a command, or a script")
        if "{{" in self.script or (not self.script and self.command[0].rpartition("/")[2] in ("sh", "bash", "ash")):
            raise ValueError("shell text goes in script, and reads its values as $1, $2, … from command")
        if self.afterwards and "NET_ADMIN" in self.capabilities:
            raise ValueError("a network fault has no afterwards: make its rules expire")
        return self


class EvictRecipe(Frozen):
    do: Literal["evict"]


class OwnRecipe(Frozen):
    """A step that has no settings, and needs a right beyond `inject`."""

    do: Literal["cut_off", "drain", "restart"]


class SetFieldsRecipe(Frozen):
    do: Literal["set_fields"]
    of: Literal["container", "pod_template", "workload", "autoscaler", "service", "node"]
    set: Annotated[Json, Field(min_length=1)]
    """Below the container, or below the `spec` of the others."""


class CreateRecipe(Frozen):
    do: Literal["create"]
    kind: Literal["PersistentVolumeClaim"]
    spec: Json


Recipe = Annotated[RunFaultRecipe | EvictRecipe | OwnRecipe | SetFieldsRecipe | CreateRecipe, Field(discriminator="do")]


class Skill(Frozen):
    name: Annotated[str, Field(pattern=r"^[a-z][a-z0-9-]*$")]
    title: Bilingual
    example: Bilingual | None = None
    """A sentence that asks for it, with `{target}` for the workload or the node."""
    words: Annotated[tuple[str, ...], Field(min_length=1)]
    target: Literal["pod", "workload", "node", "zone"]
    risk: Literal["low", "medium", "high"]
    once: bool = False
    """It happens and is over, so it has no duration and no undo."""
    parameters: dict[ParameterName, Parameter] = {}
    needs_dependency: bool = False
    """It is aimed at one dependency of the pods, which the request names."""
    includes: tuple[Literal["network", "queues", "dependency", "processes"], ...] = ()
    """The files of shell functions, in `includes/`, that go before each of its scripts."""
    refuse: tuple[Condition, ...] = ()
    warn: tuple[Condition, ...] = ()
    values: dict[str, Expression] = {}
    radius: Expression = "pods"
    """The most ready pods of a workload that it could take or degrade. For a node: whether it could at all."""
    effect: BilingualTemplate
    measure: MeasureRecipe | None = None
    checks: tuple[GaugeCheck, ...] = ()
    steps: Annotated[tuple[Recipe, ...], Field(min_length=1)]
    engines: dict[str, Json] = {}
    """What each other engine is told instead of `steps`. Their effect is verified by the same `measure`."""
    untested: str = ""
    """What the project's test cluster cannot show of this skill, and why."""

    @model_validator(mode="after")
    def _is_verified_and_ends(self) -> Self:
        kinds = [step.do for step in self.steps]
        if not (self.measure or self.checks or {"evict", "restart"} & set(kinds)):
            raise ValueError("a skill needs a measure or checks, or nothing could show its effect")
        if kinds.count("run_fault") > 1 or (self.measure and "run_fault" not in kinds):
            raise ValueError("a measure runs in the one run_fault step")
        if self.engines and (self.once or not self.measure):
            raise ValueError("another engine needs a measure and a duration")
        if "restart" in kinds and (kinds, self.once, self.target) != (["restart"], True, "workload"):
            raise ValueError("a restart is the one step of a workload skill with once: true")
        if ("cut_off" in kinds or self.target == "zone") and not (kinds == ["cut_off"] and self.on_nodes):
            raise ValueError("cut_off is the one step of a node skill or a zone skill, and a zone skill has no other")
        if "drain" in kinds and (kinds, self.target) != (["set_fields", "drain"], "node"):
            raise ValueError("drain follows the set_fields that cordons the node, in a node skill")
        if self.once and kinds != ["restart"] and ({"set_fields", "create"} & set(kinds) or self.target != "pod"):
            raise ValueError("only evict and run_fault, on pods, can be once: the others need their undo")
        afterwards = any(isinstance(step, RunFaultRecipe) and step.afterwards for step in self.steps)
        if (self.needs_dependency or afterwards) and self.target != "pod":
            raise ValueError("needs_dependency and afterwards are for pods")
        if "evict" in kinds and not self.once:
            raise ValueError("an eviction cannot be held, so it needs once: true")
        objects = {step.of for step in self.steps if isinstance(step, SetFieldsRecipe)}
        if objects and (objects == {"node"}) != (self.target == "node"):
            raise ValueError("a node skill sets fields of its node, and no other skill does")
        return self

    def does(self, *kinds: str) -> bool:
        return any(step.do in kinds for step in self.steps)

    @property
    def on_nodes(self) -> bool:
        return self.target in ("node", "zone")

    @property
    def own_right(self) -> str:
        """The right that it needs beyond `inject`, if any. That goes by its steps, whatever it is called."""
        rights = {"cut_off": f"{self.target}-down", "drain": "node-drain", "restart": "pod-rolling-restart"}
        return next((right for kind, right in rights.items() if self.does(kind)), "")

    @property
    def entry(self) -> FaultEntry:
        target: Literal["pod", "node"] = "node" if self.on_nodes else "pod"
        return FaultEntry(target=target, words=(self.name, *self.words), parameters=tuple(self.parameters))

    def whole_script(self, script: str) -> str:
        """The script after what it includes. A plan stores that, and so runs the same in any later version."""
        folder = files("bot.skills") / "includes"
        included = "".join((folder / f"{name}.sh").read_text(encoding="utf-8") for name in self.includes)
        return re.sub(r"(?m)^ *(?:#.*)?\n", "", included) + script

    def work_out(self, given: Json) -> Json:
        values = dict(given)
        for name, expression in self.values.items():
            values[name] = evaluate(expression, values)
        return values


@dataclass(frozen=True)
class SkillFile:
    skill: Skill
    body: str
    text: str
    """The whole file."""

    @property
    def engines(self) -> list[str]:
        return ["native", *self.skill.engines]

    @property
    def ranges(self) -> str:
        return ", ".join(f"{name} {parameter.min}–{parameter.max}" for name, parameter in self.skill.parameters.items())

    def paragraphs(self, language: Language) -> list[str]:
        """The body as plain text, without its headings. What follows the heading 中文 is for Chinese readers.

        A body with only one of the two parts is for everyone.
        """
        parts = [part for text in _CHINESE_HEADING.split(self.body, maxsplit=1) if (part := _paragraphs(text))]
        return parts[-1 if language == "zh" else 0] if parts else []

    def advice(self, language: Language) -> str | None:
        """The paragraph that says what a resilient service does."""
        return next((each for each in self.paragraphs(language) if each.startswith(_ADVICE)), None)


def _paragraphs(markdown: str) -> list[str]:
    blocks = (" ".join(block.split()) for block in _BREAK_IN_CHINESE.sub("", markdown.replace("**", "")).split("\n\n"))
    return [block for block in blocks if block and not block.startswith("#")]


@lru_cache(maxsize=256)
def parse_skill_file(text: str, source: str, folder: str | None = None) -> SkillFile:
    """Parse and validate a SKILL.md. With `folder`, the skill has to be named after it."""
    parts = _PARTS.fullmatch(text)
    # Typed, since some of it goes to a cluster as it stands.
    front_matter = parts and parse_yaml(parts["front"], source, typed=True)
    if not (parts and isinstance(front_matter, dict)):
        raise SetupError(f"{source}: it has to begin with front matter, between two lines of ---")
    skill = validate(Skill, front_matter, source)
    if folder not in (None, skill.name):
        raise SetupError(f"{source}: name: it has to be that of its folder, {folder}")
    return SkillFile(skill, parts["body"].strip(), text)
