// Registers the core's commands. A host without the commands service goes without them.
import { callback } from './callbacks.js'
import { Cancellation } from './core.js'
import { withServices } from './failures.js'
import { requestsIn } from './requests.js'
import { tryFeatures } from './trials.js'

/** @import { Command, Context, Execution, NativeCore } from './types.js' */

/**
 * @param {Context} ctx
 * @param {NativeCore} core
 * @param {Command[]} definitions
 * @param {(exec: Pick<Execution, 'agent'>) => string} enter
 */
export function registerCommands(ctx, core, definitions, enter) {
  withServices(ctx, ['commands'], ({ commands }) => {
    for (const { name, description, hint } of definitions) {
      /** @param {Pick<Execution, 'agent' | 'signal'> & { rawInput: string }} invocation */
      const handler = (invocation) => {
        const cancellation = new Cancellation()
        invocation.signal?.addEventListener('abort', () => cancellation.fire(), { once: true })
        // A command asks the person nothing and starts no subagent.
        const callbacks = {
          requests: callback(() => requestsIn(ctx, invocation.agent?.session)),
          tryFeatures: callback(() => tryFeatures(ctx, invocation.agent)),
        }
        return core
          .command(enter(invocation), name, invocation.rawInput, callbacks, cancellation)
          .then(
            (text) => ({ kind: 'success', text }),
            (error) => ({ kind: 'error', text: String(error.message) }),
          )
      }
      commands.register({ name, description, ...(hint && { input: { hint } }), handler })
    }
  })
}
