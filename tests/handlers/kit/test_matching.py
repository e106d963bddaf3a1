from decimal import Decimal

import pytest

from handlers.kit import Line, match_lines


def ordered(*lines):
    columns = ("code", "description", "quantity", "unit", "unit_price")
    return [Line.of({"line": str(at), **dict(zip(columns, line.split("|")))}) for at, line in enumerate(lines, 1)]  # noqa: B905


def stated(*rows):
    return [dict(zip(("description", "quantity", "unit", "unit_price", "code"), row.split("|"))) for row in rows]  # noqa: B905


def paired(matching):
    return [(pair.line.number, pair.quantity, pair.unit_price, pair.is_sure) for pair in matching.pairs]


ORDER = ordered(
    "K-100|Stoneware mug 350ml white|600|EA|1.20",
    "K-101|Stoneware mug 350ml black|600|EA|1.20",
    "K-200|Paper napkin (box 500)|40|BOX|9.00",
    "K-300|Digital probe thermometer|10|EA|14.50",
)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("Anything at all|100|EA|1.30|K-101", ("2", 100, Decimal("1.30"))),
        ("Becher, your no. K-100|600||1.20", ("1", 600, Decimal("1.20"))),
        ("Mug stoneware blk 350|600|pcs|1.20", ("2", 600, Decimal("1.20"))),
        ("White stoneware mug, case of 24|25|case|28.80", ("1", 600, Decimal("1.20"))),
        ("White stoneware mug|50|dozen|14.40", ("1", 600, Decimal("1.20"))),
        ("White stoneware mug|25|case|28.80", ("1", 600, Decimal("1.20"))),
        ("Paper napkins|20000|each|0.018", ("3", 40, Decimal("9.00"))),
        ("Paper napkin, box of 250|40|box|9.00", ("3", 20, Decimal("18.00"))),
        ("DPT pocket|10|EA|14.50", ("4", 10, Decimal("14.50"))),
        ("Probe thermometer|5|EA|29.00", ("4", 5, Decimal("29.00"))),
    ],
)
def test_an_item_is_paired_with_its_line_in_the_units_of_the_order(row, expected):
    [(line, quantity, price, _)] = paired(match_lines(stated(row), ORDER))
    assert (line, quantity, price) == expected


@pytest.mark.parametrize(
    "row",
    ["Stoneware mug 350ml red|600|EA|1.20", "Stoneware mug 350ml|100|EA|1.20", "Office chair|10|EA|14.50"],
)
def test_another_colour_a_tie_or_figures_alone_are_not_sure(row):
    matching = match_lines(stated(row), ORDER)
    assert matching.pairs
    assert not matching.is_sure


def test_figures_that_agree_line_after_line_pair_another_language():
    matching = match_lines(stated("Servietten|40|Karton|9.00", "Einstichfühler|10|Stk|14.50"), ORDER)
    assert [(line, is_sure) for line, _, _, is_sure in paired(matching)] == [("3", True), ("4", True)]
    assert [line.number for line in matching.missing] == ["1", "2"]


def test_other_goods_and_charges_are_told_apart():
    matching = match_lines(stated("Office chair|3|EA|80.00", "Carriage|1||12.00", "Packing tape|1||3.00"), ORDER)
    assert [item.name for item in matching.strays] == ["Office chair", "Packing tape"]
    assert [item.name for item in matching.charges] == ["Carriage"]


def test_a_discount_is_taken_off_the_price():
    row = {"code": "K-300", "quantity": "10", "unit_price": "29.00", "discount": "50%"}
    assert match_lines([row], ORDER).pairs[0].has_same_price


def test_one_item_spreads_over_lines_of_the_same_goods_and_one_line_takes_two_deliveries():
    twice = ordered("K-100|Mug|100|EA|1.20", "K-100|Mug|50|EA|1.20")
    assert [pair[:2] for pair in paired(match_lines(stated("Mug|150|EA|1.20"), twice))] == [("1", 100), ("2", 50)]
    split = match_lines(stated("White mug|200|EA|1.20", "White mug|400|EA|1.20"), ORDER)
    assert [pair[:2] for pair in paired(split)] == [("1", 200), ("1", 400)]
