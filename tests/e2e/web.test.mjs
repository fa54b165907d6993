// The browser half, in Chromium on the real `dsh web`. Nothing answers a prompt here but a click.
// UPDATE_DOCS=1 also takes the pictures in docs/images/.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { REPOSITORY } from '../../scripts/lib/run.mjs'
import { createFeeds } from '../../web/feed.js'
import { CHOICES, KEYS } from '../../web/texts/keys.js'
import { button, shows, skipWithoutBrowser } from '../support/browser.mjs'
import { makeProject, writeFiles } from '../support/index.mjs'
import { batch, functional, is, op, plan } from './batches.mjs'
import { COMPANION, suiteOf } from './companion.mjs'
import {
  allow,
  answer,
  browserForFile,
  openOwnSettings,
  openPanel,
  saveSettings,
} from './pages.mjs'
import {
  BOOKS,
  NEEDS_SPEC,
  SOURCE,
  SPEC,
  advance,
  checkTitle,
  checkpoint,
  denied,
  documents,
  draftSpec,
  exists,
  hostForFile,
  hostForTest,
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

const MARKUP = '<img src=x onerror=alert(1)><b>Loans</b>'
const SPEC_FILE = `specs/${SPEC}/spec.md`

async function windowFor(t, options) {
  const page = await browser.open(host, options)
  t.after(() => page.close())
  return page
}

/** A conversation in a new workspace, and a window that shows it. */
async function conversationFor(t, files) {
  const project = makeProject(files)
  const { workspace } = await host.api.addWorkspace(project)
  const agent = await host.conversation(
    project,
    'Build the catalogue of the library.',
    workspace.workspaceId,
  )
  t.after(() => host.api.removeWorkspace(workspace.workspaceId))
  await host.api.rename(agent.id, 'Library catalogue')
  return { agent, page: await windowFor(t, { conversation: agent }) }
}

async function openSettings(page) {
  await button(page, 'Account menu').click()
  await page.getByRole('menuitem', { name: 'Settings' }).click()
  return openOwnSettings(page)
}

const lastCard = (page, tool) => page.locator(`.osdd-card[data-tool=${tool}]`).last()
const configOf = async (agent) => (await agent.call('odoo_config', { mode: 'read' })).value.config
const resetSettings = () => host.api.replaceSettings('odoo-sdd', {})

async function assertShownAsText(scope) {
  await shows(scope, MARKUP)
  assert.equal(await scope.locator('img, b').count(), 0)
}

async function picture(page, name, colorScheme = 'light') {
  if (!process.env.UPDATE_DOCS) return
  await page.emulateMedia({ colorScheme })
  const focused = await page.evaluateHandle(() => globalThis.document.activeElement)
  await focused.evaluate((element) => element.blur())
  await page.screenshot({
    path: join(REPOSITORY, 'docs', 'images', `${name}.png`),
    animations: 'disabled',
  })
  await focused.evaluate((element) => element.focus({ preventScroll: true }))
  await page.emulateMedia({ colorScheme: 'light' })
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
  assert.equal(await readsInAMinute(), 11)
  setVisibility({ hidden: true })
  assert.equal(await readsInAMinute(), 0)
  isChanging = true
  setVisibility({ hidden: false })
  assert.equal(await readsInAMinute(), 60)
  leave()
  assert.equal(await readsInAMinute(), 0)
})

describe('in the browser', { skip: skipWithoutBrowser }, () => {
  test('a setting saved from the keyboard changes what a tool does, and a bad or refused one is not called saved', async (t) => {
    t.after(resetSettings)
    const { agent, page } = await conversationFor(t, BOOKS)
    await denied(agent.write(SOURCE, '# changed\n'), NEEDS_SPEC)
    const settings = await openSettings(page)

    await settings.getByLabel('Require a spec for changes').press('Space')
    await button(settings, 'Add: Models that may be changed').press('Enter')
    await page.keyboard.type('res partner')
    await settings.getByRole('textbox', { name: 'Checkpoints to keep' }).fill('0')
    await shows(settings, '“res partner” is not a model name')
    await shows(settings, 'Give a whole number from 1')
    assert.ok(await button(settings, 'Save').isDisabled())
    await button(settings, 'Reset: Checkpoints to keep').press('Enter')
    await settings.getByLabel('Models that may be changed 1').fill('res.partner')
    await page.keyboard.press('Enter')
    await page.keyboard.type('product.template')

    await page.route('**/api/settings/mutate', (route) => route.abort())
    await saveSettings(settings)
    await shows(
      settings,
      'DSH did not save: Require a spec for changes, Models that may be changed',
    )
    await page.unrouteAll()

    await button(settings, 'Save').press('Enter')
    await shows(settings, 'Require a spec for changes: On → Off')
    await settings.getByRole('heading').scrollIntoViewIfNeeded()
    await picture(page, 'settings')
    assert.equal((await configOf(agent)).requireSpecForChanges, true)
    await page.keyboard.press('Enter')
    await shows(settings, /^Saved\.$/)
    await ok(agent.write(SOURCE, '# changed\n'))
    assert.equal(onDisk(agent, SOURCE), '# changed\n')

    await settings.getByRole('checkbox', { name: 'Smoke test' }).press('Space')
    await settings.getByRole('button', { name: /^Strict/ }).press('Enter')
    await page.keyboard.press('Escape')
    await button(await openSettings(page), 'Save').dblclick()
    await button(settings, 'Back').click()
    await saveSettings(settings)
    await shows(settings, /^Saved\.$/)
    await denied(agent.write(SOURCE, '# again\n'), NEEDS_SPEC)
    const { executeAllowlist, specPolicyScope, finalChecksMustRun, finalChecksOff } =
      await configOf(agent)
    assert.deepEqual(
      [executeAllowlist, specPolicyScope, finalChecksMustRun, finalChecksOff],
      [['res.partner', 'product.template'], 'everywhere', true, ['smoke']],
    )

    await page.keyboard.press('Escape')
    await allow(page, agent.call('odoo_config', { mode: 'set', maxCheckpoints: 9 }))
    await shows(
      (await openSettings(page)).locator('[data-key=maxCheckpoints]'),
      `${agent.project} uses: 9`,
    )
    assert.equal(await settings.getByText('Overridden').count(), 1)

    await page.keyboard.press('Escape')
    await allow(page, agent.call('odoo_setup', { mode: 'autonomy', decision: 'autonomous' }))
    await shows(
      (await openSettings(page)).locator('[data-key=autonomy]'),
      `${agent.project} uses: Autonomous`,
    )
  })

  test('a saved setting is still in force, and in the page, after a restart', async (t) => {
    async function settingsOf(ownHost) {
      const page = await browser.open(ownHost)
      t.after(() => page.close())
      return openSettings(page)
    }
    const first = await hostForTest(t, { profile: 'web', answerer: false })
    const before = await settingsOf(first)
    await before.getByLabel('Require a spec for changes').press('Space')
    await saveSettings(before)
    await shows(before, /^Saved\.$/)
    await before.page().close()
    await first.stop()

    const second = await hostForTest(t, { profile: 'web', answerer: false, home: first.home })
    const agent = await second.conversation(makeProject(BOOKS))
    await ok(agent.write(SOURCE, '# changed\n'))
    assert.equal(onDisk(agent, SOURCE), '# changed\n')
    assert.equal(
      await (
        await settingsOf(second)
      )
        .getByRole('checkbox', { name: 'Require a spec for changes' })
        .isChecked(),
      false,
    )
  })

  test("every key has its text in three languages, which follow the host's or a Spanish browser's", async (t) => {
    t.after(() => host.api.replaceSettings('locale', {}))
    const page = await windowFor(t, { locale: 'es-MX' })
    let keys
    await page.route('**/odoo-sdd/settings', async (route) => {
      const fetched = await route.fetch()
      const json = await fetched.json()
      keys = structuredClone(json.result.value.keys)
      json.result.value.keys.laterKey = {
        type: 'boolean',
        default: false,
        description: 'A key of a later version.',
      }
      await route.fulfill({ json })
    })
    const settings = await openSettings(page)
    assert.deepEqual(Object.keys(KEYS).toSorted(), Object.keys(keys).toSorted())
    assert.deepEqual(
      Object.values(keys)
        .flatMap((key) => key.enum ?? key.items?.enum ?? [])
        .filter((choice) => !CHOICES[choice]),
      [],
    )
    for (const [name, { label, help }] of Object.entries(KEYS)) {
      assert.equal(new Set([...label, ...help].filter(Boolean)).size, 6, name)
    }

    const labels = async () => (await settings.locator('label[for]').allTextContents()).toSorted()
    const expected = (index) =>
      [...Object.values(KEYS).map(({ label }) => label[index]), 'laterKey'].toSorted()
    assert.deepEqual(await labels(), expected(2))
    await shows(settings.getByRole('group', { name: 'Otros' }), 'A key of a later version.')
    assert.equal(await settings.getByRole('group', { name: 'Otros' }).locator('label').count(), 1)

    await host.api.updateSettings('locale', { preference: 'zh' })
    await shows(settings, '保护措施')
    assert.deepEqual(await labels(), expected(1))
  })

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
    await type('/odoo-sdd-stop release', "The agent's next step:")
    assert.equal(exists(agent, '.sdd/stop.md'), false)

    await ok(advance(agent, 'BLOCKED').then(() => phase(agent, 'status')))
    await shows(panel.locator('[data-state=blocked]'), 'Architecture')
    writeFiles(agent.project, {
      [`specs/${SPEC}/state.json`]: '{"pha',
      '.sdd/.env': envFile.replace('never-sent-anywhere', ''),
    })
    await shows(panel, 'The state of spec 001-books is damaged')
    await shows(panel, /No Odoo instance is ready.*ODOO_PASSWORD/)
    await page.route('**/odoo-sdd/panel', (route) => route.abort())
    await shows(panel, 'this may be out of date')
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
      await ok(agent.call('odoo_tests', { operation: 'run', ...module }))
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
        await shows(page, /^Apply batch many.*Delete res\.partner "Town Library"/)
      })
    },
  )
})
