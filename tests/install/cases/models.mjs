// Model classes and their attributes.
import {
  BOOK,
  MODELS,
  before,
  given,
  inBook,
  model,
  pair,
  swap,
  tolerated,
  view,
} from '../probe.mjs'

const named = (lines, base) =>
  model(`_name = "probe.extra"\n_description = "Extra"\n${lines}`, base)
const delegating = (line) => named(`_inherits = {"res.bank": "bank_id"}\n${line}`)
const order = swap(BOOK, '_order = "name"')

export default [
  pair('model_base_class', 'Models', (base) => named('', base), 'Models', 'AbstractModel'),
  pair(
    'model_name_uppercase',
    'probe.Extra',
    (name) => model(`_name = "${name}"\n_description = "Extra"`),
    'probe.Extra',
    'probe.extra_2',
  ),
  pair(
    'model_name_too_long',
    'probe.',
    (length) => model(`_name = "probe.${'x'.repeat(length)}"\n_description = "Extra"`),
    58,
    57,
  ),
  pair('model_rec_name', 'title', (name) => inBook(`_rec_name = "${name}"`), 'title', 'partner_id'),
  pair(
    'model_transient_extended',
    'base.language.export',
    (base) => model('_inherit = "base.language.export"', base),
    'Model',
    'TransientModel',
  ),
  pair(
    'model_abstract_extended',
    'image.mixin',
    (base) => model('_inherit = "image.mixin"', base),
    'Model',
    'AbstractModel',
  ),
  pair(
    'model_abstract_from_concrete',
    'res.bank',
    (name) => named(`_inherit = ["${name}"]`, 'AbstractModel'),
    'res.bank',
    'avatar.mixin',
  ),
  pair(
    'model_import_order',
    'probe.book',
    given(
      [
        [
          'models/extra.py',
          'from odoo import models\n\n\nclass Extra(models.Model):\n    _inherit = "probe.book"\n',
        ],
      ],
      (line) => before(MODELS, line)('from . import extra\n'),
    ),
    'from . import book',
    'from . import partner',
  ),
  pair(
    'model_inherit_list_without_name',
    'res.bank',
    (name) => [
      ...model(`${name}_inherit = ["res.bank", "image.mixin"]\nnote = fields.Char()`),
      ...view('<form><field name="note" /></form>', 'res.bank'),
    ],
    '',
    '_name = "res.bank"\n',
  ),
  pair(
    'model_inherits_no_field',
    'bank_id',
    (name) =>
      delegating(`${name} = fields.Many2one("res.bank", required=True, ondelete="cascade")`),
    'bank',
    'bank_id',
  ),
  pair(
    'model_parent_store',
    'parent_path',
    (line) => inBook(`_parent_store = True\nparent_id = fields.Many2one("probe.book")${line}`),
    '',
    '\nparent_path = fields.Char(index=True)',
  ),
  pair(
    'model_constraint_public',
    'name_unique',
    (name) => inBook(`${name} = models.Constraint("unique(name)", "Duplicate")`),
    'name_unique',
    '_name_unique',
  ),
  pair(
    'model_create_single',
    'create',
    (line) =>
      inBook(`@api.model\ndef create(self, vals):\n    ${line}\n    return super().create(vals)\n`),
    'vals["state"] = "draft"',
    'self.check_access("create")',
  ),
  tolerated('model_order_syntax', '_order', order('_order = "name descending"')),
  tolerated('model_order_unknown_field', 'sequence', order('_order = "sequence, name"')),
]
