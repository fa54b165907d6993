// Pairs of module versions. Each has a model `up.<name>`, three records in it, and what the preview
// of its upgrade must say, as "weight kind subject rows". `@` stands for the model.
const NAME = 'name = fields.Char()'
const STATE = (...values) =>
  `state = fields.Selection([${values.map((value) => `("${value}", "${value.toUpperCase()}")`)}])`
const script = (...queries) =>
  `def migrate(cr, version):\n${queries.map((query) => `    cr.execute("${query}")\n`).join('')}`
const each = (field, ...values) => values.map((value) => ({ [field]: value }))
const CODES = each('code', 'A1', 'B2', false)
const PICTURE = Buffer.from('a small file').toString('base64')

const category = (id, attributes = '') =>
  `<data ${attributes}><record id="${id}" model="res.partner.category"><field name="name">${id} of @</field></record></data>`
const form = (id, arch, parent) => `<record id="${id}" model="ir.ui.view">
  <field name="name">${id}</field><field name="model">@</field>
  ${parent ? `<field name="inherit_id" ref="${parent}"/>` : ''}
  <field name="arch" type="xml">${arch}</field></record>`
const BASE_FORM = form('form', '<form><field name="name"/></form>')
const adding = (id, field) =>
  form(id, `<field name="name" position="after"><field name="${field}"/></field>`, 'form')
const RULE = (domain) => `<data noupdate="1"><record id="rule" model="ir.rule">
  <field name="name">Rule</field><field name="model_id" ref="model_#"/>
  <field name="domain_force">${domain}</field></record></data>`
const action = (id) =>
  `<record id="${id}" model="ir.actions.act_window"><field name="name">${id} of @</field><field name="res_model">@</field></record>`
const SEQUENCE = `<record id="numbers" model="ir.sequence">
  <field name="name">Numbers</field><field name="code">@</field><field name="number_next">1</field></record>`
const DELEGATION = [
  '_inherits = {"res.partner": "partner"}',
  'partner = fields.Many2one("res.partner", required=True, ondelete="cascade")',
]
const constraint = (version, definition) =>
  version >= 19
    ? `_rule = models.Constraint("${definition}", "No.")`
    : `_sql_constraints = [("rule", "${definition}", "No.")]`

/** `#` stands for the model's table. `moved` says which field gets another's values. */
export const pairsFor = (version) => ({
  added: {
    before: ['code = fields.Char()'],
    after: ['code = fields.Char(string="Number", help="Its number")', 'note = fields.Text()'],
    rows: CODES,
    says: [],
  },
  dropped: {
    before: ['code = fields.Char()', 'size = fields.Integer()', 'unused = fields.Boolean()'],
    after: [],
    rows: [{ code: 'A', size: 2 }, { code: 'B', size: 0 }, { unused: false }],
    says: ['loss field-removed @.code 2', 'loss field-removed @.size 1'],
  },
  renamed: {
    before: ['code = fields.Char()'],
    after: ['barcode = fields.Char(required=True)'],
    rows: CODES,
    says: ['loss field-removed @.code 2'],
  },
  scripted: {
    before: ['code = fields.Char()'],
    after: ['barcode = fields.Char()'],
    files: { 'migrations/1.1/post-move.py': script('UPDATE # SET barcode = code') },
    rows: CODES,
    moved: { code: 'barcode' },
    says: [],
  },
  unbumped: {
    before: ['code = fields.Char()'],
    after: ['barcode = fields.Char()'],
    files: { 'migrations/1.2/post-move.py': script('UPDATE # SET barcode = code') },
    rows: CODES,
    says: ['loss field-removed @.code 2', 'warning script-skipped migrations/1.2/post-move.py'],
  },
  misnamed: {
    before: ['code = fields.Char()'],
    after: ['barcode = fields.Char()'],
    files: { 'migrations/1.1/move.py': script('UPDATE # SET barcode = code') },
    rows: CODES,
    says: ['loss field-removed @.code 2', 'warning script-skipped migrations/1.1/move.py'],
  },
  threeparts: {
    before: ['code = fields.Char()'],
    after: ['barcode = fields.Char()'],
    files: { 'migrations/1.0.5/post-move.py': script('UPDATE # SET barcode = code') },
    rows: CODES,
    moved: { code: 'barcode' },
    says:
      version >= 19
        ? []
        : ['loss field-removed @.code 2', 'warning script-skipped migrations/1.0.5/post-move.py'],
  },
  dropscript: {
    before: ['code = fields.Char()'],
    after: [],
    files: { 'migrations/1.1/pre-drop.py': script('ALTER TABLE # DROP COLUMN code') },
    rows: CODES,
    says: ['loss field-removed @.code 2'],
  },
  offered: {
    before: ['code = fields.Char(translate=True)', 'scan = fields.Binary()', STATE('new', 'done')],
    after: [
      'barcode = fields.Char(translate=True)',
      'scans = fields.Binary()',
      STATE('new', 'closed'),
    ],
    rows: [{ code: 'A', scan: PICTURE, state: 'done' }, { code: 'B', state: 'new' }, {}],
    takesOffer: true,
    moved: { code: 'barcode', scan: 'scans', done: 'closed' },
    says: [],
  },
  tomixin: {
    before: ['code = fields.Char()'],
    after: ['_inherit = ["@.mixin"]'],
    python: [
      '',
      'class Mixin(models.AbstractModel):\n    _name = _description = "@.mixin"\n    code = fields.Char()\n',
    ],
    rows: CODES,
    says: [],
  },
  odoomixin: {
    before: ['_inherit = ["image.mixin"]', 'code = fields.Char()'],
    after: ['_inherit = ["image.mixin"]', 'code = fields.Char(index=True)'],
    rows: [{ image_1920: 'R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==' }, {}, {}],
    says: [],
  },
  partner: {
    before: [],
    after: [],
    python: [
      'class Partner(models.Model):\n    _inherit = "res.partner"\n    up_gate = fields.Char()\n    phone = fields.Char(index=True)\n',
      '',
    ],
    partners: [{ up_gate: '7', phone: '123' }],
    says: ['loss field-removed res.partner.up_gate 1'],
  },
  model: {
    before: [],
    after: null,
    says: ['loss model-removed @ 3'],
  },
  wizard: {
    before: [],
    after: [],
    python: [
      'class Ask(models.TransientModel):\n    _name = _description = "@.ask"\n    name = fields.Char()\n',
      '',
    ],
    says: [],
  },
  unstored: {
    before: ['code = fields.Char()'],
    after: ['code = fields.Char(related="name")'],
    rows: CODES,
    says: ['loss field-not-stored @.code 2'],
  },
  related: {
    before: ['code = fields.Char(related="name", store=True)'],
    after: [],
    says: [],
  },
  widened: {
    before: ['code = fields.Char()', 'size = fields.Integer()', 'day = fields.Date()'],
    after: ['code = fields.Text()', 'size = fields.Float()', 'day = fields.Datetime()'],
    rows: [{ code: 'A', size: 3, day: '2024-02-29' }, {}, {}],
    says: [],
  },
  rounded: {
    before: ['size = fields.Float()'],
    after: ['size = fields.Integer()'],
    rows: each('size', 1.5, 2, 0),
    says: [`loss type-changed @.size ${version >= 19 ? 1 : 2}`],
  },
  numbered: {
    before: ['code = fields.Char()'],
    after: ['code = fields.Integer()'],
    rows: CODES,
    says: [version >= 19 ? 'failure type-changed @.code' : 'loss type-changed @.code 2'],
  },
  dated: {
    before: ['day = fields.Datetime()'],
    after: ['day = fields.Date()'],
    rows: each('day', '2024-02-29 10:30:00', '2024-03-01 00:00:00', false),
    says: ['loss type-changed @.day 1'],
  },
  tochoices: {
    before: ['state = fields.Char()'],
    after: [STATE('new', 'done')],
    rows: each('state', 'new', 'Done!', false),
    says: ['loss type-changed @.state 1'],
  },
  tomany: {
    before: ['country = fields.Many2one("res.country")'],
    after: ['country = fields.Many2many("res.country")'],
    rows: each('country', 1, 2, false),
    says: ['loss type-changed @.country 2'],
  },
  links: {
    before: ['tags = fields.Many2many("res.country")', 'langs = fields.Many2many("res.groups")'],
    after: ['countries = fields.Many2many("res.country")'],
    rows: [{ tags: [[6, 0, [1, 2]]], langs: [[6, 0, [1, 2]]] }, { langs: [[6, 0, [1]]] }, {}],
    moved: { tags: 'countries' },
    says: ['loss field-removed @.langs 3'],
  },
  company: {
    before: ['code = fields.Char(company_dependent=True)'],
    after: [],
    rows: CODES,
    says: ['loss field-removed @.code 2'],
  },
  choice: {
    before: [STATE('new', 'held', 'old', 'done')],
    after: [STATE('new', 'done')],
    rows: each('state', 'held', 'held', 'done'),
    says: ['loss choice-removed @.state=held 2'],
  },
  imported: {
    before: ['state = fields.Selection(STATES)'],
    after: ['state = fields.Selection(STATES)'],
    python: ['STATES = [("new", "New"), ("held", "Held")]\n', 'from .constants import STATES\n'],
    files: { 'constants.py': 'STATES = [("new", "New")]\n' },
    rows: each('state', 'held', 'new', false),
    says: ['loss choice-removed @.state=held 1'],
  },
  computedname: {
    before: ['code = fields.Char()'],
    after: [],
    python: Array(2).fill(
      'class Log(models.Model):\n    _name = str("@.log")\n    _description = "Log"\n    line = fields.Char()\n',
    ),
    rows: CODES,
    seed: [['@.log', { line: 'Kept' }]],
    says: ['loss field-removed @.code 2'],
  },
  wherescript: {
    before: ['code = fields.Char()'],
    after: ['has_code = fields.Boolean()'],
    files: {
      'migrations/1.1/post-flag.py': script('UPDATE # SET has_code = true WHERE code IS NOT NULL'),
    },
    rows: CODES,
    says: ['loss field-removed @.code 2'],
  },
  linktable: {
    before: ['tags = fields.Many2many("res.country", "#_own_rel")'],
    after: ['tags = fields.Many2many("res.country")'],
    rows: [{ tags: [[6, 0, [1, 2]]] }, {}, {}],
    says: ['loss storage-changed @.tags 2'],
  },
  table: { before: [], after: ['_table = "#_new"'], says: ['loss storage-changed @ 3'] },
  files: {
    before: [
      'scan = fields.Binary(attachment=False)',
      'cover = fields.Binary()',
      'back = fields.Binary()',
    ],
    after: [
      'scan = fields.Binary()',
      'cover = fields.Binary(attachment=False)',
      'back = fields.Binary()',
    ],
    rows: [{ scan: PICTURE, cover: PICTURE, back: PICTURE }, { scan: PICTURE }, {}],
    says: ['loss storage-changed @.cover 1', 'loss storage-changed @.scan 2'],
  },
  delegated: {
    before: [...DELEGATION, 'phone = fields.Char()'],
    after: DELEGATION,
    rows: [{ phone: '123', partner: 1 }, { partner: 1 }],
    says: ['loss field-not-stored @.phone 1'],
  },
  percompany: {
    before: ['price = fields.Float()'],
    after: ['price = fields.Float(company_dependent=True)'],
    rows: each('price', 5, 0, 0),
    says: [version >= 19 ? 'failure storage-changed @.price' : 'loss storage-changed @.price 1'],
  },
  sequence: {
    before: [],
    after: [],
    xml: Array(2).fill(SEQUENCE),
    draws: 2,
    says: ['loss sequence-reset #.numbers'],
  },
  favourite: {
    before: ['code = fields.Char()'],
    after: [],
    xml: [action('things'), action('all_things')],
    seed: [
      ['ir.filters', { name: 'Mine', model_id: '@', action_id: 'things' }],
      ['ir.filters', { name: 'Coded', model_id: '@', domain: "[('code', '=', 'A')]" }],
    ],
    says: ['loss links-removed ir.actions.act_window 1', 'warning stale-filter @.code'],
  },
  required: {
    before: ['code = fields.Char()'],
    after: [
      'code = fields.Char(required=True)',
      'size = fields.Integer(required=True, default=1)',
      'note = fields.Text(required=True)',
    ],
    rows: CODES,
    says: ['warning required @.code 1', 'warning required @.note 3'],
    logs: /unable to set NOT NULL on column 'note'|column "note" of relation "up_required" contains null/,
  },
  unique: {
    before: ['code = fields.Char()'],
    after: ['code = fields.Char()', constraint(version, 'unique(code)')],
    rows: each('code', 'A', 'A', false),
    says: ['warning constraint #_rule 2'],
    logs: /up_unique_rule/,
  },
  check: {
    before: ['size = fields.Integer()'],
    after: ['size = fields.Integer()', constraint(version, 'CHECK(size % 2 = 0)')],
    rows: each('size', 2, 4, 0),
    says: [],
  },
  record: {
    before: ['tag = fields.Many2one("res.partner.category")'],
    after: ['tag = fields.Many2one("res.partner.category")'],
    xml: [category('gold') + category('kept', 'noupdate="1"') + BASE_FORM, ''],
    rows: each('tag', 'gold', 'kept', false),
    says: [
      'loss links-removed res.partner.category 1',
      'loss records-deleted res.partner.category 1',
    ],
  },
  blocked: {
    before: ['tag = fields.Many2one("res.partner.category", ondelete="restrict")'],
    after: ['tag = fields.Many2one("res.partner.category", ondelete="restrict")'],
    xml: [category('gold'), ''],
    rows: each('tag', 'gold', false, false),
    says: [
      'failure deletion-blocked res.partner.category 1',
      'loss records-deleted res.partner.category 1',
    ],
  },
  noupdate: {
    before: [],
    after: [],
    xml: [
      RULE("[('id', '!=', 0)]") + category('same', 'noupdate="1"'),
      RULE("[('id', '!=', -1)]") + category('same', 'noupdate="1"'),
    ],
    says: ['warning not-written #.rule'],
  },
  stale: {
    before: ['dock = fields.Char()', 'gate = fields.Char()'],
    after: ['dock = fields.Char()'],
    xml: [
      BASE_FORM + adding('dock', 'dock') + adding('gate', 'gate'),
      BASE_FORM + adding('dock', 'dock'),
    ],
    says: ['failure stale-view #.gate'],
  },
  staleoffered: {
    before: ['gate = fields.Char()'],
    after: ['gateway = fields.Char()'],
    xml: [BASE_FORM + adding('gate', 'gate'), BASE_FORM + adding('gate', 'gateway')],
    rows: each('gate', 'A', false, false),
    takesOffer: true,
    moved: { gate: 'gateway' },
    says: [],
  },
  staledeleted: {
    before: ['gate = fields.Char()'],
    after: [],
    xml: [BASE_FORM + adding('gate', 'gate'), `<delete model="ir.ui.view" id="gate"/>${BASE_FORM}`],
    says: [],
  },
  rewritten: {
    before: ['dock = fields.Char()', 'gate = fields.Char()'],
    after: ['dock = fields.Char()'],
    xml: [
      form('form', '<form><field name="name"/><field name="gate"/></form>') +
        adding('dock', 'dock'),
      BASE_FORM + adding('dock', 'dock'),
    ],
    says: [],
  },
})

/** Puts the pair's own model and table in place of the marks. */
export const spelled = (name, text) =>
  text.replaceAll('@', `up.${name}`).replaceAll('#', `up_${name}`)

/** The files of a pair's first (0) or second (1) version. */
export function filesOfPair(name, pair, which) {
  const members = which === 0 ? pair.before : pair.after
  const model =
    members &&
    ['class Thing(models.Model):', '_name = "@"', '_description = "Thing"', NAME, ...members].join(
      '\n    ',
    )
  const accessTo = (table) => `${table},access,model_${table},base.group_user,1,1,1,1\n`
  const access = accessTo('#') + (pair.python?.[which].includes('@.log') ? accessTo('#_log') : '')
  const files = {
    '__manifest__.py': JSON.stringify({
      name,
      version: `1.${which}`,
      license: 'LGPL-3',
      depends: ['base'],
      data: ['ir.model.access.csv', 'data.xml'],
    }),
    '__init__.py': 'from . import models\n',
    'models.py': `from odoo import fields, models\n\n${pair.python?.[which] ?? ''}\n${model ?? ''}\n`,
    'ir.model.access.csv': `id,name,model_id:id,group_id:id,perm_read,perm_write,perm_create,perm_unlink\n${members ? access : ''}`,
    'data.xml': `<odoo>${pair.xml?.[which] ?? ''}</odoo>`,
    ...(which === 1 && pair.files),
  }
  return Object.fromEntries(
    Object.entries(files).map(([path, text]) => [`addons/up_${name}/${path}`, spelled(name, text)]),
  )
}
