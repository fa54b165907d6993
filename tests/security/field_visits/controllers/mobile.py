import hmac

from odoo import SUPERUSER_ID
from odoo.http import Controller, Response, route
from odoo.http import request as req
from odoo.tools import safe_eval as sandbox
from werkzeug.exceptions import Forbidden

from ..lib.gateway import http_client


def _as_root(model):
    return req.env[model].with_user(SUPERUSER_ID)


def _setting(name):
    return req.env["ir.config_parameter"].sudo().get_param(f"field_visits.{name}")  # OK sudo_own_setting


class MobileApi(Controller):
    """Endpoints of the technicians' app."""

    @route("/fv/api/customers", type="jsonrpc", auth="public")
    def customers(self, domain=None):
        return _as_root("res.partner").search_read(domain or [], ["name", "street", "phone"])  # BAD public_superuser

    @route("/fv/api/visit", type="jsonrpc", auth="public")
    def new_visit(self, **payload):
        values = {"state": "planned"}
        values.update(payload)
        return req.env(su=True)["fv.visit"].create(values).id  # BAD mass_assignment_update

    @route("/fv/api/callback-request", type="jsonrpc", auth="public")
    def call_me_back(self, subject, city):
        req.env["fv.visit"].sudo().create({"name": subject, "city": city})  # OK assignment_named_fields
        return True

    @route("/fv/api/metric", type="jsonrpc", auth="user")
    def metric(self, expression):
        names = {"visits": req.env["fv.visit"].sudo()}
        return sandbox.safe_eval(expression, names)  # BAD safe_eval_module_alias

    @route("/fv/api/subscribe", type="jsonrpc", auth="user")
    def subscribe(self, **payload):
        hook = "https://{}/fv/hello".format(payload["host"])
        return http_client.request("POST", url=hook, timeout=5).text  # BAD ssrf_host

    @route("/fv/api/status", type="jsonrpc", auth="none")
    def status(self):
        supplied = req.httprequest.headers.get("X-Api-Key")
        expected = _setting("api_key")
        if not expected or supplied != expected:  # BAD token_not_equal
            raise Forbidden()
        return {"database": req.db}

    @route("/fv/hook/replan", auth="public", methods=["POST"], csrf=False)  # OK csrf_off_signed_webhook
    def replan(self):
        key = _setting("hook_key")
        if not key:
            raise Forbidden()
        digest = hmac.new(key.encode(), req.httprequest.get_data(), "sha256").hexdigest()
        if not hmac.compare_digest(digest, req.httprequest.headers.get("X-Signature", "")):  # OK token_compare_digest
            raise Forbidden()
        _as_root("fv.visit").search([("state", "=", "planned")])._issue_codes()
        return Response(status=204)
