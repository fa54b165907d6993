// Asks the lab's real Odoo whether modules install. It needs no running server.
import { existsSync, readFileSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { REPOSITORY } from '../../../scripts/lib/run.mjs'
import { CACHE, digestOf, scratchFolder, writeFiles } from '../folders.mjs'
import { odooSource, runScript } from './lab.mjs'

const LAB = join(REPOSITORY, 'tests', 'lab')
const KEPT = join(CACHE, 'verdicts')

async function askOdoo(version, jobs, workers) {
  const folder = scratchFolder('verdicts')
  writeFiles(folder, {
    'jobs.json': jobs.map(({ addons, module }) => ({ addons: resolve(addons), module })),
  })
  const printed = await runScript(
    version,
    join(LAB, 'verdicts.py'),
    join(folder, 'jobs.json'),
    '--workers',
    workers,
  )
  const answers = printed
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
  return answers.sort((a, b) => a.job - b.job).map(({ installs, error }) => ({ installs, error }))
}

/**
 * A job is `{ addons, module }`: a folder of modules, and the one to install in a fresh database.
 * The answers are `{ installs, error }`, in the order of the jobs. Each of the `workers` keeps one
 * core busy.
 *
 * An answer is kept in the cache. Odoo is asked again when the job's files, Odoo's release or the
 * lab's scripts change.
 */
export async function verdicts(version, jobs, { workers = 1 } = {}) {
  const release = join(await odooSource(version), 'release.py')
  // Two snapshots of Odoo 19 have the same text there. Debian gives the file the date of the
  // package.
  const labDigest = digestOf([LAB], `${readFileSync(release, 'utf8')} ${statSync(release).mtimeMs}`)
  const jobsWithFiles = jobs.map((job) => {
    const digest = digestOf([job.addons], `${labDigest} ${job.module}`)
    return { ...job, file: `${digest}.json` }
  })

  // Many cases share their near miss, which Odoo is asked about only once.
  const jobsByFile = new Map(jobsWithFiles.map((job) => [job.file, job]))
  const unanswered = [...jobsByFile.values()].filter(({ file }) => !existsSync(join(KEPT, file)))
  if (unanswered.length > 0) {
    const answers = await askOdoo(version, unanswered, workers)
    for (const [index, { file }] of unanswered.entries()) {
      writeFiles(KEPT, { [file]: answers[index] })
    }
  }
  return jobsWithFiles.map(({ file }) => JSON.parse(readFileSync(join(KEPT, file), 'utf8')))
}
