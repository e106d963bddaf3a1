"""Fills a database with copies of the items that it holds, which is quicker than sending that many mails."""

from sqlalchemy import text

from models.schema import declared

#: For each table, the columns that must differ in copy number `n`. Serial ids are left to Postgres.
ITEM, DOCUMENT = "left(md5(n || item_id), 24)", "md5(n || {0}) || md5({0} || n)"
COPIED = {
    "items": {"id": ITEM.replace("item_id", "id"), "message_id": "n || message_id"},
    "receipts": {"item_id": ITEM},
    "messages": {"item_id": ITEM},
    "documents": {"item_id": ITEM, "id": DOCUMENT.format("id"), "sha256": DOCUMENT.format("sha256")},
    "classifications": {"item_id": ITEM},
    "decisions": {"item_id": ITEM},
    "events": {"item_id": ITEM, "id": "'evt_' || md5(n || id)"},
    "bills": {"number": "n || 'X' || number"},
    "search_entries": {"item_id": ITEM},
    "jobs": {"item_id": ITEM},
}
REST = """
INSERT INTO attempts (job_id, attempt, stage, outcome, correlation_id, versions, started_at)
SELECT id, 1, stage, 'done', item_id, '{}', started_at FROM jobs ON CONFLICT DO NOTHING;
INSERT INTO records (kind, reference, folded, parties, attributes)
SELECT 'order', 'PO-' || n, 'po-' || n, '["kiln.example"]', '{}' FROM generate_series(100000, 99999 + :count) AS n;
INSERT INTO record_keys SELECT replace(reference, '-', ''), id, reference, false FROM records ON CONFLICT DO NOTHING;
VACUUM ANALYZE;
CHECKPOINT
"""


def fill(engine, count):
    with engine.begin() as connection:
        copies = count // connection.scalar(text("SELECT count(*) FROM items"))
        for table, changed in COPIED.items():
            names = [each.name for each in declared().tables[table].c if not (each.identity or each.computed)]
            values = ", ".join(changed.get(name, name) for name in names)
            source = f"{table}, generate_series(1, {copies}) AS n"
            connection.execute(text(f"INSERT INTO {table} ({', '.join(names)}) SELECT {values} FROM {source}"))
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        for statement in REST.split(";"):
            connection.execute(text(statement), {"count": count})
