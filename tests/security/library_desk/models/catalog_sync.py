import base64
import json
import pickle

import requests
import yaml
from odoo import api, models

CATALOG_URL = "https://catalog.example.com/api"
CATALOG_API_KEY = "madeup7c41e09b52d8a6f3library"  # BAD secret_constant
API_KEY_PARAM = "library_desk.catalog_api_key"  # OK secret_parameter_name


class LibraryCatalogSync(models.AbstractModel):
    _name = "library.catalog.sync"
    _description = "Catalogue synchronisation"

    def _pull(self):
        headers = {"X-Key": CATALOG_API_KEY}
        return requests.get(CATALOG_URL, headers=headers, verify=False, timeout=10).json()  # BAD tls_verify_off

    def _lookup(self, isbn):
        api_key = self.env["ir.config_parameter"].sudo().get_param(API_KEY_PARAM)  # OK secret_from_parameter
        params = {"isbn": isbn, "key": api_key}
        return requests.get(CATALOG_URL, params=params, timeout=10).json()  # OK request_fixed_url

    def _push(self, records):
        session = requests.Session()
        session.auth = ("library", "madeup-Shelf-4821-pass")  # BAD secret_basic_auth
        session.post(CATALOG_URL, json=records, timeout=10)

    @api.model
    def restore_basket(self, blob):
        raw = base64.b64decode(blob)
        return pickle.loads(raw)  # BAD pickle

    @api.model
    def restore_filters(self, blob):
        return json.loads(base64.b64decode(blob))  # OK json

    @api.model
    def import_mapping(self, text):
        return yaml.load(text, Loader=yaml.Loader)  # BAD yaml_load

    @api.model
    def import_shelves(self, text):
        return yaml.load(text, Loader=yaml.SafeLoader)  # OK yaml_safe_loader
