import { randomUUID } from 'node:crypto'
import { Inbox } from '../inbox.mjs'
import { Conversation } from './conversation.mjs'

const BOOT_TIMEOUT_MS = 120_000

/** Routes what the model and the test plugins receive to the conversation that it belongs to. */
export class Router {
  /** Model requests, tool results and ends of turns. */
  inbox = new Inbox()
  unexpectedPrompts = []
  #conversations = new Map()
  /** Each session's id, to the strings that its model received. */
  #sent = new Map()

  fromModel(request) {
    this.#record(request)
    this.inbox.put({ type: 'request', ...request })
  }

  async fromHost(message, reply) {
    if (message.type !== 'prompt') return this.inbox.put(message)

    const { id, sessionId, prompt } = message
    const answer = await this.#conversations.get(sessionId)?.answer(prompt)
    if (answer === undefined) this.unexpectedPrompts.push(prompt)
    if (answer !== 'none') reply({ id, answer: answer ?? 'reject' })
  }

  /**
   * Has `open(text)` start a session, and gives its conversation. The host does not tell a headless
   * session's id, or a subagent's, so the first message carries a tag by which its model request is
   * known.
   */
  async connect(project, firstMessage, open) {
    const tag = randomUUID()
    const controls = await open(`${firstMessage} (${tag})`)
    const isFirstRequest = ({ type, sessionId, body }) =>
      type === 'request' &&
      !this.#conversations.has(sessionId) &&
      JSON.stringify(body.messages).includes(tag)
    const request = await this.inbox.take(isFirstRequest, {
      what: 'a new session',
      timeoutMs: BOOT_TIMEOUT_MS,
    })
    return this.adopt(project, request, controls)
  }

  /** Whether it is the first request of a subagent that must give a structured answer. */
  isFromNewJudge({ type, sessionId, body }) {
    if (type !== 'request' || this.#conversations.has(sessionId)) return false
    return JSON.stringify([body.system, body.messages]).includes('structured_output')
  }

  adopt(project, request, controls) {
    const conversation = new Conversation({ router: this, project, request, controls })
    this.#conversations.set(request.sessionId, conversation)
    return conversation
  }

  /** All the text that the model has received, in one session or in all, each piece once. */
  everythingSent(sessionId) {
    const sessions = sessionId ? [this.#sent.get(sessionId)] : [...this.#sent.values()]
    return sessions.flatMap((pieces) => [...pieces]).join('\n')
  }

  // It keeps strings and not JSON, so that a search finds a secret even if that holds a quote.
  #record({ sessionId, body }) {
    const pieces = this.#sent.get(sessionId) ?? new Set()
    for (const text of strings(body)) pieces.add(text)
    this.#sent.set(sessionId, pieces)
  }
}

function* strings(value) {
  if (typeof value === 'string') {
    yield value
  } else if (value && typeof value === 'object') {
    for (const inner of Object.values(value)) yield* strings(inner)
  }
}
