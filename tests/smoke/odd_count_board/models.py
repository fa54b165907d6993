from odoo import fields, models


class Thing(models.Model):
    _name = "odd_count_board.thing"
    _description = "Thing"

    name = fields.Char(required=True)
