from odoo import api, fields, models


class Thing(models.Model):
    _name = "broken_numbering.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    code = fields.Char(readonly=True)

    @api.model
    def create(self, vals):
        if not vals.get("code"):  # FAULT: vals is a list
            vals["code"] = self.env["ir.sequence"].next_by_code("broken_numbering.thing")
        return super().create(vals)
