// A real Odoo for a test: the lab's, or the one that ODOO_TEST_<version>_* names.
import { cpSync } from 'node:fs'
import { basename, join } from 'node:path'
import { digestOf, scratchFolder } from '../folders.mjs'
import {
  credentialsFrom,
  hasTemplate,
  labCanRun,
  labLog,
  saveTemplate,
  startServer,
  stopServer,
} from './lab.mjs'
import { rpcClient } from './rpc.mjs'

const given = (version, name) => process.env[`ODOO_TEST_${version}_${name}`] || undefined

/** Why a test cannot have that Odoo, or false if it can. */
function whyUnavailable(version, { needsLab }) {
  const variable = `ODOO_TEST_${version}_URL`
  if (given(version, 'URL')) {
    return needsLab ? `this test resets or stops Odoo, and the one at ${variable} is yours` : false
  }
  if (labCanRun()) return false
  return `the Odoo lab needs Debian; or set ${variable} and its _DB, _USERNAME, _PASSWORD, _API_KEY and _ADDONS`
}

/**
 * The `skip` option of a test that needs Odoo: false, or the reason. `needsLab` is for a test that
 * resets, restarts or stops the server.
 */
export function skipWithoutOdoo(version, { needsLab = false } = {}) {
  const reason = whyUnavailable(version, { needsLab })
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
 * A `template` is `{ name, modules, setUp }`, for the lab alone. The database starts as
 * `setUp(execute)` left it. That runs once, and again when its code or one of the folders in
 * `modules` changes. Those are copied into `addons`.
 *
 * @param {number} version
 * @param {{ addons?: string, template?: object }} [options]
 */
export async function odoo(version, { addons = scratchFolder('addons'), template } = {}) {
  const reason = whyUnavailable(version, { needsLab: false })
  if (reason) throw new Error(`no Odoo ${version}: ${reason}`)
  const server = given(version, 'URL')
    ? givenServer(version, addons)
    : await labServer(version, addons, template)

  return {
    ...server,
    version,
    addons,
    /** `execute(model, method, args, kwargs)`, without the plugin. */
    execute: rpcClient(server),
    /** The text of a credentials file for the plugin. `environment: null` leaves it undeclared. */
    envFile({ secret = 'password', url = server.url, environment = 'dev' } = {}) {
      const secretLines = {
        password: `ODOO_PASSWORD=${server.password}`,
        apiKey: `ODOO_API_KEY=${server.apiKey}`,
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

/** Builds the template unless the cache has it, and gives its name in the lab. */
async function prepareTemplate(version, addons, { name, modules = [], setUp }) {
  for (const folder of modules) cpSync(folder, join(addons, basename(folder)), { recursive: true })
  const digest = digestOf(modules, String(setUp))
  const savedName = `${name}_${digest.slice(0, 12)}`
  if (await hasTemplate(version, savedName)) return savedName

  const credentials = await startServer('reset', version, addons)
  await setUp(rpcClient(credentials))
  await saveTemplate(version, savedName)
  return savedName
}

async function labServer(version, addons, firstTemplate) {
  async function reset(template) {
    const savedName = template && (await prepareTemplate(version, addons, template))
    return startServer('reset', version, addons, { template: savedName })
  }

  const credentials = await reset(firstTemplate)
  return {
    ...credentials,
    logFile: labLog(version),
    /** Makes the modules in `addons` reach the server. The lab reads them in place. */
    deploy() {},
    /** Starts again from a fresh database, or from a template. */
    reset,
    down: () => stopServer(version),
    /**
     * Loads changed Python, or comes back after `down`. The database stays. `flags` go to the
     * server.
     */
    async restart(flags) {
      await stopServer(version)
      await startServer('up', version, addons, { flags })
    },
  }
}

function givenServer(version, addons) {
  const refuse = async () => {
    throw new Error(
      'only the lab can be reset or stopped: give this test skipWithoutOdoo(version, { needsLab: true })',
    )
  }
  return {
    ...credentialsFrom((name) => given(version, name)),
    deploy() {
      const folder = given(version, 'ADDONS')
      if (!folder) {
        throw new Error(`set ODOO_TEST_${version}_ADDONS to a folder on that server's addons path`)
      }
      cpSync(addons, folder, { recursive: true, dereference: true })
    },
    reset: refuse,
    down: refuse,
    restart: refuse,
  }
}
