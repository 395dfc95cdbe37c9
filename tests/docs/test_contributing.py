"""The guide's examples, taken from the page."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tomllib

import pytest
from typer.testing import CliRunner

from adapters.practice.containers import EFFECTS
from bot.cli.main import cli
from bot.model.chat import WebRequest
from tests.docs.pages import ROOT, listed_file, page
from tests.docs.relay import TOKEN, serving
from tests.support import served
from tests.support.process import MUSTER
from tests.support.rig import Pipeline, require_no_crash
from tests.support.sandbox import IMAGE, NEXT_IMAGE, deployment

GUIDE = page("CONTRIBUTING.md")
DRILLS = re.search(r"say `(.*)` or\s`(.*?)`", GUIDE).groups()


def test_every_make_target_is_named():
    targets = " ".join(re.findall(r"(?m)^\.PHONY: (.*)", page("Makefile"))).split()
    assert set(re.findall(r"(?m)(?:^|`)make ([\w-]+)", GUIDE)) == set(targets) - {"demo"}


def test_the_operation_and_the_question_need_nothing_but_their_files(tmp_path, monkeypatch):
    source = tmp_path / "source"
    for package in ("bot", "policies"):
        shutil.copytree(ROOT / package, source / package)
    for path in re.findall(r"(?m)^`(bot/.*)`:$", GUIDE):
        (source / path).write_text(listed_file(path), encoding="utf-8")
    with (source / "policies/rules.csv").open("a") as rules:
        rules.write(listed_file("policies/rules.csv"))
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, (source, ROOT))))
    with served.serving(tmp_path) as muster:
        name = muster.workload()

        def run(action):
            command = [MUSTER, "run", "--yes", "--until", "in-force", "--action", action, "--service", name]
            return subprocess.run(command, env=muster.environment(served.DEVELOPER), capture_output=True, text=True)

        assert "is not paused" in run("unpause").stdout
        template = deployment(name, image=NEXT_IMAGE)["spec"]["template"]
        muster.sandbox.patch("Deployment", name, {"spec": {"paused": True, "template": template}}, muster.staging)
        assert f"{IMAGE} in 1 container" in run("images").stdout
        assert run("unpause").returncode == 0
        assert f"{NEXT_IMAGE} in 1 container" in run("images").stdout


def add_the_fault(bot):
    file = bot.folder / "data/skills/pod-processes/SKILL.md"
    file.parent.mkdir(parents=True)
    file.write_text(listed_file("skills/pod-processes/SKILL.md"), encoding="utf-8")
    bot.sandbox.deploy("cart", replicas=1, namespace=bot.staging)
    bot.start()


def test_the_fault_is_planned_from_either_sentence(practice_bot, monkeypatch):
    monkeypatch.setitem(EFFECTS, "pod-processes", EFFECTS["sleep"])
    add_the_fault(practice_bot)
    english, chinese = map(practice_bot.say, DRILLS)
    assert english.state == chinese.state == "planned"
    assert "Starts 50 idle processes" in english.text
    assert "启动 50 个空闲进程" in chinese.text


def test_the_practice_cluster_refuses_the_fault_before_the_card(practice_bot):
    add_the_fault(practice_bot)
    card = practice_bot.say(DRILLS[0])
    assert (card.state, "does not simulate pod-processes" in card.text) == ("refused", True)


@pytest.mark.every_skill
def test_the_fault_takes_effect_and_recovers(real_bot):
    add_the_fault(real_bot)
    holding = real_bot.run(DRILLS[0], until="holding")
    assert "The recovery is verified" in real_bot.reaches(real_bot.tap(holding, "recover"), "done").text


@pytest.fixture
def relay(tmp_path, monkeypatch):
    """With the plug-in laid out as pip would leave it, since pip needs an index to build it."""
    site, project = tmp_path / "site", tomllib.loads(listed_file("muster-relay/pyproject.toml"))["project"]
    ((group, entries),) = project["entry-points"].items()
    (record := site / "muster_relay-0.dist-info").mkdir(parents=True)
    (record / "entry_points.txt").write_text("\n".join([f"[{group}]", *map("=".join, entries.items())]))
    (site / "muster_relay.py").write_text(listed_file("muster-relay/muster_relay.py"))
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("RELAY_TOKEN", TOKEN)
    with serving() as server:
        yield server


@pytest.fixture
def bot(relay, practice_sandbox, tmp_path, caplog):
    staff = [{"id": "E1001", "roles": ["sre-admin"], "relay": "u1"}]
    chat = {"relay": {"url": relay.url, "token": TOKEN}}
    pipeline = Pipeline(practice_sandbox, tmp_path, chat, staff=staff, admin_channel="relay:ops")
    yield pipeline
    pipeline.close()
    require_no_crash(pipeline, caplog)


def deliver(bot, token=TOKEN, **event):
    body = json.dumps({"user": "u1", "channel": "ops", "time": bot.sandbox.now(), **event}).encode()
    answer = bot.app.chats["relay"].handle(WebRequest("POST", "", {"authorization": f"Bearer {token}"}, body))
    bot.drain()
    return answer.status


def test_the_platform_carries_a_request_to_done(bot, relay):
    bot.sandbox.deploy("cart")
    assert deliver(bot, "another-token", id="1", text="scale cart to 4") == 401
    assert deliver(bot, text="scale cart to 5") == 400
    assert deliver(bot, id="2", text="scale cart to 3") == 200
    ((path, card),) = relay.cards.items()
    assert deliver(bot, id="3", action="confirm", value=card["buttons"][0]["value"]) == 200
    bot.sandbox.until(lambda: bot.drain() or relay.cards[path]["state"] == "done")
    assert bot.replicas("cart") == 3


def test_init_adds_the_platform_and_doctor_tries_its_token(relay, practice_sandbox, tmp_path, monkeypatch):
    def muster(line, **environment):
        return CliRunner().invoke(cli, shlex.split(line), env=environment, catch_exceptions=False)

    def finding(**environment):
        checks = json.loads(muster("doctor --json", **environment).stdout)["checks"]
        return next(each["status"] for each in checks if each["check"] == "chat relay")

    monkeypatch.chdir(tmp_path)
    muster(f"init --yes --kubeconfig {practice_sandbox.kubeconfig} --env dev --namespace shop --admin E1001")
    line = re.search(r"bin/muster (init .*)", GUIDE)[1]
    added = muster(re.sub(r"http://\S+", relay.url, line))
    assert added.exit_code == 0, added.output
    assert (finding(), finding(RELAY_TOKEN="another-long-token")) == ("ok", "failed")
