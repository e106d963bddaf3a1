import pytest
from sqlalchemy import select

from models.records import records
from pipeline.core.errors import SetupError
from pipeline.item.parties import Party, standing_of

CLEAN = """kind,reference,parent,aliases,parties,Note
order,PO-1001,,Müller-77;X-9,a.example,Größe für Köln
lot,LOT-1,PO-1001,,,
"""


def stored(office):
    columns = records.c["kind", "reference", "aliases", "parties", "attributes"]
    return office.query(select(*columns, records.c.parent_id.is_not(None)).order_by(records.c.reference))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("Müller-77;X-9", '"Müller-77|X-9"').replace(",", ";").replace("|", ";"),
        "Open orders,,,\n\n" + CLEAN.replace("\nlot", "\n,,,,,\n\nlot"),
        CLEAN.replace("kind,reference", "KIND , Reference")
        .replace("order,", "Order,")
        .replace("a.example", "A.Example"),
    ],
    ids=["excel", "windows-1252", "utf-16 tabs", "semicolons", "title and empty rows", "letter case"],
)
def test_a_table_reads_the_same_however_it_was_saved(empty_office, saved):
    assert empty_office.import_records(saved).added == 2
    assert stored(empty_office) == [
        ("lot", "LOT-1", [], [], {}, True),
        ("order", "PO-1001", ["Müller-77", "X-9"], ["a.example"], {"Note": "Größe für Köln"}, False),
    ]


def test_an_import_updates_what_it_names_and_keeps_the_rest(empty_office):
    empty_office.import_records(CLEAN)
    assert empty_office.import_records(CLEAN).unchanged == 2
    assert empty_office.import_records("kind,reference,parties\norder,PO-1001,b.example\n").updated == 1
    assert stored(empty_office)[1][2:4] == (["Müller-77", "X-9"], ["b.example"])


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("order,,,,", "line 3: its reference is empty"),
        ("lot,LOT-9,PO-404,,", "line 3: its parent 'PO-404'"),
        ("lot,LOT-9,LOT-9,,", "line 3: 'LOT-9' would be its own ancestor"),
        ("order,PO-2,,,not a domain", "line 3: the party 'not a domain'"),
        ("order,4.50001E+11,,,", "line 3: .* a spreadsheet has rounded"),
        ("lot,PO-1,,,", "line 3: it repeats line 2"),
        ('order,"PO-2,,,\norder,PO-3,,,', "line 3: a quote is opened"),
    ],
)
def test_a_bad_row_is_named_by_its_line_and_nothing_changes(empty_office, row, fault):
    with pytest.raises(SetupError, match=fault):
        empty_office.import_records(f"kind,reference,parent,aliases,parties\norder,PO-1,,,\n{row}\n")
    assert stored(empty_office) == []


def test_sent_mail_about_an_unknown_record_is_refused(office):
    with pytest.raises(SetupError, match="line 2: no record has the reference 'PO-404'"):
        office.import_sent("message_id,template,reference,to\n<a@ours.example>,,PO-404,\n")


@pytest.mark.parametrize(
    ("address", "is_party", "roles"),
    [
        ("a@kiln.example", True, {"supplier"}),
        ("a@mail.kiln.example", True, {"supplier"}),
        ("qa@kiln.example", True, {"lab"}),
        ("a@notkiln.example", False, set()),
        ("a@kiln.example.evil.example", False, set()),
        (None, False, set()),
    ],
)
def test_the_entry_that_names_a_sender_most_closely_gives_its_role(address, is_party, roles):
    standing = standing_of(address, map(Party.parse, ["supplier:kiln.example", "lab:qa@kiln.example"]))
    assert (standing.is_party, standing.roles) == (is_party, roles)


@pytest.mark.parametrize("title", ["Party", "parites", "alias", "parents"])
def test_a_misspelt_column_is_refused(empty_office, title):
    with pytest.raises(SetupError, match=f"'{title}' may be (parties|aliases|parent)"):
        empty_office.import_records(f"kind,reference,payment,{title}\norder,PO-1,,a.example\n")


def test_a_short_row_clears_nothing(empty_office):
    empty_office.import_records(CLEAN)
    assert empty_office.import_records("kind,reference,parent,aliases,parties\norder,PO-1001\n").unchanged == 1
