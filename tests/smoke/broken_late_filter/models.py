from odoo import api, fields, models


class Thing(models.Model):
    _name = "broken_late_filter.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    deadline = fields.Date()
    late = fields.Boolean(compute="_compute_late", search="_search_late")

    @api.depends("deadline")
    def _compute_late(self):
        for thing in self:
            thing.late = bool(thing.deadline and thing.deadline < fields.Date.today())

    def _search_late(self, operator, value):
        if operator != "in":
            return NotImplemented
        return [("date_deadline", "<", fields.Date.today())]  # FAULT: the field is deadline
