import werkzeug.utils
from odoo import http
from odoo.addons.portal.controllers.portal import CustomerPortal
from odoo.http import request

SURVEY_SITES = {"en": "https://survey.example.com/en", "fr": "https://survey.example.com/fr"}


class VisitPortal(CustomerPortal):
    def _visit(self, visit_id, access_token=None):
        return self._document_check_access("fv.visit", visit_id, access_token)

    @http.route(["/my/visits/<int:visit_id>"], type="http", auth="public")
    def portal_visit(self, visit_id, access_token=None, **kwargs):
        visit = self._visit(visit_id, access_token)
        customer = visit.sudo().partner_id  # OK public_sudo_access_checked
        return request.render("field_visits.visit_sheet", {"visit": visit, "customer": customer})

    @http.route(["/my/visits/<int:visit_id>/close"], type="http", auth="public", methods=["POST"])
    def portal_close(self, visit_id, **kwargs):
        Visit = request.env["fv.visit"]
        Visit.sudo().search([("id", "=", visit_id)]).state = "done"  # BAD public_sudo_field_write
        return request.redirect(f"/my/visits/{visit_id}")

    @http.route(
        ["/my/visits/<int:visit_id>/feedback"],
        type="http",
        auth="user",
        csrf=False,  # BAD csrf_off_multiline
    )
    def portal_feedback(self, visit_id, feedback="", **kwargs):
        self._visit(visit_id).write({"feedback": feedback})
        return request.redirect("/my")

    @http.route(["/my/visits/finish"], type="http", auth="user")
    def portal_finish(self, **kwargs):
        return self._leave(request.params.get("return_url", "/my"))

    def _leave(self, destination):
        return werkzeug.utils.redirect(destination, 303)  # BAD open_redirect_werkzeug

    @http.route(["/my/visits/survey"], type="http", auth="public")
    def portal_survey(self, language="en", **kwargs):
        return request.redirect(SURVEY_SITES.get(language, SURVEY_SITES["en"]), local=False)  # OK redirect_lookup

    @http.route(["/my/visits/thanks"], type="http", auth="public")
    def portal_thanks(self, **kwargs):
        page = f"<html><body>Thank you, {kwargs.get('name', '')}.</body></html>"
        return request.make_response(page, headers=[("Content-Type", "text/html")])  # BAD html_make_response
