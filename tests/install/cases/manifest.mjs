// The manifest, and the modules that it depends on.
import {
  BOM,
  INIT,
  MANIFEST,
  MENU,
  probeFor,
  VIEWS,
  before,
  crlf,
  dataFile,
  depends,
  given,
  inBook,
  latin1,
  manifestKey,
  other,
  pair,
  swap,
  whole,
} from '../probe.mjs'

const text = probeFor(19)[MANIFEST]
const accented = text.replace('Probe module', 'Bibliothèque')
const needsOther = given(depends('["base", "other"]'), other)
const shelf = {
  [INIT]:
    'from odoo import models\n\n\nclass Shelf(models.Model):\n    _name = "other.shelf"\n    _description = "Shelf"\n',
}

export default [
  pair(
    'manifest_bom',
    MANIFEST,
    whole(MANIFEST),
    BOM + text,
    crlf(`# -*- coding: utf-8 -*-\n${text}`),
  ),
  pair(
    'manifest_latin1',
    MANIFEST,
    whole(MANIFEST),
    latin1(`# -*- coding: latin-1 -*-\n${accented}`),
    `# -*- coding: latin-1 -*-\n${accented}`,
  ),
  pair('manifest_json_true', 'true', manifestKey, '"application": true', '"application": 1'),
  pair(
    'manifest_expression',
    MANIFEST,
    swap(MANIFEST, '"Probe module"'),
    '"Probe " + "module"',
    '("Probe " "module")',
  ),
  pair(
    'manifest_docstring',
    MANIFEST,
    whole(MANIFEST),
    `"""The manifest."""\n${text}`,
    `# The manifest.\n\n${text}`,
  ),
  pair(
    'manifest_comma_in_data',
    'views/book.xmlviews/menu.xml',
    (file) => [[MANIFEST, `"${file}",`, `"${file}"`]],
    VIEWS,
    MENU,
  ),
  {
    name: 'manifest_openerp_name',
    names: MANIFEST,
    fault: [
      [MANIFEST, null],
      ['__openerp__.py', text],
    ],
    nearMiss: [['__openerp__.py', text]],
  },
  pair(
    'manifest_not_installable',
    'installable',
    manifestKey,
    '"installable": False',
    '"auto_install": False',
  ),
  pair(
    'manifest_version_suffix',
    'version',
    swap(MANIFEST, '19.0.1.0.0'),
    '19.0.1.0.0-beta',
    '19.0.1.0',
  ),
  pair('manifest_version_one_part', 'version', swap(MANIFEST, '"19.0.1.0.0"'), '"1"', '1.0'),
  pair('manifest_license', 'MIT', swap(MANIFEST, 'LGPL-3'), 'MIT', 'Other OSI approved licence'),
  pair('manifest_depends_string', 'depends', depends, '("base")', '("base",)'),
  pair(
    'manifest_auto_install_trigger',
    'auto_install',
    manifestKey,
    '"auto_install": ["web"]',
    '"auto_install": ["base"]',
  ),
  pair(
    'manifest_python_dependency',
    'probe_absent_library',
    (name) => manifestKey(`"external_dependencies": {"python": ["${name}"]}`),
    'probe_absent_library',
    'python-dateutil',
  ),
  pair(
    'manifest_hook_missing',
    'setup',
    given(
      [['hooks.py', 'def setup(env):\n    pass\n'], ...manifestKey('"pre_init_hook": "setup"')],
      before(INIT, 'from . import models'),
    ),
    'from . import hooks\n',
    'from .hooks import setup\n',
  ),
  pair(
    'manifest_data_type',
    'books.yml',
    (path) => dataFile(path)(''),
    'data/books.yml',
    'data/books.js',
  ),
  pair(
    'manifest_data_glob',
    'views/*.xml',
    swap(MANIFEST, MENU),
    'views/*.xml',
    './views/menu.xml',
  ),
  pair(
    'manifest_demo_missing',
    'demo/books.xml',
    given(manifestKey('"demo": ["demo/books.xml"]'), (path) => whole(path)('<odoo />')),
    'demo/book.xml',
    'demo/books.xml',
  ),
  pair(
    'manifest_excludes',
    'excludes',
    manifestKey,
    '"excludes": ["base"]',
    '"excludes": ["sale"]',
  ),
  pair('depends_cycle', 'other', needsOther, '"depends": ["probe"]', '"depends": ["web"]'),
  pair('depends_old_series', 'other', needsOther, '"version": "18.0.1.0.0"', '"version": "1.0.0"'),
  pair('depends_removed_module', 'web_editor', depends, '["web_editor"]', '["html_editor"]'),
  pair(
    'sibling_not_in_depends',
    'other.shelf',
    given(
      [
        ...other('"depends": ["base"]', shelf),
        ...inBook('shelf_id = fields.Many2one("other.shelf")'),
      ],
      depends,
    ),
    '["base"]',
    '["other"]',
  ),
  pair('manifest_nul', 'NUL', manifestKey, '"summary": "a\0b"', '"summary": "ab"'),
  pair(
    'description_with_declaration',
    'index.html',
    whole('static/description/index.html'),
    '<?xml version="1.0" encoding="utf-8"?>\n<p>Books</p>',
    '<p>Books</p>',
  ),
]
