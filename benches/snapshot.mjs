// Checkpoints of Odoo 19's addons, beside git and cp. Each starts with the files in the page cache and no write pending.
import { execFileSync } from 'node:child_process'
import { appendFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { REPOSITORY } from '../scripts/lib/run.mjs'
import { scratchFolder } from '../tests/support/index.mjs'
import { against, median, rounded, timed } from './measure.mjs'

const FIRST_ROUNDS = 3
// More than maxCheckpoints, so that retention and garbage collection are part of most rounds.
const REPEAT_ROUNDS = 15

const sh = (command, args, cwd) => execFileSync(command, args, { cwd, encoding: 'utf8' }).trim()

/** A snapshot in a process of its own, so that nothing is remembered and the peak memory is its own. */
function ours(options) {
  const worker = fileURLToPath(new URL('snapshot-worker.mjs', import.meta.url))
  return JSON.parse(sh(process.execPath, [worker, JSON.stringify(options)]))
}

export async function snapshot(addon) {
  const scratch = scratchFolder('snapshot')
  const [project, copy, home, gitDir] = ['project', 'copy', 'home', 'git'].map((name) =>
    join(scratch, name),
  )
  sh('cp', [
    '-a',
    join(sh(join(REPOSITORY, 'tests/lab/odoo-lab'), ['source', '19']), 'addons'),
    project,
  ])
  const settings = [
    'user.name=bench',
    'user.email=bench@localhost',
    'gc.auto=0',
    'maintenance.auto=false',
  ].flatMap((setting) => ['-c', setting])
  const git = (...args) =>
    sh('git', ['--git-dir', gitDir, '--work-tree', project, ...settings, ...args], project)
  const commit = () =>
    timed(() => [git('add', '-A'), git('commit', '-q', '--allow-empty', '-m', 'snapshot')])
  const settled = (work) => (sh('sync', []), work())
  await sleep(2500)

  const runs = { ours: [], git: [], cp: [], synced: [] }
  for (let round = 0; round < FIRST_ROUNDS; round++) {
    for (const path of [join(project, '.sdd'), copy, home, gitDir])
      rmSync(path, { recursive: true, force: true })
    runs.cp.push(await settled(() => timed(() => sh('cp', ['-a', project, copy]))))
    runs.synced.push(runs.cp.at(-1) + (await timed(() => sh('sync', []))))
    git('init', '-q', '-b', 'main')
    runs.git.push(await settled(commit))
    runs.ours.push(settled(() => ours({ addon, project, home })))
  }

  const all = [...runs.ours]
  async function repeated(change) {
    const [own, gits] = [[], []]
    for (let round = 0; round < REPEAT_ROUNDS; round++) {
      change()
      gits.push(await settled(commit))
      all.push(settled(() => ours({ addon, project, home })))
      own.push(all.at(-1).ms)
    }
    return ratio(median(own), median(gits), 1)
  }
  const first = median(runs.ours.map(({ ms }) => ms))
  return {
    [`first (${runs.ours[0].size}), to git`]: ratio(first, median(runs.git), 0.5),
    'first, to cp -a': ratio(first, median(runs.cp), 2),
    'first, to cp -a and sync': ratio(first, median(runs.synced), 2),
    'unchanged, to git': await repeated(() => {}),
    'one file changed, to git': await repeated(() =>
      appendFileSync(join(project, 'sale/__init__.py'), '#\n'),
    ),
    'peak memory of the process, MB': against(
      Math.max(...all.map(({ megabytes }) => megabytes)),
      200,
    ),
  }
}

function ratio(own, peer, limit) {
  return { 'plugin ms': rounded(own), 'peer ms': rounded(peer), ...against(own / peer, limit) }
}
