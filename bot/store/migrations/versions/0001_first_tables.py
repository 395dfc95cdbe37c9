"""The first tables."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, Index, Integer, Text, UniqueConstraint

revision = "0001"
down_revision = None


def upgrade() -> None:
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
        Column("body", Text, nullable=False),
        Index("tasks_by_state", "state", "workload_uid"),
        sqlite_autoincrement=True,
    )
    op.create_table("switches", Column("name", Text, primary_key=True), Column("value", Text, nullable=False))
    _create_queues()
    _create_audit()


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
