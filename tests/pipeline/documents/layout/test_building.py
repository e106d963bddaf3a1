from pipeline.documents.layout import lay_out
from pipeline.item.content import Content, Page, Word
from tests.support.papers import doubts, page, read, workbook


def texts(*words, ocr=False):
    layout = lay_out(Content("", (Page(595, 842, words, ocr=ocr),)))
    return [[cell.text for cell in row] for row in layout.rows]


def test_words_are_put_in_rows_and_cells_whatever_the_order_in_which_they_were_drawn():
    words = page("Invoice no      17\nDue date        today").words
    assert texts(*reversed(words)) == [["Invoice no", "17"], ["Due date", "today"]]


def test_print_that_runs_up_the_margin_is_left_out():
    margin = (Word("Registered", 10, 20, 18, 70), Word("in", 10, 30, 18, 38))
    assert texts(*page("Total  5.00").words, *margin) == [["Total", "5.00"]]


def test_ligatures_soft_hyphens_and_full_width_forms_become_plain():
    assert texts(*page("ﬁnal  A\u00ad17  ＮＯ：１").words) == [["final", "A-17", "NO:1"]]


def test_a_scans_short_letters_stay_on_their_line():
    words = (Word("Pay", 10, 10, 28, 20), Word("a", 31, 12, 35, 18), Word("deposit", 38, 10, 70, 20))
    assert texts(*words, ocr=True) == [["Pay a deposit"]]


def test_a_value_in_larger_type_is_still_beside_its_label():
    words = (Word("Total", 10, 20, 35, 30), Word("$5.00", 90, 6, 150, 32))
    layout = lay_out(Content("", (Page(595, 842, words),)))
    label = next(cell for cell in layout.cells() if cell.text == "Total")
    assert [cell.text for cell in layout.right_of(label)] == ["$5.00"]


def test_a_letter_with_a_table_in_it_is_read_whole():
    table = workbook(Table="Item|Amount\nLamp|8.00")
    letter = Content(f"INVOICE\n{table.text}", sheets=table.sheets)
    assert [cell.text for cell in lay_out(letter).cells()] == ["INVOICE", "Item", "Amount", "Lamp", "8.00"]


def test_an_invoice_that_is_too_long_to_read_goes_to_a_person():
    assert "length" in doubts(read(Content("Invoice no: 1\nTotal  5.00\n" + "x\n" * 10_000)))
