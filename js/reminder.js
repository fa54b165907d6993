// Gives the model the core's few lines on where the conversation stands, at each step.
import { withServices } from './failures.js'

/** @import { Context, Execution, NativeCore } from './types.js' */

const CONTEXT_ORDER = 150

/**
 * @param {Context} ctx
 * @param {NativeCore} core
 * @param {(exec: Pick<Execution, 'agent'>) => string} enter
 */
export function registerReminder(ctx, core, enter) {
  withServices(ctx, ['systemPrompt'], ({ systemPrompt }) => {
    /** @param {Pick<Execution, 'agent'>} step */
    const text = (step) => (step.agent ? core.context(enter(step)) : '')
    systemPrompt.context({ name: 'odoo-sdd', order: CONTEXT_ORDER, interpolate: false, text })
  })
}
