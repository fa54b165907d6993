from odoo import api, fields, models


class Thing(models.Model):
    _name = "broken_line_sum.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    line_ids = fields.One2many("broken_line_sum.line", "thing_id")
    total = fields.Float(compute="_compute_total")

    @api.depends("line_ids.amount")
    def _compute_total(self):
        for thing in self:
            thing.total = thing.line_ids.amount  # FAULT: not summed


class Line(models.Model):
    _name = "broken_line_sum.line"
    _description = "Line"

    name = fields.Char()
    thing_id = fields.Many2one("broken_line_sum.thing", ondelete="cascade")
    amount = fields.Float()
