// The process ends at each durable step in turn. Nothing may be lost, and a second run must finish
// the job.
import assert from 'node:assert/strict'
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { addonOf, addonWithFaults, directChat, makeProject, writeFiles } from '../support/index.mjs'
import {
  SETTINGS,
  changed,
  contents,
  execute,
  probeForFile,
  readyToChange,
  undo,
  undoArguments,
  wipe,
} from './probe.mjs'
import { checkpoint, filesUnder, ok, waive } from './steps.mjs'

const addon = await addonOf()
const faulty = await addonWithFaults()
const { server, skip } = await probeForFile(19)

const OLD = { 'a.txt': 'old a', 'deep/b.txt': 'old b', 'deep/c.txt': 'old c' }
const NEW = { 'a.txt': 'new a', 'deep/b.txt': 'new b', 'made/d.txt': 'new d' }

function source({ project }) {
  const paths = filesUnder(project).filter((path) => !path.startsWith('.sdd/'))
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(project, path), 'utf8')]))
}

const restoring = (id) => ({ operation: 'restore', checkpoint_id: id, remove_created: true })
const restore = (agent, id) => ok(agent.call('sdd_checkpoint', restoring(id)))
const listed = async (agent) =>
  (await ok(agent.call('sdd_checkpoint', { operation: 'list' }))).text.match(/^\d{4}\S+/gm)

async function editedSinceCheckpoint(settings) {
  const agent = directChat({ addon, settings, project: makeProject(OLD) })
  await waive(agent)
  const id = await checkpoint(agent)
  rmSync(join(agent.project, 'deep/c.txt'))
  writeFiles(agent.project, NEW)
  return { agent, id }
}

/** Runs `attempt(step)` until the call gets through without reaching that step. */
async function atEachStep(t, fewest, attempt) {
  let step = 1
  while (await attempt(step)) step += 1
  t.diagnostic(`${step - 1} steps`)
  assert.ok(step > fewest, `only ${step - 1} steps were reached`)
}

test('a killed snapshot leaves only whole checkpoints', (t) =>
  atEachStep(t, 10, async (step) => {
    // With room for one, the snapshot also drops the old checkpoint and collects its content.
    const { agent } = await editedSinceCheckpoint({ maxCheckpoints: 1 })
    const crashed = agent.crashDuring(faulty, step, 'sdd_checkpoint', {
      operation: 'create',
      label: 'new',
    })
    assert.deepEqual(source(agent), NEW)
    const survivors = await listed(agent)
    const roomy = directChat({
      addon,
      project: agent.project,
      home: agent.home,
      settings: { maxCheckpoints: 50 },
    })
    const again = await checkpoint(roomy, { label: 'new' })
    for (const id of [...survivors, again]) {
      writeFiles(agent.project, { 'a.txt': 'scribbled' })
      await restore(roomy, id)
      assert.deepEqual(source(agent), id.includes('-new') ? NEW : OLD, `step ${step}, ${id}`)
    }
    return crashed
  }))

test('a killed restore finishes when it is run again, and what it overwrote can be brought back', (t) =>
  atEachStep(t, 10, async (step) => {
    const { agent, id } = await editedSinceCheckpoint({ maxCheckpoints: 50 })
    const crashed = agent.crashDuring(faulty, step, 'sdd_checkpoint', restoring(id))
    await restore(agent, id)
    assert.deepEqual(source(agent), OLD, `step ${step}`)
    await restore(
      agent,
      (await listed(agent)).findLast((other) => other.includes('before-restore')),
    )
    assert.deepEqual(source(agent), NEW, `step ${step}`)
    return crashed
  }))

async function onOdoo() {
  await wipe(server)
  const tag = await server.execute('probe.tag', 'create', [{ code: 'tag' }])
  const values = {
    code: 'item',
    name: 'Chair',
    tag_ids: [[4, tag]],
    line_ids: [[0, 0, { code: 'line', tag_id: tag }]],
  }
  const item = await server.execute('probe.item', 'create', [values])
  await server.execute('probe.item', 'write', [[item], { name: 'Chaise' }], {
    context: { lang: 'fr_FR' },
  })
  const agent = directChat({
    addon,
    settings: SETTINGS,
    project: makeProject({ '.sdd/.env': server.envFile({ secret: 'apiKey' }) }),
  })
  return { agent, item, start: await contents(server), id: await readyToChange(agent) }
}

test('a killed undo finishes when it is run again, and makes no record twice', { skip }, (t) =>
  atEachStep(t, 25, async (step) => {
    const { agent, item, start, id } = await onOdoo()
    await changed(
      execute(agent, 'probe.item', 'write', {
        ids: [item],
        values: { name: 'Table', note_ids: [[0, 0, { code: 'note' }]] },
      }),
    )
    await changed(execute(agent, 'probe.item', 'unlink', { ids: [item] }))
    const crashed = agent.crashDuring(faulty, step, 'sdd_checkpoint', undoArguments(id))
    const { text, value } = await ok(undo(agent, id))
    assert.deepEqual(value.notRestored ?? [], [], `step ${step}: ${text}`)
    assert.deepEqual(await contents(server), start, `step ${step}`)
    return crashed
  }),
)

test('a call whose process is killed can be undone, whether or not it ran', { skip }, (t) =>
  atEachStep(t, 3, async (step) => {
    const { agent, item, start, id } = await onOdoo()
    const values = { size: 7, line_ids: [[5], [0, 0, { code: 'other' }]] }
    const crashed = agent.crashDuring(faulty, step, 'odoo_execute', {
      model: 'probe.item',
      method: 'write',
      ids: [item],
      values,
      confirm_destructive: true,
    })
    await ok(undo(agent, id))
    assert.deepEqual(await contents(server), start, `step ${step}`)
    return crashed
  }),
)
