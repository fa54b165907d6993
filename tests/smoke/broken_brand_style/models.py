from odoo import fields, models


class Thing(models.Model):
    _name = "broken_brand_style.thing"
    _description = "Thing"

    name = fields.Char(required=True)
