// Loads the native addon.
import { createRequire } from 'node:module'

/** @import { Addon } from './types.js' */

/** @returns {Addon} */
function load() {
  try {
    return createRequire(import.meta.url)('./odoo_sdd.node')
  } catch (cause) {
    const why = String(cause instanceof Error ? cause.message : cause).split('\n')[0]
    throw new Error(
      `dsh-odoo-sdd-rs has no native addon that loads on ${process.platform}-${process.arch} (${why}). ` +
        'Run "npm pack" in a checkout on this machine, which needs Rust, and add the new tarball. ' +
        'To start DSH without it: dsh plugin --profile <profile> remove dsh-odoo-sdd-rs',
      { cause },
    )
  }
}

export const { Core, Cancellation } = load()

/**
 * JSON that Rust can read: text that was cut in the middle of a character is not Unicode.
 * @param {unknown} value
 * @returns {string}
 */
export function toJson(value) {
  const json = JSON.stringify(value) ?? 'null'
  if (!json.includes('\\ud')) return json
  return JSON.stringify(value, (_, part) => (typeof part === 'string' ? part.toWellFormed() : part))
}
