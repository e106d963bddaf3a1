"""Times Records and Attention with many records stored: `python -m tests.bench.book [--records 100000]`.

The records, their sent mail and their news are generated in Postgres. The book is then made from them, as after an
upgrade, and the pages are fetched from a real `postroom web`.
"""

import os
import sys
import tempfile
import time

import click
from sqlalchemy import text

from ops.session import connect
from pipeline.core.settings.load import load_settings
from pipeline.review.accounts import Role
from pipeline.review.accounts.users import add_user
from tests.bench.console import slowest_of

TARGET_SECONDS = 0.3
PAGES = {
    "attention": "/attention",
    "attention, all that are late": "/attention?kind=late",
    "attention, one party": "/attention?party=supplier20.",
    "records": "/records",
    "records, page 500": "/records?page=499",
    "records, by reference": "/records?sort=reference&down=yes",
    "records, by promised date": "/records?sort=promised",
    "records, by party": "/records?sort=party",
    "records, one stage by value": "/records?stage=received&sort=ordered&down=yes",
    "records, one party": "/records?party=supplier17.",
    "records, an attribute's value": "/records?attribute=buyer&value=buyer7",
    "records, by an attribute": "/records?attribute=buyer&sort=attribute",
    "records, a typed reference": "/records?q=PO-000777",
    "one record": "/record?reference=PO-000777",
}

# Orders of two lines over three years, each with our mail. One in ten has not all come, and one in fifty has no answer.
_FILL = (
    """INSERT INTO records (kind, reference, folded, parties, attributes, lines)
    SELECT 'order', 'PO-' || lpad(n::text, 6, '0'), 'po-' || lpad(n::text, 6, '0'),
        jsonb_build_array('supplier:supplier' || n % 400 || '.example'),
        jsonb_build_object('currency', 'EUR', 'buyer', 'buyer' || n % 20),
        (SELECT jsonb_agg(jsonb_build_object('line', line::text, 'code', 'MUG-' || line, 'quantity', '40',
            'description', 'Stoneware mug', 'unit_price', (1 + n % 90)::text,
            'due_date', (current_date + 30 - n % 1100)::text, 'received', CASE n % 10 WHEN 0 THEN '0' ELSE '40' END))
        FROM generate_series(1, 2) AS line)
    FROM generate_series(1, :records) AS n""",
    "INSERT INTO record_keys SELECT replace(reference, '-', ''), id, reference, false FROM records",
    """INSERT INTO sent_mails (message_id, record_id, template, recipients, sent_at)
    SELECT id || '@ours.example', id, 'purchase_order', 'sales@supplier' || id % 400 || '.example',
        now() - (1 + id % 1100) * interval '1 day' FROM records""",
    """INSERT INTO items (id, key, format, blob, sender, sent_at, state, category)
    SELECT left(md5(message_id), 24), message_id, 'eml', '', recipients, sent_at + interval '1 day', 'done',
        'order_confirmation' FROM sent_mails WHERE record_id % 50 > 0""",
    """INSERT INTO decisions (item_id, topic, name, state, payload, record_id, confidence, band, evidence, version,
        event_id, written_at, author)
    SELECT id, 'mail', 'order.confirmed', 'published', jsonb_build_object('ship_date', sent_at::date + 28),
        split_part(key, '@', 1)::int, 1, 'high', '', '', 'evt_' || md5(id), sent_at, sender FROM items""",
    "ANALYZE",
)


@click.command()
@click.option("--records", type=click.IntRange(min=1000), default=100_000, show_default=True)
def main(records: int) -> None:
    """Exit 1 if the median time of a page is over 0.3 seconds."""
    password = os.urandom(12).hex()
    with tempfile.TemporaryDirectory() as folder, connect(load_settings({"POSTROOM_HOME": folder})) as session:
        with session.runtime.reading() as connection:
            for statement in _FILL:
                connection.execute(text(statement), {"records": records})
            add_user(connection, "bench", Role.REVIEWER, password, by="bench")
            began, used = time.monotonic(), time.process_time()
            session.runtime.keeper.catch_up()
            took = (
                f"{time.monotonic() - began:.0f} s, with {time.process_time() - used:.0f} s of its own processor time"
            )
            connection.execute(text("VACUUM ANALYZE"))
        click.echo(f"The book of {records:,} records was made in {took}.")
        slowest = slowest_of(PAGES, session.runtime.settings.home, password, '<li class="row', "<tr><td>")
    sys.exit(slowest > TARGET_SECONDS)


if __name__ == "__main__":
    main()
