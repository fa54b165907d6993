// @ts-check
// The orders of the test plan. The scripted person enters them in Odoo itself, so the plugin can
// only read the outcome.
import { randomUUID } from 'node:crypto'
import { rpcClient } from '../tests/support/odoo/rpc.mjs'
import { say } from './narrator.mjs'

/** @import { Odoo } from './story.mjs' */

/** For each criterion, the domain that its order must match afterwards. */
export const OUTCOMES = {
  AC2: [
    ['state', '=', 'sale'],
    ['approval_state', '=', false],
  ],
  AC3: [
    ['state', '=', 'draft'],
    ['approval_state', '=', 'waiting'],
  ],
  AC4: [
    ['state', '=', 'sale'],
    ['approval_state', '=', 'approved'],
    ['approved_by_id.login', '=', 'mia'],
  ],
  AC5: [
    ['state', '=', 'draft'],
    ['approval_state', '=', 'waiting'],
    ['approved_by_id', '=', false],
  ],
}

/**
 * Makes a user in one group of `sales_team`, and logs in as that user.
 * @param {Odoo} odoo
 * @param {string} name
 * @param {string} group
 */
async function createSalesUser({ url, db, execute }, name, group) {
  const [, groupId] = await execute('ir.model.data', 'check_object_reference', [
    'sales_team',
    group,
  ])
  const login = name.toLowerCase()
  const password = randomUUID()
  await execute('res.users', 'create', [{ name, login, password, group_ids: [[4, groupId]] }])
  return rpcClient({ url, db, username: login, password, apiKey: undefined })
}

/** @param {Odoo} odoo */
export async function enterOrders(odoo) {
  const sam = await createSalesUser(odoo, 'Sam', 'group_sale_salesman')
  const mia = await createSalesUser(odoo, 'Mia', 'group_sale_manager')
  const customer = await odoo.execute('res.partner', 'create', [{ name: 'Lakeside Bakery' }])
  const product = await odoo.execute('product.product', 'create', [{ name: 'Oven' }])

  /** @type {(reference: string, price: number) => Promise<number>} */
  async function confirm(reference, price) {
    say('person', `as the salesperson Sam, confirms order ${reference} of ${price}`)
    const line = [0, 0, { product_id: product, price_unit: price }]
    const id = await sam('sale.order', 'create', [
      { partner_id: customer, client_order_ref: reference, order_line: [line] },
    ])
    await sam('sale.order', 'action_confirm', [[id]])
    return id
  }

  await confirm('AC2', 5000)
  await confirm('AC3', 5001)

  const forMia = await confirm('AC4', 9000)
  say('person', 'as the manager Mia, approves it')
  await mia('sale.order', 'action_approve', [[forMia]])

  const forSam = await confirm('AC5', 9000)
  say('person', 'as Sam, tries to approve it')
  const answer = await sam('sale.order', 'action_approve', [[forSam]]).then(
    () => 'no refusal',
    (error) => error.message,
  )
  if (!answer.includes('Only a sales manager')) {
    throw new Error(`Odoo should have refused Sam's approval, but gave: ${answer}`)
  }
  say('odoo', answer.replace(/^Odoo: /, ''))
}
