from odoo import fields, models


class Thing(models.Model):
    _name = "broken_due_default.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    due = fields.Date(default=lambda self: fields.Date.today() + 30)  # FAULT
