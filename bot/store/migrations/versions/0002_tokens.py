"""Personal tokens, and what came of each request that was made with one."""

from alembic import op
from sqlalchemy import Column, Double, Integer, Text, UniqueConstraint

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "tokens",
        Column("number", Integer, primary_key=True),
        Column("staff", Text, nullable=False),
        Column("name", Text, nullable=False),
        Column("hash", Text, nullable=False),
        Column("created_at", Double, nullable=False),
        Column("expires_at", Double),
        Column("revoked_at", Double),
        UniqueConstraint("hash", name="tokens_by_hash"),
    )
    op.add_column("inbox", Column("outcome", Text))
    op.add_column("inbox", Column("task", Integer))
