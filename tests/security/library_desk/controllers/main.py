import requests
from odoo import http
from odoo.http import request
from odoo.tools import consteq

from ..utils import fetch_rows, read_cover, read_thumbnail, where_equals

PROFILE_FIELDS = ("email", "phone")


class LibraryDesk(http.Controller):
    @http.route("/library/search", type="jsonrpc", auth="public")
    def search(self, author=""):
        return fetch_rows(request.env.cr, where_equals("author", author))

    @http.route("/library/shelf", type="jsonrpc", auth="user")
    def shelf(self, **kw):
        shelf = kw.get("shelf", "").strip()
        request.env.cr.execute("SELECT name FROM library_book WHERE shelf = '%s'" % shelf)  # BAD sql_route_kwargs
        return request.env.cr.fetchall()

    @http.route("/library/books", type="jsonrpc", auth="public")
    def books(self):
        domain = [("published", "=", True)]
        return request.env["library.book"].sudo().search_read(domain, ["name"])  # OK public_sudo_published_only

    @http.route("/library/member/<int:member_id>", auth="public")
    def member_card(self, member_id):
        member = request.env["library.member"].sudo().browse(member_id)  # BAD public_sudo_read
        return request.render("library_desk.member_card", {"member": member})

    @http.route("/library/card/<int:member_id>", auth="public")
    def shared_card(self, member_id, token=""):
        member = request.env["library.member"].sudo().browse(member_id)  # OK public_sudo_token_checked
        if not member.access_token or not consteq(member.access_token, token):  # OK token_consteq
            raise request.not_found()
        return request.render("library_desk.member_card", {"member": member})

    @http.route("/library/reset", auth="user", methods=["POST"])
    def reset_card(self, token):
        member = self._own_member()
        if member.reset_token == token:  # BAD token_compare
            member._new_access_token()
        return request.redirect("/my")  # OK redirect_constant

    def _own_member(self):
        domain = [("user_id", "=", request.env.uid)]
        return request.env["library.member"].sudo().search(domain, limit=1)  # OK sudo_own_record

    @http.route("/library/join", auth="public", methods=["POST"])
    def join(self, **post):
        request.env["library.member"].sudo().create(post)  # BAD mass_assignment
        return request.redirect("/library/books")

    @http.route("/library/profile", auth="user", methods=["POST"])
    def profile(self, **post):
        values = {key: post[key] for key in PROFILE_FIELDS if key in post}
        self._own_member().write(values)  # OK assignment_allowlist
        return request.redirect("/my")

    @http.route("/library/loan/cancel", type="jsonrpc", auth="public")
    def cancel_loan(self, loan_id):
        loans = request.env["library.loan"].sudo()
        return loans.browse(int(loan_id)).unlink()  # BAD public_sudo_unlink

    @http.route("/library/email", auth="user", methods=["POST"], csrf=False)  # BAD csrf_off
    def change_email(self, email):
        self._own_member().email = email
        return request.redirect("/my")

    @http.route("/library/ping", auth="none", methods=["GET"], csrf=False)  # OK csrf_off_read_only
    def ping(self):
        return "pong"

    @http.route("/library/leave", auth="public")
    def leave(self, **kw):
        target = kw.get("next") or "/"
        return request.redirect(target, local=False)  # BAD open_redirect

    @http.route("/library/back", auth="public")
    def back(self, redirect="/"):
        return request.redirect(redirect)  # OK redirect_local_default

    @http.route("/library/cover", auth="public")
    def cover(self, name, small=False):
        image = read_thumbnail(name) if small else read_cover(name)
        return request.make_response(image, [("Content-Type", "image/png")])

    @http.route("/library/preview", type="jsonrpc", auth="user")
    def preview(self, url):
        return requests.get(url, timeout=5).text  # BAD ssrf

    @http.route("/library/no-result", auth="public")
    def no_result(self, q=""):
        return "<h1>Nothing found for %s</h1>" % q  # BAD html_response
