from odoo import fields, models


class Thing(models.Model):
    _name = "odd_batch_commit.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    state = fields.Selection([("draft", "Draft"), ("done", "Done")], default="draft")

    def _cron_close(self):
        for thing in self.search([("state", "=", "draft")], limit=50):
            thing.state = "done"
            self.env.cr.commit()
