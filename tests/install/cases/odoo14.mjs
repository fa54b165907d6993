// Odoo 14: newer idioms that it lacks, and the rules that it has dropped since.
import {
  ACCESS, BOM, BOOK, INIT, MANIFEST, PROBE, before, crlf, imports, inAction, inBook, inForm, inSearch, manifestKey,
  pair, record, view, whole, xml,
} from '../probe.mjs'

const hook = (parameters) => [
  ...manifestKey('"post_init_hook": "setup"'),
  [INIT, 'models\n', `models\n\n\ndef setup(${parameters}):\n    return None\n`],
]
const text = PROBE[14][MANIFEST]

export default [
  pair('v14_list_tag', 'list', (tag) => view(`<${tag}><field name="name" /></${tag}>`), 'list', 'tree'),
  pair('v14_invisible_expression', 'invisible', (value) => inForm(`<field name="name" invisible="${value}" />`),
    "state == 'done'", "context.get('state') == 'done'"),
  pair('v14_attrs_field_not_in_view', 'size',
    (extra) => inForm(`${extra}<field name="name" attrs="{'readonly': [('size', '=', 0)]}" />`), '',
    '<field name="size" invisible="1" />'),
  pair('v14_domain_field_not_in_view', 'size',
    (name) => inForm(`<field name="partner_id" domain="[('ref', '=', ${name})]" />`), 'size', 'active_id'),
  pair('v14_column_invisible', 'column_invisible', (name) => view(`<tree><field name="name" ${name}="1" /></tree>`),
    'column_invisible', 'invisible'),
  pair('v14_group_ids', 'group_ids', (name) => inAction(`<field name="${name}" eval="[(4, ref('group_reader'))]" />`),
    'group_ids', 'groups_id'),
  pair('v14_privilege', 'res.groups.privilege', (name) => record(name)('<field name="name">Books</field>'),
    'res.groups.privilege', 'ir.module.category'),
  pair('v14_command_import', 'Command', imports, 'from odoo import Command', 'from odoo import registry'),
  pair('v14_command_eval', 'Command', (value) => inAction(`<field name="groups_id" eval="[${value}]" />`),
    "Command.link(ref('group_reader'))", "(4, ref('group_reader'))"),
  pair('v14_constraint_class', 'Constraint', inBook, '_unique = models.Constraint("unique(name)", "Duplicate")',
    '_sql_constraints = [("unique", "unique(name)", "Duplicate")]'),
  pair('v14_json_field', 'Json', (type) => inBook(`extra = fields.${type}()`), 'Json', 'Image'),
  pair('v14_api_ondelete', 'ondelete', before(BOOK, '    def action_done'), '    @api.ondelete(at_uninstall=False)\n',
    '    @api.returns("self")\n'),
  pair('v14_hook_signature', 'setup', hook, 'env', 'cr, registry'),
  pair('v14_filter_no_name', 'filter', inSearch, '<filter string="All" domain="[]" />',
    '<group expand="0" string="More"><filter name="all" string="All" domain="[]" /></group>'),
  pair('v14_field_gone', 'complete_name', (name) => view(`<form><field name="${name}" /></form>`, 'res.partner'),
    'complete_name', 'mobile'),
  pair('v14_act_window_src_model', 'src_model',
    (name) => xml(`<act_window id="more" name="More" res_model="probe.book" ${name}="res.partner" />`), 'src_model',
    'binding_model'),
  pair('v14_manifest_syntax', MANIFEST, whole(MANIFEST), text.replace('"Probe module",', '"Probe module"'),
    crlf(text.replace('14.0', '17.0'))),
  pair('v14_manifest_bom', MANIFEST, whole(MANIFEST), BOM + text, `# -*- coding: utf-8 -*-\n${text}`),
  pair('v14_csv_bom', 'ir.model.access.csv', whole(ACCESS), BOM + PROBE[14][ACCESS], crlf(PROBE[14][ACCESS])),
].map((each) => ({ ...each, version: 14 }))
