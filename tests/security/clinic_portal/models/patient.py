from markupsafe import Markup, escape
from odoo import api, fields, models
from odoo.exceptions import AccessError, UserError
from odoo.tools import SQL

from ..tools import helpers


class ClinicSpecialty(models.Model):
    _name = 'clinic.specialty'
    _description = 'Specialty'

    name = fields.Char(required=True, translate=True)


class ClinicPatient(models.Model):
    _name = 'clinic.patient'
    _description = 'Patient'
    _inherit = ['mail.thread']

    name = fields.Char(required=True)
    email = fields.Char()
    phone = fields.Char()
    national_id = fields.Char()
    allergies = fields.Text()
    insurance_verified = fields.Boolean()
    partner_id = fields.Many2one('res.partner')
    company_id = fields.Many2one('res.company', default=lambda self: self.env.company)  # OK multi-company

    @api.model
    def quick_find(self, term):
        cr = self.env.cr
        query = 'SELECT id, name FROM clinic_patient WHERE true'
        if term:
            query += f" AND name ILIKE '%{term}%'"
        cr.execute(query)  # BAD sql-injection
        return cr.dictfetchall()

    def _duplicates(self, email, phone=None):
        clauses, params = ['email = %s'], [email]
        if phone:
            clauses.append('phone = %s')
            params.append(phone)
        self.env.cr.execute(f"SELECT id FROM {self._table} WHERE {' OR '.join(clauses)}", params)  # OK sql-injection
        return self.browse(row[0] for row in self.env.cr.fetchall())

    @api.model
    def ranking(self, order='name'):
        query = SQL('SELECT id FROM clinic_patient ORDER BY ' + order)  # BAD sql-injection
        return self.env.execute_query(query)

    def _sorted_ids(self, column):
        query = SQL('SELECT id FROM clinic_patient ORDER BY %s', SQL.identifier(column))  # OK sql-injection
        return self.env.execute_query(query)

    @api.model
    def dashboard_totals(self):
        self.check_access('read')
        return [helpers.count_rows(self.env.cr, 'clinic_patient'),
                helpers.count_rows(self.env.cr, 'clinic_appointment')]

    def log_call(self, summary):
        for patient in self:
            body = Markup(f'<p>Phone call: {summary}</p>')  # BAD xss
            patient.message_post(body=body)

    def log_visit(self, summary):
        cleaned = escape(summary)
        for patient in self:
            patient.message_post(body=Markup(f'<p>Visit: {cleaned}</p>'))  # OK xss

    @api.model
    def update_account(self, user_id, values):
        self.env['res.users'].sudo().browse(user_id).write(values)  # BAD mass-assignment

    def action_verify_insurance(self):
        if not self.env.user.has_group('clinic_portal.group_clinic_manager'):
            raise AccessError(self.env._('Only managers can verify insurance.'))
        self.check_access('read')
        if not all(self.mapped('national_id')):
            raise UserError(self.env._('A national ID is required.'))
        self.sudo().write({'insurance_verified': True})  # OK sudo


class ClinicPrescription(models.Model):
    _name = 'clinic.prescription'
    _description = 'Prescription'

    name = fields.Char(required=True)
    dosage = fields.Char()
    patient_id = fields.Many2one('clinic.patient', required=True)
    company_id = fields.Many2one('res.company', required=True, default=lambda self: self.env.company)  # BAD multi-company  # noqa: E501
