// Tries the host's features for the doctor. That a service is there does not show that it works as
// the plugin expects.
import { reasonOf } from './failures.js'
import { knownFeatures } from './features.js'
import { tryJob } from './jobs.js'
import { tryRoute } from './route.js'

/** @import { Agent, Context, Trials } from './types.js' */

/** The host gives this error no code, so it is known by its text. */
const TOO_MANY_JOBS = /job limit reached/

/**
 * Finds out which services the host lacks, which have failed, and which are too busy to be tried.
 * @param {Context} ctx
 * @param {Agent | undefined} agent
 * @returns {Promise<Trials>}
 */
export async function tryFeatures(ctx, agent) {
  // A failure that is already noted is kept. The reason that a service could not be set up says
  // more than the trial that then fails.
  const trials = knownFeatures(ctx, agent?.session)

  const connection = ctx.get('connection')
  try {
    if (connection) await tryRoute(ctx, connection)
  } catch (error) {
    trials.failures.connection ??= reasonOf(error)
  }

  const jobs = ctx.get('jobs')
  try {
    if (jobs) await tryJob(jobs, agent)
  } catch (error) {
    const reason = reasonOf(error)
    if (TOO_MANY_JOBS.test(reason)) {
      trials.busy.jobs = reason
    } else {
      trials.failures.jobs ??= reason
    }
  }
  return trials
}
