"""Shipping charges."""

FLAT_RATE_CENTS = 599
FREE_SHIPPING_THRESHOLD_CENTS = 5000


def shipping_cents(goods_cents: int) -> int:
    return 0 if goods_cents >= FREE_SHIPPING_THRESHOLD_CENTS else FLAT_RATE_CENTS
