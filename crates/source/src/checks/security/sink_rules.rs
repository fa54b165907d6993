//! The rules about sinks: the places where a value does harm, in Python, JavaScript or a template.

use crate::checks::rules;

rules! {
    /// Text that is pasted into a query can end it and start another. SQL passes by all access
    /// rights and record rules, so whoever sets the text can read or change the whole database. It
    /// is an ERROR if the text comes from a request or from an argument of a public method, which
    /// RPC can call, or if it is put between quotes. Other text that users stored, or that a helper
    /// is given, is a WARN.
    ///
    /// # Example
    ///
    /// ```python
    /// class Book(models.Model):
    ///     _inherit = "library.book"
    ///
    ///     def find_by_title(self, title):
    ///         self.env.cr.execute(f"SELECT id FROM library_book WHERE name = '{title}'")
    /// ```
    ///
    /// # Fix
    ///
    /// Pass each value as a parameter. The name of a column cannot be one, so check it against a
    /// fixed list.
    ///
    /// ```python
    /// self.env.cr.execute("SELECT id FROM library_book WHERE name = %s", [title])
    /// ```
    pub SQL = Error "sql-injection": "A caller's or a stored text becomes part of a query.";

    /// Whoever sets text that is run as code can do all that the server, or the user's browser, can
    /// do. The rule reports:
    ///
    /// - `eval`, `exec`, `pickle.loads`, and `yaml.load` without a safe loader, on anything but a
    ///   literal;
    /// - a shell command, or the name of a program, that is not fixed;
    /// - `safe_eval` on a request's text, or on outside text when it is also given `env` or
    ///   superuser rights;
    /// - a template, an import, or a `getattr` on records, that the caller chooses;
    /// - in JavaScript, `eval`, `new Function`, and a timer whose code is built from text.
    ///
    /// # Example
    ///
    /// ```python
    /// class Book(models.Model):
    ///     _inherit = "library.book"
    ///
    ///     def print_label(self, printer):
    ///         os.system(f"lp -d {printer} label.pdf")
    /// ```
    ///
    /// # Fix
    ///
    /// Read data with `json.loads` or `ast.literal_eval`, and choose behaviour from a fixed table.
    /// Give a program its arguments as a list, without a shell:
    ///
    /// ```python
    /// subprocess.run(["lp", "-d", printer, "label.pdf"], check=True)
    /// ```
    pub CODE = Error "dynamic-exec":
        "`eval`, `exec`, a shell, `pickle`, `yaml.load` or a template is given text that is not \
         fixed.";

    /// Text that becomes HTML without escaping can hold a script. That script runs with the session
    /// of whoever looks at the page, who may be an administrator. The rule reports:
    ///
    /// - in Python, `Markup()` around outside text, a route that builds its page from such text,
    ///   and an `Html` field with `sanitize=False`;
    /// - in templates, `t-raw` of the request's text, `Markup()` around a value, a URL that the
    ///   request chooses, and a value inside a script or an `on…` attribute;
    /// - in JavaScript, a value that reaches `innerHTML`, `markup()`, `document.write()` or the
    ///   like.
    ///
    /// It is an ERROR if the text comes from the caller or from the page's address, else a WARN.
    ///
    /// # Example
    ///
    /// ```python
    /// class Book(models.Model):
    ///     _inherit = "library.book"
    ///
    ///     def add_note(self, note):
    ///         self.message_post(body=Markup(f"<b>{note}</b>"))
    /// ```
    ///
    /// # Fix
    ///
    /// Make only the fixed part a `Markup`, which then escapes what is put into it. In a template
    /// write `t-out`, and in JavaScript set `textContent`.
    ///
    /// ```python
    /// self.message_post(body=Markup("<b>%s</b>") % note)
    /// ```
    pub HTML = Error "html-injection":
        "Text becomes HTML without escaping: `Markup`, a route's answer, `sanitize=False`, \
         `innerHTML`, `markup()`.";

    /// A file name with `../` in it, or one that starts with `/`, leaves the folder that it is
    /// joined to. It can reach Odoo's configuration, with the database's password. A name from the
    /// caller is an ERROR, and one that users stored is a WARN. So is unpacking a tar archive
    /// without a `filter`, since the archive chooses the names.
    ///
    /// # Example
    ///
    /// ```python
    /// @http.route("/library/cover", auth="user")
    /// def cover(self, name):
    ///     with open(os.path.join(COVERS, name), "rb") as file:
    ///         return file.read()
    /// ```
    ///
    /// # Fix
    ///
    /// Keep the file in an attachment, open it with `odoo.tools.file_open`, or keep only the last
    /// part of the name: `os.path.join(COVERS, os.path.basename(name))`.
    pub PATH = Error "path-traversal": "A caller chooses which file is read, written or removed.";

    /// A link that starts with your site's address is trusted. If the link can say where to go
    /// next, it can lead users to a copy of the login page. The rule reports werkzeug's `redirect`,
    /// `request.redirect` with `local=False`, and JavaScript that sets `location` from the page's
    /// own address.
    ///
    /// # Example
    ///
    /// ```python
    /// @http.route("/library/done", auth="public")
    /// def done(self, next_url):
    ///     return request.redirect(next_url, local=False)
    /// ```
    ///
    /// # Fix
    ///
    /// Write `request.redirect(next_url)`, which stays on this site. To go to another site, keep
    /// its host fixed in the code.
    pub REDIRECT = Error "open-redirect": "A request chooses the site to which it is sent on.";

    /// The server can reach machines that the caller cannot, such as those of the internal network.
    /// A caller who chooses the address makes the server request them. An address that users
    /// stored is a WARN.
    ///
    /// # Example
    ///
    /// ```python
    /// @http.route("/library/preview", auth="user")
    /// def preview(self, url):
    ///     return requests.get(url, timeout=10).content
    /// ```
    ///
    /// # Fix
    ///
    /// Keep the scheme and the host fixed, or check the host against a list.
    ///
    /// ```python
    /// return requests.get(f"https://covers.example.com/{isbn}", timeout=10).content
    /// ```
    pub REQUEST = Error "request-forgery": "A caller chooses the address that the server requests.";

    /// Without the check of the certificate, anyone on the way can pose as the other server, and
    /// read or change what is sent, keys included. The rule reports `verify=False`, in a call or on
    /// a session, and `ssl._create_unverified_context()`.
    ///
    /// # Example
    ///
    /// ```python
    /// response = requests.get("https://catalog.example.com/books", verify=False, timeout=10)
    /// ```
    ///
    /// # Fix
    ///
    /// Leave the check on. If a private authority signed the certificate, name that authority:
    /// `verify="/etc/ssl/certs/company.pem"`.
    pub TLS = Warn "tls-unverified": "An outbound request that does not check the certificate.";

    /// `==` stops at the first character that differs, so the time that it takes tells how much of
    /// a guess was right. The rule also reports `if token and not consteq(token, …)`, which refuses
    /// a wrong token but lets a request without one through.
    ///
    /// # Example
    ///
    /// ```python
    /// @http.route("/library/loan/<model('library.loan'):loan>", auth="public")
    /// def show_loan(self, loan, token=None):
    ///     if token != loan.access_token:
    ///         raise Forbidden()
    /// ```
    ///
    /// # Fix
    ///
    /// Compare with `odoo.tools.consteq`, and refuse an empty token.
    ///
    /// ```python
    /// if not token or not consteq(token, loan.access_token):
    ///     raise Forbidden()
    /// ```
    pub TOKEN = Warn "token-compare":
        "A token is compared with `==`, whose timing gives it away, or is checked only when it is \
         given.";

    /// Whoever has seen enough values of `random` can compute the next ones, and the clock and
    /// `uuid1` are easier still to guess. The rule reports such a value when it gets a name that
    /// speaks of a secret, such as `token`, `password`, `otp` or `reset_code`.
    ///
    /// # Example
    ///
    /// ```python
    /// def _renew_link(self):
    ///     self.access_token = str(random.getrandbits(64))
    /// ```
    ///
    /// # Fix
    ///
    /// Use `secrets.token_urlsafe()` or `uuid.uuid4()`.
    pub RANDOM = Warn "weak-random": "A token or password comes from `random` or the clock.";
}
