from odoo import fields, models


class Thing(models.Model):
    _name = "odd_audit_log.thing"
    _description = "Thing"

    name = fields.Char(required=True)
