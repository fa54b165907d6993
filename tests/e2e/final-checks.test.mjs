// What the plugin tries by itself before DONE, whatever the criteria say.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { NEWEST, addonOf, directChat, makeProject, writeFiles } from '../support/index.mjs'
import { COMPANION, fineInOdoo, installByHand, suiteOf, withFine } from './companion.mjs'
import { smoke } from './smoke.mjs'
import {
  PROXY_APPROVES,
  REJECT,
  SPEC,
  advance,
  exists,
  forEachVersion,
  grant,
  menuOf,
  moduleFiles,
  odooForFile,
  ok,
  onDisk,
  onModule,
  phase,
  phaseOnDisk,
  reviewerSays,
  serve,
  startWriting,
  uniqueName,
} from './steps.mjs'

const addon = await addonOf()
const labs = await forEachVersion((version) => odooForFile(version, { template: COMPANION }))

const NO_REPORTS = { securityReviewRequired: false, documentationPolicy: 'off' }
const NO_BROWSER = { browserPath: 'no-such-browser' }
const FINE_IS_TWO = { test_ac1_fine: 'self.assertEqual(book.fine(), 2)' }
const CRASHING_DEFAULT = '    due = fields.Date(default=lambda self: fields.Date.today() + 14)\n'

/** The files that give the module a menu. */
function withMenu(name) {
  const data = ['ir.model.access.csv', 'menu.xml']
  return {
    '__manifest__.py': JSON.stringify({ name: 'Books', license: 'LGPL-3', depends: ['web'], data }),
    'data.xml': '<odoo/>',
    'menu.xml': menuOf(name),
  }
}

/** A spec in WRITE_CODE, beside an installed module whose `fine()` gives 1. */
async function atWork(server, settings, { files = () => ({}), mode = 'create' } = {}) {
  const name = uniqueName()
  const project = makeProject({
    '.sdd/.env': server.envFile({ secret: 'apiKey' }),
    ...moduleFiles(name, { 'models.py': withFine(name, 1), ...files(name) }),
  })
  const agent = directChat({ addon, project, settings: { ...NO_REPORTS, ...settings } })
  await grant(agent)
  serve(server, agent, name)
  await installByHand(server, name)
  await startWriting(agent, { mode, layers: ['server'] })
  return {
    agent,
    name,
    change: (changes) => writeFiles(`${project}/addons/${name}`, changes),
    run: (args) =>
      agent.call('odoo_tests', { operation: 'run', module_dir: `addons/${name}`, ...args }),
  }
}

async function toVerdict(agent) {
  await ok(advance(agent, 'VERIFY'))
  await ok(phase(agent, 'succeed'))
}

async function handoff(agent) {
  await ok(agent.call('sdd_handoff', { spec_id: SPEC }))
  return onDisk(agent, `specs/${SPEC}/handoff.md`).replaceAll('\\', '')
}

for (const [version, { server, skip }] of Object.entries(labs)) {
  describe(`Odoo ${version}`, { skip }, () => {
    test('a failing test and a form that crashes come first, and stay in the handoff', async () => {
      const { agent, name, change, run } = await atWork(server, NO_BROWSER, { files: withMenu })
      change({
        'models.py': withFine(name, 2, CRASHING_DEFAULT),
        ...suiteOf(name, {
          test_ac1_name: 'self.assertTrue(book)',
          test_old: 'self.assertEqual(book.fine(), 1)',
        }),
      })
      change({
        'tests/test_books.py': onDisk(agent, `addons/${name}/tests/test_books.py`).replaceAll(
          '"Emma"',
          '"Emma", "due": False',
        ),
      })
      await ok(run({ tags: '.test_ac1_name' }))
      await toVerdict(agent)

      const refused = await advance(agent, 'DONE', REJECT)
      const [{ text: question }] = refused.prompts
      assert.match(question, /^⚠ FAILED \(\S+, all tests\): "TestBooks.test_old.*2 != 1/)
      assert.match(
        question,
        /FAILED \(\S+, the smoke test.*\): ".*models.py:\d+ TypeError.*open Library, New/,
      )
      assert.match(refused.text, /said no[^]*FAILED: \S+, smoke/)
      // The source shows the same fault.
      assert.match(refused.text, /mixed-types/)

      const { text } = await ok(advance(agent, 'DONE'))
      assert.match(text, /DONE: 1 closed.*final checks, 3 FAILED/)
      assert.match(
        await handoff(agent),
        /## Final checks\s+- FAILED: .*test_old[^]*FAILED: .*TypeError/,
      )
    })

    test('a fix is not DONE while the server still runs the bug', async () => {
      const settings = { autonomy: 'autonomous', finalChecksOff: ['smoke'] }
      const { agent, name, change, run } = await atWork(server, settings, { mode: 'bug' })
      change(suiteOf(name, FINE_IS_TWO))
      await run()
      change({ 'models.py': withFine(name, 2) })
      await ok(run())
      await toVerdict(agent)
      assert.equal(await fineInOdoo(server, name), 1)

      assert.deepEqual((await ok(advance(agent, 'DONE'))).prompts, [])

      assert.equal(await fineInOdoo(server, name), 2)
      assert.match(
        await handoff(agent),
        /Passed: \S+, whether Odoo runs this code[^]*Switched off.*smoke/,
      )
    })
  })
}

describe(`Odoo ${NEWEST}`, { skip: labs[NEWEST].skip }, () => {
  const { server } = labs[NEWEST]

  test('a module that blanks the backend bars an autonomous DONE', async (t) => {
    const { agent, name, change } = await atWork(server, { autonomy: 'autonomous' })
    const manifest = {
      name: 'Books',
      license: 'LGPL-3',
      depends: ['web'],
      data: ['ir.model.access.csv', 'data.xml'],
    }
    const assets = { 'web.assets_backend': [`${name}/static/src/tray.js`] }
    change({
      '__manifest__.py': JSON.stringify({ ...manifest, assets }),
      'static/src/tray.js': `/** @odoo-module */
import { registry } from "@web/core/registry";
registry.category("services").add("tray", { start: (env) => env.services.books.list() });\n`,
    })
    t.after(async () => {
      change({ 'static/src/tray.js': '' })
      await server.restart()
    })
    await ok(onModule(agent, 'upgrade', name, ['AC1']))
    await toVerdict(agent)

    const first = await advance(agent, 'DONE', PROXY_APPROVES)
    assert.match(first.text, /Not ready for DONE[^]*FAILED: \S+, smoke: .*reading 'list'/)
    assert.deepEqual(first.prompts, [])
    const second = await advance(agent, 'DONE', { ...REJECT, ...PROXY_APPROVES })
    assert.match(second.prompts[0].text, /^⚠ FAILED \(\S+, the smoke test[^]*as DONE\?/)
    assert.notEqual(phaseOnDisk(agent), 'DONE')
  })

  test('the reviewer and the person learn of untested lines, and the manual gets pictures', async () => {
    const { agent, name, change, run } = await atWork(server, {}, { files: withMenu })
    const untested = '\n    def waive(self):\n        if self.name:\n            return 0\n'
    change({
      'models.py': withFine(name, 2, untested),
      'readme/USAGE.md': 'Open Library.\n',
      ...suiteOf(name, {
        test_ac1_name: 'self.assertEqual(book.name, "Emma")',
        test_fine: 'self.assertEqual(book.fine(), 2)',
      }),
    })
    await ok(run())
    await toVerdict(agent)
    const remark = { severity: 'low', file: 'models.py', line: 3, text: 'Say why it is 2.' }
    let brief
    const judge = (given) => {
      brief = given.prompt
      return reviewerSays([remark])
    }
    await ok(phase(agent, 'review', {}, { judge }))
    const noted = `The test of AC1 runs none of the changed Python[^]*No test runs the changed lines 11, 12 of addons/${name}/models.py`
    assert.match(brief, new RegExp(noted))

    await ok(agent.call('odoo_docs', { operation: 'pictures', module_dir: `addons/${name}` }))
    assert.ok(exists(agent, `addons/${name}/static/description/smoke-screen-1.png`))
    assert.match(
      onDisk(agent, `addons/${name}/static/description/index.html`),
      /<img[^>]*smoke-screen-1\.png/,
    )

    const { prompts } = await ok(advance(agent, 'DONE'))
    assert.match(
      prompts[0].text,
      new RegExp(`Say why it is 2[^]*${noted}[^]*final checks passed:\\n.*smoke`),
    )
    assert.match(await handoff(agent), /## Pictures[^]*\]\(pictures\/.*\.png\)/)
  })

  test('what was broken before the change is listed apart, and Strict needs each check', async () => {
    const settings = { ...NO_BROWSER, autonomy: 'autonomous', finalChecksMustRun: true }
    const files = (name) => ({
      ...withMenu(name),
      'models.py': withFine(
        name,
        1,
        CRASHING_DEFAULT.replace('due = fields.Date(', 'due = fields.Date(store=False, '),
      ),
    })
    const { agent, name, change } = await atWork(server, settings, { files })
    assert.equal((await smoke(agent, name)).value.ok, false)
    change({ 'models.py': `# Books.\n${files(name)['models.py'].replace('return 1', 'return 2')}` })
    assert.match((await smoke(agent, name)).text, /Nothing was tried.*operation=upgrade/)
    await ok(onModule(agent, 'upgrade', name, ['AC1']))

    const { value, text } = await smoke(agent, name)
    assert.deepEqual([value.ok, value.brokenBefore.length], [true, 1], text)

    await toVerdict(agent)
    const { prompts } = await ok(advance(agent, 'DONE'))
    assert.match(
      prompts[0].text,
      /NOT CHECKED \(\S+, all tests.*has no tests[^]*you do without what was NOT CHECKED/,
    )
  })
})
