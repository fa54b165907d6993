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
 * What the person typed, if the event holds any of it.
 * @param {SessionEvent} event
 * @returns {string[]}
 */
function typedIn({ type, data }) {
  if (data.source?.kind !== 'user') return []
  if (type === 'user/message') return textsOf(data.content)
  // A request can also be given as the host's goal.
  if (type === 'command/run' && data.name === 'goal') {
    const goal = data.args?.trim()
    if (goal) return [`/goal ${goal}`]
  }
  return []
}

/**
 * What the event holds as the answer to one call of the question tool.
 * @param {SessionEvent} event
 * @param {string | undefined} callId
 * @returns {string[]}
 */
function answerIn({ type, data }, callId) {
  // An answer that comes after the call has stopped waiting is logged as a message.
  if (type === 'user/message' && data.source?.callId === callId) return textsOf(data.content)
  if (type !== 'tool/result' || !data.message) return []
  // On DSH 0.1 a result is a block of a message. Later it is the message itself.
  const candidates = [data.message, ...data.message.content]
  const result = candidates.find((candidate) => candidate.toolCallId === callId)
  if (!result || result.isError) return []
  return textsOf(result.content)
}

/**
 * Each question that the model put to the person, with the person's answers.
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
 * What the person typed and answered in a session. Rejects if the host does not show its log.
 * @param {Context} ctx
 * @param {Session | undefined} session
 * @returns {Promise<Requests>}
 */
export async function requestsIn(ctx, session) {
  if (!session) throw new Error('this call belongs to no conversation')
  const events = await eventsOf(ctx, session)
  return { typed: events.flatMap(typedIn), interview: interviewIn(events) }
}
