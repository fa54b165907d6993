from odoo import fields, models


class Thing(models.Model):
    _name = "broken_secret_cost.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    cost = fields.Float(groups="base.group_system")
    price = fields.Float()

    def action_set_price(self):
        for thing in self:
            thing.price = thing.cost * 1.3  # FAULT: only administrators may read cost
