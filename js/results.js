// Shows the core the result of every tool call: before the model sees it, for redaction, and afterwards, for the log.
import { toJson } from './core.js'
import { attempt, failures, noteFailure } from './failures.js'
import { followGoal } from './goals.js'

/** @import { Context, Execution, NativeCore } from './types.js' */

/**
 * @param {Context} ctx
 * @param {NativeCore} core
 * @param {(exec: Execution) => string} enter
 */
export function watchResults(ctx, core, enter) {
  /** The calls around which the core compares the project's files. @type {WeakSet<Execution>} */
  const watched = new WeakSet()

  /** @type {(exec: Execution, part: unknown) => Promise<any>} Gives null if the part holds no secret. */
  const masked = async (exec, part) =>
    JSON.parse((await core.redact(enter(exec), toJson(part))) ?? 'null')

  ctx.on('tools/post-execute', async (exec, result, next) => {
    const decision = await next()
    const objection =
      watched.has(exec) && (await core.unapprovedEdits(enter(exec), String(exec.callId), exec.name))
    if (objection) {
      // The tool has run, so its answer is not thrown away.
      const answer = decision.feedback ?? decision.content ?? result.content ?? []
      return {
        kind: 'block',
        feedback: [{ type: 'text', text: objection }, ...((await masked(exec, answer)) ?? answer)],
      }
    }
    if (decision.kind !== 'accept') return decision
    // The host renders a replaced value again, so masking it covers the text, the cards and code mode at once.
    const part = result.isError || decision.content ? 'content' : 'value'
    const replacement = await masked(exec, decision[part] ?? result[part])
    return replacement === null ? decision : { ...decision, [part]: replacement }
  })

  // One after another, so that the log's order is the calls' order.
  let logged = Promise.resolve()
  ctx.on('tools/result', (exec, { isError, error }) => {
    const failure = isError || error ? String(error?.message ?? 'failed') : undefined
    const [caller, finished] = [
      enter(exec),
      toJson({
        tool: exec.name,
        callId: String(exec.callId),
        arguments: exec.arguments,
        error: failure,
      }),
    ]
    logged = logged
      .then(() => core.observe(caller, finished))
      .then((wish) =>
        wish
          ? attempt(ctx, 'goals', () => followGoal(ctx, exec.agent, JSON.parse(wish)))
          : undefined,
      )
      .then(
        () => void failures.delete('tools'),
        (error) => noteFailure(ctx, 'tools', error),
      )
  })
  // A call waits for the log of those before it, which may still be writing to the spec's logbook.
  ctx.on('tools/pre-execute', async (exec, next) => {
    await logged
    if (await core.watch(enter(exec), String(exec.callId), exec.name)) watched.add(exec)
    return next()
  })
  ctx.effect(() => () => logged)
}
