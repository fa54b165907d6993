// What is known of the host without trying anything.
import { fileURLToPath } from 'node:url'
import { failures } from './failures.js'
import { hidesApprovals } from './host.js'

/** @import { Context, Session, Trials } from './types.js' */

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

/**
 * The services that the host lacks, and those whose last use failed.
 * @param {Context} ctx
 * @param {Session | undefined} session
 * @returns {Trials}
 */
export function knownFeatures(ctx, session) {
  /** @type {string[]} */
  const lacks = OPTIONAL_SERVICES.filter((service) => !ctx.get(service))
  if (hidesApprovals(ctx, session)) lacks.push('approval')
  return {
    lacks,
    failures: Object.fromEntries(failures),
    busy: {},
    packageDir: fileURLToPath(new URL('..', import.meta.url)),
  }
}
