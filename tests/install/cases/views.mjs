// What Odoo checks in a view's architecture.
import { VIEWS, given, inBook, inForm, inSearch, pair, swap, tolerated, view } from '../probe.mjs'

const list = (attributes, children = '') =>
  view(`<list ${attributes}><field name="name" />${children}</list>`)
const lines = (arch) => [
  [VIEWS, '<field name="book_ids" />', `<field name="book_ids">${arch}</field>`],
]
const kanban = (card) =>
  view(`<kanban><templates><t t-name="card">${card}</t></templates></kanban>`)

export default [
  pair(
    'view_model_unknown',
    'probe.books',
    (name) => view('<form />', name),
    'probe.books',
    'res.bank',
  ),
  pair(
    'view_type_enterprise',
    'gantt',
    (tag) => view(`<${tag} date_start="create_date" />`),
    'gantt',
    'calendar',
  ),
  pair(
    'view_states',
    'states',
    (attribute) => inForm(`<field name="name" ${attribute}="draft" />`),
    'states',
    'statusbar_visible',
  ),
  pair(
    'view_subview_field',
    'email',
    (name) => lines(`<list><field name="${name}" /></list>`),
    'email',
    'size',
  ),
  pair(
    'view_subview_tree',
    'tree',
    (tag) => lines(`<${tag}><field name="state" /></${tag}>`),
    'tree',
    'list',
  ),
  pair(
    'view_parent_field',
    'size',
    (name) => lines(`<list><field name="name" column_invisible="parent.${name}" /></list>`),
    'size',
    'is_company',
  ),
  pair(
    'view_modifier_syntax',
    'invisible',
    swap(VIEWS, "state == 'done'"),
    "state = 'done'",
    "not (state != 'done')",
  ),
  pair(
    'view_context_active_id',
    'active_id',
    (name) => inForm(`<field name="partner_id" context="{'default_ref': ${name}}" />`),
    'active_id',
    'id',
  ),
  pair(
    'view_domain_comodel_field',
    'customer',
    (name) => inForm(`<field name="partner_id" domain="[('${name}', '=', True)]" />`),
    'customer',
    'is_company',
  ),
  pair(
    'view_domain_on_char',
    'domain',
    (name) => inForm(`<field name="${name}" domain="[('id', '=', 1)]" />`),
    'name',
    'partner_id',
  ),
  pair(
    'view_python_domain',
    'company_id',
    given(
      inBook(`user_id = fields.Many2one("res.users", domain="[('company_id', '=', company_id)]")`),
      inForm,
    ),
    '<field name="user_id" />',
    '<field name="user_id" domain="[]" />',
  ),
  pair(
    'view_page_outside_notebook',
    'page',
    inForm,
    '<page string="More" />',
    '<notebook><page string="More" /></notebook>',
  ),
  pair(
    'view_label_absent_field',
    'partner_id',
    inForm,
    '<label for="partner_id" />',
    '<label for="shown" /><field name="partner_id" id="shown" />',
  ),
  pair('view_colspan', 'colspan', inForm, '<div colspan="100%" />', '<div colspan="100" />'),
  pair('view_qweb_in_form', 't-if', (wrap) => wrap('<div t-if="true">New</div>'), inForm, kanban),
  pair(
    'view_kanban_t_raw',
    't-raw',
    (name) => kanban(`<t ${name}="record.id.value" />`),
    't-raw',
    't-esc',
  ),
  pair(
    'view_button_action_later',
    'action_book',
    (id) => inForm(`<button type="action" name="%(${id})d" string="Open" />`),
    'action_book',
    'base.action_partner_form',
  ),
  pair(
    'view_button_action_unqualified',
    'action_book',
    (id) => view(`<form><button type="action" name="${id}" string="Open" /></form>`),
    'action_book',
    'probe.action_book',
  ),
  pair('list_editable', 'editable', list, 'editable="true"', 'editable="bottom"'),
  pair(
    'list_colors',
    'colors',
    list,
    `colors="red:state == 'done'"`,
    `decoration-danger="state == 'done'"`,
  ),
  pair(
    'list_decoration_unknown',
    'decoration-secondary',
    (wrap) => wrap(`decoration-secondary="state == 'done'"`),
    list,
    (attribute) => lines(`<list ${attribute}><field name="name" /></list>`),
  ),
  pair(
    'list_child',
    'group',
    (tag) => list('', `<${tag}><button name="action_done" type="object" string="Done" /></${tag}>`),
    'group',
    'header',
  ),
  pair(
    'graph_type',
    'doughnut',
    (type) => view(`<graph type="${type}"><field name="state" /></graph>`),
    'doughnut',
    'pie',
  ),
  pair(
    'calendar_field',
    'start',
    (name) => view(`<calendar date_start="${name}" />`),
    'start',
    'write_date',
  ),
  pair(
    'search_default_period',
    'this_month',
    (period) => inSearch(`<filter name="made" date="create_date" default_period="${period}" />`),
    'this_month',
    'month-1',
  ),
  pair(
    'search_group_by_list',
    'group_by',
    swap(VIEWS, "'group_by': 'state'"),
    "'group_by': ['state']",
    "'group_by': 'state', 'order': ['state']",
  ),
  tolerated(
    'view_group_unknown',
    'group_writer',
    inForm('<field name="name" groups="probe.group_writer" />'),
  ),
]
