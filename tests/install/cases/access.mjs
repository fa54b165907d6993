// Groups, access lists and record rules.
import { GROUPS, before, pair, swap, xml } from '../probe.mjs'

const domain = swap(GROUPS, "[('state', '!=', False)]")
const inGroup = before(GROUPS, '<field name="name">Reader')
const inRule = before(GROUPS, '<field name="domain_force">')
const never = (operations) =>
  inRule(operations.map((name) => `<field name="perm_${name}" eval="False" />`).join(''))

export default [
  pair(
    'group_users',
    'users',
    (name) => inGroup(`<field name="${name}" eval="[(4, ref('base.user_admin'))]" />`),
    'users',
    'user_ids',
  ),
  pair(
    'group_implied_unknown',
    'group_writer',
    (id) => inGroup(`<field name="implied_ids" eval="[(4, ref('${id}'))]" />`),
    'group_writer',
    'base.group_user',
  ),
  pair(
    'user_groups_id',
    'groups_id',
    (name) =>
      xml(
        `<record id="base.user_admin" model="res.users"><field name="${name}" eval="[(4, ref('group_reader'))]" /></record>`,
      ),
    'groups_id',
    'group_ids',
  ),
  pair(
    'rule_group_ids',
    'group_ids',
    (name) => inRule(`<field name="${name}" eval="[(4, ref('group_reader'))]" />`),
    'group_ids',
    'groups',
  ),
  pair(
    'rule_unknown_variable',
    'uid',
    domain,
    "[('create_uid', '=', uid)]",
    "[('create_uid', '=', user.id)]",
  ),
  pair(
    'rule_user_attribute',
    'groups_id',
    (name) => domain(`[('id', 'in', user.${name}.ids)]`),
    'groups_id',
    'group_ids',
  ),
  pair(
    'rule_operator_arity',
    '|',
    domain,
    "['|', ('state', '!=', False)]",
    "['!', ('state', '!=', False)]",
  ),
  pair(
    'rule_operator_unknown',
    'contains',
    domain,
    "[('name', 'contains', 'a')]",
    "[('name', '=ilike', 'a')]",
  ),
  pair(
    'rule_no_permission',
    'perm_',
    never,
    ['read', 'write', 'create', 'unlink'],
    ['write', 'create', 'unlink'],
  ),
  pair(
    'rule_no_model',
    'model_id',
    swap(GROUPS, '<field name="model_id" ref="model_probe_book" />'),
    '',
    `<field name="model_id" search="[('model', '=', 'probe.book')]" />`,
  ),
]
