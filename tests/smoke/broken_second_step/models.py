from odoo import fields, models


class Thing(models.Model):
    _name = "broken_second_step.thing"
    _description = "Thing"
    _inherit = ["mail.thread"]

    name = fields.Char(required=True)
    state = fields.Selection([("draft", "Draft"), ("done", "Done")], default="draft")

    def action_confirm(self):
        self.state = "done"

    def action_notify(self):
        self.ensure_one()
        self.message_post(
            body="Confirmed", partner_ids=self.env.user.partner_id.ids, subtype="mail.mt_comment"  # FAULT
        )
