// @ts-check
// The scripted model's side of a conversation.
import { setTimeout as sleep } from 'node:timers/promises'
import { say } from './narrator.mjs'

/** @import { Conversation, Prompt, Result } from '../tests/support/host/conversation.mjs' */
/** @import { Narrator } from './narrator.mjs' */

/**
 * @typedef {object} Plan
 * @property {RegExp} expect Must match what the model is told. The lines that it touches are
 *   printed.
 * @property {number} [asks] How many questions the person gets, and approves.
 * @property {(judge: Conversation) => Promise<object>} [judge] Plays the reviewer that the plugin
 *   starts.
 */

// Longer than the plugin waits for an install, so that its own message comes first.
const TIMEOUT_MS = 330_000
const TIMEOUT_FOR_READER_MS = 24 * 60 * 60 * 1000
const POLL_MS = 2000

/** The arguments that would only clutter the line that announces a call. */
const UNSHOWN_ARGUMENTS = ['spec_id', 'postcondition', 'batch', 'columns', 'detail', 'acceptance']

const REJECTED = /NOT APPROVED: the person said no/

/**
 * Makes the model's calls and narrates them. Each call says what it expects, and anything else ends
 * the demo, so what is printed is what really happened.
 */
export class Agent {
  #conversation
  #narrator
  #person

  /**
   * @param {Conversation} conversation
   * @param {Narrator} narrator
   * @param {'scripted' | 'reader'} person The reader answers in the browser.
   */
  constructor(conversation, narrator, person) {
    this.#person = person
    this.#conversation = conversation
    this.#narrator = narrator
  }

  /**
   * @param {string} tool
   * @param {Record<string, unknown>} args
   * @param {Plan} plan
   */
  call(tool, args, plan) {
    const action = describeCall(tool, args)
    return this.#act(action, plan, async (options) => {
      const result = await this.#conversation.call(tool, args, options)
      return this.#followJob(result, plan)
    })
  }

  /**
   * A long call goes on as a job. Its output is read until it has what the plan expects.
   * @param {Result} result
   * @param {Plan} plan
   * @returns {Promise<Result>}
   */
  async #followJob(result, plan) {
    const job_id = /Read job (\S+) /.exec(result.text)?.[1]
    if (!job_id) return result
    const expected = new RegExp(plan.expect.source, 'm')
    const deadline = Date.now() + TIMEOUT_MS
    let text = ''
    while (!expected.test(text) && Date.now() < deadline) {
      await sleep(POLL_MS)
      text += `${(await this.#conversation.call('job_output', { job_id })).text}\n`
    }
    return { ...result, text }
  }

  /**
   * @param {string} path
   * @param {string} content
   * @param {Plan} [denial] For a write that the guard is to refuse.
   */
  write(path, content, denial) {
    return this.#act(`write ${path}`, denial, (options) =>
      this.#conversation.write(path, content, options),
    )
  }

  /**
   * @param {string} path
   * @param {string} from
   * @param {string} to
   */
  edit(path, from, to) {
    const action = `edit ${path}: ${from} becomes ${to}`
    return this.#act(action, undefined, (options) =>
      this.#conversation.edit(path, from, to, options),
    )
  }

  /**
   * @param {string} action
   * @param {Plan | undefined} plan Without one, the call has only to succeed.
   * @param {(options: { answer: typeof approve, judge: Plan['judge'], timeoutMs: number }) => Promise<Result>} send
   * @returns {Promise<Result>}
   */
  async #act(action, plan, send) {
    say('agent', action)
    const asksReader = this.#person === 'reader' && Boolean(plan?.asks)
    const timeoutMs = asksReader ? TIMEOUT_FOR_READER_MS : TIMEOUT_MS
    const sent = () => send({ answer: approve, judge: plan?.judge, timeoutMs })
    const result = await (asksReader ? this.#askReader(sent) : this.#narrator.wait(sent))
    /** @param {string} how */
    const unexpected = (how) =>
      new Error(`"${action}" ${how}. The model was told:\n\n${result.text}`)

    if (plan) {
      const wholeLines = new RegExp(`^.*(?:${plan.expect.source}).*$`, 'm')
      const match = wholeLines.exec(result.text)
      if (!match) throw unexpected(`should have given ${plan.expect}`)
      say('plugin', match[0])
    } else if (result.isError) {
      throw unexpected('failed')
    }

    const expectedPrompts = this.#person === 'scripted' ? (plan?.asks ?? 0) : 0
    if (result.prompts.length !== expectedPrompts) {
      throw unexpected(`asked ${result.prompts.length} times, not ${expectedPrompts}`)
    }
    return result
  }

  /**
   * A script cannot follow a no, so it asks again.
   * @param {() => Promise<Result>} send
   */
  async #askReader(send) {
    say('you', 'answer in the browser')
    let result = await this.#narrator.untilInterrupted(send())
    while (REJECTED.test(result.text)) {
      say('you', 'said no. A real model would ask what you want, and this script asks again.')
      result = await this.#narrator.untilInterrupted(send())
    }
    return result
  }

  /** @param {string} text The model's last message. */
  endTurn(text) {
    return this.#narrator.wait(() => this.#conversation.endTurn(text))
  }
}

/**
 * A call on one line, such as `sdd_phase operation=init mode=create`.
 * @param {string} tool
 * @param {Record<string, unknown>} args
 */
function describeCall(tool, args) {
  const words = [tool]
  for (const [key, value] of Object.entries(args)) {
    if (UNSHOWN_ARGUMENTS.includes(key)) continue
    const needsQuotes = /\s/.test(String(value))
    words.push(`${key}=${needsQuotes ? JSON.stringify(value) : value}`)
  }
  return words.join(' ')
}

/**
 * @param {Prompt} prompt
 * @returns {'approve'}
 */
function approve({ text }) {
  say('question', text)
  say('person', 'Approve')
  return 'approve'
}
