from odoo import fields, models


class Thing(models.Model):
    _name = "odd_own_notes.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    user_id = fields.Many2one("res.users", default=lambda self: self.env.user, readonly=True)
