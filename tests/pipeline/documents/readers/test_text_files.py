import pytest

from tests.support.inspecting import finding, outcome

ROWS = (("Item", "Größe", "Price"), ("Mug, blue", "M", "12,50"), ("Jug", "", "£30"))


def rows_of(result):
    (sheet,) = result.content.sheets
    return sheet.rows


def as_csv(separator, ending="\n"):
    return "".join(separator.join(f'"{c}"' if separator in c else c for c in row) + ending for row in ROWS)


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_csv_reads_the_same_with_any_separator_and_line_end(inspect, separator, ending):
    assert rows_of(inspect(as_csv(separator, ending).encode(), "a.csv")) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_a_csv_reads_the_same_in_any_encoding(inspect, encoding):
    assert rows_of(inspect(as_csv(";").encode(encoding), "a.csv")) == ROWS


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Item,Price\nBolt,£12.00\n", "cp1252"),
        ("Total 12 €", "cp1252"),
        ("品名,数量,单价\n陶瓷杯,100,12.00\n", "gb18030"),
        ("品名,数量,単価\nマグカップ,100,1200\n", "cp932"),
        ("Наименование;Количество\nКружка;100\n", "cp1251"),
        ("Наименование;Количество\nКружка;100\n", "koi8-u"),
        ("Société Générale;Crédit\n", "mac-roman"),
        ("Müller;Größe\n", "cp850"),
        ("PO-1,Café Noir,José Peña\n", "cp1252"),
        ("Ilość;Wartość;Płatność przelewem\n", "iso8859-2"),
        ("Ilość;Wartość;Płatność przelewem\n", "cp1250"),
    ],
)
def test_a_legacy_encoding_is_recognised_and_reported(inspect, text, encoding):
    content = inspect(text.encode(encoding), "a.txt").content
    assert (content.text, content.encoding) == (text, encoding)


def test_half_a_character_does_not_garble_a_file_in_utf8(inspect):
    content = inspect("Größe;Prüfung\nMärz;Grü".encode()[:-1] + b"\n", "a.csv").content
    assert (content.sheets[0].rows, content.encoding) == ((("Größe", "Prüfung"), ("März", "Gr\ufffd")), "utf-8")


def test_a_file_may_declare_its_encoding_by_a_name_that_python_lacks(inspect):
    assert inspect('<?xml version="1.0" encoding="windows-874"?><a>ใบ</a>'.encode("cp874")).content.text == "ใบ"


def test_title_rows_and_excel_s_conventions_do_not_mislead(inspect):
    assert rows_of(inspect(f"Kiln Works, Ltd\n\n{as_csv(';')};;\n\x1a".encode(), "a.csv"))[2:] == ROWS
    assert rows_of(inspect(b'sep=;\r\na,b;="007";"two\r\nlines"\r\n', "a.csv")) == (("a,b", "007", "two\nlines"),)
    assert rows_of(inspect(b'Pipe 3/4",12\n', "a.csv")) == (('Pipe 3/4"', "12"),)


def test_a_quote_that_never_ends_is_doubted_and_swallows_no_rows(inspect):
    result = inspect(b'Item,Price\n"Mug,12\nJug,30\n', "a.csv")
    assert (*outcome(result), rows_of(result)[-1]) == ("review", "structure", ("Jug", "30"))


def test_text_is_safe_to_store(inspect):
    assert inspect(b"One\0 two\r\n").content.text == "One two\n"


@pytest.mark.parametrize(
    ("label", "encoding"),
    [("UTF-8", "utf-8-sig"), ("UTF-16", "utf-16"), ("UTF-16", "utf-8"), ("ISO-8859-1", "cp1252"), ("UTF-8", "cp1252")],
)
def test_xml_is_decoded_and_loses_its_prologue(inspect, label, encoding):
    source = '<a xmlns="urn:a"><b unit="C62">Größe &amp; 5 €</b><c id="PO-1"/></a>'
    data = f'\n<?xml version="1.0" encoding="{label}"?>\n<!DOCTYPE a SYSTEM "a.dtd">\n{source}\n'.encode(encoding)
    content = inspect(data).content
    assert (content.xml, content.text) == ((source,), "Größe & 5 €\nPO-1")


def test_xml_never_expands_or_fetches_an_entity(inspect, tmp_path):
    (tmp_path / "private").write_text("private")
    for declaration in ('"ha ha"', f'SYSTEM "{(tmp_path / "private").as_uri()}"'):
        result = inspect(f"<!DOCTYPE a [<!ENTITY e {declaration}>]><a>&e;</a>".encode())
        assert (*outcome(result), result.content) == ("failed", "structure", None)
        assert "entities" in finding(result, "structure").detail


def test_xml_that_is_cut_short_fails_and_names_the_line(inspect):
    assert "at line 3" in finding(inspect(b'<?xml version="1.0"?>\n<a>\n<b>12'), "structure").detail


def test_a_file_embedded_in_xml_stays_out_of_the_text(inspect):
    assert inspect(b"<a><b>12</b><c>" + b"QUJD" * 200 + b"</c></a>").content.text == "12"


def test_an_excel_2003_workbook_keeps_its_columns(inspect):
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    cells = (
        '<Cell><Data>Mug</Data></Cell><Cell s:Index="3"><Data s:Type="DateTime">2026-03-02T00:00:00.000</Data></Cell>'
    )
    data = f'<Workbook xmlns="{space}" xmlns:s="{space}"><Worksheet><Row>{cells}</Row></Worksheet></Workbook>'
    assert rows_of(inspect(data.encode(), "a.xls")) == (("Mug", "", "2026-03-02"),)


def test_html_gives_what_is_shown_and_its_tables(inspect):
    page = """<html><head><meta charset="koi8-r"><style>p {}</style></head><script>x()</script>
        <h1>Счет <b>7</b></h1><p style="display: none">Hidden</p><!-- note -->
        <table><tr><td><table><tr><td colspan=2>Total<td>12.00</table></table>One<br>Two"""
    result = inspect(page.encode("koi8-r"), "export.xls")
    assert (result.state, result.content.text) == ("done", "Счет 7\nTotal\t\t12.00\nOne\nTwo")
    assert rows_of(result) == (("Total", "", "12.00"),)


def test_html_leaves_out_what_is_struck_out_and_puts_no_dash_before_an_amount(inspect):
    page = b"<table><tr><td>Total<td hidden>9.00<td><s>14.00</s> 12.00<tr hidden><td>Old</table><ul><li>3.00</ul>"
    result = inspect(page, "a.html")
    assert (result.content.text, rows_of(result)) == ("Total\t12.00\n3.00", (("Total", "12.00"),))


def test_rtf_is_read_under_word_s_name_unless_it_is_cut_short(inspect):
    data = rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}Gr\'f6\'dfe\par Mug\cell 12\cell\row}"
    assert inspect(data, "a.doc").content.text == "Größe\nMug\t12"
    assert outcome(inspect(data[:-9], "a.doc")) == ("failed", "structure")


@pytest.mark.parametrize(("background", "state"), [("white", "review"), ("navy", "done")])
def test_html_with_figures_in_the_colour_of_their_background_is_in_doubt(inspect, background, state):
    page = f'<html><body><p>Invoice 17</p><p style="color: white; background: {background}">Total 9,800.00</p></body>'
    assert inspect(page.encode(), "invoice.html").state == state
