import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { button, skipWithoutBrowser, startBrowser } from '../support/browser.mjs'
import { openAsReader, printed, spawnDemo } from '../support/demo.mjs'
import { makeProject, scratchFolder, skipWithoutOdoo } from '../support/index.mjs'
import { startServer } from '../support/odoo/lab.mjs'
import { rpcClient } from '../support/odoo/rpc.mjs'

const options = { skip: skipWithoutOdoo(19, { needsLab: true }), timeout: 900_000 }

async function startDemo(t, project, ...flags) {
  const demo = await spawnDemo(project, flags)
  t.after(() => {
    demo.child.kill()
    return demo.ended
  })
  return demo
}

async function assertOdooIsDown(demo) {
  const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(demo.output)
  await assert.rejects(fetch(url), (error) => error.cause.code === 'ECONNREFUSED')
}

test('the demo reaches DONE on recorded evidence, and Odoo has the module', options, async (t) => {
  const project = scratchFolder('demo')
  const demo = await startDemo(t, project)
  assert.equal(await demo.ended, 0, demo.output)
  assert.match(demo.output, /SCRIPTED/)
  assert.ok(demo.output.includes(`The results stay in ${project}`))
  await assertOdooIsDown(demo)

  const inSpec = (name) => readFileSync(join(project, 'specs', '001-sale-approval', name), 'utf8')
  const { phase, iterationsUsed } = JSON.parse(inSpec('state.json'))
  assert.deepEqual({ phase, iterationsUsed }, { phase: 'DONE', iterationsUsed: 1 })
  const { criteria, vouched } = JSON.parse(inSpec('evidence.json'))
  const passed = Object.keys(criteria).filter((id) => criteria[id].passed)
  assert.deepEqual(passed, ['AC1', 'AC2', 'AC3', 'AC4', 'AC5', 'AC6'])
  assert.equal(vouched, undefined)
  assert.match(inSpec('handoff.md'), /\| AC6 \|.*test_ac6.*proven/)
  assert.match(inSpec('security-report.md'), /Verdict: APPROVED[^]*Round 1 \(standard\): accepted/)
  assert.match(demo.output, /NOT SENT[^]*Missing widget: money/)
  assert.match(inSpec('handoff.md'), /Passed: sale.?_approval.?_limit, smoke/)
  const [, picture] = /## Pictures[^]*?!\[.*\]\((.*)\)/.exec(inSpec('handoff.md'))
  assert.match(inSpec(picture), /^.PNG/)

  // `up` keeps the database that the demo left.
  const execute = rpcClient(await startServer('up', 19, join(project, 'addons')))
  const [module] = await execute('ir.module.module', 'search_read', [
    [['name', '=', 'sale_approval_limit']],
    ['state'],
  ])
  assert.equal(module.state, 'installed')
  const orders = await execute('sale.order', 'search_read', [[], ['state', 'approval_state']], {
    order: 'client_order_ref',
  })
  assert.deepEqual(
    orders.map((order) => [order.state, order.approval_state]),
    [
      ['sale', false],
      ['draft', 'waiting'],
      ['sale', 'approved'],
      ['draft', 'waiting'],
    ],
  )
})

test(
  'the functional demo reaches DONE, with a runbook that has the menus of this Odoo',
  options,
  async (t) => {
    const project = scratchFolder('demo')
    const demo = await startDemo(t, project, '--functional')
    assert.equal(await demo.ended, 0, demo.output)
    assert.match(
      demo.output,
      /The bakery has 2 taxes, 1 user, 3 customers and 3 products in lab19$/m,
    )
    assert.match(
      demo.output,
      /The bakery has 2 taxes, 1 user, 3 customers and 3 products in lab19_live/,
    )

    const inSpec = (name) => readFileSync(join(project, 'specs', '001-bakery', name), 'utf8')
    assert.equal(JSON.parse(inSpec('state.json')).phase, 'DONE')
    assert.match(
      inSpec('functional-runbook.md'),
      /Menu: Invoicing → Configuration → Accounting → Taxes\. Role: [^]*Tax Name \(name\) "VAT 9% food"/,
    )
    assert.doesNotMatch(inSpec('functional-runbook.md'), /NOT DECLARED/)
    const [guide] = inSpec('functional-runbook.md').split('# Apéndice')
    assert.match(
      guide,
      /Dónde: Facturación → Configuración → Contabilidad → Impuestos[^]*: VAT 9% food\n- Importe: 9\n[^]*\| PVP \| Precio de venta \|/,
    )
    assert.doesNotMatch(guide, /\b(res|account|product|ir)\.\w|_id|\bid \d|[{}]|No se pudieron/)
    assert.match(
      inSpec('security-report.md'),
      /Verdict: APPROVED[^]*## Users\s+- Create res\.users.*books@bakery\.example.*Invoicing[^]*## Companies\s+- Create res\.company/,
    )
    assert.doesNotMatch(demo.output.replace(/\s+/g, ' '), /which the agent wrote/)
  },
)

const withBrowser = { ...options, skip: options.skip || skipWithoutBrowser }

test(
  'a reader answers in the browser, and Ctrl-C during the install stops the demo and its Odoo',
  withBrowser,
  async (t) => {
    const project = scratchFolder('demo')
    const demo = await startDemo(t, project, '--ask')
    const browser = await startBrowser()
    t.after(() => browser.stop())
    const page = await openAsReader(demo, browser)

    await button(page, 'Reject').click()
    await printed(demo, /this script asks again/)
    assert.doesNotMatch(demo.output, /The person granted/)
    for (const outcome of [/The person granted/, /Saved\./, /to ARCHITECTURE/, /to WRITE_CODE/]) {
      await button(page, 'Allow once').click()
      await printed(demo, outcome)
    }
    const state = readFileSync(join(project, 'specs', '001-sale-approval', 'state.json'), 'utf8')
    assert.equal(JSON.parse(state).phase, 'WRITE_CODE')
    await printed(demo, /with the Sales app/)

    process.kill(-demo.child.pid, 'SIGINT')
    assert.equal(await demo.ended, 130, demo.output)
    assert.doesNotMatch(demo.output, /FAILED/)
    await assertOdooIsDown(demo)
  },
)

test('the demo refuses a folder that holds files', options, async (t) => {
  const demo = await startDemo(t, makeProject({ 'notes.txt': 'mine' }))
  assert.equal(await demo.ended, 1)
  assert.match(demo.output, /is not empty/)
})
