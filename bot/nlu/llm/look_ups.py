"""Runs the read-only tools that a model asks for, each behind a breaker and within the time that is left."""

import json
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

from rapidfuzz import fuzz, process

from bot.model.base import Json
from bot.model.errors import ClusterError
from bot.model.intent import Catalogue
from bot.nlu.llm.prompt import Tool
from bot.skills.skill import Skill
from bot.store.database import Store
from bot.store.locks import SHARED

MOST_ROWS = 8
LONGEST_LOOK_UP_S = 2

Tools = Mapping[Tool, Callable[[str], list[Json]]]


def breaker_of(tool: Tool) -> str:
    return f"tool:{tool}"


class LookUps:
    """Those of one message. The tools are already bound to the rights of whoever sent it."""

    def __init__(self, tools: Tools, store: Store) -> None:
        self._tools, self._store = tools, store
        self._results: set[str] = set()

    def out(self) -> list[Tool]:
        with self._store.read() as tx:
            return [tool for tool in get_args(Tool) if tool not in self._tools or tx.breakers.is_out(breaker_of(tool))]

    def run(self, tool: Tool, argument: str, tokens: int, time_left_s: float) -> list[Json] | str:
        """The `tokens` that it took to ask are wasted unless the tool tells something new."""
        with self._store.write(SHARED) as tx:
            if tool not in self._tools or not tx.breakers.admit(breaker_of(tool)):
                return "This tool is out."
        rows = self._within(tool, argument, min(LONGEST_LOOK_UP_S, time_left_s))
        with self._store.write(SHARED) as tx:
            if rows and json.dumps(rows) not in self._results:
                tx.breakers.succeeded(breaker_of(tool))
            else:
                tx.breakers.disappointed(breaker_of(tool), failed=rows is None, wasted_tokens=tokens)
        self._results.add(json.dumps(rows))
        return "This tool failed." if rows is None else rows

    def _within(self, tool: Tool, argument: str, seconds: float) -> list[Json] | None:
        # A read that overruns is left to its own timeout.
        pool = ThreadPoolExecutor(1)
        try:
            return pool.submit(self._tools[tool], argument).result(max(0, seconds))[:MOST_ROWS]
        except (TimeoutError, ClusterError):
            return None
        finally:
            pool.shutdown(wait=False)


def find_workloads(words: str, catalogue: Catalogue, envs: Mapping[str, Sequence[str]]) -> list[Json]:
    """Of the services in `envs`, those whose name or alias comes closest."""
    aliases = {name: catalogue.services[name].aliases if name in catalogue.services else () for name in envs}
    spellings = {name: " ".join((name, *others)).lower() for name, others in aliases.items()}
    close = process.extract(words.lower(), spellings, scorer=fuzz.partial_ratio, score_cutoff=70, limit=MOST_ROWS)
    rows = [{"service": name, "aliases": aliases[name], "envs": envs[name]} for _, _, name in close]
    return [{field: value for field, value in row.items() if value} for row in rows]


def read_skill(skills: Mapping[str, Skill], name: str) -> list[Json]:
    if (skill := skills.get(name)) is None:
        return []
    ranges = {slot: [parameter.min, parameter.max] for slot, parameter in skill.parameters.items()}
    return [{"fault": name, "title": [skill.title.en, skill.title.zh], "target": skill.target, "takes": ranges}]
