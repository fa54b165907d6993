from odoo import fields, models


class Thing(models.Model):
    _name = "broken_edit_stamp.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    edited_on = fields.Datetime(readonly=True)

    def write(self, vals):
        result = super().write(vals)
        self.edited_on = fields.Datetime.now()  # FAULT: calls write again
        return result
