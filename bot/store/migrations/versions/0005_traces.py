"""Traces, and candidates for reading messages."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, Index, Integer, Text

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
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
