from models.items import items
from models.schema import declared
from pipeline.admin.care import inventory


def test_erasure_accounts_for_every_table():
    """A new table must go with its item, or be listed in `pipeline/admin/care/inventory.py`."""
    going, owners = {"items"}, [items]
    while owners:
        owned = inventory.owned_by(owners.pop())
        going |= {table.name for table in owned}
        owners += owned
    listed = [*inventory.SEARCHED, *(name for names in inventory.LEFT_ALONE.values() for name in names)]
    assert sorted([*going, *listed]) == sorted(declared().tables)


def test_a_purge_accounts_for_every_column_of_an_item():
    set_apart = {"reason", "purged_at", "message_id"}
    assert {*inventory.ITEM_KEEPS, *inventory.ITEM_BLANKS, *set_apart} == set(items.c.keys())


def test_every_column_that_names_a_blob_keeps_it_alive():
    naming = {each for table in declared().sorted_tables for each in table.c if each.name.endswith(("blob", "sha256"))}
    assert naming == set(inventory.BLOB_COLUMNS)
