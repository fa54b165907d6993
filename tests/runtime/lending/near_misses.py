from datetime import timedelta

from odoo import api, fields, models


class Mixin(models.AbstractModel):
    _name = "lending.mixin"
    _description = "Mixin"

    label = fields.Char(compute="_compute_label")

    def _compute_label(self):
        """Each model that takes the mixin overrides this."""

    def use_what_heirs_have(self):
        return self.shelf_id, self.search([("shelf_id", "=", 1)])


class Line(models.Model):
    _inherit = "lending.line"

    share = fields.Float(compute="_compute_share")
    note = fields.Char(compute="_compute_note")
    sign = fields.Char(compute="_compute_sign")

    def _compute_sign(self):
        for line in self:
            if line.amount < 0:
                line.sign = "-"
            if not line.amount < 0:
                line.sign = "+"

    def _compute_share(self):
        self.share = 0
        for line in self:
            if line.amount:
                line.share = 1 / line.amount

    def _compute_note(self):
        for line in self:
            if not line.amount:
                line.note = "Free"
                continue
            line.note = "Paid"

    @api.model_create_multi
    def create(self, vals_list):
        for vals in vals_list:
            vals.pop("is_quiet", None)
        return super().create(vals_list)

    def write(self, values):
        if "amount" not in values:
            self.amount = 1
        return super().write(values)

    def ask_first(self):
        if "sale_order_ids" in self.env.user.partner_id._fields:
            return self.env.user.partner_id.sale_order_ids

    def foresee_failure(self):
        try:
            return self.shelf_id
        except AttributeError:
            return None

    def change_type(self, other):
        record = self.loan_id
        for step in other:
            record.anything()
            record = step
        either = self if other else self.loan_id
        return either.days, other.anything

    def correct_a_value(self):
        values = {"loan_id": self.loan_id}
        values["loan_id"] = self.loan_id.id
        return self.create(values)

    def insist_on_one(self):
        self.loan_id.line_ids.ensure_one()
        return self.loan_id.line_ids.amount

    def look_up_first(self):
        if self.env.get("sale.order") is not None:
            return self.env["sale.order"].search([]).partner_id.sale_order_ids

    def count_first(self):
        lines = self.loan_id.line_ids
        return lines.amount if len(lines) == 1 else 0

    def use_right_values(self):
        self.create({"is_quiet": True, "loan_id": self.loan_id.id})
        self.env.cr.execute("SELECT 1 WHERE 1 IN %s", [tuple(self.ids)])
        self.env._("%s of %s, 100%%", 1, 2)
        return self.create_date.date() < fields.Date.today() + timedelta(days=1)

    def _register_hook(self):
        type(self).sweep = lambda records: records.unlink()
        return super()._register_hook()

    def use_patched_method(self):
        return self.sweep()

    def use_module_that_installs_itself(self):
        return self.env.user.totp_enabled
