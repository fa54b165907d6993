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
  onModule,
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

  test('a port stops at a failing test and at the review, and the person has the last word', async () => {
    const [name, untouched] = [uniqueName(), uniqueName()]
    const upstream = { 'models.py': withFine(name, 1), ...suiteOf(name, { test_old: FINE_IS_TWO }) }
    const files = { ...moduleFiles(name, upstream), ...moduleFiles(untouched) }
    const agent = await agentWith(files, { finalChecksOff: ['smoke'] })
    serve(server, agent, name)
    serve(server, agent, untouched)
    const module_dir = `addons/${name},addons/${untouched}`
    await ok(phase(agent, 'start', { mode: 'port', module_dir, detail: 'Port them from Odoo 18.' }))
    writeFiles(agent.project, inModule(name, { 'models.py': withFine(name, 3) }))
    const shortCut = await onModule(agent, 'install', name, ['AC2'])
    assert.match(shortCut.text, /AC2 is checked by sdd_phase operation=finish/)

    const failed = await phase(agent, 'finish', {}, ACCEPTED)
    assert.match(failed.text, /Not finished[^]*test_old[^]*3 != 2[^]*They then decide/)
    assert.equal(await stateInOdoo(server, untouched), 'installed')
    assert.equal(phaseOnDisk(agent), 'FIX_LOOP')

    const objects = { judge: () => reviewerSays(['The fine is a bare number.']) }
    const sentBack = await phase(agent, 'finish', {}, objects)
    assert.match(sentBack.text, /sent the work back[^]*bare number/)
    assert.deepEqual([...failed.prompts, ...sentBack.prompts], [])

    await ok(phase(agent, 'review', { detail: 'Upstream has it so.' }))
    const { text, prompts } = await ok(phase(agent, 'finish', {}, ACCEPTED))
    assert.match(prompts[0].text, /test_old[^]*one final check has failed/)
    assert.match(text, /DONE: 2 closed, 1 of them on the person's word[^]*FAILED: .*test_old/)
  })

  test("a contact's new field is a user's too, where only the instance shows that", async () => {
    const inUserForm = (field) => `<odoo><record id="v" model="ir.ui.view">
      <field name="model">res.users</field><field name="inherit_id" ref="base.view_users_form"/>
      <field name="arch" type="xml"><sheet><field name="${field}"/></sheet></field>
    </record></odoo>`
    const errorsWith = async (field) => {
      const agent = await agentWith(
        inModule('names', {
          '__manifest__.py': '{"name": "N", "depends": ["base"], "data": ["v.xml"]}',
          '__init__.py': 'from . import models\n',
          'models.py': `from odoo import fields, models\n\n\nclass P(models.Model):
    _inherit = "res.partner"\n\n    lastname = fields.Char()\n`,
          'v.xml': inUserForm(field),
        }),
      )
      const { value } = await agent.call('odoo_validate', { module_dir: 'addons/names' })
      return value.findings.filter(({ severity }) => severity === 'ERROR').map(({ rule }) => rule)
    }
    assert.deepEqual(await errorsWith('lastname'), [])
    assert.deepEqual(await errorsWith('surname'), ['unknown-field'])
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
