// Headless Chromium on the host's web UI, for the tests in which the person really clicks.
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'

const TIMEOUT_MS = 20_000
/** Chromium must talk to the host alone. */
const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
]

function findChromium() {
  const folders = process.env.PATH.split(delimiter)
  const names = ['chromium', 'chromium-browser', 'google-chrome']
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)))
  return candidates.find((path) => existsSync(path))
}

const executablePath = process.env.CHROMIUM || findChromium()

/** Why the tests that need a browser cannot run here, or false. */
export const skipWithoutBrowser =
  !executablePath && 'needs Chromium: install it, or set CHROMIUM to its path'

/** Starts Chromium. `errors` collects whatever any of its pages throws. */
export async function startBrowser() {
  const browser = await chromium.launch({ executablePath, args: QUIET })
  const errors = []

  /** A new window on a host. Given a conversation, it opens on that one. */
  async function open(host, { conversation, locale = 'en-US' } = {}) {
    await host.api?.skipWelcome()
    const page = await browser.newPage({
      locale,
      viewport: { width: 1180, height: 900 },
      reducedMotion: 'reduce',
    })
    page.setDefaultTimeout(TIMEOUT_MS)
    page.on('pageerror', (error) => errors.push(error.message))
    if (conversation) {
      await page.addInitScript(
        (sessionId) =>
          globalThis.localStorage.setItem('dsh.sessions.current', JSON.stringify({ sessionId })),
        conversation.id,
      )
    }
    await page.goto(host.url)
    return page
  }

  return { open, errors, stop: () => browser.close() }
}

/** Waits until the text is on show inside the page or locator. */
export const shows = (scope, text) =>
  scope.getByText(text).filter({ visible: true }).first().waitFor()

export const button = (scope, name) => scope.getByRole('button', { name, exact: true })
