// XML data files: their encoding, their schema, and the values of records.
import {
  BOM,
  DATA,
  book,
  crlf,
  dataFile,
  given,
  inBook,
  latin1,
  pair,
  record,
  swap,
  xml,
} from '../probe.mjs'

const file = dataFile('data/extra.xml')
const declared = (encoding) =>
  `<?xml version="1.0" encoding="${encoding}"?>\n<odoo><!-- Bibliothèque --></odoo>\n`
const tagged = given(inBook('user_ids = fields.Many2many("res.users")'), book)
const bank = (attributes) => xml(`<record ${attributes}><field name="name">Bank</field></record>`)

export default [
  pair('xml_latin1', 'extra.xml', file, latin1(declared('UTF-8')), latin1(declared('ISO-8859-1'))),
  pair(
    'xml_blank_before_declaration',
    'extra.xml',
    file,
    `\n${declared('UTF-8')}`,
    BOM + crlf(declared('UTF-8')),
  ),
  pair('xml_empty_file', 'extra.xml', file, '', '<odoo />'),
  pair('xml_html_entity', 'nbsp', swap(DATA, 'One'), 'One&nbsp;', 'One&#160;'),
  pair(
    'xml_dashes_in_comment',
    'extra.xml',
    xml,
    '<!-- books -- more -->',
    '<!-- books - more -->',
  ),
  pair(
    'xml_owl_template_as_data',
    'templates',
    file,
    '<templates><t t-name="probe.Card" /></templates>',
    '<openerp><data><template id="card"><t t-name="probe.Card" /></template></data></openerp>',
  ),
  pair('xml_field_outside_record', 'field', xml, '<field name="name">Two</field>', 'name: Two'),
  pair(
    'xml_record_attribute',
    'noupdate',
    bank,
    'id="extra" model="res.bank" noupdate="1"',
    'id="extra" model="res.bank" forcecreate="1"',
  ),
  pair(
    'xml_arch_without_type',
    'arch',
    (content) =>
      record('ir.ui.view')(
        `<field name="model">probe.book</field><field name="arch">${content}</field>`,
      ),
    '<form />',
    '&lt;form /&gt;',
  ),
  pair(
    'xml_ref_with_text',
    'ref',
    (text) => book(`<field name="partner_id" ref="base.main_partner">${text}</field>`),
    'Company',
    ' ',
  ),
  pair(
    'record_model_unknown',
    'res.banks',
    bank,
    'id="extra" model="res.banks"',
    'model="res.bank"',
  ),
  pair(
    'record_id_two_dots',
    'probe.bank.one',
    bank,
    'id="probe.bank.one" model="res.bank"',
    'id="probe.bank-one" model="res.bank"',
  ),
  pair(
    'record_id_space',
    'bank one',
    bank,
    'id="bank one" model="res.bank"',
    'id="Bank_One" model="res.bank"',
  ),
  pair(
    'record_id_other_model',
    'book_one',
    bank,
    'id="book_one" model="res.bank"',
    'id="book_one" model="probe.book"',
  ),
  pair(
    'record_foreign_missing',
    'base.bank_one',
    bank,
    'id="base.bank_one" model="res.bank"',
    'id="base.bank_one" model="res.bank" forcecreate="1"',
  ),
  pair(
    'record_many2one_as_text',
    'partner_id',
    book,
    '<field name="partner_id">base.main_partner</field>',
    '<field name="partner_id">1</field>',
  ),
  pair(
    'record_eval_lowercase',
    'false',
    book,
    '<field name="state" eval="false" />',
    '<field name="state" eval="False" />',
  ),
  pair(
    'record_eval_ref_unknown',
    'base.user_demo',
    (id) => tagged(`<field name="user_ids" eval="[Command.link(ref('${id}'))]" />`),
    'base.user_demo',
    'base.user_admin',
  ),
  pair(
    'record_many2many_ref',
    'user_ids',
    tagged,
    '<field name="user_ids" ref="base.user_admin" />',
    `<field name="user_ids" eval="[ref('base.user_admin')]" />`,
  ),
  pair(
    'record_integer_text',
    'pages',
    given(inBook('pages = fields.Integer()'), (text) =>
      book(`<field name="pages">${text}</field>`),
    ),
    '12.0',
    ' 12 ',
  ),
  pair(
    'record_date_format',
    '31/12/2025',
    given(inBook('day = fields.Date()'), (text) => book(`<field name="day">${text}</field>`)),
    '31/12/2025',
    '2025-12-31 10:00:00',
  ),
  pair(
    'record_file_missing',
    'cover.png',
    given(inBook('cover = fields.Binary()'), (path) =>
      book(`<field name="cover" type="base64" file="${path}" />`),
    ),
    'probe/static/cover.png',
    'base/static/description/icon.png',
  ),
  pair(
    'record_function_unknown',
    'action_finish',
    (name) => xml(`<function model="probe.book" name="${name}" eval="[ref('book_one')]" />`),
    'action_finish',
    'action_done',
  ),
  pair(
    'record_delete_model',
    'probe.books',
    xml,
    '<delete model="probe.books" id="book_one" />',
    '<delete model="probe.book" id="book_gone" />',
  ),
  pair(
    'record_eval_datetime_module',
    'datetime',
    given(inBook('seen = fields.Datetime()'), (code) =>
      book(`<field name="seen" eval="${code}" />`),
    ),
    'datetime.datetime.now()',
    'datetime.now()',
  ),
  pair(
    'record_link_text',
    'base.user_admin',
    (id) => tagged(`<field name="user_ids" eval="[(4, ${id})]" />`),
    "'base.user_admin'",
    "ref('base.user_admin')",
  ),
  pair(
    'record_set_one',
    'user_ids',
    (ids) => tagged(`<field name="user_ids" eval="[(6, 0, ${ids})]" />`),
    "ref('base.user_admin')",
    "[ref('base.user_admin')]",
  ),
  pair(
    'record_duplicate',
    'unique',
    (name) =>
      xml(`<record id="tag_a" model="res.country.group"><field name="name">A</field><field name="code">A</field></record>
        <record id="tag_b" model="res.country.group"><field name="name">B</field><field name="code">${name}</field></record>`),
    'A',
    'B',
  ),
]
