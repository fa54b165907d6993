from odoo import fields, models


class Thing(models.Model):
    _name = "odd_strict_ranges.thing"
    _description = "Thing"

    name = fields.Char(required=True)
    year = fields.Integer(required=True)
    ours = fields.Integer(required=True)
    theirs = fields.Integer(required=True)

    _year_range = models.Constraint("CHECK(year BETWEEN 1990 AND 1999)", "The year must be in the nineties.")
    _whole = models.Constraint("CHECK(ours + theirs = 100)", "The shares must add up to 100.")
