// An Odoo with the sdd_probe addon, two more languages and a second company, and a reading of it
// that shares nothing with the plugin.
import assert from 'node:assert/strict'
import { fileURLToPath } from 'node:url'
import { installByHand } from '../support/odoo/companion.mjs'
import { checkpoint, grant, odooForFile, waive } from './steps.mjs'

export const MODELS = ['probe.item', 'probe.line', 'probe.note', 'probe.tag']
export const SETTINGS = {
  executeAllowlist: [...MODELS, 'res.partner', 'res.users', 'res.company', 'ir.config_parameter'],
}
export const LANGUAGES = ['en_US', 'fr_FR', 'es_ES']
export const ALL = { context: { active_test: false } }

const LINKS = {
  parent_id: 'probe.item',
  item_id: 'probe.item',
  tag_id: 'probe.tag',
  tag_ids: 'probe.tag',
  line_ids: 'probe.line',
  note_ids: 'probe.note',
}
const LOG_FIELDS = [
  'id',
  'display_name',
  '__last_update',
  'create_uid',
  'create_date',
  'write_uid',
  'write_date',
]

const PROBE = {
  name: 'probe',
  modules: [fileURLToPath(new URL('addons/sdd_probe', import.meta.url))],
  async setUp(execute) {
    await installByHand({ execute }, 'sdd_probe')
    const languages = await execute(
      'res.lang',
      'search',
      [[['code', 'in', ['fr_FR', 'es_ES']]]],
      ALL,
    )
    await execute('res.lang', 'write', [languages, { active: true }])
    await execute('res.company', 'create', [{ name: 'Second' }])
  },
}

export async function probeForFile(version) {
  const { server, skip } = await odooForFile(version, { template: PROBE })
  if (skip) return { skip }
  const companies = await server.execute('res.company', 'search', [[]], { order: 'id' })
  return { server: { ...server, companies }, skip }
}

/** Deletes every probe record. */
export async function wipe(server) {
  const ids = (model) => server.execute(model, 'search', [[]], ALL)
  await server.execute('probe.item', 'write', [await ids('probe.item'), { state: 'draft' }])
  for (const model of MODELS) await server.execute(model, 'unlink', [await ids(model)])
}

/** The rows of each model that have these ids, as they read in one context. */
async function readRows(server, ids, context) {
  async function read(model) {
    if (ids[model].length === 0) return [model, []]
    // `search_read` would hide the archived members of an x2many.
    const options = { context: { active_test: false, ...context } }
    return [model, await server.execute(model, 'read', [ids[model]], options)]
  }
  return Object.fromEntries(await Promise.all(MODELS.map(read)))
}

/**
 * A row without Odoo's own fields, and with each link replaced by the code of its record in `rows`.
 */
function comparable(row, rows) {
  const codeOf = (model, id) => rows[model].find((other) => other.id === id)?.code
  const fields = {}
  for (const [name, value] of Object.entries(row)) {
    if (LOG_FIELDS.includes(name)) continue
    const linkedModel = LINKS[name]
    if (!linkedModel || !value) {
      fields[name] = value
    } else if (name.endsWith('_ids')) {
      fields[name] = value.map((id) => codeOf(linkedModel, id)).toSorted()
    } else {
      fields[name] = codeOf(linkedModel, value[0])
    }
  }
  return fields
}

/** Every probe record in every language and company, with each id replaced by its record's code. */
export async function contents(server) {
  const contexts = [
    ...LANGUAGES.map((lang) => ({ lang })),
    { allowed_company_ids: [server.companies[1]] },
  ]
  const ids = {}
  for (const model of MODELS) ids[model] = await server.execute(model, 'search', [[]], ALL)

  const all = {}
  for (const context of contexts) {
    const rows = await readRows(server, ids, context)
    for (const row of MODELS.flatMap((model) => rows[model])) {
      const key = `${row.code} ${JSON.stringify(context)}`
      assert.ok(!(key in all), `${row.code} exists twice`)
      all[key] = comparable(row, rows)
    }
  }
  return all
}

/** Grants, waives and takes a checkpoint, which it returns. */
export async function readyToChange(agent) {
  await grant(agent)
  await waive(agent)
  return checkpoint(agent)
}

export const execute = (agent, model, method, args, options) =>
  agent.call('odoo_execute', { model, method, confirm_destructive: true, ...args }, options)

/** Asserts that a call of `odoo_execute` succeeded, and gives what Odoo returned. */
export async function changed(call) {
  const result = await call
  assert.match(result.value?.reason ?? result.text, /^\S+ OK/, result.text)
  return JSON.parse(result.value.result)
}

export const undoArguments = (id) => ({
  operation: 'restore',
  checkpoint_id: id,
  restore_data: true,
  confirm_destructive: true,
})
export const undo = (agent, id, options) =>
  agent.call('sdd_checkpoint', undoArguments(id), { answer: 'approve', ...options })
