import base64
import io
import json
from datetime import datetime

from odoo import api, fields, models
from odoo.osv import expression


class Loan(models.Model):
    _name = "lending.loan"
    _description = "Loan"

    name = fields.Char()
    state = fields.Selection([("out", "Out"), ("back", "Back")])
    due = fields.Date(default=lambda self: fields.Date.today() + 14)  # !mixed-types
    partner_id = fields.Many2one("res.partner", domain=[("is_reader", "=", True)])  # !unknown-field
    line_ids = fields.One2many("lending.line", "loan_id")
    fee_ids = fields.One2many("lending.fee", "loan_id")
    cost = fields.Float(groups="base.group_system")
    days = fields.Integer()
    total = fields.Float(compute="_compute_total")
    rate = fields.Float(compute="_compute_rate")
    is_late = fields.Boolean(compute="_compute_is_late", search="_search_is_late")

    def _compute_total(self):
        for loan in self:
            loan.total = loan.line_ids.amount  # !several-records

    def _compute_rate(self):
        for loan in self:
            loan.rate = 100 / loan.days  # !empty-value

    def _compute_is_late(self):  # !compute-unassigned
        for loan in self:
            if loan.state == "out":
                loan.is_late = True

    def _search_is_late(self, operator, value):
        if operator == "=":  # !search-method
            return [("state", "=", "out")]
        return [("status", "=", "back")]  # !unknown-field

    @api.constrains("days")
    def _check_days(self):
        return self.days > 0  # !several-records

    def write(self, vals):
        self.days = 0  # !endless-write
        return super().write(vals)

    def copy(self):  # !override-parameters
        return super().duplicate()  # !unknown-member

    def follow_records(self):
        partner = self.partner_id.sudo()
        for child in partner.child_ids.filtered(lambda one: one.is_firm):  # !unknown-member
            child.country_id.flag()  # !unknown-member
        self.env.ref("base.main_company").write({"slogan": "Read"})  # !unknown-field
        self.env.user.has_group()  # !call-arguments
        return [line.price for line in self.line_ids[:3]]  # !unknown-member

    def name_fields(self):
        domain = [("partner_id.title", "=", 1)]  # !unknown-field
        self.search(expression.AND([domain, [("days", ">", 1)]]))  # !deprecated
        self.search([("total", ">", 1)])  # !domain
        self.search([], order="total desc")  # !not-stored
        self.search([], size=1)  # !call-arguments
        self.mapped("line_ids.price")  # !unknown-field
        self.write({"line_ids": [fields.Command.create({"price": 1})]})  # !unknown-field
        self.state = "lost"  # !record-value
        return {"type": "ir.actions.act_window", "res_model": "lending.line", "view_mode": "tree"}  # !view-mode

    def give_wrong_values(self):
        self._cr.execute("SELECT 1")  # !deprecated
        self.env.cr.execute("SELECT 1 WHERE %s > 0 AND 1 IN %s", [1, self.ids])  # !wrong-value
        self.env._("Due on %(date)s", day=self.due)  # !wrong-value
        base64.b64encode(json.dumps([]))  # !wrong-value
        self.create({"partner_id": self.env.user.partner_id})  # !wrong-value
        return [row["days"] for row in self._read_group([], ["days"])]  # !wrong-value

    def build_step_by_step(self):
        labels = dict(self._fields["state"].selection)
        values = {"name": labels["out"]}
        values["title"] = "Emma"  # !unknown-field
        values["name"] = self["caption"]  # !unknown-field
        self.write(values)
        domain = []
        domain.append(("shelf", "=", 1))  # !unknown-field
        for _number, loan in enumerate(self.search(domain)):
            loan.stamp()  # !unknown-member
        return sorted(self, key=lambda loan: loan.rank)  # !unknown-member

    def mistake_kinds(self):
        datetime.strptime(self.due, "%Y-%m-%d")  # !wrong-value
        datetime.timedelta(days=1)  # !unknown-member
        io.StringIO(base64.b64decode(self.name))  # !wrong-value
        return self.copy_data()["name"]  # !wrong-value

    def _prepare_line(self):
        return {"loan_id": self.id, "quantity": 1}  # !unknown-field

    def add_line(self):
        return self.env["lending.line"].create(self._prepare_line())

    def action_charge(self):
        self.env["lending.fee"].create({"loan_id": self.id})  # !shown-without-rights
        return self.cost  # !shown-without-rights

    def action_charge_as_system(self):
        self.env["lending.fee"].sudo().create({"loan_id": self.id})

    def action_for_managers(self):
        return self.cost


class Line(models.Model):
    _name = "lending.line"
    _description = "Line"

    loan_id = fields.Many2one("lending.loan")
    amount = fields.Float()


class Fee(models.Model):
    _name = "lending.fee"
    _description = "Fee"

    loan_id = fields.Many2one("lending.loan")


class Summary(models.AbstractModel):
    _name = "report.lending.summary"
    _description = "Summary"

    def _get_report_values(self, docids, data=None):
        return {"loans": self.env["lending.loan"].browse(docids), "count": len(docids)}
