// `node scripts/tutorial-pictures.mjs` follows the tutorials in Chromium, and takes their pictures.
// Give `developer` or `consultant` for one of them. It prints the demo's output, which they quote.
import { join } from 'node:path'
import { button, startBrowser } from '../tests/support/browser.mjs'
import { openAsReader, printed, spawnDemo } from '../tests/support/demo.mjs'
import { scratchFolder } from '../tests/support/folders.mjs'
import { REPOSITORY, main } from './lib/run.mjs'

/** Each tutorial's questions in their order, and those of which it has a picture. */
const TUTORIALS = {
  developer: {
    flags: ['--ask'],
    questions: ['grant', 'settings', 'spec', 'design', 'done'],
    pictures: ['spec', 'done'],
  },
  consultant: {
    flags: ['--ask', '--functional'],
    questions: [
      'grant',
      'spec',
      'design',
      'app',
      'rehearsal',
      'batch',
      'first file',
      'customers',
      'second file',
      'import',
      'done',
      'second grant',
      'promotion',
      'first file again',
      'customers again',
      'second file again',
      'products again',
    ],
    pictures: ['batch', 'import', 'promotion'],
  },
}

const STEP_TIMEOUT_MS = 600_000

async function follow(name, browser) {
  const { flags, questions, pictures } = TUTORIALS[name]
  const demo = await spawnDemo(scratchFolder('tutorial'), flags)
  try {
    const page = await openAsReader(demo, browser)
    for (const question of questions) {
      const allow = button(page, 'Allow once')
      await allow.waitFor({ timeout: STEP_TIMEOUT_MS })
      if (pictures.includes(question)) {
        await page.locator('.osdd-review').last().waitFor()
        const path = join(REPOSITORY, 'docs', 'images', `${name}-${question}.png`)
        await page.screenshot({ path, animations: 'disabled' })
      }
      const clicked = await allow.elementHandle()
      await clicked.click()
      await clicked.waitForElementState('hidden')
    }
    await printed(demo, /press Enter here/)
    demo.child.stdin.write('\n')
    if ((await demo.ended) !== 0) throw new Error('the demo failed')
  } finally {
    demo.child.kill()
    await demo.ended
    console.log(demo.output)
  }
}

await main(async () => {
  const chosen = process.argv.slice(2)
  const browser = await startBrowser()
  try {
    for (const name of chosen.length > 0 ? chosen : Object.keys(TUTORIALS)) {
      await follow(name, browser)
    }
  } finally {
    await browser.stop()
  }
})
