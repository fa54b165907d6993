// What a person does in the host's web UI, on each release of DSH.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { after, afterEach } from 'node:test'
import { REPOSITORY } from '../../scripts/lib/run.mjs'
import { button, shows, skipWithoutBrowser, startBrowser } from '../support/browser.mjs'
import { makeProject } from '../support/index.mjs'
import { ok } from './steps.mjs'

/** A browser that lasts for the whole file. An error in a page fails the test that caused it. */
export async function browserForFile() {
  if (skipWithoutBrowser) return undefined
  const browser = await startBrowser()
  after(() => browser.stop())
  afterEach(() => assert.deepEqual(browser.errors.splice(0), [], 'the page threw'))
  return browser
}

/** Opens windows on the host, each of which closes with its test. */
export function windowsOn(browser, host) {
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

  return { windowFor, conversationFor }
}

/** Renews a picture in docs/images/, if UPDATE_DOCS is set. */
export async function picture(page, name, colorScheme = 'light') {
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

/** Makes a call that asks, runs `look` while the question is open, and clicks the answer. */
export async function answer(page, choice, call, look) {
  const click = async () => {
    await button(page, choice).waitFor()
    await look?.()
    await button(page, choice).click()
  }
  const [result] = await Promise.all([call, click()])
  await button(page, choice).waitFor({ state: 'hidden' })
  return result
}

export const allow = (page, call, look) => ok(answer(page, 'Allow once', call, look))

/** The host's settings must be open. */
export async function openOwnSettings(page) {
  await button(page.getByRole('dialog'), 'Odoo SDD').press('Enter')
  await page.locator('.osdd-field').first().waitFor()
  return page.locator('.osdd-settings')
}

export async function saveSettings(settings) {
  await button(settings, 'Save').press('Enter')
  await shows(settings, 'Apply this to every project?')
  await settings.page().keyboard.press('Enter')
}

export async function openPanel(page) {
  await page.getByRole('tab', { name: 'Odoo SDD' }).press('Enter')
  return page.getByRole('region', { name: 'Odoo SDD' })
}
