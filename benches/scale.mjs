// Whether time and memory grow faster than a project does.
import { execFileSync } from 'node:child_process'
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { BOOKS, SPEC, advance, onDisk, ok, phase, startWriting } from '../tests/e2e/steps.mjs'
import { directChat, makeProject, scratchFolder } from '../tests/support/index.mjs'
import { against, median, rounded } from './measure.mjs'

const USUAL = { specs: 20, criteria: 30, logbook: 100, audit: 4000 }
const settings = { securityReviewRequired: false, documentationPolicy: 'off' }

/** Each figure of one new process, which finishes a spec in a project of `times` the usual size. */
async function measure(addon, times) {
  const options = { addon, settings, project: makeProject(BOOKS), home: scratchFolder('home') }
  const agent = directChat(options)
  for (let number = 1; number < USUAL.specs * times; number++) {
    await ok(phase(agent, 'init', { spec_id: `old-${number}` }))
    await ok(
      phase(agent, 'note', {
        spec_id: `old-${number}`,
        detail: 'The catalogue of books stays public.',
      }),
    )
  }
  await startWriting(agent, { layers: Array(USUAL.criteria * times).fill('manual') })
  for (let number = 0; number < USUAL.logbook * times; number++)
    await ok(phase(agent, 'note', { detail: `Decision ${number} of ${SPEC}.` }))
  await ok(advance(agent, 'VERIFY'))
  const [line] = onDisk(agent, '.sdd/audit.jsonl').split('\n')
  appendFileSync(join(agent.project, '.sdd/audit.jsonl'), `${line}\n`.repeat(USUAL.audit * times))
  const worker = fileURLToPath(new URL('scale-worker.mjs', import.meta.url))
  return JSON.parse(
    execFileSync(process.execPath, [worker, JSON.stringify(options)], { encoding: 'utf8' }),
  )
}

export async function scale(addon) {
  const runs = { 1: [], 10: [] }
  for (let round = 0; round < 3; round++)
    for (const times of [1, 10]) runs[times].push(await measure(addon, times))
  const row = (name) => {
    const [usual, tenfold] = [1, 10].map((times) => median(runs[times].map((run) => run[name])))
    return [
      name,
      { usual: rounded(usual), tenfold: rounded(tenfold), ...against(tenfold / usual, 10) },
    ]
  }
  return Object.fromEntries(Object.keys(runs[1][0]).map(row))
}
