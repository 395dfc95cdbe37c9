"""Incidents, and the counts of what was tried in them."""

from alembic import op
from sqlalchemy import Column, Integer, Text

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "incidents",
        Column("number", Integer, primary_key=True, autoincrement=False),
        Column("likeness", Text, nullable=False),
        Column("state", Text, nullable=False),
        Column("alert_group", Text),
        Column("body", Text),
    )
    op.create_index("incidents_by_likeness", "incidents", ["likeness"])
    op.create_index("incidents_by_state", "incidents", ["state"])
    op.create_index("incidents_by_group", "incidents", ["alert_group", "number"])
    op.create_table(
        "outcomes",
        Column("shelf", Text, primary_key=True),
        Column("action", Text, primary_key=True),
        Column("result", Text, primary_key=True),
        Column("incident", Integer, primary_key=True),
        Column("synthetic", Integer, nullable=False),
    )
    op.create_index("outcomes_by_incident", "outcomes", ["incident"])
    op.create_table(
        "tallies",
        Column("shelf", Text, primary_key=True),
        Column("action", Text, primary_key=True),
        Column("result", Text, primary_key=True),
        Column("incidents", Integer, nullable=False),
        Column("synthetic", Integer, nullable=False),
    )
