// Taking a file through odoo_import, for the tests of imports.
import { readFileSync } from 'node:fs'
import { writeFiles } from '../support/index.mjs'
import { functional, is } from './batches.mjs'
import { SPEC, onDisk } from './steps.mjs'

export const use = (agent, step, more, options) =>
  agent.call('odoo_import', { use: step, spec_id: SPEC, batch_id: 'b', ...more }, options)
export const columnsOf = (fields) =>
  Object.entries(fields).map(([column, field]) =>
    field ? { column, field } : { column, decision: 'skip' },
  )
export const prepare = (agent, file, model = 'probe.item') =>
  use(agent, 'prepare', { file_path: file, model, confirm_destructive: true })
export const map = (agent, fields, options) =>
  use(agent, 'map', { columns: columnsOf(fields), options })

/** Takes a file as far as its plan. */
export async function planned(agent, file, content, fields, { model, options } = {}) {
  writeFiles(agent.project, { [file]: content })
  await is('prepared', prepare(agent, file, model))
  await is('mapped', map(agent, fields, options))
  return is('planned', use(agent, 'plan'))
}

/** Gives all that the person was shown. */
export async function approve(agent, batch_id = 'b') {
  const { prompts } = await is('approved', functional(agent, 'approve', { batch_id }))
  const question = prompts[0]?.text ?? ''
  const file = /All of it is in (\S+)\.$/.exec(question)
  return file ? onDisk(agent, file[1]) : question
}

export const fixture = (name) => readFileSync(new URL(`files/${name}`, import.meta.url))

/** Prepares, maps and plans one sheet. A column is a field, null to skip it, or its whole entry. */
export async function planSheet(agent, batch_id, { file, model, sheet, columns, batch, ...more }) {
  const entries = Object.entries(columns).map(([column, to]) =>
    to && typeof to === 'object' ? { column, ...to } : columnsOf({ [column]: to })[0],
  )
  const step = (name, args) => use(agent, name, { batch_id, ...args })
  await is(
    'prepared',
    step('prepare', { file_path: file, model, sheet, confirm_destructive: true }),
  )
  await is('mapped', step('map', { columns: entries, ...more }))
  return is('planned', step('plan', { batch }))
}

/** Takes one sheet into Odoo. Gives all that the person was shown. */
export async function load(agent, batch_id, sheet) {
  await planSheet(agent, batch_id, sheet)
  const shown = await approve(agent, batch_id)
  await is('applied', functional(agent, 'apply', { batch_id }))
  return shown
}
