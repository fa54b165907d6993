from odoo import fields, models


class Thing(models.Model):
    _name = "broken_vendor_dropdown.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    vendor_id = fields.Many2one(
        "res.partner",
        domain=lambda self: [("supplier_rank", ">", 0)],  # FAULT: that field comes with account
    )
