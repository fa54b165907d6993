from odoo import api, fields, models


class Thing(models.Model):
    _name = "broken_unit_price.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    amount = fields.Float()
    quantity = fields.Integer()
    unit_price = fields.Float(compute="_compute_unit_price")

    @api.depends("amount", "quantity")
    def _compute_unit_price(self):
        for thing in self:
            thing.unit_price = thing.amount / thing.quantity  # FAULT
