// A real Odoo for a test: the lab's, or the one that ODOO_TEST_<version>_* names.
import { cpSync, readdirSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { digestOf, scratchFolder } from '../folders.mjs'
import { GIVEN_VERSIONS, canBeReset, controlOfGiven, given, serverInPlace } from './given.mjs'
import { controlOfLab, labCanRun, odooSource } from './lab.mjs'
import { rpcClient } from './rpc.mjs'

const TEMPLATE_MODULES = ['sdd_companion', 'sdd_probe']

export const USES_LAB = GIVEN_VERSIONS.length === 0
/** The versions on which the suite for any server runs, the newest first. */
export const VERSIONS = USES_LAB ? [19, 14] : GIVEN_VERSIONS.toSorted((one, other) => other - one)
export const [NEWEST] = VERSIONS

/** The package folder of that server's source, if it is on this machine. */
export const sourceOf = async (version) =>
  given(version, 'URL') ? given(version, 'SOURCE') : odooSource(version)

/** Why a test cannot have that Odoo, or false if it can. */
function whyUnavailable(version, { needsLab, needsReset }) {
  const variable = `ODOO_TEST_${version}_URL`
  if (!given(version, 'URL')) {
    if (labCanRun()) return false
    return `the Odoo lab needs Debian; or set ${variable} and its _DB, _USERNAME, _PASSWORD, _API_KEY and _ADDONS`
  }
  if (needsLab) return `this test needs the lab's own PostgreSQL, and ${variable} is set`
  if (needsReset && !canBeReset(version)) {
    return `this test copies the database and restarts Odoo: set ODOO_TEST_${version}_MASTER_PASSWORD, _RESTART and _ADDONS`
  }
  return false
}

/**
 * The `skip` option of a test that needs Odoo: false, or the reason. `needsReset` is for a test
 * that resets or restarts the server, and `needsLab` for one that looks into its PostgreSQL.
 */
export function skipWithoutOdoo(version, needs = {}) {
  const reason = whyUnavailable(version, needs)
  if (!reason) return false
  if (process.env.CI === 'true') {
    throw new Error(`CI may not skip a test on Odoo ${version}: ${reason}`)
  }
  process.stderr.write(`\n*** SKIPPING TESTS ON ODOO ${version}: ${reason} ***\n\n`)
  return reason
}

/**
 * Brings Odoo 19 or 14 up, in the lab with a fresh database. It serves the modules in `addons`,
 * which may be empty or missing. The result also has `url`, `db`, `username`, `password` and
 * `apiKey`.
 *
 * A `template` is `{ name, modules, setUp }`. It needs a reset. The database starts as
 * `setUp(execute)` left it. That runs once, and again when its code or one of the folders in
 * `modules` changes. Those are copied into `addons`.
 *
 * @param {number} version
 * @param {{ addons?: string, template?: object }} [options]
 */
export async function odoo(version, { addons = scratchFolder('addons'), template } = {}) {
  const reason = whyUnavailable(version, {})
  if (reason) throw new Error(`no Odoo ${version}: ${reason}`)
  const server = await serverOf(version, addons, template)

  return {
    ...server,
    version,
    /** `execute(model, method, args, kwargs)`, without the plugin. */
    execute: rpcClient(server),
    /** The text of a credentials file for the plugin. `environment: null` leaves it undeclared. */
    envFile({ secret = 'password', url = server.url, environment = 'dev' } = {}) {
      const password = `ODOO_PASSWORD=${server.password}`
      const secretLines = {
        password,
        // A server of yours needs no key before Odoo 19.
        apiKey: server.apiKey ? `ODOO_API_KEY=${server.apiKey}` : password,
      }
      const lines = [
        `ODOO_URL=${url}`,
        `ODOO_DB=${server.db}`,
        `ODOO_USERNAME=${server.username}`,
        secretLines[secret],
      ]
      if (environment) lines.push(`ODOO_SDD_ENVIRONMENT=${environment}`)
      return `${lines.join('\n')}\n`
    },
  }
}

/** Builds the template unless it is kept already, and gives the name under which it is. */
async function prepareTemplate(control, { name, modules = [], setUp }) {
  for (const folder of modules) {
    cpSync(folder, join(control.addons, basename(folder)), { recursive: true })
  }
  const digest = digestOf(modules, String(setUp))
  const savedName = `${name}_${digest.slice(0, 12)}`
  if (await control.hasTemplate(savedName)) return savedName

  await setUp(rpcClient(await control.reset()))
  await control.saveTemplate(savedName)
  return savedName
}

/** Takes the modules that a test has linked, and those of the templates, off the addons path. */
export function unlinkModules({ addons }) {
  for (const entry of readdirSync(addons, { withFileTypes: true })) {
    if (entry.isSymbolicLink() || TEMPLATE_MODULES.includes(entry.name)) {
      rmSync(join(addons, entry.name), { recursive: true })
    }
  }
}

async function controlledServer(control, firstTemplate) {
  async function reset(template) {
    return control.reset(template && (await prepareTemplate(control, template)))
  }

  return {
    ...(await reset(firstTemplate)),
    addons: control.addons,
    logFile: control.logFile,
    /** Makes the modules in `addons` reach the server. This one reads them in place. */
    deploy() {},
    /** Starts again from a fresh database, or from a template. */
    reset,
    /** Loads changed Python. The database stays. `flags` go to the server. */
    restart: control.restart,
  }
}

function serverOf(version, addons, template) {
  if (!given(version, 'URL')) return controlledServer(controlOfLab(version, addons), template)
  if (!canBeReset(version)) return serverInPlace(version, addons)
  const control = controlOfGiven(version)
  unlinkModules(control)
  return controlledServer(control, template)
}
