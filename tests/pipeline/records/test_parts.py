import re

import pytest

from pipeline.records.anchoring.family import Families, Node
from pipeline.records.anchoring.mentions import Named, RecordMention
from pipeline.records.anchoring.parts import share_out

FAMILIES = Families(Node(number, None, "order", f"70010{number}", (), {}) for number in (1, 2, 3))


def named(text):
    return Named(tuple(RecordMention(int(one[-1]), one) for one in dict.fromkeys(re.findall("70010[123]", text))))


def shared(text, subject="", sheet=None):
    """Each part as its last digit, a mark if it is in doubt, and its text; and then the rest."""
    texts = {None: text} | ({"sheet": sheet} if sheet else {})
    parts, rest = share_out(
        subject, named(subject), texts, lambda each: {k: named(v) for k, v in each.items()}, FAMILIES
    )
    marks = ["?" if not part.anchor else "!" if part.anchor.doubt else "" for part in parts]
    return [f"{part.written[-1]}{mark} {part.text}" for part, mark in zip(parts, marks, strict=True)], rest


@pytest.mark.parametrize(
    "table",
    [
        "Order\tStatus\tNote\n700101\tShipped\t\n700102\tLate\tNo clay",
        "| Order | Status | Note |\n|---|---|---|\n| 700101 | Shipped | - |\n| 700102 | Late | No clay |",
        "Order    Status    Note\n-------  --------  -------\n700101   Shipped\n700102   Late      No clay",
        "Order\tStatus\tNote\n700101\tShipped\t\n\nOrder\tStatus\tNote\n700102\tLate\tNo clay\n\tTotal\t2",
    ],
)
def test_each_row_is_given_under_its_headings(table):
    expected = ["1 Order: 700101\nStatus: Shipped", "2 Order: 700102\nStatus: Late\nNote: No clay"]
    assert shared(f"Hello,\n\n{table}\n\nThanks") == (expected, "Hello,\nThanks")
    assert shared("Attached.", sheet=f"Kiln Works\nRun on\t2026-05-04\n{table}") == (expected, "Attached.")


def test_a_row_takes_the_sentence_above_its_table_or_else_the_subject():
    table = "Order\tPallets\n700101\t2\n700102\t1"
    assert (
        shared(f"These orders left us today.\n{table}")[0][1]
        == "2 These orders left us today.\nOrder: 700102\nPallets: 1"
    )
    assert shared(table, "Sent today")[0][1] == "2 Sent today\nOrder: 700102\nPallets: 1"


def test_a_row_without_a_reference_is_the_one_aboves_and_an_unknown_one_is_nobodys():
    parts, _ = shared("Order\tItem\tStatus\n700101\tMug\tSent\n\tTotal jug\tLate\n699000\tCup\tSent")
    assert [part[:2] for part in parts] == ["1 ", "1 ", "0?"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "700101 and 700102 are confirmed.",
            ["1 700101 and 700102 are confirmed.", "2 700101 and 700102 are confirmed."],
        ),
        ("700101 has left, but 700102 is late. Sorry.", ["1 700101 has left", "2 700102 is late.\nSorry."]),
        (
            "700101 has left. It is on our van.\n\n700102 is late.",
            ["1 700101 has left.\nIt is on our van.", "2 700102 is late."],
        ),
        ("Sent:\n- 700101\nLate:\n- 700102", ["1 Sent:\n- 700101", "2 Late:\n- 700102"]),
        ("Order 700101:\n\nSent.\n\nOrder 700102:\n\nLate.", ["1 Order 700101:\nSent.", "2 Order 700102:\nLate."]),
        (
            "Order\t700101\nStatus\tSent\nOrder\t700102\nStatus\tLate",
            ["1 Order: 700101\nStatus: Sent", "2 Order: 700102\nStatus: Late"],
        ),
        ("We confirm 700101 and 700102 is cancelled.", ["1 We confirm 700101", "2 700102 is cancelled."]),
        ("700101 (sent), 700102 (late)", ["1 700101 (sent)", "2 700102 (late)"]),
        ("700101 is late. 700109 has left.", ["1 700101 is late.", "9? 700109 has left."]),
    ],
)
def test_sentences_go_to_the_records_that_they_are_about(text, expected):
    assert shared(text) == (expected, "")


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("700101 replaces 700102.", ""),
        ("We shipped 700101 and 700102 will follow.", ""),
        ("Cancelled 700101, 700102 confirmed.", ""),
        ("We confirm 700101 (20 May) and 700102 (1 July).", ""),
        ("Shipped today:\n- 700101\nStill waiting for stock\n- 700102", ""),
        ("700101 is confirmed.\n\n700102 is confirmed.\n\nDelivery for both is later.", ""),
        ("700101 and 700102 ship on 4 and 9 May respectively.", ""),
        ("700101 and 700102 are confirmed. The second has left.", ""),
        ("If 700101 is paid, 700102 will leave.", ""),
        ("700101 is packed. 700102 is made. Both leave today.", ""),
        ("Status: Sent\nOrder: 700101\nStatus: Late\nOrder: 700102", ""),
        ("700101 has left.\n\n700102 is late.", "700101, 700102 and 700103"),
    ],
)
def test_words_that_may_be_another_records_leave_all_in_doubt(text, subject):
    assert [part[:2] for part in shared(text, subject)[0]] == ["1!", "2!"]


def test_what_follows_a_list_is_no_one_records():
    assert shared("700101 - accepted\n700102 - accepted\nAll subject to a credit check")[1].startswith("All subject")


def test_the_subjects_records_share_a_text_only_if_it_speaks_of_all():
    assert shared("Both confirmed.", "700101 / 700102") == (["1 Both confirmed.", "2 Both confirmed."], "")
    assert shared("The first is confirmed.", "700101 / 700102") == shared("700101 has left.") == ([], "")
