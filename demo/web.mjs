// @ts-check
// DSH's web UI with nothing scripted in it: the person's own model key, and the person's own
// answers.
import { createInterface } from 'node:readline'
import { HostProcess } from '../tests/support/host/process.mjs'
import { PROFILES } from '../tests/support/host/profiles.mjs'
import { say } from './narrator.mjs'

/** @import { Odoo } from './story.mjs' */

const MODEL_ACCESS = /^DEEPSEEK_|_proxy$/i

/**
 * The demo home's variables, which keep telemetry off, with the person's way to a model in place of
 * the scripted one.
 * @param {NodeJS.ProcessEnv} homeEnv
 */
function environment(homeEnv) {
  const home = Object.entries(homeEnv).filter(([name]) => !MODEL_ACCESS.test(name))
  const own = Object.entries(process.env).filter(([name]) => MODEL_ACCESS.test(name))
  return Object.fromEntries([...home, ...own])
}

/**
 * Serves the UI until it is stopped, and rejects when it ends.
 * @param {object} options
 * @param {{ release: object, dsh: string, root: string, env: NodeJS.ProcessEnv }} options.home
 *   Holds the plugin and what the person approved so far.
 * @param {string} options.project
 * @param {Odoo} options.odoo
 * @param {(stop: () => unknown) => void} options.atEnd
 * @returns {Promise<never>}
 */
export async function serveWeb({ home, project, odoo, atEnd }) {
  /** @type {Promise<Error> | undefined} */
  let ended
  /** @param {string[]} args */
  function launch(args) {
    const host = new HostProcess(home.dsh, ['--profile', 'web', ...args], {
      cwd: home.root,
      env: environment(home.env),
      onMessage() {},
    })
    atEnd(() => host.stop('SIGTERM'))
    ended = host.ended
    return host
  }
  const { url, api } = await PROFILES.web(launch, home.release)
  await api.addWorkspace(project)

  say('DSH', url)
  say('Odoo', `${odoo.url} (user ${odoo.username}, password ${odoo.password})`)
  const hasKey = Boolean(process.env.DEEPSEEK_API_KEY)
  say('model', hasKey ? 'uses your DEEPSEEK_API_KEY' : "enter your key in DSH's settings")
  say('try', '/odoo-sdd-workflow Let a manager reject a waiting order, with a reason.')
  say('keys', 'Enter restarts Odoo. Ctrl-C stops everything.')

  restartOdooOnEnter(odoo, atEnd)
  throw await ended
}

/**
 * @param {Odoo} odoo
 * @param {(stop: () => unknown) => void} atEnd
 */
function restartOdooOnEnter(odoo, atEnd) {
  const keys = createInterface({ input: process.stdin })
  atEnd(() => keys.close())
  keys.on('line', () => {
    say('Odoo', 'restarting')
    const restarted = odoo.restart().then(
      () => say('Odoo', 'is up again'),
      (/** @type {Error} */ error) => say('Odoo', error.message),
    )
    // A restart that is under way would outlive the demo.
    atEnd(() => restarted)
  })
}
