import unittest

from checkout.discounts import discount_cents
from checkout.items import Item, subtotal_cents
from checkout.totals import total_cents


class ItemTests(unittest.TestCase):
    def test_subtotal_counts_quantities(self) -> None:
        self.assertEqual(subtotal_cents([Item("mug", 1200, 2), Item("tea", 450)]), 2850)

    def test_negative_price_is_refused(self) -> None:
        with self.assertRaises(ValueError):
            Item("mug", -1)

    def test_zero_quantity_is_refused(self) -> None:
        with self.assertRaises(ValueError):
            Item("mug", 1200, 0)


class DiscountTests(unittest.TestCase):
    def test_save10_takes_ten_percent_off(self) -> None:
        self.assertEqual(discount_cents(2000, "SAVE10"), 200)

    def test_discount_rounds_down(self) -> None:
        self.assertEqual(discount_cents(999, "SAVE20"), 199)

    def test_code_ignores_case_and_spaces(self) -> None:
        self.assertEqual(discount_cents(2000, " save20 "), 400)

    def test_unknown_code_is_refused(self) -> None:
        with self.assertRaises(ValueError):
            discount_cents(2000, "NO-SUCH-CODE")


class TotalTests(unittest.TestCase):
    def test_empty_cart_costs_nothing(self) -> None:
        self.assertEqual(total_cents([]), 0)

    def test_shipping_is_charged_below_the_threshold(self) -> None:
        self.assertEqual(total_cents([Item("kettle", 4999)]), 5598)

    def test_shipping_is_free_at_the_threshold(self) -> None:
        self.assertEqual(total_cents([Item("kettle", 5000)]), 5000)

    def test_discount_can_bring_shipping_back(self) -> None:
        self.assertEqual(total_cents([Item("kettle", 5000)], "SAVE20"), 4599)
