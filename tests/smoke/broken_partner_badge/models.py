from odoo import fields, models


class Thing(models.Model):
    _name = "broken_partner_badge.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    partner_id = fields.Many2one("res.partner")


class Partner(models.Model):
    _inherit = "res.partner"

    badge_count = fields.Integer(compute="_compute_badge_count")

    def _compute_badge_count(self):
        things = self.env["broken_partner_badge.thing"]  # FAULT: only administrators may read these
        for partner in self:
            partner.badge_count = things.search_count([("partner_id", "=", partner._origin.id)])
