from odoo import fields, models


class Thing(models.Model):
    _name = "odd_status_page.thing"
    _description = "Thing"

    name = fields.Char(required=True)

    def action_status(self):
        return {"type": "ir.actions.act_url", "url": "/web/health", "target": "new"}

    def action_check(self):
        params = {"type": "danger", "title": "Error budget", "message": "No budget is left.", "sticky": True}
        return {"type": "ir.actions.client", "tag": "display_notification", "params": params}
