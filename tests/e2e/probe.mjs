// An Odoo with the sdd_probe addon, two more languages and a second company, and a reading of it that shares nothing with the plugin.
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
    await execute('res.lang', 'write', [
      await execute('res.lang', 'search', [[['code', 'in', ['fr_FR', 'es_ES']]]], ALL),
      { active: true },
    ])
    await execute('res.company', 'create', [{ name: 'Second' }])
  },
}

export async function probeForFile(version) {
  const { server, skip } = await odooForFile(version, { template: PROBE })
  if (skip) return { skip }
  const companies = await server.execute('res.company', 'search', [[]], { order: 'id' })
  return { server: { ...server, companies }, skip }
}

export async function wipe(server) {
  const ids = (model) => server.execute(model, 'search', [[]], ALL)
  await server.execute('probe.item', 'write', [await ids('probe.item'), { state: 'draft' }])
  for (const model of MODELS) await server.execute(model, 'unlink', [await ids(model)])
}

/** Every probe record in every language and company, with each id replaced by its record's code. */
export async function contents(server) {
  const views = [
    ...LANGUAGES.map((lang) => ({ lang })),
    { allowed_company_ids: [server.companies[1]] },
  ]
  const ids = {}
  for (const model of MODELS) ids[model] = await server.execute(model, 'search', [[]], ALL)
  // Not search_read, which hides the archived members of an x2many.
  const read = (model, view) =>
    ids[model].length > 0
      ? server.execute(model, 'read', [ids[model]], { context: { active_test: false, ...view } })
      : []
  const all = {}
  for (const view of views) {
    const rows = Object.fromEntries(
      await Promise.all(MODELS.map(async (model) => [model, await read(model, view)])),
    )
    const code = (model, id) => rows[model].find((row) => row.id === id)?.code
    const plain = ([name, value]) => {
      if (!LINKS[name] || !value) return [name, value]
      return [
        name,
        name.endsWith('_ids')
          ? value.map((id) => code(LINKS[name], id)).toSorted()
          : code(LINKS[name], value[0]),
      ]
    }
    for (const row of MODELS.flatMap((model) => rows[model])) {
      const key = `${row.code} ${JSON.stringify(view)}`
      assert.ok(!(key in all), `${row.code} exists twice`)
      all[key] = Object.fromEntries(
        Object.entries(row)
          .filter(([name]) => !LOG_FIELDS.includes(name))
          .map(plain),
      )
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
