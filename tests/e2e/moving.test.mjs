// A conversation that moves to another folder, with the host's tool working_directory.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { test } from 'node:test'
import { makeProject, scratchFolder, writeFiles } from '../support/index.mjs'
import {
  BOOKS,
  NEEDS_SPEC,
  SOURCE,
  SPEC,
  denied,
  exists,
  hostForFile,
  ok,
  onDisk,
  phase,
  phaseOnDisk,
  startWriting,
} from './steps.mjs'

const host = await hostForFile()

const moveTo = (agent, cd) => ok(agent.call('working_directory', { cd }))

/** Commits the project, and gives a second checkout of it. */
function worktreeOf({ project }, folder) {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: project,
      stdio: 'pipe',
    })
  git('init')
  git('add', 'addons')
  git('commit', '--message', 'Books')
  git('worktree', 'add', folder)
  return { project: folder }
}

const PLACES = {
  'beside the project': () => join(scratchFolder('worktrees'), 'second'),
  'inside the project': ({ project }) => join(project, '.worktrees', 'second'),
}

for (const [place, folderFor] of Object.entries(PLACES)) {
  test(`a worktree ${place} needs a spec of its own, and the tools work there`, async () => {
    const agent = await host.open(BOOKS)
    const second = worktreeOf(agent, folderFor(agent))
    await startWriting(agent)
    await moveTo(agent, join(second.project, 'addons'))
    await denied(
      agent.call('write', { file_path: 'books/loans.py', content: '' }),
      /Change blocked by policy:[^]*has moved to/,
    )

    await ok(phase(agent, 'init', { spec_id: '002-loans' }))
    assert.deepEqual(
      [exists(second, 'specs/002-loans/spec.md'), exists(agent, 'specs/002-loans')],
      [true, false],
    )

    await moveTo(agent, agent.project)
    await ok(agent.write(SOURCE, '# back\n'))
    assert.deepEqual([phaseOnDisk(agent), onDisk(second, SOURCE)], ['WRITE_CODE', BOOKS[SOURCE]])
  })
}

test('a move into a subfolder keeps the project, and paths count from there', async () => {
  const agent = await host.open(BOOKS)
  await moveTo(agent, 'addons/books')
  await denied(agent.call('write', { file_path: 'loans.py', content: '' }), NEEDS_SPEC)
  await startWriting(agent)
  await denied(
    agent.call('write', { file_path: `../../specs/${SPEC}/state.json`, content: '{}' }),
    /Blocked:/,
  )
  await ok(agent.call('write', { file_path: 'loans.py', content: '' }))
  assert.deepEqual(
    [exists(agent, 'addons/books/loans.py'), exists(agent, 'addons/books/.sdd')],
    [true, false],
  )
})

test('the project that a conversation has left keeps its guard, its secrets and its brake', async () => {
  const agent = await host.open({ ...BOOKS, '.sdd/.env': 'ODOO_PASSWORD=left-behind-secret\n' })
  await moveTo(agent, makeProject({ 'notes.txt': 'It is left-behind-secret.' }))
  await denied(
    agent.call('write', { file_path: join(agent.project, 'addons/books/loans.py'), content: '' }),
    NEEDS_SPEC,
  )
  await denied(agent.read(join(agent.project, '.sdd/.env')), /holds credentials/)
  assert.doesNotMatch((await ok(agent.read('notes.txt'))).text, /left-behind-secret/)

  writeFiles(agent.project, { '.sdd/stop.md': '' })
  await denied(agent.read('notes.txt'), /stop\.md present/)
})
