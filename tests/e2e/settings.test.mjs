// The settings page, in Chromium on the real `dsh web`. UPDATE_DOCS=1 also takes its picture.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { CHOICES, KEYS } from '../../web/texts/keys.js'
import { button, shows, skipWithoutBrowser } from '../support/browser.mjs'
import { makeProject } from '../support/index.mjs'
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
})
