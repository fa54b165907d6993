// The browser half, in Chromium on the real `dsh web`. Nothing answers a prompt here but a click.
// UPDATE_DOCS=1 also takes the pictures in docs/images/.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { createFeeds } from '../../web/feed.js'
import { button, shows, skipWithoutBrowser } from '../support/browser.mjs'
import { writeFiles } from '../support/index.mjs'
import { batch, functional, is, op, plan } from './batches.mjs'
import { COMPANION, suiteOf } from './companion.mjs'
import { jobIn } from './jobs.mjs'
import { assertLegible } from './legibility.mjs'
import { allow, answer, browserForFile, openPanel, picture, windowsOn } from './pages.mjs'
import {
  BOOKS,
  SPEC,
  advance,
  checkTitle,
  checkpoint,
  denied,
  documents,
  draftSpec,
  exists,
  hostForFile,
  moduleFiles,
  odooForFile,
  ok,
  onDisk,
  onModule,
  phase,
  phaseOnDisk,
  pythonOf,
  reviewerSays,
  serve,
  uniqueName,
  xmlOf,
} from './steps.mjs'

const host = await hostForFile({ profile: 'web', answerer: false })
const { server, skip } = await odooForFile(19, { template: COMPANION })
const browser = await browserForFile()
const { conversationFor } = windowsOn(browser, host)

const MARKUP = '<img src=x onerror=alert(1)><b>Loans</b>'
const SPEC_FILE = `specs/${SPEC}/spec.md`

const lastCard = (page, tool) => page.locator(`.osdd-card[data-tool=${tool}]`).last()
const resetSettings = () => host.api.replaceSettings('odoo-sdd', {})

async function assertShownAsText(scope) {
  await shows(scope, MARKUP)
  assert.equal(await scope.locator('img, b').count(), 0)
}

test('polling slows while nothing changes, quickens with a change, and stops when nobody looks', async (t) => {
  const document = Object.assign(new EventTarget(), { hidden: false })
  globalThis.document = document
  t.after(() => delete globalThis.document)
  t.mock.timers.enable({ apis: ['setTimeout'] })
  let reads = 0
  let isChanging = false
  const feedOf = createFeeds(async () => {
    reads += 1
    return { stopped: isChanging ? String(reads) : null }
  })
  const feed = feedOf('session')
  async function readsInAMinute() {
    const before = reads
    for (let tenths = 0; tenths < 600; tenths++) {
      t.mock.timers.tick(100)
      await new Promise((resolve) => setImmediate(resolve))
    }
    return reads - before
  }
  function setVisibility({ hidden }) {
    document.hidden = hidden
    document.dispatchEvent(new Event('visibilitychange'))
  }

  const leave = feed.subscribe(() => {})
  assert.equal(await readsInAMinute(), 22)
  setVisibility({ hidden: true })
  assert.equal(await readsInAMinute(), 0)
  isChanging = true
  setVisibility({ hidden: false })
  assert.equal(await readsInAMinute(), 60)
  leave()
  assert.equal(await readsInAMinute(), 0)
})

describe('in the browser', { skip: skipWithoutBrowser }, () => {
  test('the panel shows production, markup as text, an amendment beside its question, and the typed commands work', async (t) => {
    const envFile =
      'ODOO_URL=http://127.0.0.1:0\nODOO_DB=library\nODOO_USERNAME=admin\nODOO_PASSWORD=never-sent-anywhere\nODOO_SDD_ENVIRONMENT=production\n'
    const { agent, page } = await conversationFor(t, { ...BOOKS, '.sdd/.env': envFile })
    const panel = await openPanel(page)
    await shows(panel, 'This conversation has no spec yet.')
    await shows(panel.locator('[data-tone=alarm]'), 'PRODUCTION')
    await draftSpec(agent)
    writeFiles(agent.project, { [SPEC_FILE]: `# ${MARKUP}\n\n${onDisk(agent, SPEC_FILE)}` })
    await ok(phase(agent, 'mark_spec_loaded'))
    await allow(page, advance(agent, 'ARCHITECTURE'), () => shows(panel, 'Waiting for you'))
    assert.equal(phaseOnDisk(agent), 'ARCHITECTURE')
    await assertShownAsText(panel.getByRole('heading'))

    const changes = [
      { document: 'spec.md', old_text: 'passes its manual check', new_text: 'may be empty' },
    ]
    const rejected = await answer(
      page,
      'Reject',
      phase(agent, 'amend', { changes, detail: 'It is easier' }),
      async () => {
        await shows(panel.locator('[data-line=added]'), 'may be empty')
        await page.getByRole('tab', { name: 'Chat' }).click()
        await shows(
          lastCard(page, 'sdd_phase').locator('[data-line=removed]'),
          'passes its manual check',
        )
      },
    )
    assert.equal(rejected.value.ok, false)
    assert.doesNotMatch(onDisk(agent, SPEC_FILE), /may be empty/)
    await shows(lastCard(page, 'sdd_phase'), 'Did not succeed')
    await shows(lastCard(page, 'sdd_phase').locator('.osdd-prose'), rejected.value.detail)

    async function type(line, reply) {
      await page.getByRole('textbox', { name: /^Message/ }).fill(line)
      await page.keyboard.press('Enter')
      await shows(page, reply)
    }
    await type('/odoo-sdd ', /Spec 001-books/)
    await type('/odoo-sdd-doctor ', /OK Binary/)
    await openPanel(page)
    await shows(panel, '0 of 1 proven')
    assert.ok(
      (await panel.getByRole('heading').first().boundingBox()).y > 70,
      'the panel opens at its top',
    )
    await type('/odoo-sdd-stop wrong database', 'To go on, type /odoo-sdd-stop release')
    assert.match(onDisk(agent, '.sdd/stop.md'), /wrong database/)
    await denied(phase(agent, 'status'), /stop\.md present/)
    await type('/odoo-sdd-stop release', 'You rejected a step of this spec.')
    assert.equal(exists(agent, '.sdd/stop.md'), false)

    await ok(advance(agent, 'BLOCKED').then(() => phase(agent, 'status')))
    await shows(panel.locator('[data-state=blocked]'), 'Design')
    writeFiles(agent.project, {
      [`specs/${SPEC}/state.json`]: '{"pha',
      '.sdd/.env': envFile.replace('never-sent-anywhere', ''),
    })
    await shows(panel, 'The state of spec 001-books is damaged')
    await shows(panel, /No Odoo instance is ready.*ODOO_PASSWORD/)
    await page.route('**/odoo-sdd/panel', (route) => route.abort())
    await shows(panel, 'this may be out of date')
  })

  test('the panel is true and legible on a phone, from a rejection to a blocked run and another spec', async (t) => {
    const { agent, page } = await conversationFor(t, { 'notes.txt': 'No Odoo here.' })
    const panel = await openPanel(page)
    await shows(panel, 'This conversation is not in an Odoo project.')
    assert.equal(await button(page, 'Odoo run').count(), 0)
    writeFiles(agent.project, BOOKS)
    await draftSpec(agent, { layers: ['static', 'manual'] })
    await button(page, 'Odoo run').waitFor()
    await page.setViewportSize({ width: 390, height: 844 })

    const step = (name, state) => shows(panel.locator(`.osdd-stepper [data-state=${state}]`), name)
    async function see(text) {
      await shows(panel, text)
      await assertLegible(panel)
      assert.doesNotMatch(await panel.innerText(), /operation=|sdd_phase|\d\/\d/)
    }

    await answer(page, 'Reject', advance(agent, 'ARCHITECTURE'), async () => {
      await shows(panel, 'You cannot answer in this panel.')
      assert.equal(await panel.getByRole('button', { name: /allow|approve|reject/i }).count(), 0)
    })
    await see('You rejected a step of this spec.')
    await allow(page, advance(agent, 'ARCHITECTURE'))
    await allow(page, advance(agent, 'WRITE_CODE'))
    await see('You approved a later request of this kind')

    const validate = () =>
      agent.call('odoo_validate', { module_dir: 'addons/books', criteria: ['AC1'] })
    writeFiles(agent.project, { 'addons/books/data.xml': xmlOf('books', 'Dune', 'titel') })
    await ok(advance(agent, 'VERIFY'))
    await validate()
    await ok(phase(agent, 'fail', { detail: MARKUP }))
    await ok(advance(agent, 'FIX_LOOP'))
    await step('Fix', 'current')
    await step('Verify', 'failed')
    await see(/^Failed: the check of the code/)
    await assertShownAsText(panel)

    writeFiles(agent.project, { 'addons/books/data.xml': xmlOf('books', 'Emma') })
    await ok(advance(agent, 'VERIFY'))
    await validate()
    await ok(phase(agent, 'succeed'))
    await step('Fix', 'passed')
    await see('Verification passed')
    writeFiles(agent.project, { 'addons/books/data.xml': xmlOf('books', 'Ulysses') })
    await see('The code has changed since this check.')
    assert.equal(await panel.getByText('Verification passed').count(), 0)
    writeFiles(agent.project, { [SPEC_FILE]: onDisk(agent, SPEC_FILE).replace('paper', 'cards') })
    await see('Changed after approval: spec.md')

    await phase(agent, 'advance', { next_phase: 'BLOCKED', detail: 'The titles are not known.' })
    await shows(panel, 'The titles are not known.')
    await see('Reopen spec 001-books.')

    await ok(phase(agent, 'init', { spec_id: '002-loans' }))
    await shows(panel, 'The agent finds out what you need.')
    await panel.getByText('Specs of this project (2)').press('Enter')
    await button(panel, SPEC).press('Enter')
    await see('This conversation does not work on this spec')
    await step('Verify', 'blocked')
    await button(panel, 'Back to this conversation').click()
    await step('Clarify', 'current')
  })

  test(
    'the side panel follows a run to DONE, while the cards show findings, an install failure and tests',
    { skip },
    async (t) => {
      const name = uniqueName()
      await host.api.updateSettings('odoo-sdd', { documentationPolicy: 'off' })
      t.after(resetSettings)
      const { agent, page } = await conversationFor(t, {
        '.sdd/.env': server.envFile({ secret: 'apiKey' }),
      })
      await button(page, 'Odoo run').click()
      const panel = page.getByRole('region', { name: 'Odoo SDD' })
      const isAt = (step) => shows(panel.locator('[aria-current=step]'), step)
      await allow(page, agent.call('odoo_setup', { mode: 'authorize' }))
      await draftSpec(agent, { layers: ['server', 'rpc'] })
      const spec = documents(['server', 'rpc'])
        [SPEC_FILE].replace(/passes its server check/, 'installs')
        .replace(/passes its rpc check/, 'lists “Dune”')
      writeFiles(agent.project, { [SPEC_FILE]: `# A catalogue of books\n\n${spec}` })
      await ok(phase(agent, 'mark_spec_loaded'))
      await isAt('Spec')
      await allow(page, advance(agent, 'ARCHITECTURE'))
      await allow(page, advance(agent, 'WRITE_CODE'))
      await isAt('Write code')
      await shows(panel, '0 of 2 proven')

      const module = { module_dir: `addons/${name}` }
      const unsafe =
        '\n    def find(self, title):\n        self.env.cr.execute("SELECT id FROM book WHERE name = \'%s\'" % title)\n'
      writeFiles(
        agent.project,
        moduleFiles(name, {
          'data.xml': xmlOf(name, 'Dune', 'titel'),
          'models.py': pythonOf(name, unsafe),
        }),
      )
      await agent.call('odoo_security_scan', module)
      await shows(
        lastCard(page, 'odoo_security_scan').getByRole('region', { name: /models\.py$/ }),
        'line 11',
      )
      await agent.call('odoo_validate', module)
      const findings = lastCard(page, 'odoo_validate').getByRole('region', { name: /data\.xml$/ })
      await shows(findings, 'titel')
      await lastCard(page, 'odoo_validate').getByRole('button', { expanded: true }).press('Enter')
      await findings.waitFor({ state: 'hidden' })

      serve(server, agent, name)
      writeFiles(agent.project, { [`addons/${name}/models.py`]: pythonOf(name) })
      await agent.call('odoo_module', { operation: 'install', modules: [name], skip_checks: true })
      await shows(
        lastCard(page, 'odoo_module').getByRole('alert'),
        /ParseError at addons\/\w+\/data\.xml:2/,
      )

      writeFiles(
        agent.project,
        moduleFiles(
          name,
          suiteOf(name, {
            test_name: 'self.assertEqual(book.name, "Emma")',
            test_other: 'self.assertEqual(book.name, "Dune")',
          }),
        ),
      )
      await ok(onModule(agent, 'install', name))
      await agent.call('odoo_tests', { operation: 'run', ...module })
      await shows(lastCard(page, 'odoo_tests'), 'Passed: 1')
      await shows(lastCard(page, 'odoo_tests').getByRole('listitem').first(), "'Emma' != 'Dune'")

      writeFiles(
        agent.project,
        moduleFiles(name, suiteOf(name, { test_ac1_name: 'self.assertEqual(book.name, "Emma")' })),
      )
      await ok(advance(agent, 'VERIFY'))
      const job = await agent.call('odoo_tests', { operation: 'run', background: true, ...module })
      const jobs = panel.getByRole('region', { name: 'Background jobs' })
      await shows(jobs, /^Running$/)
      await shows(lastCard(page, 'odoo_tests'), /^Running$/)
      await ok(agent.call('job_output', { job_id: jobIn(job), wait: true }))
      await shows(lastCard(page, 'odoo_tests'), /^Succeeded$/)
      await shows(lastCard(page, 'odoo_tests'), 'Passed: 1')
      await shows(jobs, /^Succeeded$/)
      await shows(jobs, 'Tests passed: 1. Tests failed: 0.')
      await checkTitle(agent, name, 'Dune', 'AC2')
      const judge = async () => {
        await shows(panel, 'Waiting for the reviewer')
        return reviewerSays([{ severity: 'low', text: 'A book can be saved without a name.' }], {
          unknowns: ['Whether titles are unique'],
        })
      }
      await ok(phase(agent, 'review', {}, { judge }))
      await ok(phase(agent, 'succeed'))
      await shows(panel, 'Verification passed')
      await shows(panel, '2 of 2 proven')
      await shows(panel, /^Expected: Odoo has at least one \S+ record where name is .Dune.$/)
      await assertLegible(panel)
      await shows(
        panel.getByRole('region', { name: 'Review rounds' }),
        'A book can be saved without a name.',
      )
      await picture(page, 'panel')
      await allow(page, advance(agent, 'DONE'))
      await isAt('Done')
      assert.equal(phaseOnDisk(agent), 'DONE')
      await shows(panel.getByRole('region', { name: 'Checkpoints' }), /^Base$/)
      await shows(panel.getByRole('region', { name: 'Logbook' }), 'Decided by you')
    },
  )

  test(
    "a batch's diff stands beside its approval, with a record's name as text",
    { skip },
    async (t) => {
      const { agent, page } = await conversationFor(t, {
        '.sdd/.env': server.envFile({ secret: 'apiKey' }),
      })
      await allow(page, agent.call('odoo_setup', { mode: 'authorize' }))
      await allow(
        page,
        agent.call('sdd_phase', { operation: 'waive', detail: 'Tidy the contacts' }),
      )
      await shows(await openPanel(page), 'You allowed changes without a spec')
      await page.getByRole('tab', { name: 'Chat' }).click()
      await checkpoint(agent)
      const refs = [uniqueName(), uniqueName(), uniqueName(), uniqueName()]
      const names = [MARKUP, 'Town Libary', 'Closed Branch']
      await server.execute('res.partner', 'create', [
        names.map((name, index) => ({ name, ref: refs[index] })),
      ])
      const partner = (method, index, values) =>
        op(method, 'res.partner', { values, identity: [{ field: 'ref', value: refs[index] }] })
      const card = lastCard(page, 'odoo_functional')

      await is('planned', plan(agent, batch([partner('write', 0, { city: 'Lyon' })])))
      await answer(page, 'Reject', functional(agent, 'approve'), async () => {
        await shows(card, 'Waiting for you')
        await assertShownAsText(card.locator('[data-line=changed]'))
      })
      assert.equal((await functional(agent, 'apply')).value.ok, false)

      const operations = [
        partner('write', 1, { name: 'Town Library' }),
        partner('create', 3, { name: 'Harbour Branch', ref: refs[3] }),
        partner('unlink', 2),
      ]
      const contacts = { batch_id: 'contacts' }
      await is(
        'planned',
        plan(agent, batch(operations, { id: 'contacts', title: 'Tidy the contacts' })),
      )
      await shows(card.locator('[data-line=added]'), 'Harbour Branch')
      for (const row of (
        await page.locator('.osdd-card-row[aria-expanded=true]').all()
      ).toReversed()) {
        await row.click()
      }
      await allow(page, functional(agent, 'approve', contacts), async () => {
        await shows(card, 'Waiting for you')
        await shows(card.locator('[data-line=removed]'), 'Closed Branch')
        await card.evaluate((element) => element.scrollIntoView())
        await picture(page, 'approval', 'dark')
      })
      await is('applied', functional(agent, 'apply', contacts))
      const batches = (await openPanel(page)).getByRole('region', { name: /^Batches/ })
      await shows(batches.getByRole('listitem').filter({ hasText: 'Set up' }), 'Rejected by you')
      await shows(
        batches.getByRole('listitem').filter({ hasText: 'Tidy the contacts' }),
        /^Applied$/,
      )
      await page.getByRole('tab', { name: 'Chat' }).click()
      const found = await server.execute('res.partner', 'search_read', [[['ref', 'in', refs]]], {
        fields: ['name', 'city'],
        order: 'id',
      })
      assert.deepEqual(
        found.map(({ name, city }) => [name, city]),
        [
          [MARKUP, false],
          ['Town Library', false],
          ['Harbour Branch', false],
        ],
      )

      const many = Array.from({ length: 45 }, uniqueName).map((name) =>
        op('create', 'res.partner', {
          values: { name },
          identity: [{ field: 'name', value: name }],
        }),
      )
      await is('planned', plan(agent, batch([...many, partner('unlink', 1)], { id: 'many' })))
      await answer(page, 'Reject', functional(agent, 'approve', { batch_id: 'many' }), async () => {
        await shows(card, 'Waiting for you')
        await shows(card.locator('[data-line=removed]'), 'Town Library')
        await shows(page, /^⚠ It DELETES 1 record of Contact \(res\.partner\): "Town Library"/)
      })
    },
  )
})
