"""The lines of a cart."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Item:
    sku: str
    unit_price_cents: int
    quantity: int = 1

    def __post_init__(self) -> None:
        if self.unit_price_cents < 0:
            raise ValueError("price cannot be negative")
        if self.quantity < 1:
            raise ValueError("quantity must be at least 1")


def subtotal_cents(items: Iterable[Item]) -> int:
    return sum(item.unit_price_cents * item.quantity for item in items)
