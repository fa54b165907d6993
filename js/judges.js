// Starts the core's reviewer and proxy as subagents, and tells the guard which sessions they are.
import { once } from 'node:events'
import { failures, noteFailure } from './failures.js'
import { startSubagent } from './host.js'

/** @import { Brief, Context, Execution, Session, Subagent } from './types.js' */

/** @type {Set<string>} */
const judges = new Set()
/** A subagent runs before the host tells its id. Until then, each child of its parent counts as a judge. */
const starting = new Set()

/**
 * @param {Session | undefined} session
 * @returns {boolean}
 */
export function isJudge(session) {
  const header = session?.header
  if (header?.origin !== 'subagent') return false
  return (
    judges.has(header.id) || [...starting].some(({ parent }) => parent === header.parentSession)
  )
}

/**
 * @param {Context} ctx
 * @param {Execution['agent']} parent
 * @param {AbortSignal} signal
 * @param {Brief} brief
 * @returns {Promise<Subagent>}
 */
async function startJudge(ctx, parent, signal, { role, prompt, schema, provider, model }) {
  const options = model && { agentOptions: { model, ...(provider && { provider }) } }
  const request = {
    parent,
    prompt: [{ type: 'text', text: prompt }],
    outputSchema: schema,
    ...options,
  }
  const start = { parent: parent?.session?.header.id }
  starting.add(start)
  try {
    const judge = await startSubagent(ctx, { label: `Odoo SDD ${role}`, signal }, request)
    judges.add(judge.id)
    failures.delete('subagents')
    return judge
  } catch (error) {
    if (!signal.aborted && ctx.get('subagents')) noteFailure(ctx, 'subagents', error)
    throw error
  } finally {
    starting.delete(start)
  }
}

/**
 * Resolves to the judge's structured answer. The judge ends when `signal` aborts.
 * @param {Context} ctx
 * @param {Execution['agent']} parent
 * @param {AbortSignal} signal
 * @param {Brief} brief
 * @returns {Promise<unknown>}
 */
export async function consult(ctx, parent, signal, brief) {
  const judge = await startJudge(ctx, parent, signal, brief)
  try {
    signal.throwIfAborted()
    const cancelled = once(signal, 'abort').then(() => ({
      structured: undefined,
      stopReason: 'cancelled',
    }))
    const { structured, stopReason } = await Promise.race([judge.result, cancelled])
    if (!structured)
      throw new Error(`the ${brief.role} ended without a structured answer (${stopReason})`)
    return structured
  } finally {
    // A judge that cannot be cleared away has answered all the same.
    await judge.dispose().catch((error) => noteFailure(ctx, 'subagents', error))
  }
}
