from odoo import fields, models


class Thing(models.Model):
    _name = "broken_rpc_service.thing"
    _description = "Thing"

    name = fields.Char(required=True)
