// Field declarations.
import { BOOK, given, inBook, inForm, inPartner, model, pair, swap, tolerated } from '../probe.mjs'

const extendState = (rest) => model(`_inherit = "probe.book"\nstate = fields.Selection(${rest})`)
const wizard = model('_name = "probe.wizard"\n_description = "Wizard"', 'TransientModel')
const computed = (decorator) => [[BOOK, '@api.depends("name")', decorator]]

export default [
  pair(
    'field_class_unknown',
    'Many2One',
    (type) => inBook(`user_id = fields.${type}("res.users")`),
    'Many2One',
    'Many2one',
  ),
  pair(
    'field_old_date_helper',
    'date',
    (value) => inBook(`day = fields.Date(default=fields.${value}.today)`),
    'date',
    'Date',
  ),
  pair(
    'field_date_now',
    'now',
    (type) => inBook(`day = fields.${type}(default=fields.${type}.now)`),
    'Date',
    'Datetime',
  ),
  pair(
    'field_trailing_comma',
    'note',
    given(inForm('<field name="note" />'), inBook),
    'note = fields.Char(),',
    'note = fields.Char("Note",)',
  ),
  pair(
    'field_positional_twice',
    'note',
    inBook,
    'note = fields.Char("Note", string="Note")',
    'note = fields.Char("Note", help="Note")',
  ),
  pair(
    'field_no_comodel',
    'user_id',
    inBook,
    'user_id = fields.Many2one(string="User")',
    'user_id = fields.Many2one(related="partner_id.user_id", string="User")',
  ),
  pair(
    'field_required_set_null',
    'set null',
    (required) =>
      model(
        `_name = "probe.extra"\nuser_id = fields.Many2one("res.users", required=${required}, ondelete="set null")`,
      ),
    'True',
    'False',
  ),
  pair('field_ondelete_unknown', 'set_null', swap(BOOK, '"restrict"'), '"set_null"', '"set null"'),
  pair(
    'field_restrict_ir_model',
    'restrict',
    (policy) =>
      model(
        `_name = "probe.extra"\nmodel_id = fields.Many2one("ir.model", required=True${policy})`,
      ),
    ', ondelete="restrict"',
    ', ondelete="cascade"',
  ),
  pair(
    'field_to_transient',
    'probe.wizard',
    given(wizard, (type) => inBook(`wizard = fields.${type}("probe.wizard")`)),
    'Many2one',
    'Many2many',
  ),
  pair(
    'field_m2m_self',
    'similar_ids',
    (rest) => inBook(`similar_ids = fields.Many2many("probe.book"${rest})`),
    '',
    ', "probe_similar_rel", "a_id", "b_id"',
  ),
  pair(
    'field_m2m_same_table',
    'editor_ids',
    (rest) =>
      inBook(
        `author_ids = fields.Many2many("res.users")\neditor_ids = fields.Many2many("res.users"${rest})`,
      ),
    '',
    ', "probe_editor_rel"',
  ),
  pair(
    'field_m2m_copied_model',
    'tag_ids',
    (line) =>
      model(`_name = "probe.extra"\n_inherit = "probe.book"${line}`).concat(
        inBook(
          'tag_ids = fields.Many2many("res.partner.category", "probe_tag_rel", "book_id", "tag_id")',
        ),
      ),
    '',
    '\ntag_ids = fields.Many2many(relation="probe_extra_tag_rel")',
  ),
  pair(
    'field_m2m_set_null',
    'set null',
    (policy) => inBook(`user_ids = fields.Many2many("res.users", ondelete="${policy}")`),
    'set null',
    'restrict',
  ),
  pair(
    'field_related_type',
    'country',
    (type) => inBook(`country = fields.${type}(related="partner_id.country_id")`),
    'Char',
    'Many2one',
  ),
  pair(
    'field_selection_missing',
    'kind',
    inBook,
    'kind = fields.Selection(string="Kind")',
    'kind = fields.Selection(related="partner_id.type", string="Kind")',
  ),
  pair(
    'field_selection_integers',
    'stars',
    inBook,
    'stars = fields.Selection([(1, "One")])',
    'stars = fields.Selection([("1", "One")])',
  ),
  pair(
    'field_selection_add_required',
    'ondelete',
    given([[BOOK, 'default="draft"', 'default="draft", required=True']], (rest) =>
      extendState(`selection_add=[("lost", "Lost")]${rest}`),
    ),
    '',
    ', ondelete={"lost": "set default"}',
  ),
  pair(
    'field_selection_add_dynamic',
    'selection_add',
    (name) => inPartner(`${name} = fields.Selection(selection_add=[("probe", "Probe")])`),
    'lang',
    'type',
  ),
  pair('field_char_size', 'size', (size) => inBook(`code = fields.Char(size=${size})`), '"8"', '8'),
  pair(
    'field_compute_missing_stored',
    '_compute_rank',
    (name) =>
      inPartner(
        `rank = fields.Integer(compute="_compute_rank", store=True)\n\ndef ${name}(self):\n    self.rank = 1\n`,
      ),
    '_compute_ranks',
    '_compute_rank',
  ),
  pair('field_depends_id', 'id', computed, '@api.depends("id")', '@api.depends()'),
  pair(
    'field_depends_one_string',
    'name, state',
    computed,
    '@api.depends("name, state")',
    '@api.depends("name", "state")',
  ),
  pair(
    'field_depends_list',
    'depends',
    computed,
    '@api.depends(["name"])',
    '@api.depends(*["name"])',
  ),
  pair(
    'field_index_kind',
    'gin',
    (kind) => inBook(`code = fields.Char(index="${kind}")`),
    'gin',
    'btree_not_null',
  ),
  pair(
    'field_currency_field',
    'money_id',
    (name) =>
      inBook(
        `currency_id = fields.Many2one("res.currency")\nprice = fields.Monetary(currency_field="${name}")`,
      ),
    'money_id',
    'currency_id',
  ),
  tolerated(
    'field_compute_missing',
    '_compute_rank',
    inBook('rank = fields.Integer(compute="_compute_rank")'),
  ),
  tolerated(
    'field_constrains_unknown',
    'title',
    inBook('@api.constrains("title")\ndef _check_title(self):\n    pass\n'),
  ),
]
