from alembic import context

# The caller's transaction holds the write lock, so two starts cannot migrate at once.
context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
