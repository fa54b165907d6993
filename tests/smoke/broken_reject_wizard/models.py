from odoo import fields, models


class Thing(models.Model):
    _name = "broken_reject_wizard.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    state = fields.Selection([("draft", "Draft"), ("done", "Done")], default="draft")
    reason = fields.Char()


class Wizard(models.TransientModel):
    _name = "broken_reject_wizard.wizard"
    _description = "Wizard"

    reason = fields.Char(required=True)

    def action_apply(self):
        things = self.env["broken_reject_wizard.thing"].browse(self.env.context.get("active_ids", []))
        things.write({"reason": self.reason, "state": "rejected"})  # FAULT: no such state
