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
 * @property {boolean} [asks] Whether the person gets a question, which they approve.
 * @property {(judge: Conversation) => Promise<object>} [judge] Plays the reviewer that the plugin
 *   starts.
 */

// Longer than the plugin waits for an install, so that its own message comes first.
const TIMEOUT_MS = 330_000
const POLL_MS = 2000

/** The arguments that would only clutter the line that announces a call. */
const UNSHOWN_ARGUMENTS = ['spec_id', 'postcondition', 'batch', 'columns']

/**
 * Makes the model's calls and narrates them. Each call says what it expects, and anything else ends
 * the demo, so what is printed is what really happened.
 */
export class Agent {
  #conversation
  #narrator

  /**
   * @param {Conversation} conversation
   * @param {Narrator} narrator
   */
  constructor(conversation, narrator) {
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
    const result = await this.#narrator.wait(() =>
      send({ answer: approve, judge: plan?.judge, timeoutMs: TIMEOUT_MS }),
    )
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

    const expectedPrompts = plan?.asks ? 1 : 0
    if (result.prompts.length !== expectedPrompts) {
      throw unexpected(`asked ${result.prompts.length} times, not ${expectedPrompts}`)
    }
    return result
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
