"""Alembic's entry point. It runs in the transaction of the connection that it is given."""

from alembic import context

from models.schema import VERSION_TABLE, declared

context.configure(
    connection=context.config.attributes["connection"], target_metadata=declared(), version_table=VERSION_TABLE
)
with context.begin_transaction():
    context.run_migrations()
