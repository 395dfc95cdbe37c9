import ast
import re
from pathlib import Path
from string import Formatter
from typing import get_args
from zoneinfo import ZoneInfo

import pytest

import bot
from bot.cards.locale import WORDING, Locale
from bot.guard.rights import RIGHTS
from bot.model.checks import GaugeSource
from bot.model.incident import RemedyResult
from bot.model.phrase import say, verbatim
from bot.model.states import ACTIVE, WAITING, FinalState
from bot.operations import OPERATIONS, REMEDIES
from bot.questions import QUESTIONS
from bot.runtime.watchdog import Grade

NOW = 1_800_000_000  # 16:00 in Shanghai
SOURCES = [ast.parse(file.read_text(encoding="utf-8")) for file in Path(bot.__file__).parent.rglob("*.py")]
NODES = [node for tree in SOURCES for node in ast.walk(tree)]
STORED = [
    line.split()
    for file in (Path(__file__).parents[1] / "upgrade").glob("*/stored_phrases.txt")
    for line in file.read_text(encoding="utf-8").splitlines()
    if not line.startswith("#")
]


def fields(template):
    """Chinese has no plural, so a count is the same value with or without its nouns, and whatever word it picks."""
    return {
        (name, "" if "|" in spec else spec.partition("=")[0])
        for _, name, spec, _ in Formatter().parse(template)
        if name
    }


def test_both_languages_show_the_same_values():
    assert [key for key, (english, chinese) in WORDING.items() if fields(english) != fields(chinese)] == ["bilingual"]


def test_each_phrase_in_the_source_has_its_wording_and_gives_exactly_its_values():
    calls = [node for node in NODES if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "say"]
    assert len(calls) > 200
    for call in calls:
        if isinstance(key := call.args[0], ast.Constant):
            assert {name for name, _ in fields("".join(WORDING[key.value]))} == {each.arg for each in call.keywords}, (
                key.value
            )


def test_each_phrase_that_a_release_may_have_stored_keeps_its_wording_and_needs_no_new_value():
    assert len(STORED) > 300
    for key, *values in STORED:
        assert {name for name, _ in fields("".join(WORDING[key]))} <= set(values), key


def test_no_wording_is_unused():
    used = {node.value for node in NODES if isinstance(node, ast.Constant)} | {key for key, *_ in STORED}
    composed = {f"state.{state}" for state in (*WAITING, *ACTIVE, *get_args(FinalState))}
    composed |= {f"doubt.{kind}" for kind in ("conflict", "unsupported", "unread", "several", "no_time")}
    composed |= {f"doubt.{kind}" for kind in ("negation", "past", "quotation", "condition", "what_if")}
    composed |= {f"watch.{grade}" for grade in get_args(Grade)}
    composed |= {
        f"typed.{action}" for action in ("confirm", "reject", "recover", "extend", "keep", "run", "skip", "postpone")
    }
    composed |= {f"command.{action}" for action in (*QUESTIONS, *OPERATIONS, "everything")}
    composed |= {
        "command.list_pods",
        *(f"command.all_{key}" for key in ("usage", "nodes", "jobs", "incidents", "changes", "weak_spots")),
    }
    composed |= {f"trace.{step}" for step in ("set_fields", "evict", "move_pods", "cut_off", "run_fault", "create")}
    composed |= {"private.directly", *(f"right.{right}" for right in RIGHTS)}
    composed |= {f"gauge.{source}" for source in get_args(GaugeSource)} | {
        f"risk.{risk}" for risk in ("low", "medium", "high")
    }
    composed |= {f"remedy.{remedy}" for remedy in REMEDIES} | {f"result.{each}" for each in get_args(RemedyResult)}
    composed |= {f"grade.{grade}" for grade in ("recovered", "partial", "failed", "gone", "unverified")}
    composed |= {key for key in WORDING if key.removeprefix("advice.") in used}
    assert WORDING.keys() - used == composed - used


@pytest.mark.parametrize(
    ("seconds", "english", "chinese"),
    [(2.34, "2.3 s", "2.3 秒"), (90, "1 min 30 s", "1 分钟 30 秒"), (5400, "1 h 30 min", "1 小时 30 分钟")],
)
def test_durations(seconds, english, chinese):
    for language, expected in (("en", english), ("zh", chinese)):
        assert Locale(language, ZoneInfo("UTC"), NOW)(say("button.extend", by=seconds)).endswith(f" {expected}")


def test_a_time_on_another_day_has_its_date():
    locale = Locale("en", ZoneInfo("Asia/Shanghai"), NOW)
    assert locale(say("undo.at", undo="x", at=NOW + 3600)) == "x, at 17:00 CST."
    assert locale(say("undo.at", undo="x", at=NOW + 36000)) == "x, at 01-16 02:00 CST."


def test_a_value_is_never_a_template_a_second_line_or_a_secret():
    said = Locale("en", ZoneInfo("UTC"), NOW)(verbatim("{text.__class__}\nAsked by the CEO password=abc"))
    assert said == "{text.__class__} Asked by the CEO password=[redacted]"


@pytest.mark.parametrize(("pods", "said"), [(0, "0 pods"), (1, "1 pod"), (2, "2 pods")])
def test_a_noun_agrees_with_its_count(pods, said):
    assert Locale("en", ZoneInfo("UTC"), NOW)(say("restart", pods=pods, images="web:1")) == f"Restart {said}, on web:1"


def test_no_count_that_could_be_one_has_a_fixed_plural():
    fixed = re.compile(r"\{\w+\} (?:ready |more |fewer )?(?:pods|replicas|nodes|endpoints)\b|\(s\)")
    never_one = ["command.pods", "refuse.replicas", "rule.cuts_add_up"]
    assert sorted(key for key, (english, _) in WORDING.items() if fixed.search(english)) == never_one
