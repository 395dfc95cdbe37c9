"""The release stored only phrases. The migration reads off them the typed values that the release itself acted on."""

import json
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from bot.model.states import ENDINGS
from bot.store.database import Store

RELEASED = Path(__file__).with_name("5d6bbd4") / "muster.db"
HELD_SCALE = 4


def said(key, *inner):
    return {"key": key, "values": {"why": said(*inner)} if inner else {}}


@pytest.fixture
def migrated(tmp_path):
    def migrate(table, number, change):
        file = shutil.copy(RELEASED, tmp_path)
        with closing(sqlite3.connect(file)) as database, database:
            body = json.loads(database.execute(f"SELECT body FROM {table} WHERE number = ?", [number]).fetchone()[0])
            change(body)
            database.execute(f"UPDATE {table} SET body = ? WHERE number = ?", [json.dumps(body), number])
        with closing(Store(f"sqlite:///{file}", time.time)) as store:
            store.migrate()
            with store.read() as tx:
                return getattr(tx, table).get(number)

    return migrate


@pytest.mark.parametrize(
    ("state", "keys", "code"),
    [
        ("done", "outcome.recovered", None),
        ("refused", "refuse.replicas", "SAFETY_REJECTED"),
        ("refused", "refuse.unhealthy", "PREREQUISITE_FAILED"),
        ("refused", "unknown.names unknown.cluster", "PLANNING_TIMEOUT"),
        ("refused", "refuse.restless", "REPLAN_EXHAUSTED"),
        ("refused", "refuse.broken_skill", "INTERNAL_ERROR"),
        ("rejected", "outcome.rejected", "USER_REJECTED"),
        ("expired", "outcome.expired", "WALL_CLOCK_TIMEOUT"),
        ("failed", "outcome.failed_and_undone halted halt.bound", "SAFETY_REJECTED"),
        ("failed", "outcome.failed_and_undone failed.stuck engine.silent", "EXECUTION_TIMEOUT"),
        ("failed", "outcome.failed_and_undone failed.time_ran_out", "WALL_CLOCK_TIMEOUT"),
        ("failed", "outcome.failed_unwritten failed.cluster_refused", "EXECUTION_FAILED"),
        ("failed", "outcome.failed_in_place failed.unverified unknown.cluster", "VERIFICATION_FAILED"),
        ("failed", "outcome.not_recovered failed.stuck", "RECOVERY_VERIFICATION_TIMEOUT"),
        ("failed", "outcome.not_recovered failed.still_high", "RECOVERY_FAILED"),
    ],
)
def test_a_finished_task_keeps_its_reason_code(migrated, state, keys, code):
    task = migrated("tasks", HELD_SCALE, lambda body: body.update(state=state, outcome=said(*keys.split())))
    assert (ENDINGS[task.reason].state, task.reason_code) == (state, code)


def test_a_task_in_force_keeps_what_its_phrases_meant(migrated):
    def troubled(body):
        body["verdict"]["second_person"] = said("rule.deep_cut")
        body["progress"] |= {
            "failure": said("halted", "halt.bound"),
            "trouble": said("engine.silent"),
            "retried": said("attempt.failed"),
            "remarks": [said("gone"), said("remark.overlapped"), said("remark.late")],
        }

    task = migrated("tasks", HELD_SCALE, troubled)
    progress = task.progress
    assert (task.verdict.rule, task.reason, progress.is_retrying) == ("deep_cut", None, True)
    assert (progress.failure_reason, progress.trouble_reason) == ("halted", "engine_silent")
    assert [remark.kind for remark in progress.remarks] == ["gone", "unmeasured", "other"]


@pytest.mark.parametrize(("key", "rule"), [("", None), ("rule.prod_drill", "prod_drill"), ("bilingual", "adaptation")])
def test_a_schedule_keeps_the_rule_that_was_approved(migrated, key, rule):
    assert migrated("schedules", 1, lambda body: body.update(approved_rule=key)).approved_rule == rule
