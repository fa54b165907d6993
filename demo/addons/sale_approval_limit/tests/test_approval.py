from odoo.tests import TransactionCase, new_test_user, tagged


@tagged("post_install", "-at_install")
class TestApproval(TransactionCase):
    def test_ac6_a_reduced_order_needs_no_approval(self):
        seller = new_test_user(self.env, "seller", groups="sales_team.group_sale_salesman")
        oven = self.env["product.product"].create({"name": "Oven"})
        line = {"product_id": oven.id, "price_unit": 9000}
        values = {"partner_id": seller.partner_id.id, "order_line": [(0, 0, line)]}
        order = self.env["sale.order"].with_user(seller).create(values)
        order.action_confirm()
        self.assertEqual((order.state, order.approval_state), ("draft", "waiting"))

        order.order_line.price_unit = 4000
        order.action_confirm()
        self.assertEqual((order.state, order.approval_state), ("sale", False))
