import pytest
from sqlalchemy import text

from models import schema
from pipeline.core import database
from pipeline.core.errors import SetupError

CATALOGUE = """
SELECT concat_ws(' ', table_name, column_name, udt_name, is_nullable, column_default, generation_expression)
FROM information_schema.columns WHERE table_schema = 'public'
UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
UNION ALL SELECT concat_ws(' ', conrelid::regclass, conname, pg_get_constraintdef(oid))
FROM pg_constraint WHERE connamespace = 'public'::regnamespace
"""


def described(connection):
    return {line for line in connection.scalars(text(CATALOGUE)) if schema.VERSION_TABLE not in line}


def test_the_migrations_produce_the_declared_schema(empty_office, new_database):
    declared = database.create(new_database("template0"))
    with empty_office.engine.connect() as migrated, declared.begin() as created:
        schema.declared().create_all(created)
        assert described(migrated) == described(created)
    declared.dispose()


def test_a_database_from_a_newer_version_is_refused(empty_office):
    empty_office.execute(text(f"UPDATE {schema.VERSION_TABLE} SET version_num = '9999'"))
    with pytest.raises(SetupError, match="newer postroom"):
        database.prepare(empty_office.engine)
