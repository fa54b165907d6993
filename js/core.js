// Loads the native addon: the one built in this package, or else the prebuilt one for this platform.
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'

/** @import { Addon } from './types.js' */

const BUILT_HERE = './odoo_sdd.node'
const require = createRequire(import.meta.url)

/** @returns {string} This machine as napi-rs names it, such as `linux-x64-gnu`. */
function platform() {
  const machine = `${process.platform}-${process.arch}`
  if (process.platform === 'win32') return `${machine}-msvc`
  if (process.platform !== 'linux') return machine
  return hasGlibc() ? `${machine}-gnu` : `${machine}-musl`
}

/** @returns {boolean} */
function hasGlibc() {
  const report = Object(process.report)
  const didExcludeNetwork = Boolean(report.excludeNetwork)
  // Without this, a report looks up the name of every open socket's peer.
  report.excludeNetwork = true
  const { header } = report.getReport()
  report.excludeNetwork = didExcludeNetwork
  return Boolean(header.glibcVersionRuntime)
}

/** @returns {Addon} */
function prebuilt() {
  /** @type {{ name: string, version: string, optionalDependencies?: object }} */
  const manifest = require('../package.json')
  const { name, version, optionalDependencies = {} } = manifest
  const wanted = `${name}-${platform()}`
  if (!(wanted in optionalDependencies)) {
    throw new Error(`this package has no js/odoo_sdd.node, and names no ${wanted}`)
  }
  let found
  try {
    found = require(`${wanted}/package.json`).version
  } catch (cause) {
    throw new Error(`its optional dependency ${wanted} is not installed`, { cause })
  }
  if (found !== version) throw new Error(`${wanted} is at ${found}, not ${version}`)
  return require(wanted)
}

/** @returns {Addon} */
function load() {
  try {
    return existsSync(new URL(BUILT_HERE, import.meta.url)) ? require(BUILT_HERE) : prebuilt()
  } catch (cause) {
    const why = String(cause instanceof Error ? cause.message : cause).split('\n')[0]
    throw new Error(
      `dsh-odoo-sdd-rs has no native addon that loads on ${platform()} (${why}). ` +
        'Add a released version again, with its optional dependencies; ' +
        'or run "npm pack" in a checkout on this machine, which needs Rust, and add the new tarball. ' +
        'To do without it: dsh plugin --profile <profile> remove dsh-odoo-sdd-rs',
      { cause },
    )
  }
}

export const { Core, Cancellation, runCommandLine } = load()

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
