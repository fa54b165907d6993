from markupsafe import Markup
from odoo import api, fields, models
from odoo.tools import SQL


class LibraryLoan(models.Model):
    _name = "library.loan"
    _description = "Loan"
    _inherit = ["mail.thread"]

    book_id = fields.Many2one("library.book", required=True)
    member_id = fields.Many2one("library.member", required=True)
    due_date = fields.Date()
    remark = fields.Text()
    state = fields.Selection([("out", "Out"), ("back", "Returned")], default="out")
    company_id = fields.Many2one("res.company", required=True)  # BAD company_rule_missing

    @api.model
    def overdue(self, day):
        return self._ids_where("due_date < '%s'" % day)

    def _ids_where(self, clause):
        cr = self.env.cr
        cr.execute("SELECT id FROM library_loan WHERE %s" % clause)  # BAD sql_private_helper
        return [row[0] for row in cr.fetchall()]

    @api.model
    def due_on(self, day):
        clause = SQL("due_date = %s", day)
        return self.env.execute_query(SQL("SELECT id FROM library_loan WHERE %s", clause))  # OK sql_composed

    def add_note(self, note):
        body = "<p>Desk note: " + note + "</p>"
        self.message_post(body=Markup(body))  # BAD markup_variable

    def add_plain_note(self, note):
        self.message_post(body=f"Desk note: {note}")  # OK message_post_plain_text


class LibraryFine(models.Model):
    _name = "library.fine"
    _description = "Fine"

    loan_id = fields.Many2one("library.loan", required=True)
    amount = fields.Float()
    paid = fields.Boolean()
    company_id = fields.Many2one(related="loan_id.company_id", store=True)  # BAD company_rule_missing

    def apply_formula(self, formula):
        for fine in self:
            scope = {"amount": fine.amount}
            exec(formula, scope)  # BAD exec
            fine.amount = scope["amount"]
