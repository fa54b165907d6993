from odoo import fields, models


class Thing(models.Model):
    _name = "broken_legacy_import.thing"
    _description = "Thing"

    name = fields.Char(required=True)
