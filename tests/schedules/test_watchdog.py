"""The dead-man's switch."""

from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from bot.runtime import housekeeping, watchdog
from bot.runtime.metrics import MetricsCollector
from bot.runtime.worker import run_job
from tests.support.fake_slack import CHANNEL
from tests.support.rig import ADMINS_CHANNEL


@pytest.fixture
def heartbeat():
    class Counting(BaseHTTPRequestHandler):
        def do_GET(self):
            server.beats += 1
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Counting) as server:
        server.beats, server.url = 0, f"http://127.0.0.1:{server.server_port}/ping"
        Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.shutdown()


def check(bot, channel, url=None, dead=()):
    """What the checker posts there. The clock runs, and so do the pulses of all queues but the dead."""
    with bot.app.store.write() as tx:
        tx.heartbeats.succeeded(housekeeping.SCHEDULER)
    housekeeping.start_pruning(bot.app)
    run_job(bot.app, "pruning", 0)
    housekeeping.start_heartbeats(bot.app)
    for index, queue in housekeeping.queues(bot.app).items():
        if queue not in dead:
            run_job(bot.app, "pulse", index)
    before = len(bot.slack.shown(channel))
    watchdog.check(bot.app, url)
    return [card.text for card in bot.slack.shown(channel)[before:]]


def grade(bot, job):
    lines = MetricsCollector(bot.app).text().decode().splitlines()
    (line,) = (each for each in lines if each.startswith("muster_job_grade") and each.endswith(f'"{job}"}} 1.0'))
    return line.split('"')[1]


def test_a_stopped_worker_is_reported_once_without_its_help_and_again_when_it_is_back(bot, heartbeat):
    assert check(bot, ADMINS_CHANNEL, heartbeat.url) == []
    bot.sandbox.sleep(90)
    (finding,) = check(bot, ADMINS_CHANNEL, heartbeat.url, dead=["undo"])
    assert "undo worker has not run when it should have. Its last success was 1 min ago" in finding
    assert check(bot, ADMINS_CHANNEL, heartbeat.url, dead=["undo"]) == []
    assert (grade(bot, "worker:undo"), grade(bot, "worker:task"), heartbeat.beats) == ("stale", "fresh", 1)
    assert 'muster_job_success_age_seconds{name="worker:undo"} 90.0' in MetricsCollector(bot.app).text().decode()
    (cleared,) = check(bot, ADMINS_CHANNEL, heartbeat.url)
    assert ("no longer overdue" in cleared, heartbeat.beats) == (True, 2)


def test_a_worker_that_never_ran_is_reported_too(bot):
    assert check(bot, ADMINS_CHANNEL, dead=["card-slack"]) == []
    bot.sandbox.sleep(90)
    (finding,) = check(bot, ADMINS_CHANNEL, dead=["card-slack"])
    assert "card-slack worker has not run when it should have. It has never succeeded" in finding


def test_a_schedule_that_stopped_succeeding_is_reported_in_its_own_channel(bot):
    bot.schedule()
    bot.scheduled_run("01-15")
    bot.say("stop")
    findings = []
    for day in ("01-16", "01-17"):
        for time in ("16:45", "17:30"):
            bot.at(f"{day} {time}")
            findings.append(check(bot, CHANNEL))
    assert findings[:3] == [[], [], []]
    assert "Schedule S1 keeps running without success. Its last success was 2 d ago" in findings[3][0]
    assert grade(bot, "schedule:S1") == "ran-without-success"
    bot.say("resume")
    bot.at("01-18 09:00")
    assert check(bot, CHANNEL) == []
    bot.scheduled_run("01-18")
    assert "no longer overdue" in check(bot, CHANNEL)[0]


def test_starting_a_schedule_again_is_not_called_a_cure(bot):
    bot.schedule()
    bot.jump("01-15 16:51")
    assert check(bot, CHANNEL)
    with bot.app.store.write() as tx:
        tx.heartbeats.expect("schedule:S1")
    assert "watched from now" in check(bot, CHANNEL)[0]


def test_a_schedule_or_a_digest_that_never_fires_is_stale_and_a_paused_one_manual(bot):
    bot.schedule()
    bot.jump("01-15 16:49")
    assert check(bot, CHANNEL) == []
    bot.jump("01-15 16:51")
    assert "Schedule S1 has not run when it should have" in check(bot, CHANNEL)[0]
    bot.say("pause S1")
    assert "no longer watched" in check(bot, CHANNEL)[0]
    bot.jump("01-18 09:06")
    assert "digest has not run" in check(bot, ADMINS_CHANNEL)[0]
    assert grade(bot, "schedule:S1") == "manual"
