"""Schedules, and the marks of recurring jobs."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, Integer, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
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
    op.add_column("outbox", Column("first_sent_at", Double))
    op.add_column("tasks", Column("schedule", Integer))
    op.add_column("tasks", Column("drill_at", Double))
    op.add_column("tasks", Column("drilled", Text))
    op.create_index("tasks_by_schedule", "tasks", ["schedule"])
    op.create_index("tasks_by_drill_time", "tasks", ["drill_at"])
    op.create_index("tasks_by_drilled", "tasks", ["drilled"])
