from odoo import fields, models


class Thing(models.Model):
    _name = "broken_made_dialog.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    count = fields.Integer(readonly=True)

    def action_share(self):
        return 1 / self.count

    def action_split(self):
        return 2 / self.count

    def action_review(self):
        wizard = self.env["broken_made_dialog.wizard"].create({})
        return {"type": "ir.actions.act_window", "res_model": wizard._name, "res_id": wizard.id, "view_mode": "form"}


class Wizard(models.TransientModel):
    _name = "broken_made_dialog.wizard"
    _description = "Wizard"

    def action_apply(self):
        return self.verdict
