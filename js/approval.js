// Puts the core's question to the person, by whichever way the host has.
import { failures, noteFailure } from './failures.js'
import { hidesApprovals } from './host.js'

/** @import { Context, Decision, Execution } from './types.js' */

const APPROVE = 'Approve'
/** The codes with which a working host says that no person can be reached. */
const NOBODY_TO_ASK = ['NO_PROVIDER', 'DELEGATED_CALLER']

/** @type {Record<string, Decision>} */
const DECISIONS = { 'allowed-once': 'approved', rejected: 'rejected', cancelled: 'cancelled' }

/**
 * @param {Context} ctx
 * @param {Execution} exec
 * @param {string} reason
 * @returns {Promise<Decision>}
 */
export async function askPerson(ctx, { agent, name, callId, signal }, reason) {
  const isAskedAsQuestion = hidesApprovals(ctx, agent?.session)
  const service = isAskedAsQuestion ? 'userQuestions' : 'approval'
  failures.delete(service)
  try {
    if (!isAskedAsQuestion) {
      const outcome = await ctx
        .get('approval')
        ?.request({ agent, toolName: name, callId, reason, signal })
      return DECISIONS[String(outcome)] ?? 'unavailable'
    }
    // The text goes in `question`, which is shown as it is. `detail` would be read as Markdown.
    const question = {
      id: 'odoo-sdd',
      header: 'Odoo SDD',
      question: reason,
      options: [{ label: APPROVE }, { label: 'Reject' }],
    }
    const reply = await ctx.get('userQuestions')?.ask({ agent, signal, questions: [question] })
    if (!reply) return 'unavailable'
    const { selected, custom } = reply.answers[0] ?? { selected: [] }
    return selected.length === 1 && selected[0] === APPROVE && !custom ? 'approved' : 'rejected'
  } catch (error) {
    const { code } = Object(error)
    if (signal?.aborted || code === 'ASK_CANCELLED') return 'cancelled'
    if (!NOBODY_TO_ASK.includes(code)) noteFailure(ctx, service, error)
    return 'unavailable'
  }
}
