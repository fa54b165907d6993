from odoo import fields, models


class Thing(models.Model):
    _name = "odd_rename_wizard.thing"
    _description = "Thing"

    name = fields.Char(required=True)


class Wizard(models.TransientModel):
    _name = "odd_rename_wizard.wizard"
    _description = "Wizard"

    name = fields.Char(required=True, default=lambda self: self._thing().name)

    def _thing(self):
        return self.env["odd_rename_wizard.thing"].browse(self.env.context["active_id"])

    def action_apply(self):
        self._thing().name = self.name
