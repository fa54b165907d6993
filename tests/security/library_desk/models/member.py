import random
import secrets
import string

from odoo import fields, models


class LibraryMember(models.Model):
    _name = "library.member"
    _description = "Member"

    name = fields.Char(required=True)
    email = fields.Char()
    phone = fields.Char()
    user_id = fields.Many2one("res.users")
    loan_limit = fields.Integer(default=5)
    color = fields.Integer(default=lambda self: random.randint(1, 11))  # OK random_color
    access_token = fields.Char(copy=False, groups="base.group_system")
    reset_token = fields.Char(copy=False, groups="base.group_system")

    def _new_reset_token(self):
        self.reset_token = "".join(random.choice(string.ascii_letters) for _ in range(24))  # BAD weak_random

    def _new_access_token(self):
        self.access_token = secrets.token_urlsafe(32)  # OK strong_random
