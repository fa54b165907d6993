// What the person sees at each gate, in Chromium: the host's prompt, and the whole beside it.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { shows, skipWithoutBrowser } from '../support/browser.mjs'
import { makeProject, writeFiles } from '../support/index.mjs'
import { COMPANION } from './companion.mjs'
import { allow, answer, browserForFile, openPanel, windowsOn } from './pages.mjs'
import {
  SPEC,
  advance,
  draftSpec,
  exists,
  hostForFile,
  menuOf,
  moduleFiles,
  odooForFile,
  ok,
  onDisk,
  onModule,
  phase,
  phaseOnDisk,
  serve,
  uniqueName,
} from './steps.mjs'

const host = await hostForFile({ profile: 'web', answerer: false })
const { server, skip } = await odooForFile(19, { template: COMPANION })
const browser = await browserForFile()
const { conversationFor, windowFor } = windowsOn(browser, host)

const MARKUP = '<img src=x onerror=alert(1)><b>Loans</b>'
const DELETION = 'Every internal user may delete any book permanently'
const SPEC_FILE = `specs/${SPEC}/spec.md`
const DESIGN_FILE = `specs/${SPEC}/architecture.md`

const promptOn = (page) => page.locator('[data-approval-scroll]')
const reviewOn = (page) => page.locator('.osdd-review').filter({ visible: true })
const sectionOn = (page, title) =>
  reviewOn(page).locator('details', { has: page.locator('summary', { hasText: title }) })

function replaceIn(agent, file, old, text) {
  writeFiles(agent.project, { [file]: onDisk(agent, file).replace(old, text) })
}

/** The lines of the prompt, as the browser lays them out. */
async function promptLines(page) {
  return (await promptOn(page).innerText()).split('\n')
}

/** A module with a menu, so that smoke has a screen to take a picture of. */
function moduleWithMenu(name) {
  const data = ['ir.model.access.csv', 'data.xml', 'menu.xml']
  return moduleFiles(name, {
    '__manifest__.py': JSON.stringify({ name: 'Books', license: 'LGPL-3', depends: ['web'], data }),
    'menu.xml': menuOf(name),
  })
}

describe('in the browser', { skip: skipWithoutBrowser }, () => {
  test("a question is in the host's language, until a browser tells its own", async (t) => {
    await host.api.updateSettings('locale', { preference: 'zh' })
    const project = makeProject()
    const { workspace } = await host.api.addWorkspace(project)
    t.after(() => host.api.removeWorkspace(workspace.workspaceId))
    const agent = await host.conversation(project, 'Haz el catálogo.', workspace.workspaceId)
    await draftSpec(agent)

    const first = advance(agent, 'ARCHITECTURE')
    // The question's file is written just before the question is put.
    while (!exists(agent, '.sdd/questions')) await setTimeout(50)
    await host.api.replaceSettings('locale', {})
    const page = await windowFor(t, { conversation: agent, locale: 'es-ES' })
    await answer(page, 'Reject', first, () => shows(promptOn(page), /是否批准规格/))

    await allow(page, advance(agent, 'ARCHITECTURE'), async () => {
      await shows(promptOn(page), /^⚠ Nada ha cambiado desde que usted lo rechazó/)
      await shows(reviewOn(page), `La especificación (${SPEC_FILE})`)
    })
  })

  test('each gate shows its risk first, and the whole beside it', { skip }, async (t) => {
    const name = uniqueName()
    const settings = { documentationPolicy: 'off', securityReviewRequired: false }
    await host.api.updateSettings('odoo-sdd', settings)
    t.after(() => host.api.replaceSettings('odoo-sdd', {}))
    const { agent, page } = await conversationFor(t, {
      '.sdd/.env': server.envFile({ secret: 'apiKey' }),
    })
    await allow(page, agent.call('odoo_setup', { mode: 'authorize' }))
    await draftSpec(agent, { layers: ['server', 'rpc', 'manual'] })
    replaceIn(agent, SPEC_FILE, 'The catalogue passes its manual check', DELETION)
    replaceIn(agent, SPEC_FILE, 'on paper.', `on **paper**. ${MARKUP} ![logo](/logo.png) [a](b)`)

    await allow(page, advance(agent, 'ARCHITECTURE'), async () => {
      const lines = await promptLines(page)
      assert.equal(lines[0], `⚠ AC3 is about who may delete data: "${DELETION}"`)
      assert.ok(lines.includes('• "Only base is needed"'), lines.join('\n'))
      const spec = sectionOn(page, 'The spec')
      await spec.getByRole('heading', { name: 'Constraints' }).waitFor()
      await shows(spec, MARKUP)
      assert.equal(await spec.locator('strong').innerText(), 'paper')
      assert.equal(await spec.locator('img, b, a').count(), 0)
    })

    await answer(page, 'Reject', advance(agent, 'WRITE_CODE'))
    replaceIn(agent, DESIGN_FILE, '## Views', 'A cron deletes the old books.\n\n## Views')
    await allow(page, advance(agent, 'WRITE_CODE'), async () => {
      await shows(promptOn(page), /^⚠ .*is about deleting.*A cron deletes the old books/)
      const changes = sectionOn(page, 'since you rejected it').last()
      await shows(changes.locator('[data-line=added]'), 'A cron deletes the old books.')
      await sectionOn(page, 'The test plan').getByRole('cell', { name: 'manual' }).waitFor()
    })

    writeFiles(agent.project, moduleWithMenu(name))
    serve(server, agent, name)
    await ok(advance(agent, 'VERIFY'))
    await ok(onModule(agent, 'install', name, ['AC1']))
    const domain = [
      ['login', '=', 'admin'],
      ['share', '=', false],
      ['partner_id.type', '=', 'contact'],
    ]
    await agent.call('odoo_execute', {
      model: 'res.users',
      method: 'search_count',
      postcondition: { domain, expect: 'count', count: 1 },
      criteria: ['AC2'],
    })
    await ok(phase(agent, 'succeed'))

    const evidence =
      'Odoo has exactly 1 User record where Login is "admin" and Share User is not ticked and ' +
      'Related Partner / Address Type is "Contact"'
    // The final checks run before the question, and take longer than a click.
    page.setDefaultTimeout(180_000)
    await allow(page, advance(agent, 'DONE'), async () => {
      page.setDefaultTimeout(20_000)
      const lines = await promptLines(page)
      assert.equal(lines[0], `⚠ You confirm that AC3 "${DELETION}" holds (a manual check).`)
      assert.ok(
        lines.some((line) => line.endsWith(`: ${evidence}.`)),
        lines.join('\n'),
      )
      const panel = await openPanel(page)
      const rows = panel.getByRole('table', { name: 'Acceptance criteria' }).locator('tbody tr')
      await shows(rows.first(), 'On your word')
      await shows(rows.last(), evidence)
      await shows(panel.getByRole('table', { name: 'Final checks' }), /smoke test/)
      await shows(reviewOn(page).locator('[data-line=added]'), '<menuitem id="menu"')
      const screenshot = reviewOn(page).getByRole('img').first()
      await screenshot.evaluate((image) => image.decode())
      assert.ok((await screenshot.evaluate((image) => image.naturalWidth)) > 600)

      await page.setViewportSize({ width: 390, height: 800 })
      const overflow = await reviewOn(page).evaluate((all) => all.scrollWidth - all.clientWidth)
      assert.equal(overflow, 0)
    })
    assert.equal(phaseOnDisk(agent), 'DONE')

    await ok(agent.call('sdd_handoff', { spec_id: SPEC }))
    const handoff = onDisk(agent, `specs/${SPEC}/handoff.md`)
    assert.ok(handoff.includes(`| ${evidence} | proven |`), handoff)
    assert.ok(handoff.includes(`- The module ${name} is new.`), handoff)
    assert.ok(!handoff.includes(server.url) && !handoff.includes(agent.project), handoff)
  })
})
