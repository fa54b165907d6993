// Tries the host's features for the doctor. That a service is there does not show that it works as
// the plugin expects.
import { failures, reasonOf } from './failures.js'
import { hidesApprovals } from './host.js'
import { tryJob } from './jobs.js'
import { tryRoute } from './route.js'

/** @import { Agent, Context, Trials } from './types.js' */

const OPTIONAL_SERVICES = /** @type {const} */ ([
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

/** The host gives this error no code, so it is known by its text. */
const TOO_MANY_JOBS = /job limit reached/

/**
 * Finds out which services the host lacks, which have failed, and which are too busy to be tried.
 * @param {Context} ctx
 * @param {Agent | undefined} agent
 * @returns {Promise<Trials>}
 */
export async function tryFeatures(ctx, agent) {
  /** @type {string[]} */
  const lacks = OPTIONAL_SERVICES.filter((service) => !ctx.get(service))
  if (hidesApprovals(ctx, agent?.session)) lacks.push('approval')

  // A failure that is already noted is kept. The reason that a service could not be set up says
  // more than the trial that then fails.
  const failed = Object.fromEntries(failures)
  /** @type {Trials['busy']} */
  const busy = {}

  const connection = ctx.get('connection')
  try {
    if (connection) await tryRoute(ctx, connection)
  } catch (error) {
    failed.connection ??= reasonOf(error)
  }

  const jobs = ctx.get('jobs')
  try {
    if (jobs) await tryJob(jobs, agent)
  } catch (error) {
    const reason = reasonOf(error)
    if (TOO_MANY_JOBS.test(reason)) {
      busy.jobs = reason
    } else {
      failed.jobs ??= reason
    }
  }
  return { lacks, failures: failed, busy }
}
