from odoo import fields, models


class Thing(models.Model):
    _name = "odd_shout_widget.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    code = fields.Char(default="abc")
