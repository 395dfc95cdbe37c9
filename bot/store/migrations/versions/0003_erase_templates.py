"""Erases the pod templates that finished tasks hold, since their variables may be secrets."""

import json

from alembic import op
from sqlalchemy import text

from bot.store.tasks import erased

revision = "0003"
down_revision = "0002"

# A task that is still on the agenda needs its templates, and loses them at its last turn.
FINISHED = text(
    "SELECT number, body FROM tasks WHERE number > :after AND workload_uid IS NOT NULL"
    " AND state IN ('done', 'failed', 'refused', 'rejected', 'expired')"
    " AND NOT (state = 'done' AND number IN (SELECT subject FROM agenda WHERE kind = 'task'))"
    " ORDER BY number LIMIT 500"
)
REPLACE = text("UPDATE tasks SET body = :body WHERE number = :number")


def upgrade() -> None:
    connection, after = op.get_bind(), 0
    while rows := connection.execute(FINISHED, {"after": after}).all():
        for number, body in rows:
            try:
                task = json.loads(body)
                task["plan"] = erased(task["plan"])
            except (ValueError, LookupError, TypeError):
                continue  # Muster reports a row that it cannot read, and has to start all the same
            connection.execute(REPLACE, {"number": number, "body": json.dumps(task, ensure_ascii=False)})
        after = rows[-1].number
