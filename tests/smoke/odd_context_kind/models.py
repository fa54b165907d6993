from odoo import api, fields, models


class Thing(models.Model):
    _name = "odd_context_kind.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    kind = fields.Selection([("in", "In"), ("out", "Out")], required=True)
    quantity = fields.Integer()

    @api.onchange("quantity")
    def _onchange_quantity(self):
        if self.quantity:
            return {"warning": {"title": "Careful", "message": "Count the goods again."}}
