// Puts the core's question to the person, by whichever way the host has.
import { failures, noteFailure } from './failures.js'
import { hidesApprovals } from './host.js'

/** @import { Context, Decision, Execution } from './types.js' */

const APPROVE = 'Approve'
const REJECT = 'Reject'

/** The codes with which a working host says that no person can be reached. */
const NOBODY_TO_ASK = ['NO_PROVIDER', 'DELEGATED_CALLER']

/**
 * The decision that each outcome of the host's approval prompt stands for.
 * @type {Record<string, Decision>}
 */
const DECISIONS = { 'allowed-once': 'approved', rejected: 'rejected', cancelled: 'cancelled' }

/**
 * Asks with the host's approval prompt.
 * @param {Context} ctx
 * @param {Execution} exec
 * @param {string} reason
 * @returns {Promise<Decision>}
 */
async function askAsApproval(ctx, { agent, name, callId, signal }, reason) {
  const approval = ctx.get('approval')
  const outcome = await approval?.request({ agent, toolName: name, callId, reason, signal })
  return DECISIONS[String(outcome)] ?? 'unavailable'
}

/**
 * Asks with a multiple-choice question. Only Approve, chosen alone and with no text of the
 * person's own, counts as an approval.
 * @param {Context} ctx
 * @param {Execution} exec
 * @param {string} reason
 * @returns {Promise<Decision>}
 */
async function askAsQuestion(ctx, { agent, signal }, reason) {
  // The text goes in `question`, which is shown as it is. `detail` would be read as Markdown.
  const question = {
    id: 'odoo-sdd',
    header: 'Odoo SDD',
    question: reason,
    options: [{ label: APPROVE }, { label: REJECT }],
  }
  const reply = await ctx.get('userQuestions')?.ask({ agent, signal, questions: [question] })
  if (!reply) return 'unavailable'

  const answer = reply.answers[0]
  if (!answer) return 'rejected'
  const choseOnlyApprove = answer.selected.length === 1 && answer.selected[0] === APPROVE
  return choseOnlyApprove && !answer.custom ? 'approved' : 'rejected'
}

/**
 * Asks the person to approve what `reason` describes. Where the host would reject an approval
 * without showing it, the person is asked a question instead. A prompt that fails is never an
 * approval.
 * @param {Context} ctx
 * @param {Execution} exec
 * @param {string} reason
 * @returns {Promise<Decision>}
 */
export async function askPerson(ctx, exec, reason) {
  const needsQuestion = hidesApprovals(ctx, exec.agent?.session)
  const service = needsQuestion ? 'userQuestions' : 'approval'
  const ask = needsQuestion ? askAsQuestion : askAsApproval
  failures.delete(service)
  try {
    return await ask(ctx, exec, reason)
  } catch (error) {
    const { code } = Object(error)
    if (exec.signal?.aborted || code === 'ASK_CANCELLED') return 'cancelled'
    if (!NOBODY_TO_ASK.includes(code)) noteFailure(ctx, service, error)
    return 'unavailable'
  }
}
