import ast
import os
import shlex
import subprocess as sp

from markupsafe import Markup, escape
from odoo import api, fields, models
from odoo.tools import SQL
from odoo.tools.safe_eval import safe_eval

from .. import utils

SORT_COLUMNS = {"title": "name", "author": "author", "newest": "create_date DESC"}


class LibraryBook(models.Model):
    _name = "library.book"
    _description = "Book"

    name = fields.Char(required=True)
    author = fields.Char()
    isbn = fields.Char()
    shelf = fields.Char()
    published = fields.Boolean()
    summary = fields.Html()
    company_id = fields.Many2one("res.company")  # OK company_rule_present

    @api.model
    def search_title(self, title):
        self.env.cr.execute(f"SELECT id FROM library_book WHERE name ILIKE '%{title}%'")  # BAD sql_fstring
        return self.env.cr.fetchall()

    @api.model
    def search_isbn(self, isbn):
        self.env.cr.execute(f"SELECT id FROM {self._table} WHERE isbn = %s", (isbn,))  # OK sql_table_and_params
        return self.env.cr.fetchall()

    @api.model
    def shelf_report(self, shelf=None):
        query = "SELECT shelf, count(*) FROM library_book WHERE published"
        if shelf:
            query += " AND shelf = '{}'".format(shelf)
        query += " GROUP BY shelf"
        self.env.cr.execute(query)  # BAD sql_augassign
        return self.env.cr.fetchall()

    @api.model
    def author_report(self, author=None):
        query = "SELECT author, count(*) FROM library_book WHERE published"
        params = []
        if author:
            query += " AND author = %s"
            params.append(author)
        self.env.cr.execute(query + " GROUP BY author", params)  # OK sql_constant_pieces
        return self.env.cr.fetchall()

    @api.model
    def listing(self, order):
        query = SQL("SELECT id FROM library_book ORDER BY " + order)  # BAD sql_wrapper
        return self.env.execute_query(query)

    @api.model
    def sorted_listing(self, sort):
        column = SORT_COLUMNS.get(sort, "name")
        self.env.cr.execute(f"SELECT id FROM library_book ORDER BY {column}")  # OK sql_allowlist
        return self.env.cr.fetchall()

    @api.model
    def latest(self, limit):
        self.env.cr.execute("SELECT id FROM library_book ORDER BY id DESC LIMIT %d" % int(limit))  # OK sql_int
        return self.env.cr.fetchall()

    @api.model
    def totals(self):
        return utils.count_rows(self.env.cr, "library_book"), utils.count_rows(self.env.cr, "library_loan")

    @api.model
    def count_matching(self, domain_text):
        return self.search_count(eval(domain_text))  # BAD eval

    @api.model
    def count_saved_filter(self, domain_text):
        return self.search_count(ast.literal_eval(domain_text))  # OK literal_eval

    def run_macro(self, code):
        safe_eval(code, {"env": self.sudo().env, "books": self}, mode="exec")  # BAD safe_eval_sudo_env

    def action_loans(self):
        action = self.env["ir.actions.act_window"]._for_xml_id("library_desk.action_loans")
        context = safe_eval(action["context"] or "{}")  # OK safe_eval_action_context
        return dict(action, context=dict(context, default_book_id=self.id))

    def print_spine_label(self, printer):
        os.system("lp -d %s /var/lib/library/spine.pdf" % printer)  # BAD shell_os_system

    def print_barcode(self):
        command = f"barcode -e isbn -b {self.isbn} | lp"
        sp.call(command, shell=True)  # BAD shell_alias_stored_field

    def print_barcode_sheet(self):
        sp.call(f"barcode -e isbn -b {shlex.quote(self.isbn)} | lp", shell=True)  # OK shell_quoted

    @api.model
    def printer_status(self, printer):
        return sp.check_output(["lpstat", "-p", printer], text=True)  # OK shell_argument_list

    @api.model
    def queue_status(self, printer):
        return utils.run_tool("lpq -P " + printer)

    def _title_html(self):
        return Markup(f"<b>{self.name}</b> by {self.author}")  # BAD markup_fstring

    def _author_html(self):
        return Markup("<i>%s</i>") % self.author  # OK markup_operator

    def _shelf_html(self):
        return Markup(f"<code>{escape(self.shelf)}</code>")  # OK markup_escaped
