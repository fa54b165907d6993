// The first survey: common mistakes in porting a module to Odoo 19, and in writing one.
import {
  ACCESS, BOOK, DATA, GROUPS, INIT, MANIFEST, MENU, PARTNER, VIEWS, before, depends, extension, imports, inAction,
  inBook, inForm, listed, manifestKey, pair, record, swap, tolerated, view, whole,
} from '../probe.mjs'

const hook = (parameters) => [
  ...manifestKey('"post_init_hook": "setup"'),
  [INIT, 'models\n', `models\n\n\ndef setup(${parameters}):\n    return None\n`],
]
const order = (first, second) => [[MANIFEST, `"${first}",\n        "${second}"`, `"${second}",\n        "${first}"`]]
const parent = swap(VIEWS, 'base.view_partner_form')
const xpath = swap(VIEWS, "//field[@name='website']")
const button = swap(VIEWS, 'name="action_done"')
const filter = swap(VIEWS, "[('state', '=', 'done')]")
const unsearchable = filter("[('size', '=', 3)]")

export default [
  pair('tree_tag', 'tree', swap(VIEWS, '<list><field name="name" /></list>'), '<tree><field name="name" /></tree>',
    '<list string="tree"><!-- <tree> --><field name="name" /></list>'),
  pair('attrs', 'attrs', swap(VIEWS, `invisible="state == 'done'"`), `attrs="{'invisible': [('state', '=', 'done')]}"`,
    `invisible="state in ['done']" help="attrs"`),
  pair('groups_id', 'groups_id', (name) => inAction(`<field name="${name}" eval="[(4, ref('group_reader'))]" />`),
    'groups_id', 'group_ids'),
  {
    name: 'category_id', names: 'category_id',
    fault: before(GROUPS, '<field name="name">Reader')('<field name="category_id" ref="base.module_category_hidden" />'),
    nearMiss: record('res.groups.privilege')('<field name="name">Books</field><field name="category_id" ref="base.module_category_hidden" />'),
  },
  pair('numbercall', 'numbercall', before(DATA, '<field name="interval_type">'), '<field name="numbercall">-1</field>',
    '<!-- <field name="numbercall">-1</field> -->'),
  {
    name: 'search_expand', names: 'expand',
    fault: [[VIEWS, '<group><filter', '<group expand="0" string="Group By"><filter']],
    nearMiss: [[VIEWS, '<group><field', '<group expand="0" string="Group By"><field']],
  },
  pair('target_inline', 'inline', (target) => inAction(`<field name="target">${target}</field>`), 'inline', 'main'),
  pair('hook_signature', 'setup', hook, 'cr, registry', 'cr, registry=None'),
  pair('removed_import', 'get_module_resource', (name) => imports(`from odoo.modules.module import ${name}`),
    'get_module_resource', 'get_module_path'),
  pair('api_multi', 'multi', before(BOOK, '    def action_done'), '    @api.multi\n',
    '    # @api.multi\n    @api.readonly\n'),
  pair('wrong_series', '17.0', swap(MANIFEST, '19.0.1.0.0'), '17.0.1.0.0', '17.0.1'),
  pair('view_unknown_field', 'citty', swap(VIEWS, '<field name="city" />'), '<field name="citty" />',
    '<field name="create_date" />'),
  pair('view_core_field_gone', 'mobile', swap(VIEWS, '<field name="book_ids" />'), '<field name="mobile" />',
    '<field name="phone" />'),
  pair('xpath_no_match', 'web_site', xpath, "//field[@name='web_site']",
    "//field[@name='web_site' or @name='website']"),
  pair('xpath_by_string', 'string', xpath, "//page[@string='Contacts']", "//page[@name='contact_addresses']"),
  {
    name: 'xmlid_unknown', names: 'view_res_partner_form', fault: parent('base.view_res_partner_form'),
    nearMiss: extension('<field name="bic" position="after" />', 'base.view_res_bank_form', 'res.bank'),
  },
  {
    name: 'xmlid_missing_dep', names: 'account', fault: parent('account.view_partner_property_form'),
    nearMiss: extension('<field name="vat" position="after" />', 'probe.partner_form', 'res.partner'),
  },
  pair('inherit_missing_dep', 'mail.thread', (name) => before(BOOK, '    _order')(`    _inherit = ["${name}"]\n`),
    'mail.thread', 'image.mixin'),
  pair('comodel_missing_dep', 'product.product',
    (name) => inBook(`product_id = fields.Many2one("${name}", ondelete="restrict")`), 'product.product',
    'res.partner.industry'),
  pair('depends_unknown', 'sales', depends, '["base", "sales"]', '["base", "web"]'),
  { name: 'order_menu_first', names: 'action_book', fault: order(VIEWS, MENU), nearMiss: order(DATA, VIEWS) },
  {
    name: 'order_acl_first', names: 'group_reader', fault: order(GROUPS, ACCESS),
    nearMiss: [...order(GROUPS, ACCESS), [ACCESS, 'group_reader', 'base.group_user']],
  },
  pair('acl_model_id', 'model_probe_books', swap(ACCESS, 'model_probe_book'), 'model_probe_books',
    'probe.model_probe_book'),
  pair('acl_core_unprefixed', 'model_res_country',
    (id) => [[ACCESS, '1,1,1,0\n', `1,1,1,0\naccess_partner,partner,${id},group_reader,1,0,0,0\n`]],
    'model_res_country', 'model_res_partner'),
  pair('model_not_imported', 'book', whole(INIT), '', 'from .models import book\n'),
  {
    name: 'data_file_missing', names: 'report.xml', fault: listed('views/report.xml'),
    nearMiss: manifestKey('"images": ["views/report.xml"]'),
  },
  pair('xml_ampersand', 'book.xml', swap(VIEWS, 'All books'), 'Books & more', '<![CDATA[Books & more]]> &amp; more'),
  pair('button_no_method', 'action_finish', button, 'name="action_finish"', 'name="action_archive"'),
  {
    name: 'button_private', names: '_compute_size', fault: button('name="_compute_size"'),
    nearMiss: [...button('name="compute_size"'), ...inBook('def compute_size(self):\n    self._compute_size()\n')],
  },
  pair('modifier_unknown_field', 'status', swap(VIEWS, "state == 'done'"), "status == 'done'",
    "context.get('status') == 'done' or size"),
  pair('filter_unknown_field', 'status', filter, "[('status', '=', 'done')]", "[('state', '=', 'status')]"),
  {
    name: 'filter_unsearchable', names: 'size', fault: unsearchable,
    nearMiss: [...unsearchable, [BOOK, '"_compute_size"', '"_compute_size", store=True']],
  },
  pair('groupby_unknown_field', 'status', swap(VIEWS, "'group_by': 'state'"), "'group_by': 'status'",
    "'group_by': 'create_date:month'"),
  pair('filter_no_name', 'filter', swap(VIEWS, '<filter name="done" string="Done" '), '<filter string="Done" ',
    '<filter name="done" '),
  pair('label_no_for', 'label', inForm, '<label string="City" />', '<label for="city" string="City" />'),
  pair('related_bad_path', 'town', swap(BOOK, 'partner_id.city'), 'partner_id.town', 'partner_id.parent_id.city'),
  pair('depends_bad_field', 'title', swap(BOOK, '@api.depends("name")'), '@api.depends("title")',
    '@api.depends_context("title")'),
  {
    name: 'inverse_missing', names: 'owner_id', fault: [[PARTNER, '"partner_id"', '"owner_id"']],
    nearMiss: [[PARTNER, '"partner_id"', '"owner_id"'], ...inBook('owner_id = fields.Many2one("res.partner")')],
  },
  pair('monetary_no_currency', 'currency', inBook, 'price = fields.Monetary()',
    'price = fields.Monetary()\ncurrency_id = fields.Many2one("res.currency")'),
  pair('selection_bad_value', 'open', swap(DATA, '>draft<'), '>open<', '>done<'),
  {
    name: 'required_missing', names: 'name', fault: [[DATA, '<field name="name">One</field>', '']],
    nearMiss: [[DATA, '<field name="name">One</field>', ''], [BOOK, 'required=True', 'required=True, default="New"']],
  },
  pair('rule_bad_field', 'company_id', swap(GROUPS, "('state', '!=', False)"), "('company_id', 'in', company_ids)",
    "('partner_id.company_id', 'in', company_ids)"),
  pair('action_bad_model', 'probe.books', swap(VIEWS, '"res_model">probe.book<'), '"res_model">probe.books<',
    '"res_model">res.bank<'),
  pair('cron_import', 'import', swap(DATA, 'model.action_done()'), 'import os', 'log("import os")'),
  tolerated('sql_constraints', '_sql_constraints',
    before(BOOK, '    _order')('    _sql_constraints = [("uniq", "unique(name)", "Duplicate")]\n')),
  tolerated('view_mode_tree', 'tree', [[VIEWS, 'list,form', 'tree,form']]),
  tolerated('kanban_box', 'kanban-box',
    view('<kanban><templates><t t-name="kanban-box"><field name="name" /></t></templates></kanban>')),
  tolerated('no_acl', 'probe.book', [[MANIFEST, `        "${ACCESS}",\n`, ''], [ACCESS, null]]),
]
