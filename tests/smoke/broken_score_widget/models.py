from odoo import fields, models


class Thing(models.Model):
    _name = "broken_score_widget.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    score = fields.Integer()
