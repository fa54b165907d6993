// Python files: their encoding, syntax and imports.
import {
  BOM,
  BOOK,
  INIT,
  MODELS,
  probeFor,
  VIEWS,
  before,
  crlf,
  given,
  imports,
  inBook,
  latin1,
  pair,
  swap,
  whole,
} from '../probe.mjs'

const text = probeFor(19)[BOOK]
const accented = text.replace('"Book"', '"Bibliothèque"')

export default [
  pair(
    'python_latin1',
    'book.py',
    whole(BOOK),
    latin1(accented),
    latin1(`# -*- coding: latin-1 -*-\n${accented}`),
  ),
  pair(
    'python_utf16',
    'book.py',
    whole(BOOK),
    Buffer.from(BOM + text, 'utf16le'),
    BOM + crlf(text),
  ),
  pair(
    'python_print_statement',
    'book.py',
    before(BOOK, '        self.write'),
    '        print "done"\n',
    '        print ("done")\n',
  ),
  pair(
    'python_tabs',
    'book.py',
    swap(BOOK, '            book.size'),
    '\tbook.size',
    '        \tbook.size',
  ),
  pair(
    'python_repeated_keyword',
    'required',
    swap(BOOK, 'required=True'),
    'required=True, required=False',
    'required=True, readonly=False',
  ),
  pair(
    'python_import_missing_file',
    'wizard',
    before(INIT, 'from . import models'),
    'from . import wizard\n',
    'try:\n    from . import wizard\nexcept ImportError:\n    pass\n',
  ),
  pair(
    'python_implicit_relative',
    'partner',
    swap(MODELS, 'from . import partner'),
    'import partner',
    'from odoo.addons.probe.models import partner',
  ),
  pair(
    'python_api_not_imported',
    'api',
    swap(BOOK, 'import api, fields, models'),
    'import fields, models',
    'import fields, models\nimport odoo.api as api',
  ),
  pair(
    'python_translate_not_imported',
    '_',
    inBook,
    'note = fields.Char(default=_("New"))',
    'note = fields.Char(default=lambda self: self.env._("New"))',
  ),
  pair(
    'python_default_defined_later',
    '_default_note',
    (value) =>
      inBook(
        `note = fields.Char(default=${value})\n\ndef _default_note(self):\n    return "New"\n`,
      ),
    '_default_note',
    'lambda self: self._default_note()',
  ),
  pair(
    'python_warning_import',
    'Warning',
    imports,
    'from odoo.exceptions import Warning',
    'from odoo.exceptions import UserError as Warning',
  ),
  pair(
    'python_openerp_import',
    'openerp',
    imports,
    'from openerp import tools',
    'from odoo import tools',
  ),
  pair(
    'python_registry_import',
    'registry',
    imports,
    'from odoo import registry',
    'from odoo.modules import registry',
  ),
  pair(
    'python_core_file_gone',
    'decimal_precision',
    imports,
    'import odoo.addons.decimal_precision as dp',
    'import odoo.addons.base.models.decimal_precision as dp',
  ),
  pair(
    'python_api_returns',
    'returns',
    before(BOOK, '    def action_done'),
    '    @api.returns("self")\n',
    '    @api.model\n',
  ),
  pair(
    'route_type',
    'xml',
    (kind) =>
      imports(
        `from odoo import http\n\n\nclass Desk(http.Controller):\n    @http.route("/desk", type="${kind}")\n    def desk(self):\n        return ""`,
      ),
    'xml',
    'http',
  ),
  pair(
    'default_called_without_record',
    'context_today',
    (code) => inBook(`day = fields.Date(default=${code})`),
    'fields.Date.context_today()',
    'fields.Date.context_today',
  ),
  pair(
    'method_patched_in',
    'action_close',
    given([[VIEWS, 'name="action_done"', 'name="action_close"']], (name) =>
      swap(
        MODELS,
        'from . import partner\n',
      )(`from . import partner\nfrom .book import Book\n\nBook.${name} = lambda self: True\n`),
    ),
    'action_shut',
    'action_close',
  ),
  pair(
    'import_through_all',
    'probe',
    given([['__init__.py', 'from .models import *\n']], (names) =>
      whole(MODELS)(`__all__ = [${names}]\n`),
    ),
    '"partner"',
    '"book", "partner"',
  ),
  pair(
    'import_by_name',
    'probe',
    whole(MODELS),
    'import importlib\n',
    'import importlib\n\nfor name in ("book", "partner"):\n    importlib.import_module("." + name, __name__)\n',
  ),
]
