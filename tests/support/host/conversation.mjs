import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

const STEP_TIMEOUT_MS = Number(process.env.TEST_STEP_SECONDS || 180) * 1000

/**
 * What the person does with a prompt. 'none' leaves it open. Only a question can be skipped,
 * answered with another option (`choose`) or answered in words (`type`); to an approval those are
 * rejections.
 * @typedef {'approve' | 'reject' | 'none' | 'skip' | { choose: string } | { type: string }} Answer
 *
 * @typedef {{ kind: 'approval' | 'question', text: string, options?: string[] }} Prompt
 *
 * @typedef {object} StepOptions
 * @property {Answer | ((prompt: Prompt) => Answer | Promise<Answer>)} [answer] For each prompt of
 *   this step.
 * @property {(judge: Conversation) => any} [judge] Plays a reviewer or proxy that the plugin
 *   starts. Gives its structured answer, or a string to end with plain text.
 * @property {number} [timeoutMs]
 *
 * @typedef {object} Result
 * @property {string} text What the model was sent.
 * @property {any} value The structured result.
 * @property {boolean} isError
 * @property {Prompt[]} prompts
 */

/** The call by which a subagent gives its answer. In code mode it must run a program to do so. */
function structuredOutputCall(tools, answer) {
  const isOffered = tools.some(({ name }) => name === 'structured_output')
  if (isOffered) return { name: 'structured_output', args: answer }
  const code = `return await tools.structured_output(${JSON.stringify(answer)})`
  return { name: 'run_code', args: { code, description: 'Answer' } }
}

/**
 * One session of the host. The test plays its model, a step at a time, and its person. Between
 * steps the host waits for the model's reply, so nothing happens that the test did not ask for.
 */
export class Conversation {
  #router
  #controls
  /** The model request that waits for the next step. */
  #request
  /** The step that the host is carrying out, if any. */
  #step

  constructor({ router, project, request, controls }) {
    this.id = request.sessionId
    this.project = project
    this.#router = router
    this.#controls = controls
    this.#request = request
  }

  /** The tool definitions that the model is offered: `{ name, description, parameters }`. */
  get tools() {
    return this.#request.tools()
  }

  /** The request that waits for the next step: its `model` and `messages`. */
  get request() {
    return this.#request.body
  }

  /** Resolves when the host gives up the request that waits, and rejects if it does not. */
  abandoned() {
    const late = sleep(STEP_TIMEOUT_MS, undefined, { ref: false }).then(() =>
      assert.fail('the host still waits for this model'),
    )
    return Promise.race([this.#request.closed, late])
  }

  everythingSent() {
    return this.#router.everythingSent(this.id)
  }

  /** @type {(name: string, args?: object, options?: StepOptions) => Promise<Result>} */
  async call(name, args = {}, options = {}) {
    const [result] = await this.callTogether([[name, args]], options)
    return result
  }

  /** Makes several calls, each `[name, args]`, in one step of the model. */
  async callTogether(pairs, { answer, judge, timeoutMs = STEP_TIMEOUT_MS } = {}) {
    if (this.#step) throw new Error('this conversation has a call in flight: await it first')
    const calls = pairs.map(([name, args]) => ({ id: `call_${randomUUID()}`, name, args }))
    const names = calls.map(({ name }) => name)
    const wait = { what: `the result of ${names.join(', ')}`, timeoutMs }
    const step = { answer, judge, prompts: [] }
    this.#step = step
    try {
      this.#request.callTools(calls)
      await this.#nextRequest(wait)
      const results = await Promise.all(calls.map(({ id }) => this.#resultOf(id, wait)))
      if (step.failure) throw step.failure
      return results.map((result) => ({ ...result, prompts: step.prompts }))
    } finally {
      this.#step = undefined
    }
  }

  read(path, options) {
    return this.call('read', { file_path: path }, options)
  }

  async write(path, content, options) {
    await this.#readIfThere(path)
    return this.call('write', { file_path: path, content }, options)
  }

  async edit(path, from, to, options) {
    await this.#readIfThere(path)
    return this.call('edit', { file_path: path, old_string: from, new_string: to }, options)
  }

  bash(command, options) {
    return this.call('bash', { command, description: 'Run a command' }, options)
  }

  /**
   * In code mode, runs a program such as `return await tools.sdd_phase({ operation: 'status' })`.
   */
  runCode(code, options) {
    return this.call('run_code', { code, description: 'Run a program' }, options)
  }

  /** Delegates to a subagent, which `play(child)` drives. Gives what `play` returns. */
  async subagent(play) {
    let delegation
    const child = await this.#router.connect(this.project, 'Do your part.', (prompt) => {
      delegation = this.call('subagent', { description: 'Delegate a part', prompt })
      // It is awaited below. Until then, a failure must not count as unhandled.
      delegation.catch(() => {})
    })
    try {
      return await play(child)
    } finally {
      child.#request.say('Done.')
      await delegation
    }
  }

  /** Ends the turn with a message to the person. No call can follow. */
  async endTurn(text) {
    this.#request.say(text)
    await this.#take('turn-end', 'the end of the turn')
  }

  /** Ends the turn, and waits for the host to start the next one by itself. */
  async yieldToGoal() {
    await this.endTurn('That is all for now.')
    this.#request = await this.#take('request', 'a goal round')
  }

  /** The next state that the host's goal for this conversation takes. */
  async nextGoal() {
    const { goal } = await this.#take('goal', 'a change of the goal')
    return goal
  }

  #take(wanted, what) {
    return this.#router.inbox.take(
      ({ type, sessionId }) => sessionId === this.id && type === wanted,
      { what, timeoutMs: STEP_TIMEOUT_MS },
    )
  }

  async #playJudge(request) {
    const judge = this.#router.adopt(this.project, request)
    const answer = await this.#step.judge(judge)
    if (typeof answer === 'string') return judge.#request.say(answer)
    const call = structuredOutputCall(judge.tools, answer)
    judge.#request.callTools([{ id: `call_${randomUUID()}`, ...call }])
  }

  /**
   * Presses Stop. The call in flight then resolves with what the model is told on its next turn.
   */
  async cancel() {
    if (!this.#controls) {
      throw new Error('only a main conversation of the web profile can be cancelled')
    }
    if (!this.#step) throw new Error('no call is in flight')
    await this.#controls.cancel()
  }

  /** For the router: the person's answer to a prompt, or undefined if the test expected none. */
  async answer(prompt) {
    const step = this.#step
    step?.prompts.push(prompt)
    try {
      return typeof step?.answer === 'function' ? await step.answer(prompt) : step?.answer
    } catch (error) {
      // An assertion inside the callback fails the call that it belongs to.
      step.failure = error
      return 'reject'
    }
  }

  // The host refuses to change a file that this conversation has not read.
  async #readIfThere(path) {
    if (existsSync(resolve(this.project, path))) await this.read(path)
  }

  /** Waits until the host asks the model for its next step, and plays any judge on the way. */
  async #nextRequest(wait) {
    const isOwn = (item, types) => item.sessionId === this.id && types.includes(item.type)
    const isFromJudge = (item) => this.#step.judge && this.#router.isFromNewJudge(item)
    const take = (...types) =>
      this.#router.inbox.take((item) => isOwn(item, types) || isFromJudge(item), wait)

    const next = await take('request', 'turn-end')
    if (next.sessionId !== this.id) {
      await this.#playJudge(next)
      return this.#nextRequest(wait)
    }
    if (next.type === 'request') {
      this.#request = next
      return
    }
    // The model reads the results of a cancelled turn only when the person speaks again.
    if (!this.#controls || next.reason.kind === 'error') {
      throw new Error(`the turn ended: ${JSON.stringify(next.reason)}`)
    }
    await this.#controls.prompt('Go on.')
    this.#request = await take('request')
  }

  async #resultOf(id, wait) {
    const { isError, value } = await this.#router.inbox.take(({ callId }) => callId === id, wait)
    return { text: this.#request.resultOf(id), value, isError }
  }
}
