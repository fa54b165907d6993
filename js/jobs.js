// A long call goes on as a host job, when the core asks for that.
import { reasonOf } from './failures.js'

/** @import { Agent, Context, Execution, JobHandle, JobRequest, Jobs, Work } from './types.js' */

const TRIAL_MS = 5000
const TRIAL_PROGRESS = 'The job has started.'
const TRIAL_RESULT = 'The job has ended.'

/**
 * DSH 0.1 knows a job's owner by its agent. The later service, which has an event stream, knows it
 * by its session.
 * @param {Jobs} jobs
 * @param {Agent | undefined} agent
 */
function ownerOf(jobs, agent) {
  return jobs.events ? agent?.id : agent
}

/**
 * A job's lines of progress. DSH 0.1 fetches them with `take`, and later hosts are handed each
 * line. Lines that come before the job starts are kept, so none is lost and none is shown twice.
 */
class Output {
  #unread = ''
  /** @type {JobHandle | undefined} */
  #job

  /** @param {string} line */
  add(line) {
    this.#unread += `${line}\n`
    if (!this.#job) return
    this.#job.append(this.take())
    this.#job.updateProgress(line)
  }

  /** @param {JobHandle} job */
  sendTo(job) {
    this.#job = job
    job.append(this.take())
  }

  take() {
    const unread = this.#unread
    this.#unread = ''
    return unread
  }
}

/**
 * Shows work that is already running to the host as a job.
 * @param {Jobs} jobs
 * @param {Agent | undefined} agent
 * @param {Output} output
 * @param {Work} work
 * @returns {string} The job's id.
 */
function startJob(jobs, agent, output, { label, text, cancel }) {
  let isKilled = false

  /** @param {JobHandle} [job] DSH 0.1 gives none. */
  function run(job) {
    if (job) output.sendTo(job)

    /** @type {(ending: 'completed' | 'failed', result: string) => object} */
    const end = (ending, result) => {
      const status = isKilled ? 'killed' : ending
      if (job) return { status, result }
      // DSH 0.1 reads the result as the end of the job's output.
      output.add(result)
      return { status, output: result }
    }

    return {
      cancel() {
        isKilled = true
        cancel()
      },
      done: text.then(
        (result) => end('completed', result),
        (error) => end('failed', reasonOf(error)),
      ),
      readOutput: () => output.take(),
    }
  }

  return jobs.start({ kind: 'odoo', label, owner: ownerOf(jobs, agent), run })
}

/**
 * Starts a call of the core. If the core calls `detach` before it ends, the call goes on as a job,
 * and the model gets an interim result that names the job.
 * @param {Context} ctx
 * @param {Execution} exec
 * @param {object} call
 * @param {(progress: (line: string) => void, detach: (request: JobRequest) => void) => Promise<string>} call.start
 *   Starts the call, and gives its result as JSON.
 * @param {(result: string) => string} call.textOf Gives the text that the model reads for a result.
 * @param {() => void} call.cancel
 * @returns {Promise<string>} The call's result, or the one that stands for it while the job runs.
 */
export function callOrJob(ctx, exec, { start, textOf, cancel }) {
  return new Promise((resolve, reject) => {
    const output = new Output()

    /**
     * Throws if the call must stay in the foreground.
     * @param {JobRequest} request
     */
    function detach({ label, interim }) {
      const jobs = ctx.get('jobs')
      if (!jobs) throw new Error('the host has no jobs service')
      exec.signal?.throwIfAborted()
      const text = result.then(textOf)
      // If the job fails to start, nothing else handles a rejection of `text`.
      text.catch(() => {})
      const id = startJob(jobs, exec.agent, output, { label, text, cancel })
      const detail = `${interim.detail} Read job ${id} with job_output; job_kill stops it.`
      resolve(JSON.stringify({ ...interim, detail }))
    }

    const result = start((line) => output.add(line), detach)
    result.then(resolve, reject)
  })
}

/**
 * Runs a job that does nothing, and rejects unless its progress and its result can be read back.
 * @param {Jobs} jobs
 * @param {Agent | undefined} agent
 */
export async function tryJob(jobs, agent) {
  const owner = ownerOf(jobs, agent)
  const output = new Output()
  const { promise: text, resolve: finish } = Promise.withResolvers()
  const id = startJob(jobs, agent, output, { label: 'Odoo SDD doctor', text, cancel() {} })
  output.add(TRIAL_PROGRESS)
  try {
    // The host tells the model of a job's end unless somebody waits for it, so the wait comes
    // first.
    const ended = jobs.wait(id, TRIAL_MS, owner)
    finish(TRIAL_RESULT)
    await ended
  } finally {
    // The job must end even if the wait could not begin.
    finish(TRIAL_RESULT)
  }

  const readBack = JSON.stringify(jobs.read(id, owner))
  jobs.remove?.(id, owner)
  if (!readBack.includes(TRIAL_PROGRESS)) throw new Error("a job's progress is lost")
  if (!readBack.includes(TRIAL_RESULT)) throw new Error("a job's result is lost")
}
