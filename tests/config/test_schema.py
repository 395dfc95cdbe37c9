import re
import textwrap
from importlib.metadata import distribution
from pathlib import Path

import pytest
from jsonschema import Draft7Validator
from yaml import safe_load

from bot.config import file as config_file
from bot.config.schema import config_schema

ROOT = Path(__file__).parents[2]
EXAMPLE = (ROOT / "deploy/muster.example.yaml").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def schema():
    """Of the shipped platforms, whatever plug-ins are installed beside them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(config_file, "entry_points", distribution("musterbot").entry_points.select)
        return config_schema()


def mistakes(schema, part):
    return [error.message for error in Draft7Validator(schema).iter_errors(safe_load(EXAMPLE) | part)]


def keys_of(node, path=""):
    for option in node.get("anyOf", ()):
        yield from keys_of(option, path)
    for inner, step in ((node.get("items"), "[]"), (node.get("additionalProperties"), ".NAME")):
        if isinstance(inner, dict):
            yield from keys_of(inner, path + step)
    for name, part in node.get("properties", {}).items():
        yield f"{path}.{name}".lstrip("."), part
        yield from keys_of(part, f"{path}.{name}")


def test_it_is_a_schema_that_describes_every_key(schema):
    Draft7Validator.check_schema(schema)
    assert [key for key, part in keys_of(schema) if not part.get("description")] == []


def test_it_takes_the_example_with_and_without_what_is_commented_out(schema):
    everything = safe_load(re.sub(r"(?m)^( *)# (?= *\w+:)", r"\1", EXAMPLE))
    assert {"faults", "alerts", "slack"} <= {*everything, *everything["chat"]}
    assert mistakes(schema, {}) == mistakes(schema, everything) == []


def test_it_takes_the_examples_in_the_manual(schema):
    pages = [page for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")) if page.stem != "rehearsal"]
    blocks = [
        (page.name, textwrap.dedent(block).replace(", ...}", "}").replace("[...]", "[{model: m, url: u}]"))
        for page in pages
        for block in re.findall(r"(?s)```yaml\n(.*?) *```", page.read_text(encoding="utf-8"))
    ]
    ours = [(page, block) for page, block in blocks if re.match(rf"(#.*\n)*({'|'.join(schema['properties'])}):", block)]
    assert len(ours) >= 10
    for page, block in ours:
        # An example shows only the keys that it is about.
        assert [each for each in mistakes(schema, safe_load(block)) if "is a required property" not in each] == [], page


@pytest.mark.parametrize(
    "part",
    [
        "keep_messages: 30d",
        "keep_messages: 604800",
        "listen: 8080",
        "services:",
        "chat: {console: }",
        "staff: staff.csv",
        "staff: [{id: 1001, roles: sre-admin, teams: 'a, b', dingtalk: 123456, email: }]",
        "clusters: {a: {env: '${ENV}', namespaces: shop, aliases: 1}}",
        "channels: {'slack:C1': {logs: '${LOGS}'}}",
        "llm: {daily_tokens: '${N}', daily_cost: '1.5', models: [{model: m, url: '${URL}', timeout: '${T}'}]}",
    ],
)
def test_it_takes_each_form_that_muster_takes(schema, part):
    assert mistakes(schema, safe_load(part)) == []


@pytest.mark.parametrize(
    "part",
    [
        "timzone: UTC",
        "keep_messages: a month",
        "clusters: {a: {env: production, namespaces: shop}}",
        "clusters: {a: {env: prod, namespaces: shop, contxt: a}}",
        "chat: {slak: {}}",
        "chat: {slack: {bot_token: a, ap_token: b}}",
        "staff: [{id: E1, roles: [admin]}]",
        "staff: [{id: E1, slak: U1}]",
        "channels: {'slack:C1': {logs: maybe}}",
    ],
)
def test_it_rejects_a_mistake(schema, part):
    assert len(mistakes(schema, safe_load(part))) == 1


def test_the_manual_lists_every_key_and_no_other(schema):
    listed = re.findall(r"(?m)^\| `([\w.\[\]]+)` \|", (ROOT / "docs/configuration.md").read_text(encoding="utf-8"))
    keys = {key.replace("llm.candidate.models[]", "llm.models[]") for key, _ in keys_of(schema)}
    assert set(listed) == keys
