from odoo import fields, models


class Thing(models.Model):
    _name = "broken_setting_read.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    rate = fields.Float()

    def action_apply_rate(self):
        settings = self.env["ir.config_parameter"]  # FAULT: no sudo
        self.rate = float(settings.get_param("broken_setting_read.rate", "1.5"))
