import csv
import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from typer.testing import CliRunner

from bot.cli.main import COMMANDS, cli, load_command
from tests.support.process import muster
from tests.support.rig import DEVELOPER, STAFF


@pytest.fixture
def bot(practice_bot):
    practice_bot.start(staff=[STAFF[0] | {"id": "00123"}, STAFF[2] | {"id": "=1+1"}])
    practice_bot.sandbox.deploy("cart")
    practice_bot.run("cart 扩容到 3 个")
    practice_bot.say("whoami", DEVELOPER)
    return practice_bot


def audit(bot, *options):
    return CliRunner().invoke(cli, ["audit", "--config", str(bot.file), *options])


def test_audit_filters_by_task_kind_person_and_day(bot):
    def kinds(*options):
        return [json.loads(line)["kind"] for line in audit(bot, "--json", *options).stdout.splitlines()]

    assert kinds("--task", "e1") == ["request", "verdict", "tap", "write", "outcome"]
    assert kinds("--staff", "00123", "--kind", "write") == ["write"]
    assert len(kinds("--since", "2027-01-15", "--until", "2027-01-15")) == 6
    assert kinds("--since", "2027-01-15 17:00") == []
    assert "扩容到 3 个" in audit(bot).stdout
    assert "--since: write yesterday as" in audit(bot, "--since", "yesterday").stderr


def test_the_csv_export_stays_text_in_a_spreadsheet(bot):
    exported = muster("audit", "--config", bot.file, "--format", "csv").stdout
    assert exported.startswith("\ufeffnumber,")
    assert {row["staff"] for row in csv.DictReader(exported.splitlines())} == {"'00123", "'=1+1", "muster"}


def test_verify_fails_once_the_record_has_been_edited(bot):
    assert json.loads(audit(bot, "--verify", "--json").stdout)["entries"] == 6
    with closing(sqlite3.connect(bot.folder / "data" / "muster.db")) as database:
        database.executescript("DROP TRIGGER audit_no_update; UPDATE audit SET staff = 'E9' WHERE kind = 'write'")
    result = audit(bot, "--verify")
    assert (result.exit_code, result.stdout) == (1, "The chain is BROKEN: entry 4 does not match its hash.\n")


def test_a_missing_database_is_not_an_intact_record(bot):
    bot.write_config(data_dir="elsewhere")
    assert audit(bot, "--verify").exit_code == 2


def test_parse_prints_one_intent_for_each_line(tmp_path):
    (tmp_path / "catalogue.yaml").write_text("services: {cart: {aliases: [购物车]}}", encoding="utf-8")
    lines = [{"text": "购物车 CPU 压到八成"}, {"text": "make it 3", "previous": "scale cart to 8 for 1h"}, {"txt": ""}]
    stdin = "".join(f"{json.dumps(line)}\n" for line in lines)
    result = CliRunner().invoke(cli, ["parse", "--catalogue", str(tmp_path / "catalogue.yaml")], input=stdin)
    assert list(map(json.loads, result.stdout.splitlines())) == [
        {"action": "inject", "service": "cart", "fault": "pod-cpu", "percent": 80},
        {"action": "scale", "service": "cart", "replicas": 3, "duration_s": 3600},
    ]
    assert (result.exit_code, result.stderr) == (2, "muster: line 3: text: this key is required\n")


@pytest.mark.parametrize("name", COMMANDS)
def test_the_list_of_commands_says_what_each_ones_own_help_does(name):
    assert load_command(name).help.startswith(COMMANDS[name][1])


def modules_loaded_by(*arguments):
    program = "import atexit, sys; from bot.cli.main import cli; atexit.register(lambda: print(*sys.modules)); cli()"
    loaded = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True).stdout.split()
    assert "typer" in loaded
    return loaded


@pytest.mark.parametrize(
    ("arguments", "spared"), [(["--help"], {"pydantic"}), (["run", "status cart"], {"bot.operations", "rich"})]
)
def test_help_and_a_sentence_load_only_what_they_need(arguments, spared, monkeypatch):
    monkeypatch.delenv("MUSTER_TOKEN", raising=False)  # so the sentence is sent nowhere
    assert {*spared, "sqlalchemy"}.isdisjoint(modules_loaded_by(*arguments))


@pytest.mark.parametrize("name", sorted(COMMANDS.keys()))
def test_a_commands_help_does_not_load_the_pipeline(name):
    assert "bot.requests.request" not in modules_loaded_by(name, "--help")
