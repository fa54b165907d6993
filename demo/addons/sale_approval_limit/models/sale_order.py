from __future__ import annotations

from odoo import fields, models
from odoo.exceptions import AccessError

MANAGERS = "sales_team.group_sale_manager"


class SaleOrder(models.Model):
    _inherit = "sale.order"

    approval_state = fields.Selection(
        [("waiting", "Waiting for a manager"), ("approved", "Approved")],
        string="Approval",
        readonly=True,
        copy=False,
    )
    approved_by_id = fields.Many2one("res.users", readonly=True, copy=False)

    def action_confirm(self) -> bool | dict:
        """Confirm the orders that this user may confirm, and leave the others waiting."""
        large = self.filtered(lambda order: order._is_above_approval_limit())
        # An order that was reduced while it waited needs no approval any more.
        (self - large).filtered("approval_state").write({"approval_state": False, "approved_by_id": False})

        if self.env.user.has_group(MANAGERS):
            large.write({"approval_state": "approved", "approved_by_id": self.env.uid})
            return super().action_confirm()

        large.write({"approval_state": "waiting", "approved_by_id": False})
        allowed = self - large
        return super(SaleOrder, allowed).action_confirm() if allowed else True

    def action_approve(self) -> bool | dict:
        """Confirm as a sales manager. Hiding the button is not enough: any user can call the method."""
        if not self.env.user.has_group(MANAGERS):
            raise AccessError(self.env._("Only a sales manager can approve an order."))
        return self.action_confirm()

    def _is_above_approval_limit(self) -> bool:
        self.ensure_one()
        company = self.company_id
        amount = self.currency_id._convert(self.amount_untaxed, company.currency_id, company, self.date_order)
        return company.currency_id.compare_amounts(amount, company.sale_approval_limit) > 0
