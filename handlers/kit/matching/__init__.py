"""Pairs the line items of a document, a table or a sentence with a record's lines."""

from handlers.kit.matching.comparing import Compared, Comparison, Difference, side_by_side
from handlers.kit.matching.items import Item
from handlers.kit.matching.pairing import Matching, Pair, item_of, match_lines
from handlers.kit.matching.tolerances import Tolerances
from handlers.kit.matching.wording import is_charge

__all__ = [
    "Compared",
    "Comparison",
    "Difference",
    "Item",
    "Matching",
    "Pair",
    "Tolerances",
    "is_charge",
    "item_of",
    "match_lines",
    "side_by_side",
]
