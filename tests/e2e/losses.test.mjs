// Promise 4: nothing is lost to a restore, a crash or a retry.
import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { makeProject, writeFiles } from '../support/index.mjs'
import {
  APPROVE,
  BOOKS,
  REJECT,
  SOURCE,
  SPEC,
  advance,
  checkpoint,
  draftSpec,
  exists,
  filesUnder,
  hostForFile,
  hostForTest,
  ok,
  onDisk,
  phase,
  phaseOnDisk,
  startWriting,
} from './steps.mjs'

const host = await hostForFile()

const restore = (agent, id, args, options) =>
  agent.call('sdd_checkpoint', { operation: 'restore', checkpoint_id: id, ...args }, options)
const checkpointsOnDisk = ({ project }) =>
  filesUnder(join(project, '.sdd/checkpoints'))
    .filter((path) => path.endsWith('/manifest.json'))
    .map((path) => path.split('/')[0])

test('a restore keeps what it overwrites and deletes, and rewinds no logbook', async () => {
  const big = randomBytes(30 << 20)
  const agent = await host.open({ ...BOOKS, 'addons/books/static/big.bin': big })
  await startWriting(agent)
  const saved = await checkpoint(agent)
  await ok(
    agent.bash(
      `echo '# an hour of work' > ${SOURCE}; echo '# more' > addons/books/new.py; rm addons/books/static/big.bin`,
    ),
  )
  writeFiles(agent.project, { 'odoo.conf': 'never in a snapshot' })
  await ok(phase(agent, 'fail', { detail: 'The totals are wrong.' }))
  const known = checkpointsOnDisk(agent)

  await ok(restore(agent, saved, { remove_created: true }))
  assert.equal(onDisk(agent, SOURCE), BOOKS[SOURCE])
  assert.ok(big.equals(readFileSync(join(agent.project, 'addons/books/static/big.bin'))))
  assert.deepEqual(
    [exists(agent, 'addons/books/new.py'), exists(agent, 'odoo.conf')],
    [false, true],
  )
  assert.match(onDisk(agent, `specs/${SPEC}/kb.json`), /The totals are wrong/)

  await ok(
    restore(
      agent,
      checkpointsOnDisk(agent).find((id) => !known.includes(id)),
    ),
  )
  assert.deepEqual(
    [onDisk(agent, SOURCE), onDisk(agent, 'addons/books/new.py')],
    ['# an hour of work\n', '# more\n'],
  )
})

test('the base checkpoint outlasts a drop and any number of later ones', async () => {
  const agent = await host.open(BOOKS)
  await startWriting(agent)
  const [base] = checkpointsOnDisk(agent)
  await agent.call('sdd_checkpoint', { operation: 'drop', checkpoint_id: base })
  for (let round = 0; round < 7; round++) {
    await ok(agent.write(SOURCE, `# round ${round}`))
    await checkpoint(agent)
  }
  await ok(phase(agent, 'rollback', { checkpoint_id: base }))
  assert.equal(onDisk(agent, SOURCE), BOOKS[SOURCE])
})

test("a restore outside a writing phase does not overwrite the person's work unasked", async () => {
  const agent = await host.open(BOOKS)
  const saved = await checkpoint(agent)
  writeFiles(agent.project, { [SOURCE]: '# by hand' })
  assert.ok((await restore(agent, saved, {}, REJECT)).prompts[0].text.includes(SOURCE))
  assert.equal(onDisk(agent, SOURCE), '# by hand')
})

test('a repeated init overwrites nothing, and a purge needs the person and spares specs and credentials', async () => {
  const agent = await host.open({ ...BOOKS, '.sdd/.env': 'ODOO_DB=books\n' })
  await startWriting(agent)
  const spec = onDisk(agent, `specs/${SPEC}/spec.md`)
  await phase(agent, 'init', { mode: 'create' })

  const purge = { mode: 'purge', confirm_destructive: true }
  await agent.call('odoo_setup', { mode: 'purge' })
  await agent.call('odoo_setup', purge, REJECT)
  assert.equal(checkpointsOnDisk(agent).length, 1)
  await agent.call('odoo_setup', purge, APPROVE)
  assert.deepEqual(checkpointsOnDisk(agent), [])
  assert.deepEqual(
    [phaseOnDisk(agent), onDisk(agent, `specs/${SPEC}/spec.md`), exists(agent, '.sdd/.env')],
    ['WRITE_CODE', spec, true],
  )
})

test('a host that is killed at a gate keeps the earlier approvals, and gains none', async (t) => {
  const doomed = await hostForTest(t)
  const before = await doomed.conversation(makeProject(BOOKS))
  await draftSpec(before)
  await ok(advance(before, 'ARCHITECTURE', APPROVE))
  await assert.rejects(
    advance(before, 'WRITE_CODE', { answer: () => doomed.crash().then(() => 'none') }),
    /the host ended/,
  )
  assert.equal(phaseOnDisk(before), 'ARCHITECTURE')

  const restarted = await hostForTest(t, { home: doomed.home })
  const agent = await restarted.conversation(before.project)
  const { prompts } = await ok(advance(agent, 'WRITE_CODE', APPROVE))
  assert.equal(prompts.length, 1)
  assert.match(prompts[0].text, /^Approve the design/m)
  await ok(agent.write(SOURCE, '# goes on'))
})
