from odoo import api, fields, models
from odoo.exceptions import UserError


class Thing(models.Model):
    _name = "odd_frozen_entries.thing"
    _description = "Thing"

    name = fields.Char(required=True)

    def write(self, vals):
        raise UserError(self.env._("An entry cannot be changed."))

    def copy(self, default=None):
        raise UserError(self.env._("An entry cannot be copied."))

    @api.ondelete(at_uninstall=False)
    def _keep(self):
        raise UserError(self.env._("An entry cannot be deleted."))
