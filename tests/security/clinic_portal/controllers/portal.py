import os
from pathlib import Path

from odoo import http
from odoo.addons.portal.controllers.portal import CustomerPortal
from odoo.exceptions import AccessError, MissingError
from odoo.http import request
from odoo.tools import consteq, html_escape
from werkzeug.utils import redirect as external_redirect
from werkzeug.utils import secure_filename

from ..tools import helpers

PROFILE_FIELDS = ('email', 'phone', 'allergies')


class ClinicPortal(CustomerPortal):

    def _current_patient(self):
        return request.env['clinic.patient'].sudo().search([('partner_id', '=', request.env.user.partner_id.id)], limit=1)  # OK sudo  # noqa: E501

    def _leave(self, target):
        return external_redirect(target or '/clinic')  # BAD open-redirect

    @http.route('/clinic', type='http', auth='public', website=True)
    def clinic_home(self, q='', notice='', **kw):
        return request.render('clinic_portal.home', {
            'specialties': request.env['clinic.specialty'].sudo().search([]),  # OK sudo
            'search_badge': helpers.badge(q),
            'notice_badge': helpers.pill(notice),
            'draft': helpers.load_draft(request.httprequest.cookies['clinic_draft']) if kw.get('resume') else {},
            'prefs': helpers.load_preferences(kw['prefs']) if kw.get('prefs') else {},
        })

    @http.route('/clinic/book', type='http', auth='public', methods=['POST'], website=True)
    def clinic_book(self, **post):
        back = post.pop('return_url', None)
        values = {key: value for key, value in post.items() if value}
        values.setdefault('state', 'draft')
        Appointment = request.env['clinic.appointment'].sudo()
        Appointment.create(values)._new_checkin_token()  # BAD mass-assignment
        return self._leave(back)

    @http.route('/clinic/appointment/<int:appointment_id>', type='http', auth='public', website=True)
    def clinic_appointment(self, appointment_id, **kw):
        appointment = request.env['clinic.appointment'].sudo().browse(appointment_id)  # BAD sudo
        return request.render('clinic_portal.appointment', {'appointment': appointment})

    @http.route('/my/appointments/<int:appointment_id>', type='http', auth='public', website=True)
    def my_appointment(self, appointment_id, access_token=None, **kw):
        try:
            appointment = self._document_check_access('clinic.appointment', appointment_id, access_token)  # OK token-check  # noqa: E501
        except (AccessError, MissingError):
            return request.redirect('/my')
        return request.render('clinic_portal.appointment', {'appointment': appointment})

    @http.route('/my/clinic/profile', type='http', auth='user', methods=['POST'], csrf=False)  # BAD csrf
    def clinic_profile(self, **post):
        values = {name: post[name] for name in PROFILE_FIELDS if name in post}
        self._current_patient().write(values)  # OK mass-assignment
        return request.redirect(post.get('next') or '/my')  # OK open-redirect

    @http.route('/my/clinic/insurance', type='http', auth='user', methods=['POST'])  # OK csrf
    def clinic_insurance(self, redirect='/my', **post):
        post.pop('partner_id', None)
        self._current_patient().write(post)  # BAD mass-assignment
        return request.redirect(redirect, local=False)  # BAD open-redirect

    @http.route('/clinic/pay/<int:appointment_id>', type='http', auth='user')
    def clinic_pay(self, appointment_id):
        return request.redirect(f'https://pay.example.com/checkout/{appointment_id}', local=False)  # OK open-redirect

    @http.route('/clinic/result/<int:result_id>', type='http', auth='public')
    def clinic_result(self, result_id, token=None):
        result = request.env['clinic.lab.result'].sudo().browse(result_id)
        if token and not consteq(token, result.share_token or ''):  # BAD token-check
            raise request.not_found()
        return request.make_json_response({'name': result.name, 'value': result.value})

    @http.route('/clinic/result/<int:result_id>/summary', type='http', auth='public')
    def clinic_result_summary(self, result_id, token=''):
        result = request.env['clinic.lab.result'].sudo().browse(result_id).exists()  # OK sudo
        if not result.share_token or not consteq(token, result.share_token):  # OK token-check
            raise request.not_found()
        return request.make_json_response({'name': result.name})

    @http.route('/clinic/leaflet', type='http', auth='public')
    def clinic_leaflet(self, name):
        content = helpers.read_bytes(helpers.leaflet_path(name))
        return request.make_response(content, [('Content-Type', 'application/pdf')])

    @http.route('/clinic/form', type='http', auth='public')
    def clinic_form(self, name):
        path = os.path.join(helpers.STORAGE, 'forms', secure_filename(name))
        with open(path, 'rb') as stream:  # OK path-traversal
            return request.make_response(stream.read(), [('Content-Type', 'application/pdf')])

    @http.route('/my/clinic/referral', type='http', auth='user', methods=['POST'])
    def clinic_referral(self, **post):
        upload = request.httprequest.files['referral']
        destination = Path(helpers.STORAGE) / 'referrals' / upload.filename
        destination.write_bytes(upload.read())  # BAD path-traversal
        return request.redirect('/my')

    @http.route('/clinic/thanks', type='http', auth='public')
    def clinic_thanks(self, **kw):
        page = '<h1>Thank you, {}</h1>'.format(kw.get('name', ''))
        return request.make_response(page, [('Content-Type', 'text/html')])  # BAD xss

    @http.route('/clinic/goodbye', type='http', auth='public')
    def clinic_goodbye(self, name=''):
        return '<h1>See you soon, %s</h1>' % html_escape(name)  # OK xss
