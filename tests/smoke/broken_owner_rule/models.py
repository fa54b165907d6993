from odoo import fields, models


class Thing(models.Model):
    _name = "broken_owner_rule.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    user_id = fields.Many2one("res.users", readonly=True)  # FAULT: no default, and the rule asks for it
