// Asks the lab's real Odoo whether modules install. It needs no running server.
import { dirname, join, resolve } from 'node:path'
import { REPOSITORY, run } from '../../../scripts/lib/run.mjs'
import { scratchFolder, writeFiles } from '../folders.mjs'
import { labLog } from './lab.mjs'

const LAB = join(REPOSITORY, 'tests', 'lab')

/**
 * A job is `{ addons, module }`: a folder of modules, and the one to install in a fresh database. The answers
 * are `{ installs, error }`, in the order of the jobs. Each of the `workers` keeps one core busy.
 */
export async function verdicts(version, jobs, { workers = 1 } = {}) {
  const folder = scratchFolder('verdicts')
  writeFiles(folder, { 'jobs.json': jobs.map(({ addons, module }) => ({ addons: resolve(addons), module })) })
  const args = ['run', version, join(LAB, 'verdicts.py'), join(folder, 'jobs.json'), '--workers', workers]
  // The same lab as the other tests, so that `stopLab` stops its PostgreSQL.
  const env = { ...process.env, ODOO_LAB_STATE: dirname(dirname(labLog(version))) }
  const printed = await run(join(LAB, 'odoo-lab'), args.map(String), { env, capture: 'stdout' })

  const answers = printed.split('\n').filter(Boolean).map((line) => JSON.parse(line))
  return answers.sort((a, b) => a.job - b.job).map(({ installs, error }) => ({ installs, error }))
}
