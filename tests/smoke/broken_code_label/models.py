from odoo import api, fields, models


class Thing(models.Model):
    _name = "broken_code_label.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    code = fields.Char()

    @api.depends("name", "code")
    def _compute_display_name(self):
        for thing in self:
            thing.display_name = "[" + thing.code + "] " + (thing.name or "")  # FAULT: code may be False
