"""Discount codes."""

from typing import Optional

PERCENT_OFF: dict[str, int] = {
    "SAVE10": 10,
    "SAVE20": 20,
}


def discount_cents(subtotal: int, code: Optional[str]) -> int:
    """The amount that `code` takes off, rounded down to a whole cent."""
    if code is None:
        return 0
    percent = PERCENT_OFF.get(code.strip().upper())
    if percent is None:
        raise ValueError(f"unknown discount code: {code}")
    return subtotal * percent // 100
