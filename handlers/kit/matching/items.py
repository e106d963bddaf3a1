"""A line item as the other party states it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property

from handlers.kit.matching.wording import Wording, is_charge, key_of, name_key

_CENT = Decimal("0.01")
_LARGEST = 15
#: Codes under which a firm lists whatever has none.
ANY_GOODS = ("", "m", "s1", "s2", "s3", "na", "misc", "sundry", "special", "nonstock", "div", "divers", "diverse")


@dataclass(frozen=True, eq=False)
class Item:
    #: By column, as in `Document.lines`.
    row: Mapping[str, str]

    def number(self, column: str) -> Decimal | None:
        with suppress(ArithmeticError):
            found = Decimal(self.row.get(column, "").removesuffix("%"))
            return found if found.is_finite() and abs(found.adjusted()) < _LARGEST else None
        return None

    @property
    def name(self) -> str:
        return self.row.get("description") or self.row.get("code") or self.row.get("customer_code") or "a line"

    @property
    def key(self) -> str:
        """The name under which a pairing is remembered."""
        code = key_of(self.row.get("code", ""))
        return code if code not in ANY_GOODS else name_key(self.row.get("description", ""))

    @cached_property
    def quantity(self) -> Decimal | None:
        return self.number("quantity")

    @cached_property
    def unit_price(self) -> Decimal | None:
        """Net of any discount. Where the printed price does not make the amount, the amount is what is asked."""
        price, amount, quantity = self.number("unit_price"), self.number("amount"), self.quantity
        if amount is not None and quantity:
            is_exact = price is not None and abs(price * quantity - amount) <= _CENT
            return price if is_exact else amount / quantity
        return price and price * (1 - abs(self.number("discount") or Decimal()) / 100)

    @cached_property
    def amount(self) -> Decimal | None:
        if (printed := self.number("amount")) is not None or self.quantity is None or self.unit_price is None:
            return printed
        return self.quantity * self.unit_price

    @property
    def delivery_date(self) -> date | None:
        with suppress(ValueError):
            return date.fromisoformat(self.row.get("delivery_date", ""))
        return None

    @property
    def is_charge(self) -> bool:
        """Whether it is for carriage, packing or the like, and not for goods."""
        return (self.quantity or 1) == 1 and is_charge(self.name)

    @cached_property
    def wording(self) -> Wording:
        return Wording.of(self.row.get("description", ""), self.row.get("unit", ""))
