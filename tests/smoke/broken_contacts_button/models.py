from odoo import fields, models


class Thing(models.Model):
    _name = "broken_contacts_button.thing"
    _description = "Thing"

    name = fields.Char(required=True)

    def action_contacts(self):
        return {
            "type": "ir.actions.act_window",
            "name": "Contacts",
            "res_model": "res.partner",
            "view_mode": "tree,form",  # FAULT: it is list now
        }
