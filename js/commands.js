// Registers the core's commands. A host without the commands service goes without them.
import { Cancellation } from './core.js'

/** @import { Command, Context, Execution, NativeCore } from './types.js' */

/**
 * @param {Context} ctx
 * @param {NativeCore} core
 * @param {Command[]} definitions
 * @param {(exec: Pick<Execution, 'agent'>) => string} enter
 */
export function registerCommands(ctx, core, definitions, enter) {
  ctx.inject(['commands'], ({ commands }) => {
    for (const { name, description, hint } of definitions) {
      /** @param {Pick<Execution, 'agent' | 'signal'> & { rawInput: string }} invocation */
      const handler = (invocation) => {
        const cancellation = new Cancellation()
        invocation.signal?.addEventListener('abort', () => cancellation.fire(), { once: true })
        return core.command(enter(invocation), name, invocation.rawInput, cancellation).then(
          (text) => ({ kind: 'success', text }),
          (error) => ({ kind: 'error', text: String(error.message) }),
        )
      }
      commands.register({ name, description, ...(hint && { input: { hint } }), handler })
    }
  })
}
