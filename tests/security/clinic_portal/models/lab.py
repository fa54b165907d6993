import base64
import os
import shlex
import subprocess

import requests
import yaml
from odoo import api, fields, models

LAB_API = 'https://lab.example.com/v2'
LAB_API_KEY = 'madeup-7Kq2Zr9Xw4Lm8Tn3Vb6Hc1'  # BAD hardcoded-secret
LAB_API_KEY_PARAM = 'clinic_portal.lab_api_key'  # OK hardcoded-secret


class ClinicLabResult(models.Model):
    _name = 'clinic.lab.result'
    _description = 'Lab Result'

    name = fields.Char(required=True)
    value = fields.Text()
    share_token = fields.Char(copy=False)
    patient_id = fields.Many2one('clinic.patient')
    company_id = fields.Many2one('res.company', related='patient_id.company_id', store=True)  # BAD multi-company

    def _push(self):
        headers = {'X-Api-Key': LAB_API_KEY}
        requests.post(f'{LAB_API}/ack', json=self.ids, headers=headers, timeout=10, verify=False)  # BAD tls-verification  # noqa: E501

    def _pull(self, reference):
        api_key = self.env['ir.config_parameter'].sudo().get_param(LAB_API_KEY_PARAM)  # OK hardcoded-secret
        return requests.get(f'{LAB_API}/results', params={'ref': reference}, headers={'X-Api-Key': api_key}, timeout=10).json()  # OK ssrf  # noqa: E501

    def _archive_session(self):
        session = requests.Session()
        session.auth = ('clinic', 'MadeUp-Archive-Pw-4821')  # BAD hardcoded-secret
        return session

    @api.model
    def test_connection(self, settings):
        endpoint = '%s/status' % settings['base_url'].rstrip('/')
        with requests.Session() as session:
            return session.get(endpoint, timeout=5).text  # BAD ssrf

    @api.model
    def import_panel(self, content):
        rows = yaml.load(base64.b64decode(content), Loader=yaml.Loader)  # BAD deserialisation
        return self.create(rows).ids

    @api.model
    def preview_panel(self, content):
        return yaml.load(base64.b64decode(content), Loader=yaml.SafeLoader)  # OK deserialisation

    def print_label(self, printer):
        for result in self:
            os.system('lp -d %s /var/lib/clinic/labels/%d.pdf' % (printer, result.id))  # BAD command-injection

    def printer_status(self, printer):
        command = 'lpstat -p %s | head -1' % shlex.quote('clinic-' + printer)
        return subprocess.check_output(command, shell=True, text=True)  # OK command-injection

    def export_scan(self, size):
        script = f'convert /var/lib/clinic/scans/{self.id}.png -resize {size} png:-'
        done = subprocess.run(['sh', '-c', script], capture_output=True)  # BAD command-injection
        return base64.b64encode(done.stdout)

    def export_thumbnail(self, width):
        args = ['convert', f'/var/lib/clinic/scans/{self.id}.png', '-resize', str(min(int(width), 512)), 'png:-']
        return base64.b64encode(subprocess.run(args, capture_output=True).stdout)  # OK command-injection
