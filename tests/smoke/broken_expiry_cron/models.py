from datetime import timedelta

from odoo import fields, models


class Thing(models.Model):
    _name = "broken_expiry_cron.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    state = fields.Selection([("draft", "Draft"), ("done", "Done")], default="draft")

    def _cron_expire(self):
        limit = fields.Date.today() - timedelta(days=30)
        for thing in self.search([("state", "=", "draft")]):
            if thing.create_date < limit:  # FAULT: a datetime against a date
                thing.state = "done"
