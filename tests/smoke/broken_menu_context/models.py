from odoo import fields, models


class Thing(models.Model):
    _name = "broken_menu_context.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    partner_id = fields.Many2one("res.partner")
