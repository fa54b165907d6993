from odoo import fields, models


class Thing(models.Model):
    _name = "broken_line_access.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    line_ids = fields.One2many("broken_line_access.line", "thing_id")  # FAULT: the ACL of lines is for managers only


class Line(models.Model):
    _name = "broken_line_access.line"
    _description = "Line"

    name = fields.Char()
    thing_id = fields.Many2one("broken_line_access.thing", ondelete="cascade")
    amount = fields.Float()
