from odoo import api, fields, models


class Thing(models.Model):
    _name = "broken_closing_note.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    state = fields.Selection([("draft", "Draft"), ("done", "Done")], default="draft")
    note = fields.Char(compute="_compute_note")

    @api.depends("state")
    def _compute_note(self):
        for thing in self:
            if thing.state == "done":  # FAULT: drafts get no value
                thing.note = "Closed"
