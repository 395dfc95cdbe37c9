"""`muster run` and `muster chat` against a real `muster serve`."""

import json
import os
import pty
import re
import select
import signal
import subprocess
from contextlib import contextmanager

import pytest
from typer.testing import CliRunner

from bot.cli.client.connection import Connection
from bot.cli.client.run import Exit
from bot.cli.client.terminal import Screen
from bot.cli.main import cli
from bot.model.api import Result, TaskView
from bot.model.card import Card, Line
from tests.support.process import MUSTER, eventually, free_port
from tests.support.served import ADMIN, DEVELOPER, OTHER_ADMIN, VIEWER

AT_ONCE = ("--until", "in-force")


def run(served, *arguments, who=ADMIN, **environment):
    return CliRunner().invoke(
        cli, ["run", *arguments], env=served.environment(who) | environment, catch_exceptions=False
    )


@contextmanager
def terminal(served, *arguments):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [MUSTER, *arguments], env=served.environment(), stdin=theirs, stdout=theirs, stderr=theirs
    )
    seen, readable = bytearray(), select.poll()
    readable.register(ours, select.POLLIN)

    def on_seeing(pattern, typed):
        def shown():
            while readable.poll(0):
                seen.extend(os.read(ours, 4096))
            return re.search(pattern, seen.decode(errors="replace"))

        found = eventually(shown)
        seen.clear()
        os.write(ours, found.expand(typed).encode())

    try:
        yield process, on_seeing
    finally:
        print(seen.decode(errors="replace"))
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def test_flags_scale_a_workload_and_a_retry_takes_up_the_same_task(served):
    name = served.workload()
    flags = f"--yes --json --idempotency-key job-1 --action scale --service {name} --param replicas_delta=1 --for 1h"

    first, again = run(served, *flags.split()), run(served, *flags.split())

    assert (first.exit_code, again.exit_code, served.replicas(name)) == (0, 0, 2)
    assert json.loads(first.stdout)["task"]["state"] == "holding"
    assert json.loads(first.stdout)["task"]["id"] == json.loads(again.stdout)["task"]["id"]
    assert "✓ verify" in first.stderr
    assert run(served, "restart cart", "--idempotency-key", "job-1").exit_code == Exit.USAGE


def test_each_way_of_not_getting_it_done_has_its_own_exit_status(served):
    name, nowhere = served.workload(), f"http://127.0.0.1:{free_port()}"
    scale = ("--action", "scale", "--service", name)
    for outcome, status, words in [
        (run(served, *scale, "--replicas", "2", "--dry-run"), Exit.OK, "What-if"),
        (run(served, *scale, "--replicas", "2"), Exit.UNCONFIRMED, "no --yes"),
        (run(served, *scale, "--yes"), Exit.UNCLEAR, "needs an answer"),
        (run(served, "restart it", "--yes"), Exit.UNCLEAR, "needs an answer"),
        (run(served, "frobnicate", "--yes"), Exit.UNCLEAR, "Muster"),
        (run(served, *scale, "--replicas", "2", "--yes", who=VIEWER), Exit.REFUSED, "viewer"),
        (run(served, f"restart {name}", "--dry-run", "--yes"), Exit.USAGE, "not both"),
        (run(served, *scale, "--param", "percent=5"), Exit.USAGE, "scale takes no percent"),
        (run(served, *scale, "--for", "soon"), Exit.USAGE, "--for"),
        (run(served, "help", MUSTER_TOKEN="muster_pat_0"), Exit.USAGE, "MUSTER_TOKEN"),
        (run(served, "help", "--url", nowhere), Exit.OUT_OF_REACH, nowhere),
    ]:
        assert (outcome.exit_code, words in outcome.output) == (status, True), outcome.output
    assert served.replicas(name) == 1


@pytest.mark.parametrize(
    ("outcome", "status", "words"),
    [("decided", Exit.UNVERIFIED, "may not see"), ("refused", Exit.REFUSED, "requests_per_minute")],
)
def test_a_result_with_nothing_to_show_is_no_success_and_says_why(served, monkeypatch, outcome, status, words):
    monkeypatch.setattr(Connection, "ask", lambda *_: Result(id="1", outcome=outcome, card=None, task=None))
    ran = run(served, "recover E1")
    assert (ran.exit_code, words in ran.output) == (status, True)


def test_a_task_that_is_done_but_unverified_is_no_success():
    def status(state, verified=False):
        return Exit.of(TaskView.model_construct(state=state, verified=verified, dry_run=False, answer=None))

    assert (status("done", verified=True), status("done")) == (Exit.OK, Exit.UNVERIFIED)
    assert [status(state) for state in ("failed", "rejected", "expired")] == [1, 6, 7]


def test_yes_does_not_confirm_a_plan_that_was_made_anew(served):
    name = served.workload()
    request = (f"scale {name} to 3", "--idempotency-key", "job-2")
    assert run(served, *request).exit_code == Exit.UNCONFIRMED
    served.sandbox.patch("Deployment", name, {"spec": {"replicas": 2}}, served.staging)

    retried = run(served, *request, "--yes")

    assert (retried.exit_code, served.replicas(name)) == (Exit.UNCONFIRMED, 2)
    assert "2 → 3" in retried.output


@pytest.mark.parametrize("sentence", ["scale {} to 5, the queue is backing up", "scael {} to 5"])
def test_yes_does_not_confirm_a_reading_that_left_words_over_or_corrected_them(served, sentence):
    name = served.workload()

    outcome = run(served, sentence.format(name), "--yes")

    assert (outcome.exit_code, served.replicas(name)) == (Exit.UNCONFIRMED, 1)
    assert "left over or corrected" in outcome.output


def test_yes_does_not_confirm_what_a_model_has_read(served):
    name = served.workload()
    served.model.answers({"action": "scale", "quote": "zorch", "service": name, "replicas": 5}, {"action": "none"})

    outcome = run(served, f"zorch {name} 5", "--yes")

    assert (outcome.exit_code, served.replicas(name)) == (Exit.UNCLEAR, 1)


def test_a_request_that_someone_amended_or_ended_early_is_no_success(served):
    name, other = served.workload(prod=True), served.http(OTHER_ADMIN)
    amended = (f"scale {name} to 0", "--json", "--idempotency-key", "job-4", *AT_ONCE)
    task = served.http().post("/requests", json={"text": amended[0]}, headers={"idempotency-key": "job-4"})
    path = f"/tasks/{task.json()['task']['id']}"
    other.post(f"{path}/reject", json={"revision": 1, "feedback": "make it 2"})
    eventually(lambda: other.post(f"{path}/confirm", json={"revision": 2}).is_success)

    assert (run(served, *amended).exit_code, served.replicas(name, prod=True)) == (Exit.ALTERED, 2)

    ended = (f"scale {name} to 3 for 1h", "--yes", "--json", "--idempotency-key", "job-5")
    task_id = json.loads(run(served, *ended).stdout)["task"]["id"]
    assert run(served, f"recover {task_id}", who=OTHER_ADMIN).exit_code == Exit.OK
    assert run(served, *ended).exit_code == Exit.ALTERED


def test_yes_waits_for_a_second_person_through_a_restart_that_no_stream_holds_up(served):
    name = served.workload(prod=True)
    process, prints = served.begin("--yes", "--action", "scale", "--service", name, "--replicas", "0", *AT_ONCE)
    reference = prints(r'Waiting for Second on-call.*muster run "confirm (E\d+\.1)"')[1]

    served.server.process.terminate()
    assert served.server.process.wait() == 0
    assert "graceful shutdown exceeded" not in served.server.output
    served.start()
    assert served.replicas(name, prod=True) == 1

    assert run(served, f"confirm {reference}", *AT_ONCE, who=OTHER_ADMIN).exit_code == 0
    assert (process.wait(60), served.replicas(name, prod=True)) == (0, 0)


def test_a_change_that_is_put_back_after_it_was_verified_is_no_success(served):
    name = served.workload()
    process, prints = served.begin("--yes", f"scale {name} to 2")
    prints("Looking again")

    served.sandbox.patch("Deployment", name, {"spec": {"replicas": 1}}, served.staging)

    assert process.wait(60) == Exit.FAILED


def test_ctrl_c_ends_a_drill_and_a_timeout_takes_back_a_waiting_card(served):
    drill = f"--yes --action inject --service {served.workload(2)} --fault pod-cpu --param percent=80 --for 10m"
    process, prints = served.begin(*drill.split())
    task = prints(r"(E\d+)\.1 running  .*✓ apply")[1]

    process.send_signal(signal.SIGINT)

    assert process.wait(60) == Exit.INTERRUPTED
    assert served.http().get(f"/tasks/{task}").json()["state"] in ("undoing", "done")

    cut = f"--json --idempotency-key job-3 --action scale --service {served.workload(prod=True)} --replicas 0"
    process, prints = served.begin(*cut.split(), "--timeout", "1h")
    prints("Waiting for")
    process.send_signal(signal.SIGALRM)
    assert process.wait(60) == Exit.TIMED_OUT
    assert run(served, *cut.split()).exit_code == Exit.REJECTED


def test_a_stream_ends_when_its_token_is_revoked(served):
    http = served.http(DEVELOPER)
    task = http.post("/requests", json={"intent": {"action": "restart", "service": served.workload()}}).json()["task"]
    with http.stream("GET", f"/tasks/{task['id']}/events") as stream:
        assert CliRunner().invoke(cli, ["token", "revoke", "t3", "--config", str(served.file)]).exit_code == 0
        events = [json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:")]

    assert [event["state"] for event in events] == ["planned"]
    listed = CliRunner().invoke(cli, ["token", "list", "--json", "--config", str(served.file)])
    assert [row["staff"] for row in json.loads(listed.stdout) if row["state"] == "revoked"] == [DEVELOPER]


def test_run_asks_at_a_terminal(served):
    name = served.workload()
    with terminal(served, "run", f"scale {name}", *AT_ONCE) as (process, on_seeing):
        on_seeing("A number, or an answer", "1\n")
        on_seeing(r"Confirm E\d+\.2\?", "make it 4\n")
        on_seeing(r"Confirm E\d+\.3\?", "y\n")
        on_seeing("Done, and verified", "")
        assert (process.wait(60), served.replicas(name)) == (0, 4)


def test_chat_keeps_the_subject_takes_a_numbered_choice_and_follows_the_task(served):
    name = served.workload()
    with terminal(served, "chat") as (process, on_seeing):
        on_seeing("> ", f"status {name}\n")
        on_seeing("1/1 ready", "scale it up\n")
        on_seeing("Type: a number", "2\n")
        on_seeing(r"Type: (confirm E\d+\.2)", r"\1\n")
        on_seeing("(?s)Done, and verified.*> ", "\x04")
        assert (process.wait(60), served.replicas(name)) == (0, 3)


def test_no_text_of_a_card_can_steer_the_terminal():
    printed, hostile = [], "a\x1b]0;title\x07\x9b2J\r\u202eb"
    Screen(printed.append).card(Card(title=hostile, lines=(Line(text=f"{hostile}\nforged"),), excerpt=hostile))
    lines = printed[0].split("\n")
    assert all(line.isprintable() for line in lines)
    assert not any(line.startswith("forged") for line in lines)


@pytest.mark.parametrize(
    ("held", "fail_on", "status"),
    [("no", "no", 12), ("no", "unknown", 12), ("unknown", "unknown", 12), ("unknown", "no", 0), ("no", None, 0)],
)
def test_a_pipeline_can_fail_on_the_verdict(served, held, fail_on, status):
    # With its only pod gone, nothing can serve.
    name = served.workload(replicas=1 if held == "no" else 2)
    options = ("--json", *(("--fail-on", fail_on) if fail_on else ()))
    ran = run(served, f"kill one {name} pod", "--yes", *options)
    assert (ran.exit_code, json.loads(ran.stdout)["task"]["held"]) == (status, held), ran.output


def test_a_game_day_leaves_its_reports_however_it_ends(served, tmp_path):
    day = ("--action", "game-day", "--service", served.workload(1), "--steps", "kill one pod, then kill one pod")
    assert run(served, *day, "--report", str(tmp_path / "day.pdf")).exit_code == Exit.USAGE
    reports = ("--report", str(tmp_path / "day.html"), "--report", str(tmp_path / "day.xml"))
    result = run(served, *day, "--hypothesis", "One pod will do.", "--yes", "--fail-on", "no", *reports)
    assert result.exit_code == Exit.NOT_HELD, result.output
    assert "One pod will do." in (tmp_path / "day.html").read_text()
    assert 'tests="2" failures="1"' in (tmp_path / "day.xml").read_text()
