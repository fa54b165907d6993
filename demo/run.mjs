// @ts-check
// `npm run demo`: the packed plugin, in the real DSH, takes a module, or a configuration, to DONE
// on a real Odoo 19.
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { main } from '../scripts/lib/run.mjs'
import { PACKAGES_FOR_DEMO, installSystemPackages, requireRust } from '../scripts/lib/setup.mjs'
import { COMPANION } from '../tests/support/odoo/companion.mjs'
import { CACHE } from '../tests/support/folders.mjs'
import {
  createHome,
  odoo as startOdoo,
  packedPlugin,
  startHost,
  stopLab,
} from '../tests/support/index.mjs'
import { checkLab, labCanRun } from '../tests/support/odoo/lab.mjs'
import { Agent } from './agent.mjs'
import * as configuration from './functional/story.mjs'
import { Narrator, say, secondsSince } from './narrator.mjs'
import * as development from './story.mjs'
import { openForReader, serveWeb, waitForEnter } from './web.mjs'

/** @import { Odoo } from './story.mjs' */

/**
 * One run of the demo.
 * @typedef {object} Run
 * @property {Narrator} narrator
 * @property {string} project The folder that keeps the results.
 * @property {boolean} ask Whether `--ask` was given.
 * @property {boolean} functional Whether `--functional` was given.
 * @property {boolean} web Whether `--web` was given.
 * @property {(stop: () => unknown) => void} atEnd Names something to stop, however the run ends.
 */

const OPTIONS = /** @type {const} */ ({
  ask: { type: 'boolean' },
  functional: { type: 'boolean' },
  web: { type: 'boolean' },
  out: { type: 'string' },
  help: { type: 'boolean' },
})

/** The exit code by which a shell knows that a program was interrupted. */
const INTERRUPTED = 130

const USAGE = `Usage: npm run demo -- [--ask] [--functional] [--web] [--out FOLDER]

  --ask         answer the questions yourself, in DSH's web UI
  --functional  set up a company, import two files and promote all that, instead of writing a module
  --web         afterwards, leave DSH's web UI open on the same Odoo, for your own model key
  --out FOLDER  a new or empty folder for the project; default: a new one in ${join(CACHE, 'demo')}`

const ALL_SCRIPTED =
  'The model and the person in this demo are SCRIPTED: no model is called, and every question is approved.'
const MODEL_SCRIPTED =
  'The model in this demo is SCRIPTED: no model is called. You answer the questions.'
const REAL = 'DSH, the plugin and Odoo 19 are real, and listen on this machine only.'

/** @param {string | undefined} chosen */
function makeProject(chosen) {
  if (!chosen) {
    const parent = join(CACHE, 'demo')
    mkdirSync(parent, { recursive: true })
    return realpathSync(mkdtempSync(join(parent, 'run-')))
  }
  // npm runs a script in the package's folder, and keeps the one where it was called in INIT_CWD.
  const folder = resolve(process.env.INIT_CWD ?? '', chosen)
  mkdirSync(folder, { recursive: true })
  if (readdirSync(folder).length > 0) {
    throw new Error(`${folder} is not empty: give --out a new or empty folder`)
  }
  return realpathSync(folder)
}

/** @param {Run} run */
async function setUp({ narrator, project, ask, functional, atEnd }) {
  narrator.step('Build and pack the plugin (a few minutes the first time)')
  const tarball = await narrator.wait(packedPlugin)

  narrator.step('Start a disposable Odoo 19 (the first time, it is downloaded)')
  // The tests may be pointed at someone's own server. The demo never is.
  delete process.env.ODOO_TEST_19_URL
  atEnd(stopLab)
  const template = functional ? undefined : COMPANION
  const odoo = /** @type {Odoo} */ (
    await narrator.wait(() => startOdoo(19, { addons: join(project, 'addons'), template }))
  )
  mkdirSync(join(project, '.sdd'), { mode: 0o700 })
  writeFileSync(join(project, '.sdd', '.env'), odoo.envFile({ secret: 'apiKey' }), { mode: 0o600 })
  say('person', `puts ${odoo.url} and an API key in .sdd/.env`)
  if (template) say('person', 'has installed the companion addon there')

  narrator.step('Install the plugin in a private DSH home, and start DSH')
  const home = await narrator.wait(createHome)
  const host = await narrator.wait(() => {
    const starting = startHost({ home, tarball, profile: 'web', answerer: !ask })
    // A host that is still starting when the demo is interrupted must be stopped too.
    atEnd(async () => {
      const started = await starting.catch(() => undefined)
      await started?.stop()
    })
    return starting
  })
  return { odoo, home, host }
}

/** @param {Run} run */
async function demonstrate(run) {
  const { narrator, project, atEnd } = run
  const { REQUEST, RESULTS, TITLE, play } = run.functional ? configuration : development
  const start = performance.now()
  const { odoo, home, host } = await setUp(run)
  const conversation = await narrator.wait(() =>
    run.ask
      ? openForReader({ host, odoo, project, request: REQUEST, title: TITLE })
      : host.conversation(project, REQUEST),
  )
  const agent = new Agent(conversation, narrator, run.ask ? 'reader' : 'scripted')
  await play({ agent, narrator, odoo, project })
  await agent.endTurn(`The work is done. The handoff is in ${RESULTS.handoff}.`)

  console.log(`\nDONE in ${secondsSince(start)} s. The results stay in ${project}`)
  for (const [label, path] of Object.entries(RESULTS)) say(label, path)
  say('audit log', '.sdd/audit.jsonl')
  if (run.ask) await narrator.untilInterrupted(waitForEnter(atEnd))
  if (!run.web) return

  narrator.step('Over to you: from here on nothing is scripted')
  await narrator.wait(host.stop)
  await narrator.untilInterrupted(serveWeb({ home, project, odoo, atEnd }))
}

/**
 * Stops things in the reverse order of their start. A failure is reported, and the rest still stop.
 * @param {(() => unknown)[]} stops
 */
async function stopAll(stops) {
  for (const stop of stops.toReversed()) {
    await main(async () => {
      await stop()
    })
  }
}

await main(async () => {
  const {
    ask = false,
    functional = false,
    web = false,
    out,
    help,
  } = parseArgs({ options: OPTIONS }).values
  if (help) {
    console.log(USAGE)
    return
  }
  if (!labCanRun()) {
    throw new Error(
      "the demo runs Odoo from Debian's packages, so it needs Debian (a container will do)",
    )
  }

  const interruption = new AbortController()
  // The handlers stay, so that a second signal cannot cut the clean-up short.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => interruption.abort())
  }

  const project = makeProject(out)
  await requireRust()
  await installSystemPackages(PACKAGES_FOR_DEMO)
  await checkLab(19)
  /** @type {(() => unknown)[]} */
  const stops = []
  const narrator = new Narrator(interruption.signal)
  console.log(`${ask ? MODEL_SCRIPTED : ALL_SCRIPTED}\n${REAL}`)
  try {
    await demonstrate({
      narrator,
      project,
      ask,
      functional,
      web,
      atEnd: (stop) => stops.push(stop),
    })
  } catch (error) {
    if (!interruption.signal.aborted) {
      const message = `THE DEMO FAILED: ${Object(error).message}\n\nWhat it wrote is in ${project}`
      throw new Error(message, { cause: error })
    }
    process.exitCode = INTERRUPTED
  } finally {
    console.log('\nStopping DSH and Odoo')
    await stopAll(stops)
  }
})
