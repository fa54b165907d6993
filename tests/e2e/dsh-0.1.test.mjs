// The oldest DSH that the plugin supports. Every other file runs on 0.2.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { button, shows, skipWithoutBrowser } from '../support/browser.mjs'
import { DSH_0_1, makeProject } from '../support/index.mjs'
import { assertCommandsAnswer } from './command-answers.mjs'
import { COMPANION } from './companion.mjs'
import { assertTestsRunAsJob } from './jobs.mjs'
import { browserForFile, openOwnSettings, openPanel, saveSettings } from './pages.mjs'
import { assertCancelEndsReviewer } from './reviews.mjs'
import {
  APPROVE,
  BOOKS,
  NEEDS_SPEC,
  SOURCE,
  advance,
  checkTitle,
  denied,
  draftSpec,
  filesUnder,
  grant,
  hostForFile,
  moduleFiles,
  odooForFile,
  ok,
  phase,
  phaseOnDisk,
  serve,
  startWriting,
  titlesInOdoo,
  uniqueName,
} from './steps.mjs'

const host = await hostForFile({ release: DSH_0_1, config: { documentationPolicy: 'off' } })
const { server, skip } = await odooForFile(19, { template: COMPANION })
const browser = await browserForFile()

test(
  'the panel follows a run to DONE, through a job and a review',
  { skip: skip || skipWithoutBrowser },
  async (t) => {
    const name = uniqueName()
    const project = makeProject({
      '.sdd/.env': server.envFile({ secret: 'apiKey' }),
      ...moduleFiles(name),
    })
    await host.api.addWorkspace(project)
    const agent = await host.conversation(project)
    const page = await browser.open(host, { conversation: agent })
    t.after(() => page.close())
    const panel = await openPanel(page)

    await grant(agent)
    await startWriting(agent, { layers: ['server', 'rpc'] })
    await shows(panel, '0 of 2 proven')
    serve(server, agent, name)
    await ok(advance(agent, 'VERIFY'))
    await assertTestsRunAsJob(agent, name)
    await checkTitle(agent, name, 'Dune', 'AC2')
    await assertCancelEndsReviewer(agent)
    await ok(phase(agent, 'succeed'))
    await ok(advance(agent, 'DONE', APPROVE))

    await shows(panel.locator('[aria-current=step]'), 'Done')
    assert.deepEqual([phaseOnDisk(agent), await titlesInOdoo(server, name)], ['DONE', ['Dune']])
  },
)

test("the doctor finds each feature working, and the proxy reads the person's request and answers", async () => {
  const agent = await host.conversation(makeProject(BOOKS), 'I want a catalogue with ISBNs.')
  assert.match((await host.api.command(agent.id, '/odoo-sdd-doctor')).result.text, /^OK Host/m)

  await agent.call('odoo_setup', { mode: 'autonomy', decision: 'autonomous' }, APPROVE)
  const questions = [{ id: 'lend', question: 'May guests borrow?' }]
  await ok(agent.call('ask_user_question', { questions }, { answer: { type: 'Only on Sundays' } }))
  await draftSpec(agent)
  function judge(proxy) {
    assert.match(proxy.everythingSent(), /I want a catalogue with ISBNs/)
    assert.match(proxy.everythingSent(), /May guests borrow.*Only on Sundays/)
    return { decision: 'approve', reason: 'It is what was asked for.' }
  }
  await ok(advance(agent, 'ARCHITECTURE', { judge }))
})

test(
  'a setting saved in the page changes what a tool does',
  { skip: skipWithoutBrowser },
  async (t) => {
    const agent = await host.open(BOOKS)
    await denied(agent.write(SOURCE, '# changed\n'), NEEDS_SPEC)
    const page = await browser.open(host)
    t.after(() => page.close())
    await button(page, 'Settings').click()
    const settings = await openOwnSettings(page)
    await settings.getByLabel('Require a spec for changes').press('Space')
    await saveSettings(settings)
    await shows(settings, /^Saved\.$/)
    await ok(agent.write(SOURCE, '# changed\n'))
  },
)

test("a command's whole answer shows in a new conversation", { skip: skipWithoutBrowser }, (t) =>
  assertCommandsAnswer(t, browser, host),
)

// DSH 0.2 ends the turn before such a call reaches any plugin.
test('arguments that are no JSON object are named, and nothing is done', async () => {
  const agent = await host.open()
  for (const args of ['{"operation": ', 'null']) {
    await denied(agent.call('sdd_phase', args), /arguments/i)
  }
  assert.deepEqual(filesUnder(agent.project), [])
})
