// Registers the core's tools with the host, and runs their calls.
import { defineTool } from '@deepseek-ai/dsh-tools'
import { askPerson } from './approval.js'
import { callback } from './callbacks.js'
import { Cancellation, Core, toJson } from './core.js'
import { callOrJob } from './jobs.js'
import { askJudge } from './judges.js'
import { hostLanguage } from './language.js'
import { requestsIn } from './requests.js'
import { tryFeatures } from './trials.js'

/** @import { Callbacks, Context, Definition, DescribeCaller, Execution, NativeCore } from './types.js' */

/** The session's log keeps what a card shows, so a larger result is shown as its text. */
const MAX_CARD_CHARS = 200_000

/**
 * @param {Context} ctx
 * @param {NativeCore} core
 * @param {Definition[]} definitions
 * @param {DescribeCaller} describeCaller
 */
export function registerTools(ctx, core, definitions, describeCaller) {
  for (const { output: schema, ...definition } of definitions) {
    const { name } = definition
    const tool = defineTool({
      ...definition,
      output: {
        schema,
        render: (_args, value) => [{ type: 'text', text: Core.text(name, toJson(value)) }],
        presentationMeta: (_args, value) => (fitsOnCard(value) ? value : null),
      },
      execute: (args, exec) => runTool(ctx, core, describeCaller, { name, args, exec }),
    })
    ctx.tools.register(tool)
  }
}

/** @param {unknown} result */
function fitsOnCard(result) {
  return toJson(result).length <= MAX_CARD_CHARS
}

/**
 * What the core may ask of the host during one call. A prompt or a subagent that is still open is
 * withdrawn when the host cancels the call, or when `ended` aborts.
 * @param {Context} ctx
 * @param {Execution} exec
 * @param {AbortSignal} ended
 * @returns {Callbacks}
 */
function hostCallbacks(ctx, exec, ended) {
  const signals = [ended]
  if (exec.signal) signals.push(exec.signal)
  const signal = AbortSignal.any(signals)
  return {
    approve: callback((reason) => askPerson(ctx, { ...exec, signal }, reason)),
    language: callback(() => hostLanguage(ctx)),
    delegate: callback((brief) => askJudge(ctx, exec.agent, signal, brief)),
    requests: callback(() => requestsIn(ctx, exec.agent?.session)),
    tryFeatures: callback(() => tryFeatures(ctx, exec.agent)),
  }
}

/**
 * Runs one call in the core, and resolves to its result. A call that goes on as a job resolves
 * early, and from then on only the job can cancel it.
 * @param {Context} ctx
 * @param {NativeCore} core
 * @param {DescribeCaller} describeCaller
 * @param {{ name: string, args: unknown, exec: Execution }} call
 * @returns {Promise<unknown>}
 */
async function runTool(ctx, core, describeCaller, { name, args, exec }) {
  /** @param {string} result */
  const textOf = (result) => Core.text(name, result)

  const cancellation = new Cancellation()
  const cancel = () => cancellation.fire()
  if (exec.signal?.aborted) cancel()
  exec.signal?.addEventListener('abort', cancel)

  try {
    // The core may stop waiting for a prompt, which must then not outlive the call.
    const ended = new AbortController()
    const commonCallbacks = hostCallbacks(ctx, exec, ended.signal)
    const result = await callOrJob(ctx, exec, {
      start(progress, detach) {
        const caller = describeCaller(exec)
        const callId = String(exec.callId)
        const callbacks = { ...commonCallbacks, progress, detach: callback(detach) }
        const running = core.call(caller, callId, name, toJson(args), callbacks, cancellation)
        return running.finally(() => ended.abort())
      },
      textOf,
      cancel,
    })
    // The host replaces a cancelled call's result, but not its error. The model must learn what was
    // done by then.
    if (exec.signal?.aborted) throw new Error(`The call was cancelled. ${textOf(result)}`)
    return JSON.parse(result)
  } finally {
    exec.signal?.removeEventListener('abort', cancel)
  }
}
