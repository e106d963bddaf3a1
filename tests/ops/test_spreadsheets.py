import io

from openpyxl import load_workbook

from ops.spreadsheets import write_xlsx
from tests.support import post


def test_a_workbook_keeps_the_values_that_have_no_column_of_their_own(office):
    result = office.process(post.invoice_mail())
    result["documents"][0]["fields"] = {"number": "T-4", "worker": "Ann", "lines": [{"day": "Monday", "hours": "7.5"}]}
    write_xlsx([result], out := io.BytesIO())
    book = load_workbook(out)
    others = [[row[-1] for row in book[title].values] for title in ("Documents", "Lines")]
    assert others == [["other", "worker Ann"], ["other", "day Monday, hours 7.5"]]
