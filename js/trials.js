// Tries the host's features for the doctor. That a service is there does not show that it works as the plugin expects.
import { failures, reasonOf } from './failures.js'
import { hidesApprovals } from './host.js'
import { tryJob } from './jobs.js'
import { tryRoute } from './route.js'

/** @import { Agent, Context, Trials } from './types.js' */

const OPTIONAL = /** @type {const} */ ([
  'skills',
  'commands',
  'jobs',
  'settings',
  'userQuestions',
  'subagents',
  'goals',
  'connection',
  'systemPrompt',
])
/** The host gives this error no code. */
const TOO_MANY_JOBS = /job limit reached/

/**
 * @param {Context} ctx
 * @param {Agent | undefined} agent
 * @returns {Promise<Trials>}
 */
export async function tryFeatures(ctx, agent) {
  /** @type {string[]} */
  const lacks = OPTIONAL.filter((service) => !ctx.get(service))
  if (hidesApprovals(ctx, agent?.session)) lacks.push('approval')

  const found = Object.fromEntries(failures)
  /** The reason that a set-up failed says more than the trial that then fails. @param {string} service */
  const note = (service) => (/** @type {unknown} */ error) => (found[service] ??= reasonOf(error))
  const connection = ctx.get('connection')
  if (connection) await tryRoute(ctx, connection).catch(note('connection'))

  /** @type {Trials['busy']} */
  const busy = {}
  const jobs = ctx.get('jobs')
  try {
    if (jobs) await tryJob(jobs, agent)
  } catch (error) {
    if (TOO_MANY_JOBS.test(reasonOf(error))) busy.jobs = reasonOf(error)
    else note('jobs')(error)
  }
  return { lacks, failures: found, busy }
}
