// A long call goes on as a host job, when the core asks for that.
import { reasonOf } from './failures.js'

/** @import { Agent, Context, Execution, JobHandle, Jobs, Work } from './types.js' */

const TRIAL_MS = 5000

/** DSH 0.1 knows a job's owner by its agent. The later service, which has an event stream, knows it by its session. */
const ownerOf = (/** @type {Jobs} */ jobs, /** @type {Agent | undefined} */ agent) =>
  jobs.events ? agent?.id : agent

/** A job's lines of progress. DSH 0.1 fetches them; later hosts are handed each line. */
class Output {
  #unread = ''
  /** @type {JobHandle | undefined} */
  #job

  /** @param {string} line */
  add(line) {
    this.#unread += `${line}\n`
    this.#job?.append(this.take())
    this.#job?.updateProgress(line)
  }

  /** @param {JobHandle} job */
  sendTo(job) {
    this.#job = job
    job.append(this.take())
  }

  take() {
    const news = this.#unread
    this.#unread = ''
    return news
  }
}

/**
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
    /** @type {(status: string, result: string) => object} */
    const end = (status, result) => {
      const outcome = { status: isKilled ? 'killed' : status }
      if (job) return { ...outcome, result }
      output.add(result)
      return { ...outcome, output: result }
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
 * @param {Context} ctx
 * @param {Execution} exec
 * @param {object} call
 * @param {(progress: (line: string) => void, detach: (wish: any) => void) => Promise<string>} call.start Gives the result, as JSON.
 * @param {(result: string) => string} call.textOf
 * @param {() => void} call.cancel
 * @returns {Promise<string>} The call's result, or the one that stands for it while the job runs.
 */
export function callOrJob(ctx, exec, { start, textOf, cancel }) {
  return new Promise((resolve, reject) => {
    const output = new Output()

    /** Throws if the call must stay in the foreground. @param {{ label: string, interim: { detail: string } }} wish */
    function detach({ label, interim }) {
      const jobs = ctx.get('jobs')
      if (!jobs) throw new Error('the host has no jobs service')
      exec.signal?.throwIfAborted()
      const text = result.then(textOf)
      // If no job starts, nothing else would take a rejection of this.
      text.catch(() => {})
      const id = startJob(jobs, exec.agent, output, { label, text, cancel })
      resolve(
        JSON.stringify({
          ...interim,
          detail: `${interim.detail} Read job ${id} with job_output; job_kill stops it.`,
        }),
      )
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
  const [PROGRESS, RESULT] = ['The job has started.', 'The job has ended.']
  const owner = ownerOf(jobs, agent)
  const output = new Output()
  const { promise: text, resolve: finish } = Promise.withResolvers()
  const id = startJob(jobs, agent, output, { label: 'Odoo SDD doctor', text, cancel() {} })
  output.add(PROGRESS)
  try {
    // The host tells the model of a job's end unless somebody waits for it, so the wait comes first.
    const ended = jobs.wait(id, TRIAL_MS, owner)
    finish(RESULT)
    await ended
  } finally {
    finish(RESULT)
  }
  const read = JSON.stringify(jobs.read(id, owner))
  jobs.remove?.(id, owner)
  if (!read.includes(PROGRESS)) throw new Error("a job's progress is lost")
  if (!read.includes(RESULT)) throw new Error("a job's result is lost")
}
