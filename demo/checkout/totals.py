"""What the customer pays."""

from collections.abc import Sequence
from typing import Optional

from .discounts import discount_cents
from .items import Item, subtotal_cents
from .shipping import shipping_cents


def total_cents(items: Sequence[Item], code: Optional[str] = None) -> int:
    """Goods after the discount, plus shipping on that discounted amount."""
    if not items:
        return 0
    subtotal = subtotal_cents(items)
    goods = subtotal - discount_cents(subtotal, code)
    return goods + shipping_cents(goods)
