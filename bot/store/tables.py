"""The present schema. A change here needs a migration, and a test compares the two."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, MetaData, Table, Text, UniqueConstraint

metadata = MetaData()

inbox = Table(
    "inbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("platform", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("sender", Text, nullable=False),
    Column("received_at", Double, nullable=False),
    Column("message", Text),
    Column("tap", Text),  # only if it could not be applied as it arrived
    Column("handled", Boolean, nullable=False),
    Column("outcome", Text),  # with `task`, only for a caller who comes back to ask
    Column("task", Integer),
    UniqueConstraint("platform", "key", name="inbox_once"),
    Index("inbox_by_sender", "sender", "received_at"),
)

tasks = Table(
    "tasks",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("state", Text, nullable=False),
    Column("workload_uid", Text),
    Column("schedule", Integer),
    Column("drill_at", Double),  # when a drill began, or a scheduled one should have
    Column("drilled", Text),  # the workload on which its fault was seen to work
    Column("body", Text, nullable=False),
    Index("tasks_by_schedule", "schedule"),
    Index("tasks_by_drill_time", "drill_at"),
    Index("tasks_by_drilled", "drilled"),
    Index("tasks_by_state", "state", "workload_uid"),
    sqlite_autoincrement=True,
)

drill_results = Table(
    "drill_results",
    metadata,
    Column("task", Integer, primary_key=True),
    Column("cluster", Text, primary_key=True),
    Column("namespace", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("trial", Text, nullable=False),
    Column("held", Text, nullable=False),
    Column("at", Double, nullable=False),
    Index("drill_results_by_place", "cluster", "namespace", "at"),
)

outbox = Table(
    "outbox",
    metadata,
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

jobs = Table(
    "jobs",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("subject", Integer, primary_key=True),
    Column("due_at", Double, nullable=False),
    Column("queue", Text, nullable=False),
    Column("undo_at", Double),
    Column("holder", Text),
    Column("leased_until", Double, nullable=False),
    Column("again", Boolean, nullable=False),
    Column("failures", Integer, nullable=False),
    Index("jobs_by_time", "due_at"),
)

memos = Table(
    "memos",
    metadata,
    Column("key", Text, primary_key=True),
    Column("value", Text, nullable=False),
    Column("expires_at", Double, nullable=False),
    Index("memos_by_expiry", "expires_at"),
)

switches = Table(
    "switches",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

breakers = Table(
    "breakers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("state", Text, nullable=False),
    Column("failures", Integer, nullable=False),
    Column("wasted_tokens", Integer, nullable=False),
    Column("until", Double, nullable=False),
    Column("trips", Integer, nullable=False),
)

model_calls = Table(
    "model_calls",
    metadata,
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

schedules = Table(
    "schedules",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("deleted", Boolean, nullable=False),
    Column("body", Text, nullable=False),
)

heartbeats = Table(
    "heartbeats",
    metadata,
    Column("job", Text, primary_key=True),
    Column("expected_since", Double, nullable=False),
    Column("ran_at", Double, nullable=False),
    Column("succeeded_at", Double, nullable=False),
    Column("reported", Text, nullable=False),
)

incidents = Table(
    "incidents",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("likeness", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("alert_group", Text),
    Column("body", Text),  # none once it is forgotten
    Index("incidents_by_likeness", "likeness"),
    Index("incidents_by_state", "state"),
    Index("incidents_by_group", "alert_group", "number"),
)

outcomes = Table(
    "outcomes",
    metadata,
    Column("topic", Text, primary_key=True),  # a service and a kind of trouble
    Column("action", Text, primary_key=True),
    Column("result", Text, primary_key=True),
    Column("incident", Integer, primary_key=True),
    Column("synthetic", Integer, nullable=False),
    Index("outcomes_by_incident", "incident"),
)

tallies = Table(
    "tallies",
    metadata,
    Column("topic", Text, primary_key=True),
    Column("action", Text, primary_key=True),
    Column("result", Text, primary_key=True),
    Column("incidents", Integer, nullable=False),
    Column("synthetic", Integer, nullable=False),
)

traces = Table(
    "traces",
    metadata,
    Column("task", Integer, primary_key=True),
    Column("id", Integer, primary_key=True),
    Column("at", Double, nullable=False),
    Column("kind", Text, nullable=False),
    Column("body", Text, nullable=False),
    Index("traces_by_age", "kind", "at"),
)

candidates = Table(
    "candidates",
    metadata,
    Column("version", Text, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("stage", Integer, nullable=False),
    Column("since", Double, nullable=False),
)

trials = Table(
    "trials",
    metadata,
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

tokens = Table(
    "tokens",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("staff", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("hash", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("expires_at", Double),
    Column("revoked_at", Double),
    UniqueConstraint("hash", name="tokens_by_hash"),
)

journal = Table(
    "journal",
    metadata,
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

releases = Table(
    "releases",
    metadata,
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

audit = Table(
    "audit",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("at", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("staff", Text, nullable=False),
    Column("task", Text, nullable=False),
    Column("details", Text, nullable=False),
    Column("hash", Text, nullable=False),
    Index("audit_by_task", "task"),
)
