from odoo import fields, models


class Thing(models.Model):
    _name = "broken_bulk_close.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    state = fields.Selection([("draft", "Draft"), ("done", "Done")], default="draft")

    def action_close(self):
        self.state = "done"
