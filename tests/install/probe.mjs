// The healthy module that every case changes, and the words in which the cases are written.
import { join } from 'node:path'
import { writeFiles } from '../support/folders.mjs'

export const MANIFEST = '__manifest__.py'
export const INIT = '__init__.py'
export const MODELS = 'models/__init__.py'
export const BOOK = 'models/book.py'
export const PARTNER = 'models/partner.py'
export const GROUPS = 'security/groups.xml'
export const ACCESS = 'security/ir.model.access.csv'
export const DATA = 'data/cron.xml'
export const VIEWS = 'views/book.xml'
export const MENU = 'views/menu.xml'

const ODOO_19 = {
  [MANIFEST]: `{
    "name": "Probe",
    "summary": "Probe module",
    "version": "19.0.1.0.0",
    "author": "Probe",
    "license": "LGPL-3",
    "depends": ["base"],
    "data": [
        "security/groups.xml",
        "security/ir.model.access.csv",
        "data/cron.xml",
        "views/book.xml",
        "views/menu.xml",
    ],
}
`,
  [INIT]: `from . import models
`,
  [MODELS]: `from . import book
from . import partner
`,
  [BOOK]: `from odoo import api, fields, models


class Book(models.Model):
    _name = "probe.book"
    _description = "Book"
    _order = "name"

    name = fields.Char(required=True)
    state = fields.Selection([("draft", "Draft"), ("done", "Done")], default="draft")
    partner_id = fields.Many2one("res.partner", ondelete="restrict")
    city = fields.Char(related="partner_id.city")
    size = fields.Integer(compute="_compute_size")

    @api.depends("name")
    def _compute_size(self):
        for book in self:
            book.size = len(book.name or "")

    def action_done(self):
        self.write({"state": "done"})
`,
  [PARTNER]: `from odoo import fields, models


class Partner(models.Model):
    _inherit = "res.partner"

    book_ids = fields.One2many("probe.book", "partner_id")
`,
  [GROUPS]: `<?xml version="1.0" encoding="UTF-8" ?>
<odoo>
    <record id="group_reader" model="res.groups">
        <field name="name">Reader</field>
    </record>
    <record id="rule_book" model="ir.rule">
        <field name="name">Books</field>
        <field name="model_id" ref="model_probe_book" />
        <field name="domain_force">[('state', '!=', False)]</field>
    </record>
</odoo>
`,
  [ACCESS]: `id,name,model_id:id,group_id:id,perm_read,perm_write,perm_create,perm_unlink
access_book,book,model_probe_book,group_reader,1,1,1,0
`,
  [DATA]: `<?xml version="1.0" encoding="UTF-8" ?>
<odoo noupdate="1">
    <record id="cron_book" model="ir.cron">
        <field name="name">Books</field>
        <field name="model_id" ref="model_probe_book" />
        <field name="code">model.action_done()</field>
        <field name="interval_type">days</field>
    </record>
    <record id="book_one" model="probe.book">
        <field name="name">One</field>
        <field name="state">draft</field>
    </record>
</odoo>
`,
  [VIEWS]: `<?xml version="1.0" encoding="UTF-8" ?>
<odoo>
    <record id="book_list" model="ir.ui.view">
        <field name="model">probe.book</field>
        <field name="arch" type="xml">
            <list><field name="name" /></list>
        </field>
    </record>
    <record id="book_form" model="ir.ui.view">
        <field name="model">probe.book</field>
        <field name="arch" type="xml">
            <form>
                <header><button name="action_done" type="object" string="Done" invisible="state == 'done'" /></header>
                <group><field name="state" /><field name="city" /></group>
            </form>
        </field>
    </record>
    <record id="book_search" model="ir.ui.view">
        <field name="model">probe.book</field>
        <field name="arch" type="xml">
            <search>
                <field name="partner_id" />
                <filter name="done" string="Done" domain="[('state', '=', 'done')]" />
                <group><filter name="by_state" string="State" context="{'group_by': 'state'}" /></group>
            </search>
        </field>
    </record>
    <record id="partner_form" model="ir.ui.view">
        <field name="model">res.partner</field>
        <field name="inherit_id" ref="base.view_partner_form" />
        <field name="arch" type="xml">
            <xpath expr="//field[@name='website']" position="after"><field name="book_ids" /></xpath>
        </field>
    </record>
    <record id="action_book" model="ir.actions.act_window">
        <field name="name">All books</field>
        <field name="res_model">probe.book</field>
        <field name="view_mode">list,form</field>
    </record>
</odoo>
`,
  [MENU]: `<?xml version="1.0" encoding="UTF-8" ?>
<odoo>
    <menuitem id="menu_book" name="Books" action="action_book" />
</odoo>
`,
}

function edited(base, edits) {
  const files = { ...base }
  for (const [file, old, replacement] of edits) {
    if (replacement !== undefined) {
      const parts = (files[file] ?? '').split(old)
      if (parts.length !== 2) {
        throw new Error(`${file} holds ${JSON.stringify(old)} ${parts.length - 1} times`)
      }
      files[file] = parts.join(replacement)
    } else if (old !== null) {
      files[file] = old
    } else if (file in files) {
      delete files[file]
    } else {
      throw new Error(`there is no ${file} to delete`)
    }
  }
  return files
}

const BEFORE_18 = [
  [VIEWS, '<list><field name="name" /></list>', '<tree><field name="name" /></tree>'],
  [VIEWS, 'list,form', 'tree,form'],
]
const BEFORE_17 = [
  [VIEWS, `invisible="state == 'done'"`, `attrs="{'invisible': [('state', '=', 'done')]}"`],
]

/** The files of `probe` for that version of Odoo. */
export const probeFor = (version) =>
  edited(ODOO_19, [
    [MANIFEST, '19.0', `${version}.0`],
    ...(version < 18 ? BEFORE_18 : []),
    ...(version < 17 ? BEFORE_17 : []),
  ])

/** Whether each text that the edits replace stands in that version's `probe`. */
export function canBeWritten(version, edits) {
  try {
    return Boolean(edited(probeFor(version), edits))
  } catch {
    return false
  }
}

/**
 * Writes `folder/probe`. An edit is `[file, old, new]`, where `old` occurs once, `[file, content]`, or
 * `[file, null]` to delete it. A file under `../other/` belongs to a sibling module.
 */
export function writeCase(folder, version, edits) {
  writeFiles(join(folder, 'probe'), edited(probeFor(version), edits))
}

/** A case whose fault is `change(bad)` and whose near miss is `change(good)`. */
export const pair = (name, names, change, bad, good) => ({
  name,
  names,
  fault: change(bad),
  nearMiss: change(good),
})

/** A mistake that Odoo installs without complaint. */
export const tolerated = (name, names, fault) => ({ name, names, fault, installs: true })

// Each of the following gives a list of edits, or a function from a text to one.

export const swap = (file, old) => (text) => [[file, old, text]]
export const before = (file, anchor) => (text) => [[file, anchor, text + anchor]]
export const whole = (file) => (content) => [[file, content]]
/** Adds fixed edits to a change. */
export const given = (edits, change) => (text) => [...edits, ...change(text)]

export const manifestKey = (entry) => before(MANIFEST, '    "depends"')(`    ${entry},\n`)
export const depends = swap(MANIFEST, '["base"]')
/** Lists a data file last. */
export const listed = (path) => before(MANIFEST, '    ],\n')(`        "${path}",\n`)
export const dataFile = (path) => given(listed(path), whole(path))

export const imports = (lines) => before(BOOK, '\n\nclass Book')(`${lines}\n`)
const indented = (lines) => `${lines.replaceAll(/^/gm, '    ')}\n`
/** Adds lines to the class of probe.book. */
export const inBook = (lines) => before(BOOK, '    size = fields')(indented(lines))
/** Adds lines to the class that extends res.partner. */
export const inPartner = (lines) => before(PARTNER, '    book_ids')(indented(lines))
/** Adds a class after all others. */
export const model = (lines, base = 'Model') => [
  [MODELS, 'from . import partner\n', 'from . import partner\nfrom . import extra\n'],
  [
    'models/extra.py',
    `from odoo import api, fields, models\n\n\nclass Extra(models.${base}):\n${indented(lines)}`,
  ],
]

/** Adds XML that loads after all other. */
export const xml = (body) => dataFile('data/extra.xml')(`<odoo>\n    ${body}\n</odoo>\n`)
export const record = (name) => (fields) =>
  xml(`<record id="extra" model="${name}">${fields}</record>`)
export const book = (fields) => record('probe.book')(`<field name="name">Two</field>${fields}`)
export const view = (arch, name = 'probe.book', fields = '') =>
  record('ir.ui.view')(
    `<field name="model">${name}</field>${fields}<field name="arch" type="xml">${arch}</field>`,
  )
/** Extends the form of probe.book, or another view. */
export const extension = (arch, parent = 'book_form', name = 'probe.book') =>
  view(arch, name, `<field name="inherit_id" ref="${parent}" />`)
export const inForm = before(VIEWS, '<field name="city" />')
export const inSearch = before(VIEWS, '<filter name="done"')
export const inAction = before(VIEWS, '<field name="view_mode">')

/** The sibling module `other`. `manifest` is the inside of its dictionary. */
export const other = (manifest, files = {}) =>
  Object.entries({
    [MANIFEST]: `{"name": "Other", "author": "Probe", "license": "LGPL-3", ${manifest}}\n`,
    [INIT]: '',
    ...files,
  }).map(([file, content]) => [`../other/${file}`, content])

export const BOM = '\uFEFF'
export const latin1 = (text) => Buffer.from(text, 'latin1')
export const crlf = (text) => text.replaceAll('\n', '\r\n')
