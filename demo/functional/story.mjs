// @ts-check
// The functional script: a company, its taxes, a user and two imports, from a request to the
// runbook and to production.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { callService, rpcClient } from '../../tests/support/odoo/rpc.mjs'
import { say } from '../narrator.mjs'
import { requestFrom } from '../request.mjs'

/** @import { Agent, Plan } from '../agent.mjs' */
/** @import { Demo, Odoo } from '../story.mjs' */

export const REQUEST =
  'Set up our bakery as a new company, with its taxes and a bookkeeper, and load customers.csv and products.xlsx. We work in Spanish.'
export const TITLE = 'Bakery set-up'
const SPEC = '001-bakery'

export const RESULTS = {
  runbook: `specs/${SPEC}/functional-runbook.md`,
  security: `specs/${SPEC}/security-report.md`,
  handoff: `specs/${SPEC}/handoff.md`,
}

const NETHERLANDS = { $ref: 'base.nl' }
const NEW_COMPANY = { $op: 'bakery' }

/** @type {(intent: string, model: string, values: object, more?: object) => object} */
const create = (intent, model, values, more) => ({
  intent,
  model,
  method: 'create',
  values,
  identity: [{ field: 'name' }],
  recovery: { kind: 'unlink_created' },
  ...more,
})

/** @type {(name: string, amount: number) => object} */
const tax = (name, amount) => ({
  name,
  amount,
  type_tax_use: 'sale',
  company_id: NEW_COMPANY,
  country_id: NETHERLANDS,
  tax_group_id: { $op: 'vat' },
})

const COMMON = { scope: 'apply', companies: [{ $ref: 'base.main_company' }] }
const APP = {
  ...COMMON,
  id: 'invoicing',
  title: 'Facturación e idioma',
  acceptance: ['AC2'],
  operations: [
    {
      intent: 'Instalar la aplicación de facturación',
      model: 'ir.module.module',
      method: 'install',
      xmlId: 'base.module_account',
      recovery: { kind: 'manual' },
    },
    {
      intent: 'Cargar el español',
      model: 'res.lang',
      method: 'install',
      identity: [{ field: 'code', value: 'es_ES' }],
      recovery: { kind: 'restore_preimage' },
    },
  ],
}
const BOOKKEEPER = {
  name: 'Bookkeeper',
  login: 'books@bakery.example',
  company_id: NEW_COMPANY,
  company_ids: [[6, 0, [NEW_COMPANY]]],
  group_ids: [[4, { $ref: 'account.group_account_invoice' }]],
}
const COMPANY = {
  ...COMMON,
  id: 'company',
  title: 'La panadería, sus impuestos y su contable',
  acceptance: ['AC1', 'AC2'],
  atomic: true,
  manualSteps: ['Envíe una invitación al contable, para que elija su contraseña.'],
  operations: [
    create(
      'Crear la empresa',
      'res.company',
      { name: 'Bakery', city: 'Utrecht' },
      { label: 'bakery', xmlId: 'setup.bakery' },
    ),
    create(
      'Crear un grupo para sus impuestos',
      'account.tax.group',
      { name: 'VAT', company_id: NEW_COMPANY, country_id: NETHERLANDS },
      { label: 'vat' },
    ),
    create('Crear sus impuestos de venta', 'account.tax', [
      tax('VAT 9% food', 9),
      tax('VAT 21% standard', 21),
    ]),
    create('Crear el usuario del contable', 'res.users', BOOKKEEPER, {
      identity: [{ field: 'login' }],
    }),
  ],
}

/** @type {(agent: Agent, args: Record<string, unknown>, plan: Plan) => Promise<unknown>} */
const phase = (agent, args, plan) => agent.call('sdd_phase', { ...args, spec_id: SPEC }, plan)

/** @type {(agent: Agent, args: Record<string, unknown>, plan: Plan) => Promise<unknown>} */
const functional = (agent, args, plan) =>
  agent.call('odoo_functional', { ...args, spec_id: SPEC }, plan)

/** @type {(agent: Agent, name: string) => Promise<unknown>} */
const writeDocument = (agent, name) =>
  agent.write(`specs/${SPEC}/${name}`, readFileSync(new URL(name, import.meta.url), 'utf8'))

/**
 * @param {Agent} agent
 * @param {string} id
 * @param {RegExp} outcome
 */
async function approveAndApply(agent, id, outcome) {
  await functional(
    agent,
    { operation: 'approve', batch_id: id },
    { expect: /The person approved/, asks: 1 },
  )
  await functional(
    agent,
    { operation: 'apply', batch_id: id, confirm_destructive: true },
    { expect: outcome },
  )
}

/** @param {Demo} demo */
async function specify({ agent, narrator, project }) {
  narrator.step('Connect, specify and design')
  for (const file of ['customers.csv', 'products.xlsx']) {
    copyFileSync(new URL(file, import.meta.url), join(project, file))
  }
  writeFileSync(join(project, 'AGENTS.md'), 'Write the documentation in Spanish.\n')
  say('person', REQUEST)
  await agent.call('odoo_setup', { mode: 'authorize' }, { expect: /The person granted/, asks: 1 })
  const request = requestFrom(new URL('.', import.meta.url))
  await phase(
    agent,
    { operation: 'start', mode: 'functional', licensed: 'community', ...request },
    { expect: /to ARCHITECTURE/, asks: 1 },
  )
  await writeDocument(agent, 'architecture.md')
  await writeDocument(agent, 'test-plan.md')
  await phase(
    agent,
    { operation: 'advance', next_phase: 'APPLY_CONFIG' },
    { expect: /to APPLY_CONFIG/, asks: 1 },
  )
}

/** @param {Demo} demo */
async function installApp({ agent, narrator }) {
  narrator.step('Install Invoicing and Spanish, in a batch of its own (about a minute)')
  await functional(
    agent,
    { operation: 'plan', environment: 'dev', batch: APP },
    { expect: /is planned/ },
  )
  await functional(
    agent,
    { operation: 'apply', batch_id: APP.id, confirm_destructive: true },
    { expect: /has no unused approval/ },
  )
  await approveAndApply(agent, APP.id, /ran to its end/)
}

/** @param {Odoo} odoo */
const liveDatabase = (odoo) => `${odoo.db}_live`

/** @param {Demo} demo */
async function makeProduction({ narrator, odoo }) {
  const db = liveDatabase(odoo)
  await narrator.wait(() =>
    callService(odoo.url, 'db', 'duplicate_database', [odoo.masterPassword, odoo.db, db]),
  )
  say('person', `copies the database as it is now to ${db}, which will play production`)
}

/** @param {Demo} demo */
async function configure({ agent, narrator }) {
  narrator.step('The company, its taxes and a user: rehearsed, then in one transaction')
  await functional(
    agent,
    { operation: 'plan', environment: 'dev', batch: COMPANY },
    { expect: /5 to create/ },
  )
  await functional(
    agent,
    { operation: 'rehearse', batch_id: COMPANY.id },
    { expect: /ran to its end and was rolled back/, asks: 1 },
  )
  await approveAndApply(agent, COMPANY.id, /ran to its end/)
  await functional(
    agent,
    { operation: 'apply', batch_id: COMPANY.id, confirm_destructive: true },
    { expect: /already so, and nothing was sent/ },
  )
}

/**
 * Takes one file through every step of an import.
 * @param {Agent} agent
 * @param {object} job
 * @param {string} job.id
 * @param {string} job.file
 * @param {string} job.model
 * @param {object} job.mapping The columns, the key and the options.
 * @param {RegExp} job.preview
 * @param {object} job.batch
 */
async function importFile(agent, { id, file, model, mapping, preview, batch }) {
  /** @type {(args: Record<string, unknown>, plan: Plan) => Promise<unknown>} */
  const step = (args, plan) =>
    agent.call('odoo_import', { ...args, spec_id: SPEC, batch_id: id }, plan)

  await agent.call('odoo_import', { use: 'preview', file_path: file, model }, { expect: preview })
  await step(
    { use: 'prepare', file_path: file, model, confirm_destructive: true },
    { expect: /is prepared/, asks: 1 },
  )
  await step({ use: 'map', ...mapping }, { expect: /^Mapped/ })
  await step(
    { use: 'plan', batch: { companies: [{ $ref: 'setup.bakery' }], dataKind: 'real', ...batch } },
    { expect: /3 to create/ },
  )
  await approveAndApply(agent, id, /created 3, updated 0/)
}

/** @param {Demo} demo */
async function importFiles({ agent, narrator }) {
  narrator.step(
    'Import the customers, and a price list with merged cells, a hidden row and a total',
  )
  const contact = { Name: 'name', Email: 'email', City: 'city', Reference: 'ref' }
  await importFile(agent, {
    id: 'customers',
    file: 'customers.csv',
    model: 'res.partner',
    mapping: {
      key: ['ref'],
      columns: Object.entries(contact).map(([column, field]) => ({ column, field })),
    },
    preview: /3 rows under the header/,
    batch: { title: 'Los clientes', acceptance: ['AC3'] },
  })
  const taxes = { reducido: 'VAT 9% food', general: 'VAT 21% standard' }
  const mapping = {
    key: ['default_code'],
    options: { skip_rows: ['hidden', 'totals'] },
    columns: [
      { column: 'Referencia', field: 'default_code' },
      { column: 'Nombre', field: 'name' },
      { column: 'Familia', field: 'categ_id', create_missing: true },
      { column: 'Coste', field: 'standard_price' },
      { column: 'PVP', field: 'list_price' },
      { column: 'Impuesto', field: 'taxes_id', fill_down: true, replace: taxes },
    ],
  }
  const postcondition = {
    domain: [
      ['default_code', '=', '00102'],
      ['list_price', '=', 1.85],
      ['taxes_id.amount', '=', 9],
    ],
    expect: 'count',
    count: 1,
  }
  await importFile(agent, {
    id: 'products',
    file: 'products.xlsx',
    model: 'product.template',
    mapping,
    preview: /Hidden in the spreadsheet: row 6.*\n.*row 9 \("TOTAL"\)/,
    batch: { title: 'La tarifa', acceptance: ['AC4'], postcondition },
  })
}

const REVIEW = {
  summary: 'The bookkeeper has invoicing rights in the bakery alone.',
  risks: [],
  checks: ['AC1', 'AC2', 'AC3', 'AC4'].map((criterion) => ({
    criterion,
    tests_it: true,
    why: 'Its records are read back.',
  })),
  unknowns: [],
}

/** @param {Demo} demo */
async function finish({ agent, narrator }) {
  narrator.step(
    'Finish: the records are read back, a reviewer (scripted too) looks, and the runbook is written',
  )
  await phase(
    agent,
    { operation: 'finish', detail: 'The bakery is set up. It has no chart of accounts yet.' },
    {
      expect: /DONE: 4 closed, 0 of them on the person's word[^]*functional-runbook\.md/,
      asks: 1,
      judge: async () => REVIEW,
    },
  )
}

/** @param {Demo} demo */
async function promote({ agent, narrator, odoo, project }) {
  narrator.step('Repeat the batches on production')
  const envFile = odoo.envFile({ secret: 'apiKey', environment: 'production' })
  const folder = join(project, '.sdd', 'instances')
  mkdirSync(folder, { recursive: true })
  const content = envFile.replace(`DB=${odoo.db}`, `DB=${liveDatabase(odoo)}`)
  writeFileSync(join(folder, 'live.env'), content, { mode: 0o600 })
  say('person', 'puts its credentials in .sdd/instances/live.env')

  await agent.call(
    'odoo_setup',
    { mode: 'authorize', name: 'live' },
    { expect: /The person granted/, asks: 1 },
  )
  await agent.call(
    'odoo_setup',
    { mode: 'instance', instance: 'use', name: 'live' },
    { expect: /_live/ },
  )
  await functional(
    agent,
    { operation: 'promote', backup_reference: 'Backup of this morning', confirm_destructive: true },
    { expect: /^Promoted to .*, and verified there/, asks: 5 },
  )
}

/**
 * @param {Demo} demo
 * @param {string} db
 */
async function askOdoo({ narrator, odoo }, db) {
  const execute = rpcClient({ ...odoo, db })
  /** @type {(model: string, term: unknown[]) => Promise<number>} */
  const count = (model, term) => narrator.wait(() => execute(model, 'search_count', [[term]]))
  const taxes = await count('account.tax', ['company_id.name', '=', 'Bakery'])
  const users = await count('res.users', ['company_id.name', '=', 'Bakery'])
  const customers = await count('res.partner', ['ref', '=like', 'C-00_'])
  const products = await count('product.template', ['taxes_id.company_id.name', '=', 'Bakery'])

  const found = `${taxes} taxes, ${users} user, ${customers} customers and ${products} products`
  const isAsPlanned = taxes === 2 && users === 1 && customers === 3 && products === 3
  if (!isAsPlanned) throw new Error(`${db} has ${found}`)
  say('odoo', `The bakery has ${found} in ${db}`)
}

/** @param {Demo} demo */
export async function play(demo) {
  const parts = [specify, installApp, makeProduction, configure, importFiles, finish, promote]
  for (const part of parts) await part(demo)
  demo.narrator.step('Ask Odoo directly, without the plugin')
  for (const db of [demo.odoo.db, liveDatabase(demo.odoo)]) await askOdoo(demo, db)
}
