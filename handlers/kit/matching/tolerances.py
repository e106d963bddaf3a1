"""How far a bill may depart from its record's lines."""

from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Tolerances:
    #: Above the ordered price, and above the quantity that was ordered or received.
    price_percent: Decimal = Decimal("0.5")
    quantity_percent: Decimal = Decimal(0)
    #: Carriage that was not ordered may be this sum, or this share of the goods up to the limit.
    carriage_amount: Decimal = Decimal(25)
    carriage_percent: Decimal = Decimal(5)
    carriage_limit: Decimal = Decimal(150)

    def most_price(self, ordered: Decimal) -> Decimal:
        return ordered + abs(ordered) * self.price_percent / 100

    def most_quantity(self, expected: Decimal) -> Decimal:
        return expected * (1 + self.quantity_percent / 100)

    def most_carriage(self, goods: Decimal) -> Decimal:
        return min(max(self.carriage_amount, goods * self.carriage_percent / 100), self.carriage_limit)
