// Starts the core's reviewer and proxy as subagents, and tells the guard which sessions they are.
import { toJson } from './core.js'
import { startSubagent } from './host.js'

/** @import { Brief, Context, Execution, Session } from './types.js' */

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
  return judges.has(header.id) || [...starting].some(({ parent }) => parent === header.parentSession)
}

/**
 * @param {Session | undefined} session
 * @returns {string[]}
 */
function typedByPerson(session) {
  const messages = (session?.events ?? []).filter(({ type, data }) => type === 'user/message' && data.source?.kind === 'user')
  return messages.flatMap(({ data }) => data.content ?? []).flatMap(({ text }) => text ?? [])
}

/**
 * Each of the agent's questions, with what the person answered.
 * @param {Session | undefined} session
 * @returns {{ asked?: string, answered: string[] }[]}
 */
function answeredByPerson(session) {
  const events = session?.events ?? []
  const calls = events.filter(({ type, data }) => type === 'tool/call' && data.name === 'ask_user_question')
  const results = events.flatMap(({ type, data }) => (type === 'tool/result' && data.message?.content) || [])
  return calls.map(({ data }) => {
    const result = results.find(({ toolCallId, isError }) => toolCallId === data.callId && !isError)
    return { asked: data.arguments, answered: (result?.content ?? []).flatMap(({ text }) => text ?? []) }
  })
}

/**
 * Never rejects. Resolves to JSON with the `structured` answer, or with the `failure`.
 * @param {Context} ctx
 * @param {Execution['agent']} parent
 * @param {AbortSignal} signal
 * @param {Brief} brief
 * @param {(json: string) => Promise<string | null>} redact
 * @returns {Promise<string>}
 */
export async function consult(ctx, parent, signal, { role, prompt, schema, requestsHeading, provider, model }, redact) {
  const start = { parent: parent?.session?.header.id }
  try {
    const said = requestsHeading && toJson({ typed: typedByPerson(parent?.session), interview: answeredByPerson(parent?.session) })
    const text = said ? `${prompt}\n${requestsHeading}\n${(await redact(said)) ?? said}` : prompt
    const options = model && { agentOptions: { model, ...(provider && { provider }) } }
    const request = { parent, prompt: [{ type: 'text', text }], outputSchema: schema, ...options }
    starting.add(start)
    const child = await startSubagent(ctx, { label: `Odoo SDD ${role}`, signal }, request)
    judges.add(child.id)
    starting.delete(start)
    const { structured, stopReason } = await child.result.finally(() => child.dispose())
    return toJson(structured ? { structured } : { failure: `the ${role} ended without a structured answer (${stopReason})` })
  } catch (error) {
    return toJson({ failure: String(Object(error).message) })
  } finally {
    starting.delete(start)
  }
}
