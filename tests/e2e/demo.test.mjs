import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { REPOSITORY } from '../../scripts/lib/run.mjs'
import { makeProject, packedPlugin, scratchFolder, skipWithoutOdoo } from '../support/index.mjs'
import { startServer } from '../support/odoo/lab.mjs'
import { rpcClient } from '../support/odoo/rpc.mjs'
import { TARBALL_VARIABLE } from '../support/tarball.mjs'

const options = { skip: skipWithoutOdoo(19, { needsLab: true }), timeout: 900_000 }

async function startDemo(t, project, ...flags) {
  const env = { ...process.env, [TARBALL_VARIABLE]: await packedPlugin() }
  // In a process group of its own, as in a terminal, where Ctrl-C reaches the whole group.
  const child = spawn(process.execPath, ['demo/run.mjs', '--out', project, ...flags], {
    cwd: REPOSITORY,
    env,
    detached: true,
  })
  const demo = { child, output: '', ended: once(child, 'close').then(([code]) => code) }
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      demo.output += text
    })
  }
  t.after(() => {
    child.kill()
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
    assert.match(demo.output, /The bakery has 2 taxes, 1 user, 3 customers and 3 products/)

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

test('Ctrl-C during the install stops the demo and its Odoo', options, async (t) => {
  const demo = await startDemo(t, scratchFolder('demo'))
  const installing = new Promise((resolve) => {
    demo.child.stdout.on('data', () => {
      if (demo.output.includes('with the Sales app')) resolve('installing')
    })
  })
  assert.equal(await Promise.race([installing, demo.ended]), 'installing', demo.output)

  process.kill(-demo.child.pid, 'SIGINT')
  assert.equal(await demo.ended, 130, demo.output)
  assert.doesNotMatch(demo.output, /FAILED/)
  await assertOdooIsDown(demo)
})

test('the demo refuses a folder that holds files', options, async (t) => {
  const demo = await startDemo(t, makeProject({ 'notes.txt': 'mine' }))
  assert.equal(await demo.ended, 1)
  assert.match(demo.output, /is not empty/)
})
