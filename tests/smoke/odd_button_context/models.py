import base64

from odoo import fields, models
from odoo.exceptions import AccessError


class Thing(models.Model):
    _name = "odd_button_context.thing"
    _description = "Thing"

    name = fields.Char(required=True)

    def action_mark(self):
        self.name = self.env.context["mark"]

    def action_claim(self):
        raise AccessError("Only the owner may claim a thing.")


class Wizard(models.TransientModel):
    _name = "odd_button_context.wizard"
    _description = "Wizard"

    thing_id = fields.Many2one("odd_button_context.thing")

    def action_apply(self):
        self.thing_id.ensure_one().name = "Applied"


class Upload(models.TransientModel):
    _name = "odd_button_context.upload"
    _description = "Upload"

    file = fields.Binary(required=True)

    def action_import(self):
        self.env["odd_button_context.thing"].create({"name": base64.b64decode(self.file).decode()})
