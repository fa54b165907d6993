import re

from odoo import api, fields, models
from odoo.exceptions import ValidationError


class Thing(models.Model):
    _name = "odd_plate_format.thing"
    _description = "Thing"

    name = fields.Char(required=True)

    @api.constrains("name")
    def _check_name(self):
        for thing in self:
            if not re.fullmatch(r"[A-Z]{2}-[0-9]{3}-[A-Z]{2}", thing.name):
                raise ValidationError(self.env._("A plate looks like AB-123-CD."))
