"""Loads the policies: those that ship with Muster, under an installation's own."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from pydantic import PositiveInt

from bot.guard.freezes import Freeze
from bot.guard.rights import Rule, parse_rules
from bot.model.base import Frozen, Json
from bot.model.complaints import did_you_mean
from bot.model.documents import Seconds, parse_yaml, read_text, validate
from bot.model.errors import SetupError
from bot.model.site import Site
from bot.model.staff import Person
from bot.skills.adaptation import Adaptation

POLICY_FILES = ("rules.csv", "limits.yaml", "freezes.yaml", "adaptations.yaml")


class Limits(Frozen):
    max_replicas: PositiveInt
    shortest_duration: Seconds
    longest_change: Seconds
    default_drill: Seconds
    longest_drill: Seconds
    card_lifetime: Seconds
    requests_per_minute: PositiveInt


@dataclass(frozen=True)
class Policy:
    rules: list[Rule]
    limits: Limits
    freezes: list[Freeze]
    adaptations: list[Adaptation]


def load_policy(folder: Path | None, site: Site, staff: Collection[Person]) -> Policy:
    shipped = {name: files("policies") / name for name in POLICY_FILES}
    rules, limits, freezes, adaptations = (shipped | (_own_files(folder) if folder else {})).values()
    return Policy(
        rules=parse_rules(read_text(rules), rules, site, staff),
        limits=validate(Limits, _mapping(shipped["limits.yaml"]) | _mapping(limits), limits),
        freezes=_freezes(freezes, site),
        adaptations=validate(list[Adaptation], parse_yaml(read_text(adaptations), adaptations) or [], adaptations),
    )


def _own_files(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise SetupError(f"{folder}: there is no such folder of policies")
    found = {path.name: path for path in folder.iterdir() if not path.name.startswith((".", "~"))}
    for name, path in found.items():
        # A freeze in `freeze.yml` would otherwise silently not apply.
        if name not in POLICY_FILES and path.suffix.lower() in (".csv", ".yaml", ".yml", ".conf"):
            raise SetupError(f"{path}: not a policy file; the names are {', '.join(POLICY_FILES)}")
    return {name: path for name, path in found.items() if name in POLICY_FILES}


def _mapping(file: Traversable) -> Json:
    return validate(Json, parse_yaml(read_text(file), file) or {}, file)


def _freezes(file: Traversable, site: Site) -> list[Freeze]:
    freezes = validate(list[Freeze], parse_yaml(read_text(file), file) or [], file)
    for index, freeze in enumerate(freezes):
        if unknown := [name for name in freeze.clusters if name not in site.clusters]:
            near = did_you_mean(unknown[0], site.clusters)
            raise SetupError(f"{file}: {index}.clusters: {unknown[0]} is not a configured cluster{near}")
        # An alias, or any other word that no workload can be called, would freeze nothing.
        for service in freeze.services:
            aliased = [name for name, entry in site.services.items() if service in entry.aliases]
            if aliased or not re.fullmatch(r"[a-z0-9.-]+", service):
                hint = f": {aliased[0]}" if aliased else ""
                raise SetupError(f"{file}: {index}.services: for {service}, write the workload's exact name{hint}")
    return freezes
