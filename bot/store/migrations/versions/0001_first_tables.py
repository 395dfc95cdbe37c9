"""The first tables."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, Index, Integer, Text, UniqueConstraint

revision = "0001"
down_revision = None


def upgrade() -> None:
    _create_tasks()
    _create_queues()
    _create_schedules()
    _create_models()
    _create_memory()
    _create_audit()


def _create_tasks() -> None:
    op.create_table(
        "inbox",
        Column("id", Integer, primary_key=True),
        Column("platform", Text, nullable=False),
        Column("key", Text, nullable=False),
        Column("sender", Text, nullable=False),
        Column("received_at", Double, nullable=False),
        Column("message", Text),
        Column("tap", Text),
        Column("handled", Boolean, nullable=False),
        UniqueConstraint("platform", "key", name="inbox_once"),
        Index("inbox_by_sender", "sender", "received_at"),
    )
    op.create_table(
        "tasks",
        Column("number", Integer, primary_key=True),
        Column("version", Integer, nullable=False),
        Column("state", Text, nullable=False),
        Column("workload_uid", Text),
        Column("schedule", Integer),
        Column("drill_at", Double),
        Column("drilled", Text),
        Column("body", Text, nullable=False),
        Index("tasks_by_schedule", "schedule"),
        Index("tasks_by_drill_time", "drill_at"),
        Index("tasks_by_drilled", "drilled"),
        Index("tasks_by_state", "state", "workload_uid"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "traces",
        Column("task", Integer, primary_key=True),
        Column("id", Integer, primary_key=True),
        Column("at", Double, nullable=False),
        Column("kind", Text, nullable=False),
        Column("body", Text, nullable=False),
        Index("traces_by_age", "kind", "at"),
    )
    op.create_table(
        "switches",
        Column("name", Text, primary_key=True),
        Column("value", Text, nullable=False),
    )


def _create_queues() -> None:
    op.create_table(
        "outbox",
        Column("id", Integer, primary_key=True),
        Column("key", Text, nullable=False),
        Column("platform", Text, nullable=False),
        Column("created_at", Double, nullable=False),
        Column("posted", Text, nullable=False),
        Column("version", Integer, nullable=False),
        Column("sent_version", Integer, nullable=False),
        Column("sent_stage", Text),
        Column("sent_at", Double),
        Column("first_sent_at", Double),
        Column("progress_sent", Integer, nullable=False),
        Column("handle", Text),
        Column("not_before", Double),
        Column("failing_since", Double),
        UniqueConstraint("key", name="outbox_once"),
        Index("outbox_by_handle", "handle"),
    )
    op.create_table(
        "agenda",
        Column("kind", Text, primary_key=True),
        Column("subject", Integer, primary_key=True),
        Column("due_at", Double, nullable=False),
        Column("lane", Text, nullable=False),
        Column("undo_at", Double),
        Column("holder", Text),
        Column("leased_until", Double, nullable=False),
        Column("again", Boolean, nullable=False),
        Column("failures", Integer, nullable=False),
        Index("agenda_by_time", "due_at"),
    )
    op.create_table(
        "memos",
        Column("key", Text, primary_key=True),
        Column("value", Text, nullable=False),
        Column("expires_at", Double, nullable=False),
        Index("memos_by_expiry", "expires_at"),
    )


def _create_schedules() -> None:
    op.create_table(
        "schedules",
        Column("number", Integer, primary_key=True),
        Column("version", Integer, nullable=False),
        Column("deleted", Boolean, nullable=False),
        Column("body", Text, nullable=False),
    )
    op.create_table(
        "marks",
        Column("job", Text, primary_key=True),
        Column("expected_since", Double, nullable=False),
        Column("ran_at", Double, nullable=False),
        Column("succeeded_at", Double, nullable=False),
        Column("reported", Text, nullable=False),
    )


def _create_models() -> None:
    op.create_table(
        "breakers",
        Column("name", Text, primary_key=True),
        Column("state", Text, nullable=False),
        Column("failures", Integer, nullable=False),
        Column("wasted_tokens", Integer, nullable=False),
        Column("until", Double, nullable=False),
        Column("trips", Integer, nullable=False),
    )
    op.create_table(
        "model_calls",
        Column("id", Integer, primary_key=True),
        Column("at", Double, nullable=False),
        Column("message", Integer, nullable=False),
        Column("model", Text, nullable=False),
        Column("outcome", Text, nullable=False),
        Column("detail", Text, nullable=False),
        Column("tokens_in", Integer, nullable=False),
        Column("tokens_out", Integer, nullable=False),
        Column("cost", Double, nullable=False),
        Column("seconds", Double, nullable=False),
        Index("model_calls_by_time", "at"),
    )
    op.create_table(
        "candidates",
        Column("version", Text, primary_key=True),
        Column("fingerprint", Text, nullable=False),
        Column("state", Text, nullable=False),
        Column("stage", Integer, nullable=False),
        Column("since", Double, nullable=False),
    )
    op.create_table(
        "trials",
        Column("id", Integer, primary_key=True),
        Column("version", Text, nullable=False),
        Column("stage", Integer, nullable=False),
        Column("at", Double, nullable=False),
        Column("invalid", Boolean, nullable=False),
        Column("seconds", Double, nullable=False),
        Column("cost", Double, nullable=False),
        Column("task", Integer),
        Column("corrected", Boolean, nullable=False),
        Index("trials_by_stage", "version", "stage"),
        Index("trials_by_task", "task"),
    )


def _create_memory() -> None:
    op.create_table(
        "incidents",
        Column("number", Integer, primary_key=True, autoincrement=False),
        Column("likeness", Text, nullable=False),
        Column("state", Text, nullable=False),
        Column("alert_group", Text),
        Column("body", Text),
        Index("incidents_by_likeness", "likeness"),
        Index("incidents_by_state", "state"),
        Index("incidents_by_group", "alert_group", "number"),
    )
    op.create_table(
        "outcomes",
        Column("shelf", Text, primary_key=True),
        Column("action", Text, primary_key=True),
        Column("result", Text, primary_key=True),
        Column("incident", Integer, primary_key=True),
        Column("synthetic", Integer, nullable=False),
        Index("outcomes_by_incident", "incident"),
    )
    op.create_table(
        "tallies",
        Column("shelf", Text, primary_key=True),
        Column("action", Text, primary_key=True),
        Column("result", Text, primary_key=True),
        Column("incidents", Integer, nullable=False),
        Column("synthetic", Integer, nullable=False),
    )


def _create_audit() -> None:
    op.create_table(
        "audit",
        Column("number", Integer, primary_key=True, autoincrement=False),
        Column("at", Text, nullable=False),
        Column("kind", Text, nullable=False),
        Column("staff", Text, nullable=False),
        Column("task", Text, nullable=False),
        Column("details", Text, nullable=False),
        Column("hash", Text, nullable=False),
        Index("audit_by_task", "task"),
    )
    refusal = "'the audit record is append-only'"
    if op.get_bind().dialect.name == "sqlite":
        for verb in ("update", "delete"):
            op.execute(
                f"CREATE TRIGGER audit_no_{verb} BEFORE {verb} ON audit BEGIN SELECT RAISE(ABORT, {refusal}); END"
            )
    else:
        op.execute(f"CREATE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE {refusal}; END$$")
        op.execute(
            "CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit EXECUTE FUNCTION audit_refuse()"
        )
