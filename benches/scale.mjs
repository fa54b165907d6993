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
    const id = `old-${number}`
    await ok(phase(agent, 'init', { spec_id: id }))
    await ok(phase(agent, 'note', { spec_id: id, detail: 'The catalogue of books stays public.' }))
  }
  await startWriting(agent, { layers: Array(USUAL.criteria * times).fill('manual') })
  for (let number = 0; number < USUAL.logbook * times; number++) {
    await ok(phase(agent, 'note', { detail: `Decision ${number} of ${SPEC}.` }))
  }
  await ok(advance(agent, 'VERIFY'))
  const [line] = onDisk(agent, '.sdd/audit.jsonl').split('\n')
  appendFileSync(join(agent.project, '.sdd/audit.jsonl'), `${line}\n`.repeat(USUAL.audit * times))
  const worker = fileURLToPath(new URL('scale-worker.mjs', import.meta.url))
  const printed = execFileSync(process.execPath, [worker, JSON.stringify(options)], {
    encoding: 'utf8',
  })
  return JSON.parse(printed)
}

/** Sets each figure of a project of ten times the usual size beside that of a usual one. */
export async function scale(addon) {
  const usualRuns = []
  const tenfoldRuns = []
  for (let round = 0; round < 3; round++) {
    usualRuns.push(await measure(addon, 1))
    tenfoldRuns.push(await measure(addon, 10))
  }

  const rows = {}
  for (const name of Object.keys(usualRuns[0])) {
    const usual = median(usualRuns.map((run) => run[name]))
    const tenfold = median(tenfoldRuns.map((run) => run[name]))
    rows[name] = {
      usual: rounded(usual),
      tenfold: rounded(tenfold),
      ...against(tenfold / usual, 10),
    }
  }
  return rows
}
