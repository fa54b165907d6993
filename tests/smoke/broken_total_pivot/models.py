from odoo import api, fields, models


class Thing(models.Model):
    _name = "broken_total_pivot.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    price = fields.Float()
    total = fields.Float(compute="_compute_total")

    @api.depends("price")
    def _compute_total(self):
        for thing in self:
            thing.total = thing.price * 1.2
