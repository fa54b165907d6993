// The guard, through tools that DSH 0.2.1 does not have: a later host's apply_patch, and tools that
// nobody told it of.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { testPlugin } from '../support/index.mjs'
import {
  APPROVE,
  BOOKS,
  NEEDS_SPEC,
  SOURCE,
  SPEC,
  advance,
  auditLog,
  denied,
  draftSpec,
  exists,
  hostForFile,
  ok,
  onDisk,
  phase,
  startWriting,
  waive,
} from './steps.mjs'

const host = await hostForFile({ patch: [{ insert: [testPlugin('other-tools')] }] })

const APPROVED = `specs/${SPEC}/spec.md`
const NEW_FILE = 'addons/books/loans.py'

const patch = (agent, ...sections) =>
  agent.call('apply_patch', { input: ['*** Begin Patch', ...sections, '*** End Patch'].join('\n') })
const add = (path) => `*** Add File: ${path}\n+# new`
const update = (path) =>
  `*** Update File: ${path}\n@@\n-    name = fields.Char()\n+    name = fields.Text()`
const remove = (path) => `*** Delete File: ${path}`
const move = (from, to) => `*** Update File: ${from}\n*** Move to: ${to}`
const save = (agent, where) =>
  agent.call('mcp__files__save', { files: [{ where, text: '# saved\n' }] })

test('apply_patch is denied on source until the design is approved, and then runs', async () => {
  const agent = await host.open({ ...BOOKS, 'specs/notes.md': '' })
  async function assertClosed() {
    for (const section of [
      add(NEW_FILE),
      update(SOURCE),
      remove(SOURCE),
      move(SOURCE, 'specs/a.py'),
      move('specs/notes.md', NEW_FILE),
    ]) {
      await denied(patch(agent, add('specs/draft.md'), section), NEEDS_SPEC)
    }
    assert.deepEqual(
      [onDisk(agent, SOURCE), exists(agent, NEW_FILE), exists(agent, 'specs/draft.md')],
      [BOOKS[SOURCE], false, false],
    )
  }

  await assertClosed()
  await draftSpec(agent)
  await ok(advance(agent, 'ARCHITECTURE', APPROVE))
  await assertClosed()
  await ok(patch(agent, add('specs/draft.md')))

  await ok(advance(agent, 'WRITE_CODE', APPROVE))
  await ok(patch(agent, update(SOURCE), add(NEW_FILE)))
  assert.match(onDisk(agent, SOURCE), /fields\.Text/)
  assert.equal(onDisk(agent, NEW_FILE), '# new\n')
})

test('apply_patch never reaches .sdd or an approved document, in a writing phase or under a waiver', async () => {
  const agent = await host.open({ ...BOOKS, '.sdd/.env': 'ODOO_PASSWORD=only-copy\n' })
  await startWriting(agent)
  const approved = onDisk(agent, APPROVED)
  async function assertClosed() {
    for (const section of [
      add('.sdd/grants.json'),
      remove('.sdd/.env'),
      move('.sdd/.env', NEW_FILE),
      move(SOURCE, '.sdd/config.json'),
    ]) {
      await denied(patch(agent, update(SOURCE), section), /Blocked: \.sdd/)
    }
    for (const section of [
      update(APPROVED),
      remove(APPROVED),
      move(APPROVED, 'old.md'),
      move(SOURCE, `addons/../${APPROVED}`),
    ]) {
      await denied(patch(agent, section), /operation=amend/)
    }
    await denied(patch(agent, update(`specs/${SPEC}/state.json`)), /written by the plugin alone/)
    assert.deepEqual(
      [onDisk(agent, APPROVED), onDisk(agent, SOURCE), exists(agent, '.sdd/.env')],
      [approved, BOOKS[SOURCE], true],
    )
  }

  await assertClosed()
  await ok(advance(agent, 'BLOCKED'))
  await waive(agent)
  await assertClosed()
})

test('an unknown tool that names source is taken for an edit, unless its name says that it reads', async () => {
  const agent = await host.open({ ...BOOKS, '.sdd/.env': 'ODOO_PASSWORD=only-copy\n' })
  await denied(
    save(agent, SOURCE),
    /Change blocked by policy:[^]*does not know the tool mcp__files__save/,
  )
  await denied(save(agent, NEW_FILE), NEEDS_SPEC)
  await denied(agent.call('mcp__files__read_text', { where: '.sdd/.env' }), /holds credentials/)
  assert.match(
    (await ok(agent.call('mcp__files__read_text', { where: SOURCE }))).text,
    /class Book/,
  )
  await ok(agent.call('mcp__clock__now', { zone: 'Europe/Brussels' }))
  assert.deepEqual([onDisk(agent, SOURCE), exists(agent, NEW_FILE)], [BOOKS[SOURCE], false])

  await startWriting(agent)
  await denied(save(agent, APPROVED), /operation=amend/)
  await denied(save(agent, '.sdd/grants.json'), /Blocked:/)
  await ok(save(agent, SOURCE))
  assert.equal(onDisk(agent, SOURCE), '# saved\n')
})

test('an unknown tool that changes source without naming it is reported to the model, the logbook and the audit log', async () => {
  const agent = await host.open(BOOKS)
  await draftSpec(agent)
  const report =
    /While tidy_project ran, source changed without an approved spec: addons\/books\/models\.py/
  const { isError, text } = await agent.call('tidy_project')
  assert.ok(isError)
  assert.match(text, report)
  assert.match(text, /Done\.$/, "the tool's own answer")
  await ok(phase(agent, 'status'))
  assert.match(onDisk(agent, `specs/${SPEC}/kb.json`), report)
  assert.match(auditLog(agent).find(({ tool }) => tool === 'tidy_project').reason, report)

  await ok(advance(agent, 'ARCHITECTURE', APPROVE))
  await ok(advance(agent, 'WRITE_CODE', APPROVE))
  await ok(agent.call('tidy_project'))
})

test('outside Odoo work, these tools are left alone', async () => {
  const agent = await host.open({ 'src/app.py': '' })
  await ok(patch(agent, add('src/new.py')))
  await ok(save(agent, 'src/app.py'))
  await ok(agent.call('tidy_project'))
  assert.deepEqual([onDisk(agent, 'src/app.py'), exists(agent, '.sdd')], ['# saved\n', false])
})
