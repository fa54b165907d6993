from odoo import fields, models


class Thing(models.Model):
    _name = "broken_list_patch.thing"
    _description = "Thing"

    name = fields.Char(required=True)
