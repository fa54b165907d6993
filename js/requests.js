// Finds the person's own words in a session's log, for the proxy that decides in their place.
import { eventsOf } from './host.js'

/** @import { Block, Context, Requests, Session, SessionEvent } from './types.js' */

const QUESTION_TOOL = 'ask_user_question'

/**
 * @param {Block[]} [blocks]
 * @returns {string[]}
 */
const textsOf = (blocks = []) => blocks.flatMap(({ text }) => text ?? [])

/**
 * @param {SessionEvent} event
 * @returns {string[]}
 */
function typedIn({ type, data }) {
  if (data.source?.kind !== 'user') return []
  if (type === 'user/message') return textsOf(data.content)
  // A request can also be given as the host's goal.
  if (type === 'command/run' && data.name === 'goal' && data.args?.trim())
    return [`/goal ${data.args.trim()}`]
  return []
}

/**
 * What the event holds as the answer to one call of the question tool.
 * @param {SessionEvent} event
 * @param {string | undefined} callId
 * @returns {string[]}
 */
function answerIn({ type, data }, callId) {
  // An answer that came after the call had stopped waiting.
  if (type === 'user/message' && data.source?.callId === callId) return textsOf(data.content)
  if (type !== 'tool/result' || !data.message) return []
  // On DSH 0.1 a result is a block of a message. Later it is the message itself.
  const result = [data.message, ...data.message.content].find((part) => part.toolCallId === callId)
  return result && !result.isError ? textsOf(result.content) : []
}

/**
 * @param {readonly SessionEvent[]} events
 * @returns {Requests['interview']}
 */
function interviewIn(events) {
  const interview = []
  for (const { type, data } of events) {
    if (data.name !== QUESTION_TOOL) continue
    if (type === 'tool/call') {
      interview.push({
        asked: String(data.arguments),
        answered: events.flatMap((event) => answerIn(event, data.callId)),
      })
    } else if (type === 'tool/ptc-dispatch' || type === 'tool/code-dispatch') {
      // In code mode one event holds the call and its result.
      interview.push({
        asked: JSON.stringify(data.arguments),
        answered: data.isError ? [] : textsOf(data.content),
      })
    }
  }
  return interview
}

/**
 * Rejects if the host does not show the session's log.
 * @param {Context} ctx
 * @param {Session | undefined} session
 * @returns {Promise<Requests>}
 */
export async function requestsIn(ctx, session) {
  if (!session) throw new Error('this call belongs to no conversation')
  const events = await eventsOf(ctx, session)
  return { typed: events.flatMap(typedIn), interview: interviewIn(events) }
}
