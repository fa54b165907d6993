// @ts-check
// DSH's web UI for the reader: during the scripted run, and afterwards with their own model key.
import { createInterface } from 'node:readline'
import { HostProcess } from '../tests/support/host/process.mjs'
import { PROFILES } from '../tests/support/host/profiles.mjs'
import { say } from './narrator.mjs'

/** @import { startHost } from '../tests/support/index.mjs' */
/** @import { Odoo } from './story.mjs' */

const MODEL_ACCESS = /^DEEPSEEK_|_proxy$/i

/**
 * @param {string} url
 * @param {Odoo} odoo
 */
function sayAddresses(url, odoo) {
  say('DSH', url)
  say('Odoo', `${odoo.url} (user ${odoo.username}, password ${odoo.password})`)
}

/**
 * Starts the scripted conversation in a workspace, so that DSH's side bar lists it.
 * @param {object} options
 * @param {Awaited<ReturnType<typeof startHost>>} options.host
 * @param {Odoo} options.odoo
 * @param {string} options.project
 * @param {string} options.request
 * @param {string} options.title
 */
export async function openForReader({ host, odoo, project, request, title }) {
  await host.api.skipWelcome()
  const { workspace } = await host.api.addWorkspace(project)
  const conversation = await host.conversation(project, request, workspace.workspaceId)
  await host.api.rename(conversation.id, title)
  sayAddresses(host.url, odoo)
  say('you', `open the whole DSH address, and click "${title}" in the side bar`)
  return conversation
}

/**
 * Also ends if there is no terminal to press it in.
 * @param {(stop: () => unknown) => void} atEnd
 */
export async function waitForEnter(atEnd) {
  say('you', 'can look around in DSH and Odoo. Then press Enter here.')
  const keys = createInterface({ input: process.stdin })
  atEnd(() => keys.close())
  await keys[Symbol.asyncIterator]().next()
  keys.close()
}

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

  sayAddresses(url, odoo)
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
