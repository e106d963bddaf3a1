import pytest

from handlers.kit import ActionSpec, DocumentSpec, Field, Handler, Unsure
from pipeline.core.errors import SetupError
from pipeline.core.settings.documents import DocumentSettings
from pipeline.documents.declared import DocumentTypes
from pipeline.documents.doctypes import SURE_TYPE, split_pages
from pipeline.item.content import Content
from pipeline.meaning.registry import load_handlers
from tests.support.meaning import HANDLERS
from tests.support.papers import Model, doubts, invoice, lines, printed, read, typed, values, workbook

TENANCY = DocumentSpec(
    "tenancy_agreement",
    titles=("Tenancy agreement", "Mietvertrag"),
    fields=(
        Field("number", "reference", labels=("Agreement no",)),
        Field("tenant", labels=("Tenant", "Tenant name", "Mieter"), required=True),
        Field("rent", "amount", labels=("Rent", "Monthly rent", "Miete"), required=True),
        Field("deposit", "amount"),
        Field("months", "integer", labels=("Term",)),
        Field("starts", "date", labels=("Start date", "Mietbeginn")),
        Field("currency", "currency"),
    ),
)
TIMESHEET = DocumentSpec(
    "timesheet",
    fields=(Field("worker", labels=("Employee",), required=True), Field("total", "number", labels=("Total",))),
    lines=(
        Field("day", "date", labels=("Date",), required=True),
        Field("task"),
        Field("hours", "number", required=True),
    ),
)
DELIVERY = DocumentSpec(
    "delivery_note",
    fields=(Field("number", required=True), Field("issue_date"), Field("order_reference")),
    lines=(Field("code"), Field("description"), Field("quantity", "integer", required=True), Field("batch")),
)
ORDER = DocumentSpec(
    "purchase_order",
    fields=(Field("number", required=True), Field("total"), Field("wanted", "date", labels=("Deliver by",))),
    lines=(Field("description"), Field("quantity", required=True), Field("amount"), Field("colour")),
    uses=("order",),
)


def declaring(*specs, beside=()):
    class Own(Handler):
        category, description, actions, document_specs = "own", "Ours.", (ActionSpec("own.came"),), specs

        def resolve(self, mail, router):
            return Unsure("")

    return DocumentTypes([*beside, Own()])


TYPES = declaring(TENANCY, TIMESHEET, DELIVERY, beside=HANDLERS.values())
LEASES = {
    "beside": """
        !TENANCY AGREEMENT

        Agreement no: TA-17          Start date: 1 May 2026
        Tenant:         Ada Quill
        Monthly rent:   £1,250.00 per month
        Deposit:
        Term:           12 months
        Rent review in May of each year
        Tenant obligations
        Tenant: __________           Date: __________""",
    "under": """
        !Residential Tenancy Agreement

        Agreement no.     Tenant name      Start date       Rent (GBP)     Term
        TA-17             Ada Quill        01.05.2026       1250.00        12""",
    "in one line": """
        !Tenancy agreement no. TA-17

        1. Tenant: Ada Quill; Rent: GBP 1,250.00
        2. Start date - 2026-05-01 Term: 12
        Previous rent: GBP 900.00""",
    "a sheet": workbook(
        Lease="Tenancy agreement\n\nAgreement no|TA-17\nTenant|Ada Quill\nAgent|Moss\nRent|1250\nDeposit|\n"
        "Pets|2\nCurrency|GBP\nStart date|2026-05-01\nTerm|12"
    ),
    "a list": workbook(
        Sheet1="TENANCY AGREEMENT\nAgreement no|Tenant|Agent|Rent|Start date|Term|Currency\n"
        "TA-17|Ada Quill|Moss|1250.00|2026-05-01|12|GBP"
    ),
}
HOURS = {
    "printed": """
        !TIMESHEET

        Employee: Ada Quill

        Date           Site      Task                     Hours
                                                          worked
        2 March 2026   Leeds     Wiring of the            7.5
                                 second floor
        3 March 2026   York      Total refit              8
        Total                                             15.5

        Signed: A. Quill         4 March 2026""",
    "typed": Content(
        "Timesheet for March\nEmployee: Ada Quill\nTotal: 15,5\n\n| Date | Task | Hours |\n|---|---|---|\n"
        "| 02.03.2026 | Wiring of the second floor | 7,5 |\n| 03.03.2026 | Total refit | 8 h |"
    ),
    "two pages": printed(
        "!Timesheet\n\nEmployee: Ada Quill\n\nHours   Date         Task\n"
        "7.5     2026-03-02   Wiring of the second floor"
        "\n\n\n\n\nMoss Ltd             Page 1 of 2",
        "Hours   Date         Task\n8       2026-03-03   Total refit\n\nTotal: 15.5",
    ),
    "a sheet": workbook(
        March="Weekly time sheet\nEmployee|Ada Quill\n\nDATE|task|Hours (net)\n"
        "2026-03-02|Wiring of the second floor|7.5\n"
        "\n2026-03-03|Total refit|8\n|Total|15.5"
    ),
}


@pytest.mark.parametrize("layout", LEASES)
def test_a_declared_type_is_recognised_and_read_by_its_labels(layout):
    typing, reading = typed(LEASES[layout], declared=TYPES), read(LEASES[layout], "tenancy_agreement", declared=TYPES)
    assert (typing.type, typing.confidence >= SURE_TYPE, doubts(reading)) == ("tenancy_agreement", True, {})
    number, tenant, rent, *rest = values(reading, *(field.name for field in TENANCY.fields))
    assert (number, tenant, float(rent), rest) == ("TA-17", "Ada Quill", 1250, [None, "12", "2026-05-01", "GBP"])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Deposit: 100.00", "required_fields"),
        ("Rent: to be agreed", "field_kinds"),
        ("Rent: 900.00 - 950.00", "field_kinds"),
        ("Rent: 900\nDeposit: 5 weeks' rent", "field_kinds"),
        ("Rent: 900\nTerm: 1.5", "field_kinds"),
        ("Rent: 900\nTerm: 1 year 6 months", "field_kinds"),
        ("Rent: 900\nStart date: 31 February 2026", "field_kinds"),
        ("Rent: 900\nStart date: 03/04/2026", "date_format"),
        ("Rent: 900\nMonthly rent: 950", "rent"),
    ],
)
def test_a_value_that_is_missing_unfit_or_unclear_is_a_doubt(text, reason):
    assert reason in doubts(
        read(f"!Tenancy agreement\n\nTenant: Ada Quill\n{text}", "tenancy_agreement", declared=TYPES)
    )


def test_a_value_may_run_over_lines_and_a_clause_s_prose_is_none():
    text = "Tenant:   Ada Quill\n          and Bo Lark\nRent:     950\n\n2. Deposit\nThe deposit is held in a scheme."
    reading = read(text, "tenancy_agreement", declared=TYPES)
    assert (values(reading, "tenant", "deposit"), doubts(reading)) == (("Ada Quill and Bo Lark", None), {})


@pytest.mark.parametrize("title", ["Termination of tenancy agreement", "TENANCY AGREEMENT RENEWAL"])
def test_a_document_about_one_of_a_declared_type_is_not_surely_one(title):
    assert typed(f"!{title}\n\nTenant: Ada Quill\nRent: 950.00", declared=TYPES).confidence < SURE_TYPE


def test_a_smudged_value_is_a_doubt():
    scan = printed("!Mietvertrag\n\nMieter: Ada Quill\nMiete: 1.250,00 €", scanned=True, smudged=("1.250,00",))
    reading = read(scan, "tenancy_agreement", declared=TYPES)
    assert (values(reading, "rent", "currency"), list(doubts(reading))) == (("1250.00", "EUR"), ["legible"])


@pytest.mark.parametrize("layout", HOURS)
def test_line_items_are_read_by_their_headings(layout):
    typing, reading = typed(HOURS[layout], declared=TYPES), read(HOURS[layout], "timesheet", declared=TYPES)
    assert (typing.type, typing.confidence >= SURE_TYPE, doubts(reading)) == ("timesheet", True, {})
    assert values(reading, "worker", "total") == ("Ada Quill", "15.5")
    assert lines(reading, "day", "task", "hours") == [
        ("2026-03-02", "Wiring of the second floor", "7.5"),
        ("2026-03-03", "Total refit", "8"),
    ]


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ("", "required_fields"),
        ("Date|Task|Hours\n2026-03-02|Wiring|", "required_fields"),
        ("Date|Task|Hours\n2026-03-02|Wiring|8\n2026-03-03|Wiring|all day", "field_kinds"),
        ("Date|Task|Day hours|Night hours\n2026-03-02|Wiring|8|2", "lines"),
    ],
)
def test_a_line_that_is_missing_unfit_or_unclear_is_a_doubt(table, reason):
    assert reason in doubts(read(workbook(A=f"Employee|Ada Quill\n\n{table}"), "timesheet", declared=TYPES))


def test_the_names_that_the_engine_knows_need_no_labels():
    note = """
        !DELIVERY NOTE

        Delivery note no: DN-88       Date: 2 March 2026
        Your order: PO-4471           Gross weight: 80 kg, 4 cartons

        Item no    Description        Qty     Batch
        B-10       Hex bolts          200     L77
        N-4        Nuts               50

        Received in good order     Signature"""
    typing, reading = typed(note, declared=TYPES), read(note, "delivery_note", declared=TYPES)
    assert (typing.type, typing.confidence >= SURE_TYPE, doubts(reading)) == ("delivery_note", True, {})
    assert values(reading, "number", "issue_date", "order_reference") == ("DN-88", "2026-03-02", "PO-4471")
    assert lines(reading, "code", "quantity", "batch") == [("B-10", "200", "L77"), ("N-4", "50", None)]
    assert typed(note).type == "other"


def test_a_file_s_name_and_its_columns_type_a_sheet_with_no_title():
    sheet = workbook(A="Date|Task|Hours\n2026-03-02|Wiring|8")
    assert typed(sheet, declared=TYPES).confidence < SURE_TYPE
    typing = typed(sheet, "Timesheet_wk10.csv", "My timesheet is attached", declared=TYPES)
    assert (typing.type, typing.confidence >= SURE_TYPE) == ("timesheet", True)


def test_an_invoice_that_quotes_a_declared_type_is_still_an_invoice():
    bill = invoice(head="Invoice no: A-1001\nDelivery note no: DN-88\nTenant: Ada Quill\nDate: 2 March 2026")
    assert (typed(bill, declared=TYPES).type, typed(bill, declared=TYPES).confidence) == (
        "invoice",
        typed(bill).confidence,
    )
    assert typed("!DELIVERY NOTE / INVOICE\n\nInvoice no: A-1", declared=TYPES).type == "invoice"


def test_a_scan_is_split_at_a_declared_title():
    assert split_pages(printed("!INVOICE\n\nInvoice no: A-1", LEASES["beside"]), TYPES) == [range(1), range(1, 2)]


def test_a_hosted_model_proposes_a_declared_type_and_points_at_its_fields():
    text = "Moss lets the flat to Ada Quill for 950.00 a month."
    model = Model({"type": "tenancy_agreement", "quote": "lets the flat"})
    assert (typed(text, model=model, declared=TYPES).type, "Mietvertrag" in model.asked[0][1]) == (TENANCY.name, True)
    model = Model({"fields": [{"name": "tenant", "value": "Ada Quill"}, {"name": "rent", "value": "950"}]})
    reading = read(text, "tenancy_agreement", model=model, declared=TYPES)
    assert (values(reading, "tenant", "rent"), list(doubts(reading))) == (("Ada Quill", "950.00"), ["model"])


@pytest.mark.parametrize("beside", [(), HANDLERS.values()], ids=["alone", "with procurement"])
def test_two_packs_may_both_declare_a_type(beside):
    types = declaring(ORDER, beside=beside)
    order = """
        !BESTELLUNG

        Bestellung Nr. 4471       Deliver by: 9 March 2026

        Description     Colour     Qty     Unit price     Amount
        Chair           Red        4       25.00          100.00
        Total                                             100.00"""
    reading = read(order, "purchase_order", declared=types)
    assert (typed(order, declared=types).type, doubts(reading)) == ("purchase_order", {})
    assert values(reading, "number", "total", "wanted") == ("4471", "100.00", "2026-03-09")
    assert lines(reading, "description", "colour", "quantity", "amount") == [("Chair", "Red", "4", "100.00")]


@pytest.mark.parametrize("caption", ["Net Total", "Nett amount", "Goods total"])
def test_a_row_of_sums_is_no_line_item_whatever_word_it_starts_with(caption):
    order = f"""
        Description     Colour     Qty     Unit price     Amount
        Chair           Red        4       25.00          100.00
                                   {caption:<23}100.00
                                   VAT 20%                 20.00
                                   Order Total            120.00"""
    reading = read(f"        Order no: 4471\n{order}", "purchase_order", declared=declaring(ORDER))
    assert (lines(reading, "description", "amount"), doubts(reading)) == ([("Chair", "100.00")], {})


@pytest.mark.parametrize(("headings", "codes"), [("Item no|Your code", "X-1|CH-7"), ("Your code|Item no", "CH-7|X-1")])
def test_a_declared_heading_wins_over_a_usual_one(headings, codes):
    spec = DocumentSpec("purchase_order", lines=(Field("code", labels=("Your code",)), Field("amount")))
    sheet = workbook(A=f"{headings}|Description|Qty|Unit price|Amount\n{codes}|Chair|4|25.00|100.00")
    assert lines(read(sheet, "purchase_order", declared=declaring(spec)), "code", "amount") == [("CH-7", "100.00")]


def test_a_type_that_no_handler_declares_is_unknown_and_not_other():
    none = DocumentTypes(())
    typing = typed(invoice(), declared=none)
    assert (typing.type, "No handler declares its type, invoice" in typing.evidence) == (None, True)
    assert typed("!PAYMENT REMINDER\n\nPlease pay.", declared=none).type == "other"


def test_settings_hold_for_a_declared_type():
    controls = {
        "labels": {"rent": ["Hire"]},
        "known_values": {"tenant": ["Bo Lark"]},
        "required_fields": ["issue_date"],
    }
    settings = DocumentSettings(types={"tenancy_agreement": controls})
    TYPES.check(settings)
    text = "Date: 2 March 2026\nTenant: Ada Quill\nHire: 1.250,00"
    reading = read(text, TENANCY.name, declared=TYPES, types=settings.types)
    assert (values(reading, "rent", "issue_date"), list(doubts(reading))) == (
        ("1250.00", "2026-03-02"),
        ["known_values"],
    )


@pytest.mark.parametrize(
    ("types", "message"),
    [
        ({"time_sheet": {}}, "documents.types.time_sheet: no loaded handler declares .* Did you mean timesheet"),
        ({"timesheet": {"required_fields": ["workr"]}}, "workr is not a field. Did you mean worker"),
        ({"invoice": {"required_fields": ["worker"]}}, "worker is not a field"),
    ],
)
def test_settings_for_what_nothing_declares_are_refused(types, message):
    with pytest.raises(SetupError, match=message):
        TYPES.check(DocumentSettings(types=types))


@pytest.mark.parametrize(
    ("specs", "message"),
    [
        ('DocumentSpec("lease")', "must be a tuple of DocumentSpec"),
        ('(DocumentSpec("Lease Form"),)', "lower-case"),
        ('(DocumentSpec("lease", titles="Lease"),)', "tuple of words"),
        ('(DocumentSpec("lease", uses=("magic",)),)', "'magic'"),
        ('(DocumentSpec("lease", fields=(Field("rent", "money"),)),)', "the kind of rent is 'money'"),
        ('(DocumentSpec("lease", fields=(Field("rent", labels="Rent"),)),)', "the labels of rent"),
        ('(DocumentSpec("lease", lines=(Field("a"), Field("a"))),)', "a twice"),
        ('(DocumentSpec("lease", fields=(Field("total", "date"),)),)', "total is always an amount"),
        ('(DocumentSpec("a", titles=("Lease",)), DocumentSpec("lease"))', "declared for two types"),
        ('tuple(DocumentSpec("a", fields=(Field("x", kind),)) for kind in ("date", "amount"))', "has two kinds"),
    ],
)
def test_a_bad_declaration_is_refused_with_its_file_s_name(tmp_path, specs, message):
    (tmp_path / "lettings.py").write_text(
        "from handlers.kit import *\n"
        "class Lettings(Handler):\n"
        "    category, description, actions = 'lettings', 'Leases.', (ActionSpec('lease.signed'),)\n"
        f"    document_specs = {specs}\n"
        "    def resolve(self, mail, router): ...\n"
    )
    with pytest.raises(SetupError, match=message) as refusal:
        DocumentTypes(load_handlers([tmp_path], ()).values())
    assert "lettings.py" in str(refusal.value)
