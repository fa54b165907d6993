// Starts the core's reviewer and proxy as subagents. Both are called judges, and the guard is told
// which sessions are theirs.
import { once } from 'node:events'
import { failures, noteFailure } from './failures.js'
import { startSubagent } from './host.js'

/** @import { Brief, Context, Execution, Session, Subagent } from './types.js' */

/**
 * The ids of the judges' sessions.
 * @type {Set<string>}
 */
const judgeIds = new Set()

/**
 * The judges that are being started. A subagent runs before the host tells its id, so until then
 * each child of its parent counts as a judge.
 * @type {Set<{ parentId: string | undefined }>}
 */
const starting = new Set()

/**
 * @param {Session | undefined} session
 * @returns {boolean}
 */
export function isJudge(session) {
  const header = session?.header
  if (header?.origin !== 'subagent') return false
  if (judgeIds.has(header.id)) return true
  return [...starting].some(({ parentId }) => parentId === header.parentSession)
}

/**
 * The core's brief as the host's request for a subagent.
 * @param {Execution['agent']} parent
 * @param {Brief} brief
 * @returns {object}
 */
function subagentRequest(parent, { prompt, schema, provider, model }) {
  const request = { parent, prompt: [{ type: 'text', text: prompt }], outputSchema: schema }
  if (!model) return request
  const agentOptions = provider ? { model, provider } : { model }
  return { ...request, agentOptions }
}

/**
 * @param {Context} ctx
 * @param {Execution['agent']} parent
 * @param {AbortSignal} signal
 * @param {Brief} brief
 * @returns {Promise<Subagent>}
 */
async function startJudge(ctx, parent, signal, brief) {
  const label = `Odoo SDD ${brief.role}`
  const request = subagentRequest(parent, brief)
  const start = { parentId: parent?.session?.header.id }
  starting.add(start)
  try {
    const judge = await startSubagent(ctx, { label, signal }, request)
    judgeIds.add(judge.id)
    failures.delete('subagents')
    return judge
  } catch (error) {
    // Neither a cancelled start nor a host without subagents is a failure of the service.
    if (!signal.aborted && ctx.get('subagents')) noteFailure(ctx, 'subagents', error)
    throw error
  } finally {
    starting.delete(start)
  }
}

/**
 * Starts a judge, and resolves to its structured answer. The judge is disposed of when it has
 * answered or when `signal` aborts.
 * @param {Context} ctx
 * @param {Execution['agent']} parent
 * @param {AbortSignal} signal
 * @param {Brief} brief
 * @returns {Promise<unknown>}
 */
export async function askJudge(ctx, parent, signal, brief) {
  const judge = await startJudge(ctx, parent, signal, brief)
  try {
    signal.throwIfAborted()
    const cancelled = once(signal, 'abort').then(() => ({
      structured: undefined,
      stopReason: 'cancelled',
    }))
    const { structured, stopReason } = await Promise.race([judge.result, cancelled])
    if (!structured) {
      throw new Error(`the ${brief.role} ended without a structured answer (${stopReason})`)
    }
    return structured
  } finally {
    // The answer stands even if the host fails to dispose of the judge.
    await judge.dispose().catch((error) => noteFailure(ctx, 'subagents', error))
  }
}
