//! The rules about who may call Python code, and what it then does with superuser rights.

use crate::checks::rules;

rules! {
    /// `sudo()` skips access rights and record rules. If the request says which record to take, a
    /// caller can try one id after another and reach them all. The rule is silent when the route
    /// checks a token or the user's access, or keeps its search to the user's own or to published
    /// records. Taking the records is a WARN. Changing them from a public route is an ERROR.
    ///
    /// # Example
    ///
    /// ```python
    /// @http.route("/library/loan/<int:loan_id>/cancel", auth="public", methods=["POST"])
    /// def cancel(self, loan_id):
    ///     request.env["library.loan"].sudo().browse(loan_id).unlink()
    /// ```
    ///
    /// # Fix
    ///
    /// Drop `sudo()` and require a login, or check an access token first:
    ///
    /// ```python
    /// loan = request.env["library.loan"].sudo().browse(loan_id)
    /// if not token or not consteq(token, loan.access_token):
    ///     raise Forbidden()
    /// loan.unlink()
    /// ```
    pub ROUTE_SUDO = Error "route-sudo":
        "A route takes records of the caller's choice with `sudo`, and checks no token or owner. \
         It is an ERROR where the public can change them.";

    /// A request can carry any parameter, not only those of your form. If all of them go to
    /// `create` or `write`, the caller can set the state, the price or the owner too. It is an
    /// ERROR in a route that uses `sudo()`, and else a WARN.
    ///
    /// # Example
    ///
    /// ```python
    /// @http.route("/library/join", auth="public", methods=["POST"])
    /// def join(self, **post):
    ///     request.env["library.member"].sudo().create(post)
    /// ```
    ///
    /// # Fix
    ///
    /// Build the values from a fixed list of field names.
    ///
    /// ```python
    /// values = {name: post.get(name) for name in ("name", "email")}
    /// request.env["library.member"].sudo().create(values)
    /// ```
    pub MASS = Error "mass-assignment":
        "The caller chooses the fields that `create` or `write` sets with `sudo`, or on a public \
         route.";

    /// `sudo()` skips access rights and record rules, and a reviewer cannot tell from the code
    /// whether that was meant. The comment may stand on the line of `sudo()`, on the line above it,
    /// or above the start of its chain of calls. `sudo()` in a route, or on system parameters,
    /// sequences, defaults and `ir.model`, needs none.
    ///
    /// # Example
    ///
    /// ```python
    /// def _count_all_loans(self):
    ///     return self.env["library.loan"].sudo().search_count([])
    /// ```
    ///
    /// # Fix
    ///
    /// Drop it, or say why it is safe:
    ///
    /// ```python
    /// # sudo: members may know how many loans there are, but not whose
    /// return self.env["library.loan"].sudo().search_count([])
    /// ```
    pub SUDO = Warn "sudo-unjustified":
        "`sudo()` in a model, without a comment that says why: one with justif, reason, bypass, \
         acl or sudo.";

    /// With `auth="none"` a request has no user, so no access right protects what the route does.
    /// With `cors="*"` the scripts of any site may call a route that is meant for your own users.
    ///
    /// # Example
    ///
    /// ```python
    /// @http.route("/library/status", auth="none")
    /// def status(self):
    ///     return "ok"
    /// ```
    ///
    /// # Fix
    ///
    /// Write `auth="public"` or `auth="user"`, unless the route must work without a database. In
    /// `cors`, name the one origin that needs it.
    pub NO_AUTH = Warn "route-public":
        "A route with `auth='none'`, or one for logged-in users that any site may call.";

    /// A page on another site can make a user's browser send a request to yours, with that user's
    /// session. Odoo's CSRF token prevents this, but not where `csrf=False` turns it off, and never
    /// on a GET.
    ///
    /// # Example
    ///
    /// ```python
    /// @http.route("/library/renew", auth="user", methods=["POST"], csrf=False)
    /// def renew(self):
    ///     request.env.user.partner_id.loan_ids.action_renew()
    /// ```
    ///
    /// # Fix
    ///
    /// Change records only on a POST. Remove `csrf=False`, and put the token in the form. A webhook
    /// cannot send one, so make it public and check its signature.
    ///
    /// ```xml
    /// <input type="hidden" name="csrf_token" t-att-value="request.csrf_token()"/>
    /// ```
    pub CSRF = Warn "csrf-disabled":
        "A route that takes a POST with `csrf=False` and checks no signature, or that changes \
         records on a GET.";
}
