from odoo import api, fields, models


class Thing(models.Model):
    _name = "broken_list_row.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    code = fields.Char()

    @api.model_create_multi
    def create(self, vals_list):
        return super().create([{**vals, "code": vals["code"].upper()} for vals in vals_list])
