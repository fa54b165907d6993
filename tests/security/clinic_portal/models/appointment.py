import ast
import random
import secrets

from odoo import api, fields, models

PERIODS = {'day': "date_trunc('day', start)", 'month': "date_trunc('month', start)"}


class ClinicAppointment(models.Model):
    _name = 'clinic.appointment'
    _description = 'Appointment'
    _inherit = ['portal.mixin', 'mail.thread']

    name = fields.Char(default='New')
    start = fields.Datetime()
    state = fields.Selection([('draft', 'Requested'), ('confirmed', 'Confirmed'), ('cancel', 'Cancelled')], default='draft')  # noqa: E501
    patient_id = fields.Many2one('clinic.patient')
    specialty_id = fields.Many2one('clinic.specialty')
    fee = fields.Float()
    paid = fields.Boolean()
    reason = fields.Html(sanitize=False)  # BAD xss
    instructions = fields.Html()  # OK xss
    checkin_token = fields.Char(copy=False)
    company_id = fields.Many2one('res.company', default=lambda self: self.env.company)  # OK multi-company

    def _new_checkin_token(self):
        self.checkin_token = ''.join(random.choices('0123456789abcdef', k=12))  # BAD weak-token

    def _rotate_access_token(self):
        self.access_token = secrets.token_urlsafe(32)  # OK weak-token

    def preview_fee(self, formula):
        self.ensure_one()
        return self._apply_formula(formula.strip(), {'fee': self.fee})

    def _apply_formula(self, expression, variables):
        return eval(expression, {}, variables)  # BAD code-injection

    @api.model
    def count_matching(self, domain_text):
        return self.search_count(ast.literal_eval(domain_text))  # OK code-injection

    @api.model
    def load_by_period(self, period):
        self.check_access('read')
        bucket = PERIODS.get(period, PERIODS['day'])
        self.env.cr.execute(f'SELECT {bucket}, count(*) FROM clinic_appointment GROUP BY 1')  # OK sql-injection
        return self.env.cr.fetchall()

    @api.model
    def agenda(self):
        execute = self.env.cr.execute
        zone = self.env.context.get('agenda_tz', 'UTC')
        execute("SELECT id, start AT TIME ZONE '%s' FROM clinic_appointment" % zone)  # BAD sql-injection
        return self.env.cr.fetchall()
