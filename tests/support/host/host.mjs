import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { scratchFolder, writeFiles } from '../folders.mjs'
import { withDataCap } from './cap.mjs'
import { createHome } from './home.mjs'
import { startModel } from './model.mjs'
import { HostProcess } from './process.mjs'
import { PROFILES } from './profiles.mjs'
import { Router } from './router.mjs'

const DAY_MS = 24 * 60 * 60 * 1000

/**
 * Boots DSH with the packed plugin, a scripted model and a scripted person.
 *
 * @param {object} [options]
 * @param {'workspace-write' | 'read-only' | 'danger-full-access'} [options.permissionMode]
 * @param {object} [options.config] The plugin's config. It replaces the whole of the shipped one.
 * @param {Record<string, string>} [options.env] More variables for the host.
 * @param {boolean} [options.answerer] False leaves nobody to ask or, with `profile: 'web'`, whoever
 *   has the page open.
 * @param {'web' | 'headless'} [options.profile]
 * @param {'code'} [options.toolsMode]
 * @param {object[]} [options.patch] More patch rows.
 * @param {object} [options.release] DSH 0.2, unless it names the older one.
 * @param {string} [options.tarball] A variant of the plugin.
 * @param {object} [options.home] An earlier host's home, with what the plugin stored there.
 * @param {number} [options.dataCapMegabytes] The memory that the host may ask for.
 */
export async function startHost(options = {}) {
  const {
    permissionMode,
    toolsMode,
    dataCapMegabytes,
    answerer = true,
    profile = answerer ? 'web' : 'headless',
  } = options

  const home = options.home ?? (await createHome(options.release))
  await home.addPlugin(profile, options.tarball)
  const folder = scratchFolder('launch')
  writeFiles(folder, { 'patch.yml': patchRows({ ...options, answerer }) })

  const router = new Router()
  const model = await startModel((request) => router.fromModel(request))
  const env = {
    ...home.env,
    DSH_PERMISSION_MODE: permissionMode,
    DSH_TOOLS_MODE: toolsMode && home.release.codeMode,
    ...options.env,
    DEEPSEEK_BASE_URL: model.url,
  }

  const processes = []
  function launch(args, cwd = folder) {
    const onMessage = (message, reply) => router.fromHost(message, reply)
    const all = ['--profile', profile, '--patch', join(folder, 'patch.yml'), ...args]
    const command = dataCapMegabytes
      ? withDataCap(dataCapMegabytes, home.dsh, all)
      : [home.dsh, all]
    const child = new HostProcess(...command, { cwd, env, onMessage })
    child.ended.then((error) => router.inbox.fail(error))
    processes.push(child)
    return child
  }

  async function stop(signal) {
    await Promise.all(processes.map((child) => child.stop(signal)))
    await model.stop()
  }

  const app = await PROFILES[profile](launch, home.release).catch(async (error) => {
    await stop('SIGKILL')
    throw error
  })

  return {
    home,
    /** The web profile's address and API. */
    url: app.url,
    api: app.api,
    /** Prompts that came when the test had given no answer. Each was rejected. */
    unexpectedPrompts: router.unexpectedPrompts,
    conversation: (project, firstMessage = 'Start.', workspaceId) =>
      router.connect(project, firstMessage, (text) => app.open(project, text, workspaceId)),
    everythingSent: () => router.everythingSent(),
    output: () => processes.map((child) => child.output).join(''),
    isAlive: () => processes.every((child) => child.alive),
    stop: () => stop('SIGTERM'),
    /** Ends the host as a power cut would. */
    crash: () => stop('SIGKILL'),
  }
}

/** The row of one of the plugins in the folder plugins/. */
export const testPlugin = (name) => ({
  id: `test-${name}`,
  name: fileURLToPath(new URL(`plugins/${name}.mjs`, import.meta.url)),
})

/**
 * The rows that give the host some of the changes in plugins/changed-host.mjs. The plugin waits
 * until they are made.
 */
export const changedHost = (...changes) => [
  { insert: [{ ...testPlugin('changed-host'), config: { changes } }] },
  { id: 'odoo-sdd', inject: ['testChangedHost'] },
]

function patchRows({ answerer, config, patch = [] }) {
  const plugins = [testPlugin('observer')]
  if (answerer) plugins.push(testPlugin('answerer'))
  const rows = [
    // A conversation's request stays open for as long as the test is busy elsewhere.
    { id: 'llm-deepseek', config: { streamIdleTimeoutMs: DAY_MS } },
    { insert: plugins },
  ]
  if (config) rows.push({ id: 'odoo-sdd', config })
  return [...rows, ...patch]
}
