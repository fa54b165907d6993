from odoo import fields, models


class FvCompanyMixin(models.AbstractModel):
    _name = "fv.company.mixin"
    _description = "Belongs to a company"

    company_id = fields.Many2one("res.company", default=lambda self: self.env.company)  # OK company_abstract_model


class FvTeam(models.Model):
    _name = "fv.team"
    _inherit = "fv.company.mixin"
    _description = "Field team"

    name = fields.Char()
    member_ids = fields.Many2many("res.users")


class FvVehicle(models.Model):
    _name = "fv.vehicle"
    _description = "Service vehicle"

    name = fields.Char()
    team_id = fields.Many2one("fv.team")
    company_id = fields.Many2one(comodel_name="res.company", index=True)  # BAD company_rule_missing


class FvExpense(models.Model):
    _name = "fv.expense"
    _description = "Visit expense"

    visit_id = fields.Many2one("fv.visit")
    amount = fields.Float()
    company_id = fields.Many2one("res.company", "Company", required=True)  # BAD company_rule_ignores_company
