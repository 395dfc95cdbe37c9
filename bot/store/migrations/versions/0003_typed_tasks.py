"""Names tables and columns for what they hold, adds the journal and the drills' results, and rewrites the rest.

Tasks and schedules get typed values beside their phrases. The release read those values off the phrases' keys, and
this is the one place that still knows how. Finished tasks lose their pod templates, whose variables may be secrets.
"""

import json
from collections.abc import Callable, Iterator

from alembic import op
from sqlalchemy import BigInteger, Column, Double, Index, Integer, Text, text

from bot.model.base import Json
from bot.model.task import Task
from bot.store.repository import Bodies
from bot.store.tasks import erased, result_rows

revision = "0003"
down_revision = "0002"

DONE = {
    "outcome.verified": "verified",
    "rollout.unverified": "unverified",
    "outcome.kept": "kept",
    "outcome.taken_over": "taken_over",
    "outcome.what_if": "what_if",
    "outcome.answered": "answered",
}
FAILED = {
    "halted": "halted",
    "internal_error": "crashed",
    "failed.too_late": "write_too_late",
    "failed.cluster_refused": "write_failed",
    "failed.fault_crashed": "fault_failed",
    "engine.failed": "fault_failed",
    "engine.silent": "engine_silent",
    "failed.time_ran_out": "out_of_time",
    "failed.no_samples": "out_of_time",
}
REFUSED = {
    "unknown.cluster": "cluster_unreachable",
    "refuse.restless": "keeps_changing",
    "refuse.broken_skill": "broken_skill",
    "refuse.unhealthy": "prerequisite_missing",
    "refuse.sick_node": "prerequisite_missing",
    "refuse.requirement": "prerequisite_missing",
    "refuse.no_fault_image": "prerequisite_missing",
    "refuse.no_service": "prerequisite_missing",
    "refuse.no_autoscaler": "prerequisite_missing",
    "refuse.template_drill": "prerequisite_missing",
    "refuse.not_found": "prerequisite_missing",
    "refuse.dry_run": "prerequisite_missing",
}
SKIPPED = {"outcome.skipped": "skipped", "outcome.skipped_by": "skipped"}
REMARKS = {
    "gone": "gone",
    "remark.unmeasured": "unmeasured",
    "remark.overlapped": "unmeasured",
    "remark.no_second_look": "unmeasured",
}


def upgrade() -> None:
    op.drop_index("agenda_by_time", "agenda")
    op.rename_table("agenda", "jobs")
    op.alter_column("jobs", "lane", new_column_name="queue")
    op.create_index("jobs_by_time", "jobs", ["due_at"])
    op.rename_table("marks", "heartbeats")
    for table in ("outcomes", "tallies"):
        op.alter_column(table, "shelf", new_column_name="topic")
    _add_journal()
    with_jobs = set(op.get_bind().scalars(text("SELECT subject FROM jobs WHERE kind = 'task'")))
    _rewrite("tasks", lambda task: _upgrade_task(task, with_jobs))
    _rewrite("schedules", lambda schedule: schedule.update(approved_rule=_rule(schedule["approved_rule"])))
    _add_drill_results()


def _add_journal() -> None:
    op.create_table(
        "journal",
        Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
        Column("cluster", Text, nullable=False),
        Column("namespace", Text, nullable=False),
        Column("kind", Text, nullable=False),
        Column("name", Text, nullable=False),
        Column("field", Text, nullable=False),
        Column("before", Text),
        Column("after", Text),
        Column("exact", Text, nullable=False),
        Column("at", Double, nullable=False),
        Column("manager", Text, nullable=False),
        Column("since_version", BigInteger, nullable=False),
        Column("version", BigInteger, nullable=False),
        Index("journal_by_object", "cluster", "namespace", "name"),
        Index("journal_by_time", "at"),
    )
    op.create_table(
        "releases",
        Column("id", Integer, primary_key=True),
        Column("cluster", Text, nullable=False),
        Column("namespace", Text, nullable=False),
        Column("kind", Text, nullable=False),
        Column("name", Text, nullable=False),
        Column("title", Text, nullable=False),
        Column("commit", Text, nullable=False),
        Column("files", Text, nullable=False),
        Column("at", Double, nullable=False),
        Column("staff", Text, nullable=False),
        Column("added_at", Double, nullable=False),
        Index("releases_by_workload", "cluster", "namespace", "name"),
        Index("releases_by_staff", "staff", "added_at"),
    )


def _add_drill_results() -> None:
    table = op.create_table(
        "drill_results",
        Column("task", Integer, primary_key=True),
        Column("cluster", Text, primary_key=True),
        Column("namespace", Text, primary_key=True),
        Column("name", Text, primary_key=True),
        Column("trial", Text, nullable=False),
        Column("held", Text, nullable=False),
        Column("at", Double, nullable=False),
        Index("drill_results_by_place", "cluster", "namespace", "at"),
    )
    drills = op.get_bind().execute(text("SELECT number, body FROM tasks WHERE drill_at IS NOT NULL"))
    tasks = (Bodies().decode(Task, "task", number, body) for number, body in drills)
    op.bulk_insert(table, [row for task in tasks if task for row in result_rows(task)])


def _rewrite(table: str, change: Callable[[Json], None]) -> None:
    connection, after = op.get_bind(), 0
    page = text(f"SELECT number, body FROM {table} WHERE number > :after ORDER BY number LIMIT 500")
    replace = text(f"UPDATE {table} SET body = :body WHERE number = :number")
    while rows := connection.execute(page, {"after": after}).all():
        for number, body in rows:
            try:
                change(fields := json.loads(body))
            except (ValueError, LookupError, TypeError, AttributeError):
                continue  # Muster reports a row that it cannot read, and has to start all the same
            connection.execute(replace, {"number": number, "body": json.dumps(fields, ensure_ascii=False)})
        after = rows[-1].number


def _upgrade_task(task: Json, with_jobs: set[int]) -> None:
    # A change that is done and still to be looked at again needs its templates, and loses them at its last job.
    if task["outcome"] and not (task["state"] == "done" and task["number"] in with_jobs):
        task["plan"] = erased(task["plan"])
    if second_person := task["verdict"]["second_person"]:
        task["verdict"]["rule"] = _rule(second_person["key"])
    if task["outcome"]:
        task["reason"] = _reason(task)
    if progress := task["progress"]:
        progress["failure_reason"] = _first(FAILED, progress["failure"])
        progress["trouble_reason"] = _first(FAILED, progress["trouble"])
        progress["is_retrying"] = next(_keys(progress["retried"]), None) == "attempt.failed"
        progress["wrote_nothing"] = "outcome.failed_unwritten" in _keys(task["outcome"])
        for remark in progress["remarks"]:
            remark["kind"] = REMARKS.get(remark["key"], "other")


def _reason(task: Json) -> str:
    outcome, progress = task["outcome"], task["progress"]
    match task["state"]:
        case "done":
            return _first(DONE, outcome) or ("undone" if progress else "scheduled")
        case "refused":
            return _first(REFUSED, outcome) or "forbidden"
        case "rejected":
            return _first(SKIPPED, outcome) or "rejected"
        case "expired":
            return "expired"
    if outcome["key"] == "outcome.not_recovered":
        return "recovery_timed_out" if "failed.stuck" in _keys(outcome) else "not_recovered"
    written = progress and progress["applied"] == len(task["plan"]["steps"])
    return _first(FAILED, outcome) or ("check_failed" if written else "write_failed")


def _rule(key: str) -> str | None:
    """The rules of the adaptation table bring their own words, under one key."""
    return "adaptation" if key == "bilingual" else key.removeprefix("rule.") or None


def _first(meanings: dict[str, str], phrase: Json | None) -> str | None:
    """The meaning of the outermost key that has one."""
    return next((meanings[key] for key in _keys(phrase) if key in meanings), None)


def _keys(phrase: object) -> Iterator[str]:
    if isinstance(phrase, dict):
        yield phrase["key"]
        for value in phrase["values"].values():
            yield from _keys(value)
