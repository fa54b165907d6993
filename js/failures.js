// Keeps what went wrong between the plugin and the host's services. Hardly anyone reads the host's
// log, so the doctor shows these failures too.

/** @import { Context, Services } from './types.js' */

/**
 * Each service whose last use failed, with the reason. A use that succeeds removes the entry.
 * @type {Map<string, string>}
 */
export const failures = new Map()

/**
 * @param {Context} ctx
 * @param {string} message
 */
export function warn(ctx, message) {
  ctx.logger.warn(`odoo-sdd: ${message}`)
}

/**
 * The message of whatever was thrown, which need not be an `Error`.
 * @param {unknown} error
 * @returns {string}
 */
export const reasonOf = (error) => String(Object(error).message ?? error)

/**
 * Keeps a service's failure for the doctor, and writes it to the host's log.
 * @param {Context} ctx
 * @param {string} service
 * @param {unknown} error
 */
export function noteFailure(ctx, service, error) {
  failures.set(service, reasonOf(error))
  warn(ctx, `the host's ${service} service failed: ${reasonOf(error)}`)
}

/**
 * Uses a service, and notes a failure instead of throwing it.
 * @param {Context} ctx
 * @param {string} service
 * @param {() => unknown} use
 */
export function attempt(ctx, service, use) {
  try {
    use()
    failures.delete(service)
  } catch (error) {
    noteFailure(ctx, service, error)
  }
}

/**
 * Runs `use` once the host has these services. A failure is noted under the first one.
 * @template {keyof Services} Name
 * @param {Context} ctx
 * @param {Name[]} names
 * @param {(services: Pick<Services, Name>) => void} use
 */
export function withServices(ctx, names, use) {
  ctx.inject(names, (services) => attempt(ctx, names[0], () => use(services)))
}
