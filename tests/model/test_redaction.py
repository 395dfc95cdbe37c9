import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.model.redaction import MASK, one_line, redact
from bot.model.secret_shapes import SHAPES

HERE = Path(__file__).parent
MARKED = re.compile("«(.*?)»", re.DOTALL)


def texts(name):
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return [line.replace("⏎", "\n").replace("¦", "") for line in lines if line and not line.startswith("#")]


def unmarked(text):
    return MARKED.sub(r"\1", text)


SECRETS, ORDINARY = texts("secrets.txt"), texts("ordinary.txt")


@pytest.mark.parametrize("text", SECRETS)
def test_the_secret_goes_and_the_rest_stays(text):
    assert redact(unmarked(text)) == MARKED.sub(MASK, text)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda text: f"调用失败{text}，请重试",
        lambda text: json.dumps({"msg": text}),
        lambda text: json.dumps({"log": json.dumps({"msg": text}, ensure_ascii=False)}),
        lambda text: f"GET /report?text={quote(text, safe='')}",
        lambda text: f"\x1b[31m{text}\x1b[0m".replace("\n", "\r\n"),
    ],
    ids=["chinese", "json", "json-in-json", "url", "terminal"],
)
def test_a_secret_is_found_whatever_it_is_wrapped_in(wrap):
    shown = [redact(wrap(unmarked(text))) for text in SECRETS if "-----END" not in text or "-----BEGIN" in text]
    assert [text for text in shown if "Zq8" in text or MASK not in text] == []


def test_each_shape_has_an_example():
    plain = [unmarked(text).replace("：", ":") for text in SECRETS]
    assert [shape.name for shape in SHAPES if not any(list(shape.find(text)) for text in plain)] == []


def test_a_colour_code_does_not_hide_a_label():
    assert redact("\x1b[36mpassword\x1b[0m=Zq8LmAbCd") == f"password={MASK}"


def test_a_line_is_masked_before_it_is_cut():
    assert one_line("postgres://app:Zq8LmAbCd@db", 20) == "postgres://app:[reda"


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


def test_the_requests_that_the_parser_is_tested_on_are_left_alone():
    groups = yaml.load((HERE.parent / "nlu/sentences.yaml").read_bytes(), yaml.CSafeLoader).values()
    lines = map(json.loads, (HERE.parent / "nlu/open.jsonl").read_text(encoding="utf-8").splitlines())
    requests = [each["text"] if isinstance(each, dict) else str(each) for group in (*groups, lines) for each in group]
    assert len(requests) > 1000
    assert [text for text in requests if MASK in redact(text)] == []


PIECES = sorted({piece for text in SECRETS for piece in re.split(r"([«» =:\"])", text)} - {"«", "»"} | {MASK})


@settings(max_examples=500, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES) | st.sampled_from(" =:\"'[]\n"), max_size=12).map("".join))
def test_a_second_pass_changes_nothing(text):
    assert redact(once := redact(text)) == once


def test_a_flood_of_beginnings_does_not_stall_it():
    """This takes seconds. A pattern that rescans the rest of the text from each beginning would take far longer."""
    beginnings = ['token=["', "password={", "eyJ-", "a:", "://a:", "mysql ", "key=", "<token>", "1", "\\", "密码是"]
    loop = f"for each in {beginnings}: redact(each * (100_000 // len(each)) + '</@ -p')"
    flood = f"from bot.model.redaction import redact\n{loop}"
    assert subprocess.run([sys.executable, "-c", flood], cwd=HERE.parents[1], timeout=120, check=False).returncode == 0
