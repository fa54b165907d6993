from odoo import fields, models
from odoo.exceptions import AccessError


class Thing(models.Model):
    _name = "odd_manager_approval.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    state = fields.Selection([("draft", "Draft"), ("done", "Done")], default="draft")
    approved_on = fields.Date(readonly=True)

    def action_approve(self):
        if not self.env.user.has_group("odd_manager_approval.group_manager"):
            raise AccessError(self.env._("Only managers approve."))
        self.write({"state": "done", "approved_on": fields.Date.today()})

    def action_stamp(self):
        self.name = f"{self.name} ({self.approved_on.year})"
