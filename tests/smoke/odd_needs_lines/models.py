from odoo import fields, models
from odoo.exceptions import UserError


class Thing(models.Model):
    _name = "odd_needs_lines.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    state = fields.Selection([("draft", "Draft"), ("done", "Done")], default="draft")
    line_ids = fields.One2many("odd_needs_lines.line", "thing_id")

    def action_confirm(self):
        for thing in self:
            if not thing.line_ids:
                raise UserError(self.env._("Add a line first."))
        self.state = "done"


class Line(models.Model):
    _name = "odd_needs_lines.line"
    _description = "Line"

    name = fields.Char()
    thing_id = fields.Many2one("odd_needs_lines.thing", ondelete="cascade")
    amount = fields.Float()
