// A long call goes on as a host job, when the core asks for that. Without a jobs service it stays a call.

/** @import { Context, Execution, Notice } from './types.js' */

/**
 * @param {Context} ctx
 * @param {Execution} exec
 * @param {() => void} cancel
 * @param {(notify: (notice: string) => void) => Promise<string>} start Gives the result, as JSON.
 * @param {(result: string) => string} textOf
 * @returns {Promise<string>} The call's result, or the one that stands for it while the job runs.
 */
export function callOrJob(ctx, exec, cancel, start, textOf) {
  return new Promise((resolve, reject) => {
    let unread = ''
    let isKilled = false
    const result = start((json) => {
      /** @type {Notice} */
      const { progress, label, interim } = JSON.parse(json)
      if (progress) unread += `${progress}\n`
      if (!interim || exec.signal?.aborted) return
      try {
        const id = ctx.get('jobs')?.start({ kind: 'odoo', label, owner: exec.agent, run })
        if (id) resolve(JSON.stringify({ ...interim, detail: `${interim.detail} Read job ${id} with job_output; job_kill stops it.` }))
      } catch (error) {
        ctx.logger.warn(`odoo-sdd: the call goes on in the foreground, since no job could be started: ${error}`)
      }
    })
    result.then(resolve, reject)

    function run() {
      /** @type {(status: string) => (output: string) => { status: string, output: string }} */
      const end = (status) => (output) => {
        unread += output
        return { status: isKilled ? 'killed' : status, output }
      }
      return {
        cancel() {
          isKilled = true
          cancel()
        },
        done: result.then(textOf).then(end('completed'), (error) => end('failed')(String(error))),
        readOutput() {
          const news = unread
          unread = ''
          return news
        },
      }
    }
  })
}
