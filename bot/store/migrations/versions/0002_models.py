"""Breakers, and the record of calls to models."""

from alembic import op
from sqlalchemy import Column, Double, Index, Integer, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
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
