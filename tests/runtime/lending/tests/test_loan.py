from unittest import skip

from odoo.tests import TransactionCase


class TestLoan(TransactionCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.loan = cls.env["lending.loan"].create({"title": "Emma"})  # !unknown-field

    def test_return(self):
        self.loan.action_return()  # !unknown-member
        self.assertEqual(self.loan.line_ids.amount, 0)

    @skip("It waits for the shelves.")
    def test_shelf(self):
        self.assertTrue(self.loan.shelf_id)
