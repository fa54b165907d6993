from odoo import fields, models


class Thing(models.Model):
    _name = "broken_priority_card.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    urgent = fields.Boolean()
