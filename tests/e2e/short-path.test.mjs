// A small job is a small job: `start` and `finish`, on a real server.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { NEWEST, addonOf, directChat, makeProject, writeFiles } from '../support/index.mjs'
import { FUNCTIONAL_DESIGN, approved, batch, functional, is, op } from './batches.mjs'
import { COMPANION, fineInOdoo, installByHand, suiteOf, withFine } from './companion.mjs'
import {
  APPROVE,
  SPEC,
  advance,
  granted,
  grant,
  hostForTest,
  moduleFiles,
  odooForFile,
  ok,
  onDisk,
  phase,
  phaseOnDisk,
  reviewerSays,
  serve,
  stateInOdoo,
  uniqueName,
  writeAll,
} from './steps.mjs'

const { server, skip } = await odooForFile(NEWEST, { template: COMPANION })
const addon = await addonOf()

const ACCEPTED = { ...APPROVE, judge: () => reviewerSays() }
const FINE_IS_TWO = 'self.assertEqual(book.fine(), 2)'

const inModule = (name, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`addons/${name}/${path}`, text]))

async function agentWith(files, settings) {
  const project = makeProject({ '.sdd/.env': server.envFile({ secret: 'apiKey' }), ...files })
  const agent = directChat({ addon, project, settings })
  await grant(agent)
  return agent
}

describe(`Odoo ${NEWEST}`, { skip }, () => {
  test('in DSH, a one-line fix is live and DONE in three calls and two prompts', async (t) => {
    const name = uniqueName()
    const module_dir = `addons/${name}`
    const files = moduleFiles(name, { 'models.py': withFine(name, 1) })
    const agent = await granted(await hostForTest(t), server.envFile({ secret: 'apiKey' }), files)
    serve(server, agent, name)
    await installByHand(server, name)

    const request = {
      mode: 'bug',
      module_dir,
      detail: 'A late book costs 1. It should cost 2.',
      acceptance: [{ text: 'A late book costs 2', layer: 'server' }],
    }
    const started = await ok(phase(agent, 'start', request, APPROVE))
    await writeAll(agent, inModule(name, suiteOf(name, { test_ac1_fine: FINE_IS_TWO })))
    const red = await agent.call('odoo_tests', { operation: 'run', module_dir })
    assert.match(red.text, /AC1 recorded as failed/)
    await ok(agent.call('read', { file_path: `${module_dir}/models.py` }))
    const fix = {
      'models.py': withFine(name, 2),
      'readme/newsfragments/+fine.bugfix': 'A late book costs 2.\n',
    }
    await writeAll(agent, inModule(name, fix))
    assert.equal(await fineInOdoo(server, name), 1)
    const finished = await ok(phase(agent, 'finish', { detail: 'The fine is two.' }, ACCEPTED))

    assert.equal(await fineInOdoo(server, name), 2)
    assert.equal(phaseOnDisk(agent), 'DONE')
    assert.match(onDisk(agent, `specs/${SPEC}/test-plan.md`), /pass \(recorded; failed first\)/)
    assert.match(onDisk(agent, `specs/${SPEC}/handoff.md`), /The fine is two/)
    const calls = [started, red, finished]
    assert.deepEqual(
      calls.map(({ prompts }) => prompts.length),
      [1, 0, 1],
    )
    const results = calls.map(({ text }) => text).join('\n')
    t.diagnostic(`${results.length} characters of results`)
    assert.ok(results.length < 4000, results)
  })

  test('a port is installed, stops at a failing test and at the review, and then ends', async () => {
    const name = uniqueName()
    const upstream = { 'models.py': withFine(name, 1), ...suiteOf(name, { test_old: FINE_IS_TWO }) }
    const agent = await agentWith(moduleFiles(name, upstream), { finalChecksOff: ['smoke'] })
    const change = (amount) =>
      writeFiles(agent.project, inModule(name, { 'models.py': withFine(name, amount) }))
    serve(server, agent, name)
    await ok(phase(agent, 'start', { mode: 'port', detail: `Port ${name} from Odoo 18.` }))
    change(3)

    const failed = await phase(agent, 'finish', {}, ACCEPTED)
    assert.match(failed.text, /Not finished[^]*test_old[^]*3 != 2/)
    assert.equal(await stateInOdoo(server, name), 'installed')
    assert.equal(phaseOnDisk(agent), 'FIX_LOOP')

    change(2)
    const objects = { judge: () => reviewerSays(['The fine is a bare number.']) }
    const sentBack = await phase(agent, 'finish', {}, objects)
    assert.match(sentBack.text, /sent the work back[^]*bare number/)
    const again = await phase(agent, 'finish', {}, ACCEPTED)
    assert.match(again.text, /Nothing has changed/)
    assert.deepEqual(
      [failed, sentBack, again].flatMap(({ prompts }) => prompts),
      [],
    )

    await ok(phase(agent, 'review', { detail: 'Upstream has it so.' }))
    const { text } = await ok(phase(agent, 'finish', {}, ACCEPTED))
    assert.match(text, /DONE: 2 closed, 0 of them on the person's word/)
    assert.equal(await fineInOdoo(server, name), 2)
  })

  test('finish reads batches back, stops at one that has drifted, and writes the runbook', async () => {
    const agent = await agentWith({}, {})
    const request = {
      mode: 'functional',
      detail:
        'Tag the readers.\n## Constraints\nOnly a tag.\n## Sources and Decisions\nAnn said so.',
      acceptance: [{ text: 'There is a tag for readers', layer: 'rpc' }],
    }
    await ok(phase(agent, 'start', request))
    assert.match(onDisk(agent, `specs/${SPEC}/spec.md`), new RegExp(`Version\\s+${NEWEST}\\.0`))
    writeFiles(agent.project, { [`specs/${SPEC}/architecture.md`]: FUNCTIONAL_DESIGN })
    await ok(advance(agent, 'APPLY_CONFIG'))
    const TAG = 'res.partner.category'
    const values = { name: uniqueName(), color: 3 }
    const tag = op('create', TAG, { values, identity: [{ field: 'name' }] })
    await approved(agent, batch([tag], { acceptance: ['AC1'] }))
    await is('applied', functional(agent, 'apply'))
    const ids = await server.execute(TAG, 'search', [[['name', '=', values.name]]])

    await server.execute(TAG, 'write', [ids, { color: 5 }])
    const drifted = await phase(agent, 'finish', {}, ACCEPTED)
    assert.match(drifted.text, /Not finished[^]*FAILED verdict/)
    assert.deepEqual(drifted.prompts, [])

    await server.execute(TAG, 'write', [ids, { color: 3 }])
    await ok(phase(agent, 'finish', {}, ACCEPTED))
    assert.equal(phaseOnDisk(agent), 'DONE')
    assert.ok(onDisk(agent, `specs/${SPEC}/functional-runbook.md`).includes(values.name.slice(6)))
  })
})
