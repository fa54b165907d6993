// Hands the host's calls to the Rust core, and the core's tools to the host. It decides nothing.
import { registerCommands } from './commands.js'
import { Core, toJson } from './core.js'
import { warn } from './failures.js'
import { callerOf, configSchema, liveSettings } from './host.js'
import { isJudge } from './judges.js'
import { registerReminder } from './reminder.js'
import { watchResults } from './results.js'
import { refuseBesideTypeScriptPlugin } from './rival.js'
import { registerRoute } from './route.js'
import { registerSkills } from './skills.js'
import { registerTools } from './tools.js'

/** @import { Catalog, Context, DescribeCaller, NativeCore } from './types.js' */

/** @type {Catalog} */
const catalog = JSON.parse(Core.catalog())

export const name = 'odoo-sdd'
export const inject = ['tools']
export const Config = configSchema(catalog.config)

/**
 * The host calls this when it loads the plugin. The guard is registered before any tool, so that
 * no tool is ever offered without it.
 * @param {Context} ctx
 * @param {Record<string, unknown>} [config]
 */
export function apply(ctx, config = {}) {
  requireToolsService(ctx)
  refuseBesideTypeScriptPlugin(ctx)

  const core = Core.start()
  const readSettings = liveSettings(ctx, name, Config, config)
  const describeCaller = createDescribeCaller(ctx, core, readSettings)

  registerGuard(ctx, core, describeCaller)
  watchResults(ctx, core, describeCaller)
  registerTools(ctx, core, catalog.tools, describeCaller)
  registerSkills(ctx)
  registerReminder(ctx, core, describeCaller)
  registerRoute(ctx, core, describeCaller)
  registerCommands(ctx, core, catalog.commands, describeCaller)
}

/** @param {Context} ctx */
function requireToolsService(ctx) {
  if (typeof ctx.tools?.register !== 'function' || typeof ctx.tools.guard !== 'function') {
    throw new Error(
      'dsh-odoo-sdd-rs needs the "tools" service of DSH 0.1.0-rc.8 or later, with tools.guard. ' +
        'Update DSH, or add the plugin to the "web" or "headless" profile.',
    )
  }
}

/**
 * @param {Context} ctx
 * @param {NativeCore} core
 * @param {() => Record<string, unknown>} readSettings
 * @returns {DescribeCaller}
 */
function createDescribeCaller(ctx, core, readSettings) {
  let appliedSettings = ''

  function applyChangedSettings() {
    const settings = toJson(readSettings())
    if (settings === appliedSettings) return
    const problems = core.configure(settings)
    for (const problem of problems) warn(ctx, `a setting is wrong: ${problem}`)
    appliedSettings = settings
  }

  return (exec) => {
    applyChangedSettings()
    return toJson({ ...callerOf(ctx, exec), isJudge: isJudge(exec.agent?.session) })
  }
}

/**
 * Lets the core allow or deny each tool call in the host, whichever plugin the tool belongs to.
 * @param {Context} ctx
 * @param {NativeCore} core
 * @param {DescribeCaller} describeCaller
 */
function registerGuard(ctx, core, describeCaller) {
  ctx.tools.guard((exec) => {
    const caller = describeCaller(exec)
    // The arguments are whatever the model sent, which need not be an object.
    const args = Object(exec.arguments)
    const denial = core.guard(caller, String(exec.callId), exec.name, args)
    // The core gives null to allow a call, but the host would take null as a denial.
    return denial ?? undefined
  })
}
