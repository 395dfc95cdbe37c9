"""Loads the policy files: an installation's own, and the shipped ones for any that it lacks."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, PositiveInt

from bot.config.documents import parse_yaml, read_text, validate
from bot.config.errors import SetupError, did_you_mean, named, nearest, with_line
from bot.config.site import Site
from bot.config.spreadsheet import is_workbook, read_saved_text, read_sheets
from bot.guard.freezes import Freeze
from bot.guard.rights import AccessRule, parse_rules
from bot.model.base import Frozen, Json, Seconds
from bot.model.staff import Person
from bot.skills.adaptation import Adaptation

POLICY_FILES = ("rules.csv", "limits.yaml", "freezes.yaml", "adaptations.yaml")
RULES_WORKBOOK = "rules.xlsx"
_DATA_SUFFIXES = {".csv", ".tsv", ".yaml", ".yml", ".json", ".toml", ".conf", ".xlsx", ".xlsm", ".xls", ".ods", ".et"}
# Hidden files, which include Kubernetes' `..data`; what editors and people leave behind; and notes.
_HARMLESS = re.compile(
    r"[.~#].*|.*~|readme.*|.*\.(md|rst)"
    r"|.*\.(bak|backup|old|orig|rej|save|swp|tmp|off|disabled|example|sample|(?=\d))[-_.\d]*",
    re.IGNORECASE,
)


MentionKind = Literal["staff", "workload", "skill"]


_PROBLEMS: dict[MentionKind, tuple[str, str]] = {
    "staff": ("{} is not on the staff list, so this deny stops nobody", "remove the rule"),
    "workload": ("no workload is called {}, so it is not frozen", "remove it, or list it under services"),
    "skill": ("no skill is called {}, so this rule adapts nothing", "remove it"),
}


class Mention(NamedTuple):
    """A name in a deny, a freeze or an adaptation. If it matches nothing, that rule protects nothing."""

    kind: MentionKind
    name: str
    where: str
    """The file, and the line or the key."""
    matters_until: float = math.inf

    def problem(self, existing: Collection[str]) -> str:
        meant = nearest(self.name, existing)
        cause, otherwise = _PROBLEMS[self.kind]
        advice = f"did you mean {meant}? If not, {otherwise}" if meant else f"correct it, or {otherwise}"
        return with_line(f"{self.where}: {cause.format(self.name)}; {advice}")


def _written_like(pattern: str, examples: str) -> BeforeValidator:
    def checked(value: object) -> str:
        if not re.fullmatch(pattern, str(value)):
            raise ValueError(f"write it like {examples}")
        return str(value)

    return BeforeValidator(checked)


class Limits(Frozen):
    max_replicas: PositiveInt
    max_cpu: Annotated[str, _written_like(r"[0-9]+(\.[0-9]+)?m?", "8 or 500m")]
    max_memory: Annotated[str, _written_like(r"[0-9]+(\.[0-9]+)?[MGT]i?", "16Gi or 512Mi")]
    shortest_duration: Seconds
    longest_change: Seconds
    default_drill: Seconds
    longest_drill: Seconds
    max_steps: PositiveInt
    card_lifetime: Seconds
    requests_per_minute: PositiveInt


@dataclass(frozen=True)
class Policy:
    rules: list[AccessRule]
    limits: Limits
    freezes: list[Freeze]
    adaptations: list[Adaptation]
    mentions: list[Mention] = field(compare=False)
    own_files: list[str] = field(compare=False)
    unread: list[str] = field(compare=False)
    """The other entries of the folder, which are not read. Notes and backups are left out."""


def load_policy(folder: Path | None, site: Site, staff: Collection[Person]) -> Policy:
    shipped, own = {name: files("policies") / name for name in POLICY_FILES}, _own_files(folder) if folder else {}
    rules_file, limits_file, freezes_file, adaptations_file = (shipped | own).values()
    rules = parse_rules(_rules_text(rules_file), rules_file, site, staff)
    freezes = _freezes(freezes_file, site)
    adaptations = validate(list[Adaptation], _tree(adaptations_file) or [], adaptations_file)
    mentions = [
        Mention("staff", rule.staff_id, f"{rules_file}: line {line}")
        for line, rule in rules.items()
        if rule.staff_id and rule.effect == "deny"
    ]
    mentions += [
        Mention("workload", service, f"{freezes_file}: {index}.services", freeze.over_at(site.timezone))
        for index, freeze in enumerate(freezes)
        for service in freeze.services
    ]
    mentions += [
        Mention("skill", pattern, f"{adaptations_file}: {index}.skills")
        for index, adaptation in enumerate(adaptations if "adaptations.yaml" in own else ())
        for pattern in adaptation.skills
    ]
    limits = validate(Limits, _mapping(shipped["limits.yaml"]) | _mapping(limits_file), limits_file)
    names = [file.name for file in own.values()]
    others = sorted(path.name for path in folder.iterdir()) if folder else []
    unread = [name for name in others if name not in names and not _HARMLESS.fullmatch(name)]
    return Policy(list(rules.values()), limits, freezes, adaptations, mentions, names, unread)


def _own_files(folder: Path) -> dict[str, Path]:
    """The installation's policy files, by the name of the shipped file that each replaces."""
    if not folder.is_dir():
        raise SetupError(f"{folder}: there is no such folder of policies")
    found = {path.name: path for path in sorted(folder.iterdir())}
    if workbook := found.pop(RULES_WORKBOOK, None):
        if "rules.csv" in found:
            raise SetupError(f"{workbook}: rules.csv is there too, and only one can be in force; remove the other")
        found["rules.csv"] = workbook
    for name, path in found.items():
        if name not in POLICY_FILES and _looks_like_a_policy(path):
            names = ", ".join((*POLICY_FILES, RULES_WORKBOOK))
            raise SetupError(
                f"{path}: not a policy file, so it would not apply; rename or move it. The names are {names}"
            )
    return {name: path for name, path in found.items() if name in POLICY_FILES}


def _looks_like_a_policy(path: Path) -> bool:
    if _HARMLESS.fullmatch(path.name):
        return False
    stems = [name.partition(".")[0] for name in POLICY_FILES]
    return bool(
        _DATA_SUFFIXES & {each.lower() for each in path.suffixes} or nearest(path.name.partition(".")[0], stems)
    )


def _rules_text(file: Traversable) -> str:
    if not is_workbook(file):
        return read_saved_text(file)
    if len(sheets := read_sheets(file)) > 1:
        raise SetupError(f"{file}: the rules have to be on one sheet, not on {', '.join(sheets)}; hide the others")
    lines = {row.line: " ".join(",".join(row.cells).split()) for rows in sheets.values() for row in rows}
    return "\n".join(lines.get(line, "") for line in range(1, max(lines, default=0) + 1))


def _tree(file: Traversable) -> object:
    return parse_yaml(read_text(file), file)


def _mapping(file: Traversable) -> Json:
    return validate(Json, _tree(file) or {}, file)


def _freezes(file: Traversable, site: Site) -> list[Freeze]:
    freezes = validate(list[Freeze], _tree(file) or [], file)
    for index, freeze in enumerate(freezes):
        if unknown := [name for name in freeze.clusters if name not in site.clusters]:
            near = did_you_mean(unknown[0], site.clusters)
            raise SetupError(f"{file}: {index}.clusters: {named(unknown[0])} is not a configured cluster{near}")
        if (
            freeze.envs
            and freeze.clusters
            and not any(site.clusters[name].env in freeze.envs for name in freeze.clusters)
        ):
            raise SetupError(
                f"{file}: {index}.clusters: none of them is {' or '.join(freeze.envs)}, so nothing is frozen"
            )
        # An alias, or any other word that no workload can be called, would freeze nothing.
        for service in freeze.services:
            aliased = [name for name, entry in site.services.items() if service in entry.aliases]
            if aliased or not re.fullmatch(r"[a-z0-9.-]+", service):
                hint = f": {aliased[0]}" if aliased else ""
                raise SetupError(
                    f"{file}: {index}.services: for {named(service)}, write the workload's exact name{hint}"
                )
    return freezes
