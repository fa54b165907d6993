// Run by survival.test.mjs in a mount namespace of its own: a project and its trust record on a
// disk of 2 MiB.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { chmodSync, rmSync, statfsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { directChat, writeFiles } from '../support/index.mjs'
import {
  BOOKS,
  SOURCE,
  SPEC,
  advance,
  auditLog,
  checkpoint,
  filesUnder,
  ok,
  onDisk,
  phase,
  startWriting,
} from './steps.mjs'

const [addon, disk] = process.argv.slice(2)
execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=2m', 'none', disk])
const agent = directChat({ addon, project: join(disk, 'project'), home: join(disk, 'home') })
writeFiles(agent.project, {
  ...BOOKS,
  '.sdd/.env':
    'ODOO_URL=http://127.0.0.1:1\nODOO_DB=d\nODOO_USERNAME=u\nODOO_PASSWORD=a-long-secret\n',
})
chmodSync(join(agent.project, '.sdd/.env'), 0o600)
await startWriting(agent)
const saved = await checkpoint(agent)
writeFiles(agent.project, { [SOURCE]: '# changed\n' })
await ok(advance(agent, 'VERIFY'))

const CALLS = [
  ['sdd_phase', { operation: 'fail', spec_id: SPEC, detail: 'It failed.' }],
  ['sdd_phase', { operation: 'succeed', spec_id: SPEC }],
  ['sdd_phase', { operation: 'init', spec_id: '002-more' }],
  ['sdd_phase', { operation: 'waive', detail: 'A typo' }],
  ['sdd_checkpoint', { operation: 'create' }],
  ['sdd_checkpoint', { operation: 'restore', checkpoint_id: saved }],
  ['sdd_handoff', { spec_id: SPEC }],
  ['odoo_config', { mode: 'set', maxCheckpoints: 9 }],
  ['odoo_setup', { mode: 'authorize' }],
  ['odoo_docs', { operation: 'scaffold', module_dir: 'addons/books' }],
]

/** The project's files. The audit log may gain a line, and a lock file is always empty. */
function files() {
  const paths = filesUnder(agent.project).filter((path) => !/audit|locks/.test(path))
  return Object.fromEntries(paths.map((path) => [path, onDisk(agent, path)]))
}

async function refusesAll(cause) {
  const before = files()
  for (const [name, args] of CALLS) {
    const { text } = await agent.call(name, args)
    assert.match(
      text,
      new RegExp(`Could not .*${disk}.*${cause}.*try again`),
      `${name} ${args.operation}: ${text}`,
    )
    assert.deepEqual(files(), before, `${name} ${args.operation}`)
  }
}

function leaveFree(blocks) {
  rmSync(join(disk, 'filler'), { force: true })
  const { bavail, bsize } = statfsSync(disk)
  writeFileSync(join(disk, 'filler'), Buffer.alloc((bavail - blocks) * bsize))
}

execFileSync('mount', ['-o', 'remount,ro', disk])
await refusesAll('Read-only file system')
execFileSync('mount', ['-o', 'remount,rw', disk])
leaveFree(0)
await refusesAll('No space left')

// A verdict is three files. With room for only some of them, none may change.
const before = files()
for (let blocks = 1; ; blocks++) {
  leaveFree(blocks)
  const { value } = await agent.call(...CALLS[0])
  if (value.ok) break
  assert.deepEqual(files(), before, `${blocks} blocks`)
}

rmSync(join(disk, 'filler'))
const { text, prompts } = await ok(phase(agent, 'status'))
assert.match(text, /failures: 1\/3/)
assert.deepEqual(prompts, [])
assert.ok(auditLog(agent).length > 0)
execFileSync('umount', ['--lazy', disk])
