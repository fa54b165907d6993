// Python files: their encoding, syntax and imports.
import { BOM, BOOK, INIT, MODELS, PROBE, before, crlf, imports, inBook, latin1, pair, swap, whole } from '../probe.mjs'

const text = PROBE[19][BOOK]
const accented = text.replace('"Book"', '"Bibliothèque"')

export default [
  pair('python_latin1', 'book.py', whole(BOOK), latin1(accented), latin1(`# -*- coding: latin-1 -*-\n${accented}`)),
  pair('python_utf16', 'book.py', whole(BOOK), Buffer.from(BOM + text, 'utf16le'), BOM + crlf(text)),
  pair('python_print_statement', 'book.py', before(BOOK, '        self.write'), '        print "done"\n',
    '        print ("done")\n'),
  pair('python_tabs', 'book.py', swap(BOOK, '            book.size'), '\tbook.size', '        \tbook.size'),
  pair('python_repeated_keyword', 'required', swap(BOOK, 'required=True'), 'required=True, required=False',
    'required=True, readonly=False'),
  pair('python_import_missing_file', 'wizard', before(INIT, 'from . import models'), 'from . import wizard\n',
    'try:\n    from . import wizard\nexcept ImportError:\n    pass\n'),
  pair('python_implicit_relative', 'partner', swap(MODELS, 'from . import partner'), 'import partner',
    'from odoo.addons.probe.models import partner'),
  pair('python_api_not_imported', 'api', swap(BOOK, 'import api, fields, models'), 'import fields, models',
    'import fields, models\nimport odoo.api as api'),
  pair('python_translate_not_imported', '_', inBook, 'note = fields.Char(default=_("New"))',
    'note = fields.Char(default=lambda self: self.env._("New"))'),
  pair('python_default_defined_later', '_default_note',
    (value) => inBook(`note = fields.Char(default=${value})\n\ndef _default_note(self):\n    return "New"\n`),
    '_default_note', 'lambda self: self._default_note()'),
  pair('python_warning_import', 'Warning', imports, 'from odoo.exceptions import Warning',
    'from odoo.exceptions import UserError as Warning'),
  pair('python_openerp_import', 'openerp', imports, 'from openerp import tools', 'from odoo import tools'),
  pair('python_registry_import', 'registry', imports, 'from odoo import registry', 'from odoo.modules import registry'),
  pair('python_core_file_gone', 'decimal_precision', imports, 'import odoo.addons.decimal_precision as dp',
    'import odoo.addons.base.models.decimal_precision as dp'),
  pair('python_api_returns', 'returns', before(BOOK, '    def action_done'), '    @api.returns("self")\n',
    '    @api.model\n'),
]
