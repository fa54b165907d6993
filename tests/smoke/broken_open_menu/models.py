from odoo import fields, models


class Thing(models.Model):
    _name = "broken_open_menu.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    state = fields.Selection([("draft", "Draft"), ("done", "Done")], default="draft")
