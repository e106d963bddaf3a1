from dataclasses import replace
from decimal import Decimal

from handlers.kit import Item, Line, match_lines

GLOVES = Line("1", Decimal(240), "GL-1", "Nitrile glove", "each", Decimal("0.50"))
TAPE = Line("2", Decimal(10), "X-900", "Tape", "roll", Decimal(2))


def paired(row, *lines):
    [pair] = match_lines([row], lines).pairs
    return pair.line.number, pair.quantity, pair.is_sure


def test_a_chosen_line_takes_the_pack_that_is_typed_or_that_its_figures_show():
    row = {"description": "Handschuh", "quantity": "20", "unit_price": "6.00", "order_line": "1"}
    assert paired(row, GLOVES) == ("1", 240, True)
    assert paired({**row, "quantity": "7", "pack_size": "12"}, GLOVES) == ("1", 84, True)


def test_a_remembered_name_outweighs_a_code_that_happens_to_be_ours():
    row = {"code": "X-900", "description": "Handschuh, box of 50", "quantity": "2", "unit_price": "6.00"}
    assert paired(row, replace(GLOVES, known_as={"x900": Decimal(12)}), TAPE) == ("1", 24, True)


def test_a_code_for_sundries_is_no_name():
    assert Item({"code": "MISC", "description": "Pallet wrap"}).key == "palletwrap"


def test_a_price_alone_pairs_surely_only_among_items_in_another_language():
    def is_sure(first, second):
        rows = [(first, "240", "0.50"), (second, "3", "2.00")]
        rows = [dict(zip(("description", "quantity", "unit_price"), row, strict=True)) for row in rows]
        return match_lines(rows, [GLOVES, TAPE]).pairs[1].is_sure

    assert not is_sure("Nitrile glove", "Sundries")
    assert is_sure("Handschuh", "Klebeband")


def test_a_case_may_hold_so_many_of_our_boxes():
    row = {"code": "GL-1", "unit": "Case/10", "quantity": "6", "unit_price": "5.00"}
    assert paired(row, replace(GLOVES, unit="box")) == ("1", 60, True)
    assert paired(row, replace(GLOVES, unit="box", description="Nitrile glove, box of 100")) == ("1", 60, True)
    assert paired(row, replace(GLOVES, unit="case")) == ("1", 6, True)


def test_a_length_is_not_divided_by_a_count():
    row = {"code": "X-900", "description": "TAPE 66M", "unit": "case", "quantity": "4", "unit_price": "2.00"}
    assert paired(row, replace(TAPE, unit="case", description="Tape 66m x6")) == ("2", 4, True)
    assert paired(row, replace(TAPE, unit="case", description="Tape 132m")) == ("2", 2, True)
