// The settings page, in Chromium on the real `dsh web`. UPDATE_DOCS=1 also takes its picture.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { CHOICES, KEYS } from '../../web/texts/keys.js'
import { button, shows, skipWithoutBrowser } from '../support/browser.mjs'
import { makeProject, writeFiles } from '../support/index.mjs'
import { assertCommandsAnswer } from './command-answers.mjs'
import {
  allow,
  browserForFile,
  openOwnSettings,
  picture,
  saveSettings,
  windowsOn,
} from './pages.mjs'
import {
  BOOKS,
  NEEDS_SPEC,
  SOURCE,
  denied,
  draftSpec,
  hostForFile,
  hostForTest,
  ok,
  onDisk,
} from './steps.mjs'

const host = await hostForFile({ profile: 'web', answerer: false })
const browser = await browserForFile()
const { conversationFor, windowFor } = windowsOn(browser, host)

async function openSettings(page) {
  await button(page, 'Account menu').click()
  await page.getByRole('menuitem', { name: 'Settings' }).click()
  return openOwnSettings(page)
}

const configOf = async (agent) => (await agent.call('odoo_config', { mode: 'read' })).value.config
const resetSettings = () => host.api.replaceSettings('odoo-sdd', {})
const ENV_FILE = 'ODOO_URL=http://127.0.0.1:0\nODOO_DB=<b>library</b>\nODOO_USERNAME=admin\n'

/** The settings in a window of their own. */
const settingsFor = async (t) => openSettings(await windowFor(t))

const preset = (settings, name) => settings.getByRole('button', { name: new RegExp(`^${name}`) })

/** Whether the focused control is what the person sees at its place. */
const showsFocus = (page) =>
  page.evaluate(() => {
    const { document } = globalThis
    const { left, right, top, bottom } = document.activeElement.getBoundingClientRect()
    const corners = [
      [left + 8, top + 4],
      [right - 8, bottom - 4],
    ]
    return corners.every(([x, y]) =>
      document.activeElement.contains(document.elementFromPoint(x, y)),
    )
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
    await shows(settings, '"res partner" is not a model name')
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

  test('the core checks each value, and warns of a spec that a new folder would hide', async (t) => {
    t.after(resetSettings)
    const { agent, page } = await conversationFor(t, BOOKS)
    await draftSpec(agent)
    const settings = await openSettings(page)
    const folder = settings.getByRole('textbox', { name: 'Specs folder in a project' })
    const repository = settings.getByRole('textbox', { name: 'Community repository' })

    await folder.fill('.git')
    await repository.fill('https://me:a-long-token@git.example.com/odoo')
    await shows(settings.locator('[data-key=specsDir]'), 'belongs to git or to the plugin')
    await shows(settings.locator('[data-key=communityRepoUrl]'), 'holds a password or a token')
    await button(settings, 'Save').press('Enter')
    await shows(settings, /^Correct before saving: .*Specs folder in a project/)

    await page.route('**/odoo-sdd/check', (route) => route.abort())
    await folder.fill('plans')
    await repository.fill('first.last@git.example.com:odoo.git')
    await shows(settings, 'The plugin could not check the changes')
    await page.unrouteAll()
    await button(settings, 'Save').press('Enter')
    await shows(settings.locator('.osdd-changes'), 'The spec 001-books is in progress')
    assert.equal((await configOf(agent)).specsDir, 'specs')
    await page.keyboard.press('Enter')
    await shows(settings, /^Saved\.$/)
    const { specsDir, communityRepoUrl } = await configOf(agent)
    assert.deepEqual([specsDir, communityRepoUrl], ['plans', 'first.last@git.example.com:odoo.git'])
    await shows(settings, 'This conversation\'s spec "001-books" is not in')
  })

  test("the page shows the open conversation's connection, and the doctor's findings", async (t) => {
    const files = { ...BOOKS, '.sdd/.env': ENV_FILE, '.sdd/config.json': '{"specsDir": ' }
    const { agent, page } = await conversationFor(t, files)
    await host.open(BOOKS)
    const project = (await openSettings(page)).getByRole('region', {
      name: 'Project and connection',
    })
    await shows(project, 'Not ready')
    await shows(project.locator('dl'), '<b>library</b>')
    await shows(project.locator('dl'), 'PRODUCTION')
    await shows(project, 'The file .sdd/config.json is not a JSON object')
    await shows(project, 'fill in ODOO_PASSWORD or ODOO_API_KEY')

    writeFiles(agent.project, {
      '.sdd/.env': `${ENV_FILE.replaceAll(/<\/?b>/g, '')}ODOO_PASSWORD=never-sent-anywhere\nODOO_SDD_ENVIRONMENT=dev\n`,
      '.sdd/config.json': '{}',
    })
    await button(project, 'Check again').press('Enter')
    await shows(project, 'Tell the agent to connect to Odoo')
    assert.doesNotMatch(await project.textContent(), /JSON object|never-sent-anywhere/)
    await picture(page, 'settings')
  })

  test('a tab takes back nothing that another has saved, and a reload asks before it drops edits', async (t) => {
    t.after(resetSettings)
    async function addModel(settings, model) {
      await button(settings, 'Add: Models that may be changed').press('Enter')
      await settings.page().keyboard.type(model)
    }
    const [first, second] = [await settingsFor(t), await settingsFor(t)]
    await preset(first, 'Standard').click()
    await addModel(first, 'res.partner')
    await preset(second, 'Strict').click()
    await addModel(second, 'product.template')
    await saveSettings(second)
    await first.getByRole('button', { name: /^Strict/, pressed: true }).waitFor()
    await shows(first, 'Unsaved changes: 1')

    const page = first.page()
    await page.keyboard.press('Escape')
    const asked = page.waitForEvent('dialog')
    await page.evaluate(() => setTimeout(() => globalThis.location.reload()))
    assert.equal((await asked).type(), 'beforeunload')
    await (await asked).dismiss()
    await saveSettings(await openSettings(page))
    await shows(first, /^Saved\.$/)
    const { executeAllowlist, specPolicyScope } = await configOf(await host.open(BOOKS))
    assert.deepEqual(
      [executeAllowlist, specPolicyScope],
      [['product.template', 'res.partner'], 'everywhere'],
    )

    page.on('dialog', () => assert.fail('nothing is unsaved'))
    await page.reload()
  })

  test('on a narrow screen each control and each change can be seen, and Reset keeps the focus', async (t) => {
    const settings = await settingsFor(t)
    const page = settings.page()
    for (const toggle of await settings.locator('.osdd-switch').all()) await toggle.click()
    for (const number of await settings.locator('[inputmode=numeric]').all()) await number.fill('0')
    await shows(settings, 'Correct before saving')

    for (const width of [500, 390]) {
      await page.setViewportSize({ width, height: 700 })
      await preset(settings, 'Standard').focus()
      const save = button(settings, 'Save')
      while (!(await save.evaluate((element) => element.matches(':focus')))) {
        await page.keyboard.press('Tab')
        assert.ok(
          await showsFocus(page),
          await page.locator(':focus').evaluate((one) => one.outerHTML),
        )
      }
      const heights = await settings
        .locator('label[for]')
        .evaluateAll((labels) => labels.map((label) => label.offsetHeight))
      assert.ok(Math.max(...heights) <= 40, `at ${width} px a label has more than two lines`)
      assert.ok(await settings.evaluate((root) => root.scrollWidth <= root.clientWidth))
    }

    await button(settings, 'Add: Business methods').press('Enter')
    await page.keyboard.type('sale.order.action_confirm')
    await button(settings, 'Reset: Business methods').press('Enter')
    await settings.locator('[data-key=methodAllowlist] :focus').waitFor()

    for (const number of await settings.locator('[inputmode=numeric]').all()) await number.fill('7')
    await button(settings, 'Save').press('Enter')
    await shows(settings, 'Apply this to every project? Changes: 12')
    assert.ok(await showsFocus(page))
    const list = settings.locator('.osdd-changes')
    assert.equal(await list.getByRole('listitem').count(), 12)
    assert.ok(await list.evaluate((element) => element.scrollHeight <= element.clientHeight))
  })

  test("a command's whole answer shows in a new conversation", (t) =>
    assertCommandsAnswer(t, browser, host))
})
