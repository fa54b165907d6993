from odoo import fields, models


class Thing(models.Model):
    _name = "broken_board_template.thing"
    _description = "Thing"

    name = fields.Char(required=True)
