// Checkpoints of Odoo 19's addons, beside git and cp. Each starts with the files in the page cache
// and no write pending.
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

const GIT_SETTINGS = [
  'user.name=bench',
  'user.email=bench@localhost',
  'gc.auto=0',
  'maintenance.auto=false',
].flatMap((setting) => ['-c', setting])

const flushWrites = () => sh('sync', [])

/** A copy of Odoo 19's addons, and the places where the plugin, git and cp put their snapshots. */
function makeFolders() {
  const scratch = scratchFolder('snapshot')
  const project = join(scratch, 'project')
  const source = sh(join(REPOSITORY, 'tests/lab/odoo-lab'), ['source', '19'])
  sh('cp', ['-a', join(source, 'addons'), project])
  return {
    project,
    copy: join(scratch, 'copy'),
    home: join(scratch, 'home'),
    gitDir: join(scratch, 'git'),
  }
}

function git({ project, gitDir }, ...args) {
  sh('git', ['--git-dir', gitDir, '--work-tree', project, ...GIT_SETTINGS, ...args], project)
}

function timeCommit(folders) {
  flushWrites()
  return timed(() => {
    git(folders, 'add', '-A')
    git(folders, 'commit', '-q', '--allow-empty', '-m', 'snapshot')
  })
}

/**
 * Takes a checkpoint, and gives `{ ms, megabytes, size }`. It runs in a process of its own, so that
 * nothing is remembered and the peak memory is its own.
 */
function measureCheckpoint(addon, { project, home }) {
  flushWrites()
  const worker = fileURLToPath(new URL('snapshot-worker.mjs', import.meta.url))
  return JSON.parse(sh(process.execPath, [worker, JSON.stringify({ addon, project, home })]))
}

/** Each round starts with no earlier snapshot of any kind. */
async function firstSnapshots(addon, folders) {
  const { project, copy, home, gitDir } = folders
  const runs = { checkpoints: [], git: [], cp: [], cpAndSync: [] }
  for (let round = 0; round < FIRST_ROUNDS; round++) {
    for (const path of [join(project, '.sdd'), copy, home, gitDir]) {
      rmSync(path, { recursive: true, force: true })
    }
    flushWrites()
    const copyMs = await timed(() => sh('cp', ['-a', project, copy]))
    const syncMs = await timed(flushWrites)
    runs.cp.push(copyMs)
    runs.cpAndSync.push(copyMs + syncMs)

    git(folders, 'init', '-q', '-b', 'main')
    runs.git.push(await timeCommit(folders))
    runs.checkpoints.push(measureCheckpoint(addon, folders))
  }
  return runs
}

/** Each round builds on the snapshots before it, after `change` has run. */
async function repeatedSnapshots(addon, folders, change) {
  const runs = { checkpoints: [], git: [] }
  for (let round = 0; round < REPEAT_ROUNDS; round++) {
    change()
    runs.git.push(await timeCommit(folders))
    runs.checkpoints.push(measureCheckpoint(addon, folders))
  }
  return runs
}

export async function snapshot(addon) {
  const folders = makeFolders()
  await sleep(2500)

  const changeOneFile = () => appendFileSync(join(folders.project, 'sale/__init__.py'), '#\n')
  const first = await firstSnapshots(addon, folders)
  const unchanged = await repeatedSnapshots(addon, folders, () => {})
  const changed = await repeatedSnapshots(addon, folders, changeOneFile)

  const all = [...first.checkpoints, ...unchanged.checkpoints, ...changed.checkpoints]
  const peakMegabytes = Math.max(...all.map(({ megabytes }) => megabytes))
  return {
    [`first (${first.checkpoints[0].size}), to git`]: compare(first.checkpoints, first.git, 0.5),
    'first, to cp -a': compare(first.checkpoints, first.cp, 2),
    'first, to cp -a and sync': compare(first.checkpoints, first.cpAndSync, 2),
    'unchanged, to git': compare(unchanged.checkpoints, unchanged.git, 1),
    'one file changed, to git': compare(changed.checkpoints, changed.git, 1),
    'peak memory of the process, MB': against(peakMegabytes, 200),
  }
}

/** A row that sets the median checkpoint beside the median of another tool's times. */
function compare(checkpoints, peerTimes, limit) {
  const own = median(checkpoints.map(({ ms }) => ms))
  const peer = median(peerTimes)
  return { 'plugin ms': rounded(own), 'peer ms': rounded(peer), ...against(own / peer, limit) }
}
