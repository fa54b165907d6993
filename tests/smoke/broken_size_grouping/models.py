from odoo import api, fields, models


class Thing(models.Model):
    _name = "broken_size_grouping.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    weight = fields.Float()
    size = fields.Char(compute="_compute_size")

    @api.depends("weight")
    def _compute_size(self):
        for thing in self:
            thing.size = "Large" if thing.weight > 10 else "Small"
