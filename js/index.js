// Hands the host's calls to the Rust core, and the core's tools to the host. It decides nothing.
import { defineTool } from '@deepseek-ai/dsh-tools'
import { askPerson } from './approval.js'
import { callback } from './callbacks.js'
import { registerCommands } from './commands.js'
import { Cancellation, Core, toJson } from './core.js'
import { warn } from './failures.js'
import { callerOf, configSchema, liveSettings } from './host.js'
import { callOrJob } from './jobs.js'
import { consult, isJudge } from './judges.js'
import { registerReminder } from './reminder.js'
import { requestsIn } from './requests.js'
import { watchResults } from './results.js'
import { refuseRival } from './rival.js'
import { registerRoute } from './route.js'
import { registerSkills } from './skills.js'
import { tryFeatures } from './trials.js'

/** @import { Catalog, Context, Definition, Execution, NativeCore } from './types.js' */

/** @type {Catalog} */
const catalog = JSON.parse(Core.catalog())

/** The session's log keeps what a card shows, so a larger result is shown as its text. */
const MAX_CARD_CHARS = 200_000

export const name = 'odoo-sdd'
export const inject = ['tools']
export const Config = configSchema(catalog.config)

/**
 * @param {Context} ctx
 * @param {Record<string, unknown>} [config]
 */
export function apply(ctx, config = {}) {
  if (typeof ctx.tools?.register !== 'function' || typeof ctx.tools.guard !== 'function') {
    throw new Error(
      'dsh-odoo-sdd-rs needs the "tools" service of DSH 0.1.0-rc.8 or later, with tools.guard. ' +
        'Update DSH, or add the plugin to the "web" or "headless" profile.',
    )
  }
  refuseRival(ctx)
  const core = Core.start()
  const settings = liveSettings(ctx, name, Config, config)
  let applied = ''
  /** @param {Pick<Execution, 'agent'>} exec @returns {string} */
  const enter = (exec) => {
    const current = toJson(settings())
    if (current !== applied)
      core.configure(current).forEach((problem) => warn(ctx, `setting ignored: ${problem}`))
    applied = current
    return toJson({ ...callerOf(ctx, exec), isJudge: isJudge(exec.agent?.session) })
  }

  // The host takes null as a denial, and arguments are whatever the model sent.
  ctx.tools.guard(
    (exec) =>
      core.guard(enter(exec), String(exec.callId), exec.name, Object(exec.arguments)) ?? undefined,
  )
  watchResults(ctx, core, enter)
  for (const definition of catalog.tools) ctx.tools.register(tool(ctx, core, definition, enter))
  registerSkills(ctx)
  registerReminder(ctx, core, enter)
  registerRoute(ctx, core, enter)
  registerCommands(ctx, core, catalog.commands, enter)
}

/**
 * @param {Context} ctx
 * @param {NativeCore} core
 * @param {Definition} definition
 * @param {(exec: Execution) => string} enter Applies the live settings, and describes the caller.
 * @returns {unknown}
 */
function tool(ctx, core, { output, ...definition }, enter) {
  return defineTool({
    ...definition,
    output: {
      schema: output,
      render: (_, value) => [{ type: 'text', text: Core.text(definition.name, toJson(value)) }],
      presentationMeta: (_, value) => (toJson(value).length <= MAX_CARD_CHARS ? value : null),
    },
    async execute(args, exec) {
      const cancellation = new Cancellation()
      const cancel = () => cancellation.fire()
      if (exec.signal?.aborted) cancel()
      exec.signal?.addEventListener('abort', cancel)
      try {
        // A prompt that the core has stopped waiting for is withdrawn when the call ends.
        const ended = new AbortController()
        const signal = AbortSignal.any([ended.signal, ...(exec.signal ? [exec.signal] : [])])
        const callbacks = {
          approve: callback((reason) => askPerson(ctx, { ...exec, signal }, reason)),
          delegate: callback((brief) => consult(ctx, exec.agent, signal, brief)),
          requests: callback(() => requestsIn(ctx, exec.agent?.session)),
          tryFeatures: callback(() => tryFeatures(ctx, exec.agent)),
        }
        const result = await callOrJob(ctx, exec, {
          start: (progress, detach) =>
            core
              .call(
                enter(exec),
                String(exec.callId),
                definition.name,
                toJson(args),
                { ...callbacks, progress, detach: callback(detach) },
                cancellation,
              )
              .finally(() => ended.abort()),
          textOf: (json) => Core.text(definition.name, json),
          cancel,
        })
        // The host replaces a cancelled call's result, but not its error. The model must learn what was done by then.
        if (exec.signal?.aborted)
          throw new Error(`The call was cancelled. ${Core.text(definition.name, result)}`)
        return JSON.parse(result)
      } finally {
        exec.signal?.removeEventListener('abort', cancel)
      }
    },
  })
}
