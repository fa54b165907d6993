from odoo import fields, models


class Thing(models.Model):
    _name = "broken_visit_calendar.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    day = fields.Date(default=fields.Date.context_today)
