import hashlib
import hmac
import os
from urllib.request import urlopen

import requests
from odoo import SUPERUSER_ID, http
from odoo.http import request
from odoo.tools.safe_eval import safe_eval
from werkzeug.exceptions import Forbidden

from ..tools import helpers

FEEDS = {'news': 'https://www.example.com/news.json', 'hours': 'https://www.example.com/hours.json'}


class ClinicApi(http.Controller):

    @http.route('/clinic/api/slots', type='jsonrpc', auth='public')
    def slots(self, filters):
        return helpers.count_slots(request.env.cr, helpers.where_clause(filters))

    @http.route('/clinic/api/specialties', type='jsonrpc', auth='public')
    def specialties(self, limit=20, direction='asc'):
        if direction not in ('asc', 'desc'):
            direction = 'asc'
        request.env.cr.execute(f'SELECT id, name FROM clinic_specialty ORDER BY id {direction} LIMIT {int(limit)}')  # OK sql-injection  # noqa: E501
        return request.env.cr.dictfetchall()

    @http.route('/clinic/api/patients', type='jsonrpc', auth='public')
    def patients(self, domain=None, fields=None):
        return request.env['clinic.patient'].sudo().search_read(domain or [], fields)  # BAD sudo

    @http.route('/clinic/api/prescription/remove', type='jsonrpc', auth='public')
    def remove_prescription(self, prescription_id):
        env = request.env(user=SUPERUSER_ID)
        return env['clinic.prescription'].browse(prescription_id).unlink()  # BAD sudo

    @http.route('/clinic/api/estimate', type='jsonrpc', auth='public')
    def estimate(self, **params):
        rule = params.get('rule') or '0'
        return safe_eval(rule, {'fees': request.env['clinic.appointment'].sudo()})  # BAD code-injection

    @http.route('/clinic/api/barcode', type='http', auth='user')
    def barcode(self, code):
        return request.make_response(helpers.render_barcode(code), [('Content-Type', 'image/png')])

    @http.route('/clinic/api/calendar', type='jsonrpc', auth='public')
    def calendar_preview(self, url):
        if 'calendar.example.com' not in url:
            raise Forbidden()
        return urlopen(url, timeout=5).read().decode()  # BAD ssrf

    @http.route('/clinic/api/feed', type='jsonrpc', auth='public')
    def feed(self, kind):
        return requests.get(FEEDS[kind], timeout=5).json()  # OK ssrf

    @http.route('/clinic/api/upload/discard', type='jsonrpc', auth='user')
    def discard_upload(self, path):
        if path.startswith(helpers.STORAGE + '/tmp/'):
            os.remove(path)  # BAD path-traversal

    @http.route('/clinic/api/checkin', type='jsonrpc', auth='public')
    def checkin(self, appointment_id, token=False):
        appointment = request.env['clinic.appointment'].sudo().browse(appointment_id)
        if appointment.checkin_token != token:  # BAD token-check
            raise Forbidden()
        appointment.state = 'confirmed'

    @http.route('/clinic/hook/payment', type='http', auth='public', methods=['POST'], csrf=False)  # OK csrf
    def payment_hook(self):
        secret = request.env['ir.config_parameter'].sudo().get_param('clinic_portal.payment_secret')
        if not secret:
            raise Forbidden()
        expected = hmac.new(secret.encode(), request.httprequest.get_data(), hashlib.sha256).hexdigest()
        if not hmac.compare_digest(expected, request.httprequest.headers.get('X-Signature', '')):  # OK token-check
            raise Forbidden()
        event = request.get_json_data()
        request.env['clinic.appointment'].sudo().browse(int(event['id'])).write({'paid': True})  # OK sudo
        return 'ok'

    @http.route(
        '/my/clinic/cancel', type='http', auth='user', methods=['POST'],
        csrf=False,  # BAD csrf
    )
    def cancel_all(self):
        request.env['clinic.appointment'].search([('state', '=', 'draft')]).sudo().write({'state': 'cancel'})
        return request.redirect('/my')
