// Registers the core's commands. A host without the commands service goes without them.
import { callback } from './callbacks.js'
import { Cancellation } from './core.js'
import { withServices } from './failures.js'
import { hostLanguage } from './language.js'
import { requestsIn } from './requests.js'
import { tryFeatures } from './trials.js'

/** @import { Command, Context, DescribeCaller, Invocation, NativeCore } from './types.js' */

/**
 * Runs a command in the core, and gives its text or its error in the form that the host shows.
 * @param {Context} ctx
 * @param {NativeCore} core
 * @param {DescribeCaller} describeCaller
 * @param {string} name
 * @param {Invocation} invocation
 * @returns {Promise<{ kind: string, text: string }>}
 */
function runCommand(ctx, core, describeCaller, name, invocation) {
  const cancellation = new Cancellation()
  invocation.signal?.addEventListener('abort', () => cancellation.fire(), { once: true })
  // A command asks the person nothing and starts no subagent.
  const callbacks = {
    language: callback(() => hostLanguage(ctx)),
    requests: callback(() => requestsIn(ctx, invocation.agent?.session)),
    tryFeatures: callback(() => tryFeatures(ctx, invocation.agent)),
  }
  const caller = describeCaller(invocation)
  return core.command(caller, name, invocation.rawInput, callbacks, cancellation).then(
    (text) => ({ kind: 'success', text }),
    (error) => ({ kind: 'error', text: String(error.message) }),
  )
}

/**
 * @param {Context} ctx
 * @param {NativeCore} core
 * @param {Command[]} definitions
 * @param {DescribeCaller} describeCaller
 */
export function registerCommands(ctx, core, definitions, describeCaller) {
  withServices(ctx, ['commands'], ({ commands }) => {
    for (const { name, description, hint } of definitions) {
      /** @param {Invocation} invocation */
      const handler = (invocation) => runCommand(ctx, core, describeCaller, name, invocation)
      /** @type {Record<string, unknown>} */
      const command = { name, description, handler }
      if (hint) command.input = { hint }
      commands.register(command)
    }
  })
}
