from odoo import api, fields, models


class Thing(models.Model):
    _name = "broken_contact_phone.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    partner_id = fields.Many2one("res.partner")
    phone = fields.Char()

    @api.onchange("partner_id")
    def _onchange_partner_id(self):
        if self.partner_id:
            self.phone = self.partner_id.mobile or self.partner_id.phone  # FAULT: 19 has no mobile
