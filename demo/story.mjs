// @ts-check
// The script: one module, from a request to the handoff.
import { readFileSync } from 'node:fs'
import { odooSource } from '../tests/support/index.mjs'
import { say } from './narrator.mjs'
import { OUTCOMES, enterOrders } from './orders.mjs'
import { requestFrom } from './request.mjs'

/** @import { Agent, Plan } from './agent.mjs' */
/** @import { Narrator } from './narrator.mjs' */
/** @import { odoo } from '../tests/support/index.mjs' */

/**
 * @typedef {Awaited<ReturnType<typeof odoo>> & Record<'url' | 'db' | 'username' | 'password', string>} Odoo
 * @typedef {{ agent: Agent, narrator: Narrator, odoo: Odoo, project: string }} Demo
 */

export const REQUEST =
  'Sales orders above 5,000 should wait for a sales manager. Odoo 19 Community.'
export const TITLE = 'Sales approval'
const SPEC = '001-sale-approval'
const MODULE = 'sale_approval_limit'

export const RESULTS = {
  handoff: `specs/${SPEC}/handoff.md`,
  evidence: `specs/${SPEC}/evidence.json`,
  module: `addons/${MODULE}/`,
}

const ORDER_VIEW = 'views/sale_order_views.xml'
const COMPANY_VIEW = 'views/res_company_views.xml'
const MODULE_FILES = [
  '__manifest__.py',
  '__init__.py',
  'models/__init__.py',
  'models/res_company.py',
  'models/sale_order.py',
  COMPANY_VIEW,
  ORDER_VIEW,
  'tests/__init__.py',
  'tests/test_approval.py',
]
const FIELD = 'payment_term_id'
const MISSPELT = 'payment_terms_id'
const LIMIT = '<field name="sale_approval_limit"/>'
const WITH_UNKNOWN_WIDGET = '<field name="sale_approval_limit" widget="money"/>'

/** @param {string} path From `demo/`. */
const source = (path) => readFileSync(new URL(path, import.meta.url), 'utf8')
/** @param {string} file */
const inModule = (file) => `addons/${MODULE}/${file}`

/** @type {(agent: Agent, name: string) => Promise<unknown>} */
const writeDocument = (agent, name) => agent.write(`specs/${SPEC}/${name}`, source(`spec/${name}`))

/** @type {(agent: Agent, args: Record<string, unknown>, plan: Plan) => Promise<unknown>} */
const phase = (agent, args, plan) => agent.call('sdd_phase', { ...args, spec_id: SPEC }, plan)

/** @type {(agent: Agent, expect: RegExp) => Promise<unknown>} */
const install = (agent, expect) =>
  agent.call(
    'odoo_module',
    { operation: 'install', modules: [MODULE], criteria: ['AC1'] },
    { expect },
  )

/** @param {Demo} demo */
async function connect({ agent, narrator }) {
  narrator.step('Connect: nothing reaches Odoo without a grant')
  say('person', REQUEST)
  await agent.call('odoo_connect', {}, { expect: /NOT AUTHORIZED/ })
  await agent.call('odoo_setup', { mode: 'authorize' }, { expect: /The person granted/, asks: 1 })
  await agent.call('odoo_connect', {}, { expect: /Connected to 19\..*\nTransport: JSON2/ })

  narrator.step("Say where Odoo's source is. All else is the default, with every gate on")
  const settings = { mode: 'set', communityRepoPath: await odooSource(19) }
  await agent.call('odoo_config', settings, { expect: /Saved\./, asks: 1 })
}

/** @param {Demo} demo */
async function specify({ agent, narrator }) {
  narrator.step('Specify')
  const request = requestFrom(new URL('spec/', import.meta.url))
  await phase(
    agent,
    { operation: 'start', mode: 'create', licensed: 'community', ...request },
    { expect: /to ARCHITECTURE/, asks: 1 },
  )

  narrator.step('Design: no source is written before the person approves')
  const manifest = inModule('__manifest__.py')
  await agent.write(manifest, source(manifest), { expect: /Change blocked by policy/ })
  await writeDocument(agent, 'architecture.md')
  await writeDocument(agent, 'test-plan.md')
  await phase(
    agent,
    { operation: 'advance', next_phase: 'WRITE_CODE' },
    { expect: /to WRITE_CODE/, asks: 1 },
  )
}

/** @param {Demo} demo */
async function build({ agent, narrator }) {
  narrator.step('Write the module, with a misspelt field in one view and a wrong widget in another')
  for (const file of MODULE_FILES) {
    const text = source(inModule(file))
    /** @type {Record<string, string>} */
    const mistaken = {
      [ORDER_VIEW]: text.replace(FIELD, MISSPELT),
      [COMPANY_VIEW]: text.replace(LIMIT, WITH_UNKNOWN_WIDGET),
    }
    await agent.write(inModule(file), mistaken[file] ?? text)
  }

  narrator.step('Install it: the plugin finds the mistake, and sends nothing')
  await install(agent, new RegExp(`NOT SENT[^]*?${ORDER_VIEW}:\\d+.*${MISSPELT}.*\\n.*`))

  narrator.step(
    'Fix the file that it names, and install (with the Sales app, which takes about a minute)',
  )
  await agent.edit(inModule(ORDER_VIEW), MISSPELT, FIELD)
  await install(agent, /install OK[^]*AC1 recorded as passed/)
}

/** @param {Demo} demo */
async function tryOut({ agent, narrator }) {
  narrator.step('Smoke: a browser opens the screens, and finds what no install and no test would')
  await agent.call(
    'odoo_tests',
    { operation: 'smoke', module_dir: inModule(''), background: true },
    { expect: new RegExp(`^NOT PASSED: 1 fault.*\\n.*${COMPANY_VIEW}:\\d+.*money.*\\n.*`) },
  )
  await agent.edit(inModule(COMPANY_VIEW), WITH_UNKNOWN_WIDGET, LIMIT)
  await agent.call(
    'odoo_module',
    { operation: 'upgrade', modules: [MODULE], criteria: ['AC1'] },
    { expect: /upgrade OK/ },
  )
}

/** @param {Demo} demo */
async function verify({ agent, narrator, odoo }) {
  narrator.step('Check the criteria on real orders')
  await narrator.wait(() => enterOrders(odoo))
  for (const [id, outcome] of Object.entries(OUTCOMES)) {
    const postcondition = {
      domain: [['client_order_ref', '=', id], ...outcome],
      expect: 'count',
      count: 1,
    }
    const check = { model: 'sale.order', method: 'search_count', postcondition, criteria: [id] }
    await agent.call('odoo_execute', check, {
      expect: new RegExp(`Postcondition met.*\\n.*${id} recorded as passed`),
    })
  }
}

const REVIEW = {
  summary:
    "action_approve and action_confirm check the caller's group themselves, so writing approval_state gains nothing.",
  risks: [],
  checks: ['AC1', 'AC2', 'AC3', 'AC4', 'AC5', 'AC6'].map((criterion) => ({
    criterion,
    tests_it: true,
    why: 'It fails without the module.',
  })),
  unknowns: ['Whether a manager should be told of a waiting order'],
}

/** @param {Demo} demo */
async function finish({ agent, narrator }) {
  narrator.step('Finish: the plugin refuses until the module has its manual')
  const detail =
    'Orders above the company limit wait for a sales manager. Nobody is notified of a waiting order.'
  await phase(agent, { operation: 'finish', detail }, { expect: /the documentation NEEDS_CONTENT/ })
  for (const name of ['DESCRIPTION', 'CONFIGURE', 'USAGE', 'CONTRIBUTORS']) {
    await agent.write(inModule(`readme/${name}.md`), source(inModule(`readme/${name}.md`)))
  }
  await agent.call(
    'odoo_docs',
    { operation: 'build', module_dir: inModule('') },
    { expect: /^Verdict: APPROVED.*\nWrote: README/ },
  )

  narrator.step(
    'Finish again: the tests, the final checks, a reviewer (scripted too) and the last question',
  )
  await phase(
    agent,
    { operation: 'finish', detail },
    {
      expect:
        /^Round 1 .*accepted[^]*DONE: 6 closed, 0 of them on the person's word[^]*Wrote .*handoff/,
      asks: 1,
      judge: async () => REVIEW,
    },
  )
}

/** @param {Demo} demo */
async function askOdoo({ narrator, odoo }) {
  narrator.step('Ask Odoo directly, without the plugin')
  const [module] = await narrator.wait(() =>
    odoo.execute('ir.module.module', 'search_read', [[['name', '=', MODULE]], ['state']]),
  )
  if (module?.state !== 'installed') {
    throw new Error(`Odoo says that ${MODULE} is ${module?.state ?? 'unknown to it'}`)
  }
  say('odoo', `${MODULE} is installed`)
}

/** @param {Demo} demo */
export async function play(demo) {
  for (const part of [connect, specify, build, tryOut, verify, finish, askOdoo]) await part(demo)
}
