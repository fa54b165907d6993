// Puts the core's question to the person, by whichever way the host has.
import { hidesApprovals } from './host.js'

/** @import { Context, Decision, Execution } from './types.js' */

const APPROVE = 'Approve'

/** @type {Record<string, Decision>} */
const DECISIONS = { 'allowed-once': 'approved', rejected: 'rejected', cancelled: 'cancelled' }

/**
 * Never rejects: an unhandled rejection would end the host.
 * @param {Context} ctx
 * @param {Execution} exec
 * @param {string} reason
 * @returns {Promise<Decision>}
 */
export async function askPerson(ctx, { agent, name, callId, signal }, reason) {
  try {
    if (!hidesApprovals(ctx, agent?.session)) {
      const outcome = await ctx.get('approval')?.request({ agent, toolName: name, callId, reason, signal })
      return DECISIONS[String(outcome)] ?? 'unavailable'
    }
    // The text goes in `question`, which is shown as it is. `detail` would be read as Markdown.
    const question = { id: 'odoo-sdd', header: 'Odoo SDD', question: reason, options: [{ label: APPROVE }, { label: 'Reject' }] }
    const reply = await ctx.get('userQuestions')?.ask({ agent, signal, questions: [question] })
    if (!reply) return 'unavailable'
    const { selected, custom } = reply.answers[0] ?? { selected: [] }
    return selected.length === 1 && selected[0] === APPROVE && !custom ? 'approved' : 'rejected'
  } catch (error) {
    return signal?.aborted || Object(error).code === 'ASK_CANCELLED' ? 'cancelled' : 'unavailable'
  }
}
