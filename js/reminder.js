// Gives the model the core's few lines on where the conversation stands, at each step.
import { withServices } from './failures.js'

/** @import { Context, DescribeCaller, Execution, NativeCore } from './types.js' */

/** The place of these lines among those that other plugins give the model. */
const CONTEXT_ORDER = 150

/**
 * @param {Context} ctx
 * @param {NativeCore} core
 * @param {DescribeCaller} describeCaller
 */
export function registerReminder(ctx, core, describeCaller) {
  withServices(ctx, ['systemPrompt'], ({ systemPrompt }) => {
    /** @param {Pick<Execution, 'agent'>} step */
    const text = (step) => (step.agent ? core.context(describeCaller(step)) : '')
    systemPrompt.context({ name: 'odoo-sdd', order: CONTEXT_ORDER, interpolate: false, text })
  })
}
