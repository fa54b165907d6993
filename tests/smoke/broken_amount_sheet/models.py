from odoo import fields, models


class Thing(models.Model):
    _name = "broken_amount_sheet.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    amount = fields.Float()
