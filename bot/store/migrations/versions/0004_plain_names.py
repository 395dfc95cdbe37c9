"""Names two tables and a column for what they hold."""

from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.drop_index("agenda_by_time", "agenda")
    op.rename_table("agenda", "jobs")
    op.alter_column("jobs", "lane", new_column_name="queue")
    op.create_index("jobs_by_time", "jobs", ["due_at"])
    op.rename_table("marks", "heartbeats")
