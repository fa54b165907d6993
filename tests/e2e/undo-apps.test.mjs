// Undo on Odoo's own Invoicing app, whose models make, change and delete records by themselves.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { addonOf, directChat, makeProject } from '../support/index.mjs'
import { installByHand } from './companion.mjs'
import { ALL, changed, execute, readyToChange, undo } from './probe.mjs'
import { odooForFile } from './steps.mjs'

const addon = await addonOf()
const template = { name: 'invoicing', setUp: (execute) => installByHand({ execute }, 'account') }
const { server, skip } = await odooForFile(19, { template })

const executeAllowlist = [
  'account.tax',
  'account.move',
  'account.move.line',
  'product.template',
  'product.product',
  'res.users',
]

/** The records that match, without their ids. */
async function rows(model, domain, fields) {
  const found = await server.execute(model, 'search_read', [domain], { fields, ...ALL })
  // Odoo gives a link as its id and its name.
  const withoutId = (value) => (Array.isArray(value) ? value[1] : value)
  const texts = found.map((row) => JSON.stringify(fields.map((name) => withoutId(row[name]))))
  return texts.toSorted()
}

async function undoing(work) {
  const agent = directChat({
    addon,
    settings: { executeAllowlist },
    project: makeProject({ '.sdd/.env': server.envFile({ secret: 'apiKey' }) }),
  })
  const id = await readyToChange(agent)
  await work((model, method, args) => changed(execute(agent, model, method, args)))
  const { value, text } = await undo(agent, id)
  assert.equal(value.ok, true, text)
  return value.notRestored
}

/** Undoes `work`, and expects `look` to give what it gave before. */
async function roundTrip(look, work, losses = /^$/) {
  const start = await look()
  const notRestored = await undoing(async (call) => {
    await work(call)
    assert.notDeepEqual(await look(), start)
  })
  assert.match(notRestored.join('\n'), losses)
  assert.deepEqual(await look(), start)
}

const product = (name) =>
  server.execute('product.template', 'create', [
    { name, list_price: 10, standard_price: 4, barcode: name },
  ])
const variants = (name) => () =>
  rows(
    'product.product',
    [['name', '=', name]],
    ['name', 'list_price', 'standard_price', 'barcode', 'active'],
  )
const variantOf = async (template) =>
  (await server.execute('product.product', 'search', [[['product_tmpl_id', '=', template]]]))[0]

test('a deleted tax comes back with its own lines, and no more', { skip }, async () => {
  const tax = await server.execute('account.tax', 'create', [{ name: 'Probe tax', amount: 7 }])
  const look = () =>
    rows(
      'account.tax.repartition.line',
      [['tax_id.name', '=', 'Probe tax']],
      ['document_type', 'repartition_type', 'factor_percent'],
    )
  await roundTrip(look, (call) => call('account.tax', 'unlink', { ids: [tax] }))
})

test(
  'a product comes back, whether its template or its only variant was deleted or archived',
  { skip },
  async () => {
    const first = await product('First')
    const second = await product('Second')
    const third = await product('Third')
    await roundTrip(variants('First'), (call) =>
      call('product.template', 'unlink', { ids: [first] }),
    )
    await roundTrip(variants('Second'), async (call) =>
      call('product.product', 'unlink', { ids: [await variantOf(second)] }),
    )
    await roundTrip(variants('Third'), (call) =>
      call('product.template', 'action_archive', { ids: [third] }),
    )
  },
)

test(
  'a draft invoice is removed after its creation, and made again after its deletion',
  { skip },
  async () => {
    const partner = await server.execute('res.partner', 'create', [{ name: 'Customer' }])
    const line = async (name, quantity) => [
      0,
      0,
      { product_id: await variantOf(await product(name)), quantity },
    ]
    const values = {
      move_type: 'out_invoice',
      partner_id: partner,
      invoice_line_ids: [await line('Desk', 1), await line('Lamp', 3)],
    }
    const look = async () => [
      await rows('account.move', [], ['partner_id', 'amount_total', 'state']),
      await rows('account.move.line', [], ['display_type', 'product_id', 'account_id', 'balance']),
    ]
    await roundTrip(look, (call) => call('account.move', 'create', { values }))
    const invoice = await server.execute('account.move', 'create', [values])
    await roundTrip(look, (call) => call('account.move', 'unlink', { ids: [invoice] }))
  },
)

test(
  'a new user is removed, and a deleted one comes back without the password',
  { skip },
  async () => {
    const look = () => rows('res.users', [], ['login', 'name', 'share'])
    await roundTrip(look, (call) =>
      call('res.users', 'create', {
        values: { name: 'New', login: 'new', password: 'a-long-password' },
      }),
    )
    const user = await server.execute('res.users', 'create', [{ name: 'Old', login: 'old' }])
    await roundTrip(
      look,
      (call) => call('res.users', 'unlink', { ids: [user] }),
      /^a user's password[^\n]*$/,
    )
  },
)

test('a new product stays if someone has worked on it in any way', { skip }, async () => {
  const edits = {
    described: (id) =>
      server.execute('product.template', 'write', [[id], { description_sale: 'Theirs' }]),
    costed: (id) => server.execute('product.template', 'write', [[id], { standard_price: 3 }]),
    untaxed: (id) => server.execute('product.template', 'write', [[id], { taxes_id: [[5]] }]),
    attached: (id) =>
      server.execute('ir.attachment', 'create', [
        { name: 'a.txt', raw: 'a', res_model: 'product.template', res_id: id },
      ]),
    untouched: () => {},
  }
  const names = Object.keys(edits)
  const notRestored = await undoing(async (call) => {
    const ids = await call('product.template', 'create', {
      values: names.map((name) => ({ name })),
    })
    // Odoo's creation times come in whole seconds.
    await sleep(1100)
    for (const [index, name] of names.entries()) await edits[name](ids[index])
  })
  assert.equal(notRestored.length, 4, notRestored.join('\n'))
  assert.deepEqual(await rows('product.template', [['name', 'in', names]], ['name']), [
    '["attached"]',
    '["costed"]',
    '["described"]',
    '["untaxed"]',
  ])
})
