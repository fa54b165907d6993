// Actions, menus, reports and scheduled actions.
import {
  DATA,
  MENU,
  VIEWS,
  before,
  depends,
  given,
  inAction,
  pair,
  record,
  swap,
  xml,
} from '../probe.mjs'

const server = (fields) =>
  record('ir.actions.server')(
    `<field name="name">Finish</field><field name="model_id" ref="model_probe_book" />${fields}`,
  )
const code = (text) => server(`<field name="state">code</field><field name="code">${text}</field>`)
const report = (fields) =>
  record('ir.actions.report')(
    `<field name="name">Card</field><field name="model">probe.book</field>${fields}`,
  )

export default [
  pair(
    'action_view_type',
    'view_type',
    inAction,
    '<field name="view_type">form</field>',
    '<field name="binding_view_types">form</field>',
  ),
  pair(
    'action_view_mode_twice',
    'view_mode',
    swap(VIEWS, 'list,form'),
    'list,form,list',
    'list,form,kanban',
  ),
  pair(
    'action_path',
    'All_Books',
    (path) => inAction(`<field name="path">${path}</field>`),
    'All_Books',
    'all_books-2',
  ),
  pair(
    'action_view_line_tree',
    'tree',
    (mode) =>
      inAction(
        `<field name="view_ids" eval="[(0, 0, {'view_mode': '${mode}', 'view_id': ref('book_list')})]" />`,
      ),
    'tree',
    'list',
  ),
  pair(
    'action_shortcut_tag',
    'action_more',
    (id) =>
      xml(
        `<act_window id="action_more" name="More" res_model="probe.book" /><menuitem id="menu_more" action="${id}" />`,
      ),
    'action_more',
    'action_book',
  ),
  pair(
    'server_no_state',
    'state',
    server,
    '<field name="code">records.action_done()</field>',
    '<field name="state">code</field>',
  ),
  pair(
    'server_assigns_attribute',
    'record.state',
    code,
    'record.state = "done"',
    'record["state"] = "done"',
  ),
  pair('cron_interval', 'years', swap(DATA, '>days<'), '>years<', '>months<'),
  pair(
    'cron_interval_zero',
    'interval_number',
    (count) =>
      before(DATA, '<field name="code">')(`<field name="interval_number">${count}</field>`),
    0,
    1,
  ),
  pair(
    'report_no_name',
    'report_name',
    (name) => report(`<field name="${name}">probe.card</field>`),
    'report_file',
    'report_name',
  ),
  pair(
    'report_type',
    'pdf',
    (type) =>
      report(
        `<field name="report_name">probe.card</field><field name="report_type">${type}</field>`,
      ),
    'pdf',
    'qweb-pdf',
  ),
  pair(
    'menu_parent_later',
    'menu_root',
    (order) => xml(order.join('')),
    ['<menuitem id="menu_leaf" parent="menu_root" />', '<menuitem id="menu_root" />'],
    ['<menuitem id="menu_root">', '<menuitem id="menu_leaf" />', '</menuitem>'],
  ),
  pair(
    'menu_string',
    'string',
    (name) => xml(`<menuitem id="menu_more" ${name}="More" />`),
    'string',
    'name',
  ),
  pair(
    'menu_icon_with_parent',
    'web_icon',
    (parent) => xml(`<menuitem id="menu_more" ${parent} web_icon="probe,static/icon.png" />`),
    'parent="menu_book"',
    '',
  ),
  pair(
    'menu_groups_space',
    'group_system',
    (groups) => xml(`<menuitem id="menu_more" groups="${groups}" />`),
    'group_reader, base.group_system',
    'group_reader,-base.group_system',
  ),
  pair(
    'action_code_return',
    'return',
    code,
    'return record',
    'def first():\n    return record\nfirst()',
  ),
  pair(
    'cron_without_model',
    'model_id',
    swap(DATA, '<field name="model_id" ref="model_probe_book" />'),
    '',
    '<field name="model_id" ref="base.model_res_partner" />',
  ),
  pair(
    'menu_action_is_view',
    'book_form',
    (id) => swap(MENU, 'action_book')(id),
    'book_form',
    'probe.action_book',
  ),
  pair(
    'mail_template_field',
    'mobile',
    given(depends('["mail"]'), (name) =>
      record('mail.template')(`<field name="name">Hello</field>
      <field name="model_id" ref="base.model_res_partner" /><field name="subject">{{ object.${name} }}</field>`),
    ),
    'mobile',
    'phone',
  ),
]
