// What it costs to refuse a file that is too large or too deep. REFUSED_FILES=ODS takes only the
// files with that text in their name.
import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { CAP_MEGABYTES, OVERSIZED } from '../tests/e2e/files/oversized.mjs'
import { BOOKS } from '../tests/e2e/steps.mjs'
import { CAN_CAP_DATA, withDataCap } from '../tests/support/host/cap.mjs'
import { directChat, makeProject, odoo, writeFiles } from '../tests/support/index.mjs'
import { against, rounded } from './measure.mjs'

const WORKER = fileURLToPath(new URL('refusals-worker.mjs', import.meta.url))
const TARGET_SECONDS = 2
const PATIENCE_MS = 30_000

/** Reads the file in a new process, under the cap. A process that dies misses the target. */
function measure(options, name) {
  const args = [WORKER, JSON.stringify(options), name]
  const { stdout, stderr, signal, status, error } = spawnSync(
    ...withDataCap(CAP_MEGABYTES, process.execPath, args),
    { encoding: 'utf8', timeout: PATIENCE_MS, killSignal: 'SIGKILL' },
  )
  if (error?.code === 'ETIMEDOUT') return { outcome: 'no answer', met: false }
  if (signal) return { outcome: signal, met: false }
  if (status !== 0) throw new Error(`${name}: ${error ?? stderr}`)

  const { ms, megabytes, outcome } = JSON.parse(stdout)
  const row = { outcome, 'peak MB': rounded(megabytes), ...against(ms / 1000, TARGET_SECONDS) }
  if (['error', 'wrong answer'].includes(outcome)) row.met = false
  return row
}

/** The figure is in seconds. The peak is that of the whole process, Node included. */
export async function refusals(addon) {
  if (!CAN_CAP_DATA) throw new Error('the refusals benchmark needs Linux, to cap its memory')
  const chosen = OVERSIZED.filter(({ name }) => name.includes(process.env.REFUSED_FILES ?? ''))
  const server = chosen.some(({ reader }) => reader.needsOdoo) ? await odoo(19) : undefined

  const rows = {}
  for (const { name, reader, path, content } of chosen) {
    const project = makeProject(BOOKS)
    if (reader.needsOdoo) writeFiles(project, { '.sdd/.env': server.envFile({ secret: 'apiKey' }) })
    const agent = directChat({ addon, project })
    await reader.setUp?.(agent)
    writeFiles(project, { [path]: content() })
    rows[name] = measure({ addon, project, home: agent.home }, name)
  }
  return rows
}
