from odoo import fields, models


class ResCompany(models.Model):
    _inherit = "res.company"

    sale_approval_limit = fields.Monetary(
        default=5000,
        help="An order whose untaxed amount is above this waits for a sales manager.",
    )
