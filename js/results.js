// Shows the core the result of every tool call: before the model sees it, for redaction, and
// afterwards, for the audit log.
import { toJson } from './core.js'
import { attempt, failures, noteFailure } from './failures.js'
import { updateGoal } from './goals.js'

/** @import { Context, DescribeCaller, Execution, NativeCore, PostDecision, Result } from './types.js' */

/**
 * Follows every tool call in the host, whichever plugin the tool belongs to. Results are logged in
 * the order in which they come, and a call starts only when the earlier ones are logged.
 */
class ResultWatcher {
  #ctx
  #core
  #describeCaller

  /**
   * The calls around which the core compares the project's files.
   * @type {WeakSet<Execution>}
   */
  #watchedCalls = new WeakSet()

  /** Resolves when every result so far is logged. */
  logged = Promise.resolve()

  /**
   * @param {Context} ctx
   * @param {NativeCore} core
   * @param {DescribeCaller} describeCaller
   */
  constructor(ctx, core, describeCaller) {
    this.#ctx = ctx
    this.#core = core
    this.#describeCaller = describeCaller
  }

  /**
   * Lets the core note the state of the project's files, if it wants to compare them afterwards.
   * @param {Execution} exec
   */
  async beforeCall(exec) {
    // The logging of an earlier call may still be writing to the spec's logbook.
    await this.logged
    const caller = this.#describeCaller(exec)
    const isWatched = await this.#core.watch(caller, String(exec.callId), exec.name)
    if (isWatched) this.#watchedCalls.add(exec)
  }

  /**
   * Decides what the model sees of a result: an objection if the call made edits that nobody
   * approved, and in any case no secret.
   * @param {Execution} exec
   * @param {Result} result
   * @param {PostDecision} decision What the host and the other plugins have decided.
   * @returns {Promise<PostDecision>}
   */
  async afterCall(exec, result, decision) {
    if (this.#watchedCalls.has(exec)) {
      const caller = this.#describeCaller(exec)
      const objection = await this.#core.unapprovedEdits(caller, String(exec.callId), exec.name)
      if (objection) return this.#block(exec, result, decision, objection)
    }
    if (decision.kind !== 'accept') return decision

    // The host renders a replaced value again, so redacting the value covers the text, the cards
    // and code mode at once.
    const part = result.isError || decision.content ? 'content' : 'value'
    const redacted = await this.#redact(exec, decision[part] ?? result[part])
    if (redacted === null) return decision
    return { ...decision, [part]: redacted }
  }

  /**
   * Queues a result for the audit log.
   * @param {Execution} exec
   * @param {Result} result
   */
  log(exec, { isError, error }) {
    const hasFailed = isError || error
    const caller = this.#describeCaller(exec)
    const finishedCall = toJson({
      tool: exec.name,
      callId: String(exec.callId),
      arguments: exec.arguments,
      error: hasFailed ? String(error?.message ?? 'failed') : undefined,
    })
    this.logged = this.logged.then(() => this.#observe(exec, caller, finishedCall))
  }

  /**
   * The tool has already run, so its answer follows the objection instead of being thrown away.
   * @param {Execution} exec
   * @param {Result} result
   * @param {PostDecision} decision
   * @param {string} objection
   * @returns {Promise<PostDecision>}
   */
  async #block(exec, result, decision, objection) {
    const answer = decision.feedback ?? decision.content ?? result.content ?? []
    const redacted = await this.#redact(exec, answer)
    const shown = redacted ?? answer
    return { kind: 'block', feedback: [{ type: 'text', text: objection }, ...shown] }
  }

  /**
   * @param {Execution} exec
   * @param {unknown} part
   * @returns {Promise<any>} The part without its secrets, or null if it holds none.
   */
  async #redact(exec, part) {
    const json = await this.#core.redact(this.#describeCaller(exec), toJson(part))
    return JSON.parse(json ?? 'null')
  }

  /**
   * Has the core log a call, and changes the host's goal if the core asks for that. It notes a
   * failure instead of rejecting, because every later call waits for it.
   * @param {Execution} exec
   * @param {string} caller
   * @param {string} finishedCall
   */
  async #observe(exec, caller, finishedCall) {
    const ctx = this.#ctx
    try {
      const goalRequest = await this.#core.observe(caller, finishedCall)
      if (goalRequest) {
        attempt(ctx, 'goals', () => updateGoal(ctx, exec.agent, JSON.parse(goalRequest)))
      }
      failures.delete('tools')
    } catch (error) {
      noteFailure(ctx, 'tools', error)
    }
  }
}

/**
 * @param {Context} ctx
 * @param {NativeCore} core
 * @param {DescribeCaller} describeCaller
 */
export function watchResults(ctx, core, describeCaller) {
  const watcher = new ResultWatcher(ctx, core, describeCaller)
  ctx.on('tools/post-execute', async (exec, result, next) => {
    const decision = await next()
    return watcher.afterCall(exec, result, decision)
  })
  ctx.on('tools/result', (exec, result) => watcher.log(exec, result))
  ctx.on('tools/pre-execute', async (exec, next) => {
    await watcher.beforeCall(exec)
    return next()
  })

  // The host calls this when it unloads the plugin.
  const finishLogging = () => watcher.logged
  ctx.effect(() => finishLogging)
}
