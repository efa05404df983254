"""Stands in for a client generated from the payment API's schema. Do not edit."""

BASE_URL = "https://payments.example.com/v1"


def charge_request(order_id: str, amount_cents: int) -> dict[str, object]:
    return {"method": "POST", "url": f"{BASE_URL}/orders/{order_id}/charges", "json": {"amount": amount_cents}}


def refund_request(order_id: str, amount_cents: int) -> dict[str, object]:
    return {"method": "POST", "url": f"{BASE_URL}/orders/{order_id}/refunds", "json": {"amount": amount_cents}}
