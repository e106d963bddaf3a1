import pytest
from pydantic import ValidationError

from pipeline.core.settings.documents import DocumentSettings
from tests.support.einvoices import ubl
from tests.support.papers import doubts, printed, read, values, workbook

REPORT = """
    !SERVICE REPORT
    Report no: S-118
    Date: 04.03.2026
    Supplier code: V-100
    Order no: PO-7788
    Plant tag: PUMP-07
    Running hours: 1,250
    Next visit: 4 September 2026"""
LABELS = {"device_id": ["Plant tag"], "hours": ["Running hours"], "next_visit": ["Next visit"]}
SHEET = """
    Packing list for March||
    ||
    Item|Qty|Packed on
    Lamp|400|04/03/2026
    ||
    Shade|1,200|05/03/2026
    Total|1600 pcs|"""
COLUMNS = {"item": "text", "QTY": "integer", "Packed on": "date"}


def report(**controls):
    types = {"service_report": {"labels": LABELS, **controls}}
    return read(REPORT, "service_report", types=types, records=["PO-7788"], sent_on="2026-03-20")


def sheet(text=SHEET, encoding="utf-8", **controls):
    return doubts(read(workbook(encoding, Cartons=text), "packing_list", types={"packing_list": controls}))


def test_the_users_labels_make_fields_of_their_types():
    reading = report(field_types={"hours": "integer", "next_visit": "date"})
    assert values(reading, "device_id", "hours", "next_visit") == ("PUMP-07", "1250", "2026-09-04")


def test_a_document_that_meets_every_control_is_accepted():
    reading = report(
        required_fields=["device_id"],
        known_values={"supplier_code": ["v100"], "device_id": ["PUMP-07", "PUMP-08"]},
        known_records=["order_reference"],
        date_formats=["DD.MM.YYYY"],
        max_days_old=16,
        earliest="2026-03-04",
        latest="2026-03-04",
    )
    assert not doubts(reading)
    assert {"required_fields", "known_values", "known_records", "date_formats"} < {
        each.control for each in reading.findings
    }


@pytest.mark.parametrize(
    ("controls", "control", "cause"),
    [
        ({"required_fields": ["customer_code"]}, "required_fields", "customer code"),
        ({"known_values": {"device_id": ["PUMP-7"]}}, "known_values", "PUMP-07"),
        ({"known_values": {"customer_code": ["C-1"]}}, "known_values", "missing"),
        ({"known_records": ["device_id"]}, "known_records", "PUMP-07"),
        ({"field_types": {"supplier_code": "integer"}}, "field_types", "V-100"),
        ({"date_formats": ["YYYY-MM-DD", "DD MMM YYYY"]}, "date_formats", "04.03.2026"),
        ({"max_days_old": 15}, "plausible_date", "16 days"),
        ({"earliest": "2026-03-05"}, "plausible_date", "before 2026-03-05"),
        ({"latest": "2026-03-03"}, "plausible_date", "after 2026-03-03"),
    ],
)
def test_a_document_that_fails_a_control_goes_to_a_person_with_the_cause(controls, control, cause):
    assert cause in doubts(report(**controls))[control]


def test_a_window_of_dates_is_not_passed_by_giving_no_date():
    assert "plausible_date" in doubts(
        read("Report no: S-1", "service_report", types={"service_report": {"max_days_old": 9}})
    )


def test_controls_hold_for_their_own_type_only_and_for_xml_too():
    types = {"invoice": {"known_records": ["order_reference"]}}
    assert not doubts(read(REPORT, "service_report", types=types))
    assert "known_records" in doubts(read(printed(xml=(ubl(),)), types=types))


def test_a_sheet_with_titles_gaps_and_a_row_of_totals_meets_its_controls():
    assert not sheet(worksheets=["cartons"], columns=COLUMNS, date_formats=["DD/MM/YYYY"], encodings=["UTF8"])


@pytest.mark.parametrize(
    ("options", "control", "cause"),
    [
        ({"encoding": None, "worksheets": ["Summary"]}, "worksheets", "Summary"),
        ({"columns": {**COLUMNS, "Weight": "number"}}, "columns", "Weight"),
        ({"text": SHEET.replace("400", "4.5"), "columns": COLUMNS}, "columns", "Row 4 has “4.5”"),
        ({"text": SHEET.replace("05/03", "31/02"), "columns": COLUMNS}, "columns", "Row 6"),
        ({"columns": COLUMNS, "date_formats": ["YYYY-MM-DD"]}, "columns", "04/03/2026"),
        ({"text": SHEET + "é", "encoding": "cp1252", "encodings": ["utf-8"]}, "encoding", "cp1252"),
        ({"encoding": "utf-16", "encodings": ["utf-8"]}, "encoding", "utf-16"),
    ],
)
def test_a_sheet_that_fails_a_control_goes_to_a_person_with_the_cause(options, control, cause):
    assert cause in sheet(**options)[control]


def test_a_workbooks_date_cells_meet_any_format():
    dated = SHEET.replace("04/03/2026", "2026-03-04")
    assert not sheet(dated, None, columns=COLUMNS, date_formats=["DD/MM/YYYY"])


@pytest.mark.parametrize(
    ("controls", "cause"),
    [
        ({"date_formats": ["%d/%m/%Y"]}, "DD/MM/YYYY"),
        ({"date_formats": ["DD/DD/YYYY"]}, "one each"),
        ({"encodings": ["utf-9"]}, "not a character encoding"),
        ({"earliest": "2026-02-01", "latest": "2026-01-01"}, "no date would pass"),
        ({"columns": {"Qty": "int"}}, "integer"),
    ],
)
def test_a_wrong_control_is_refused_with_its_cause(controls, cause):
    with pytest.raises(ValidationError, match=cause):
        DocumentSettings(types={"invoice": controls})
