// A server of yours, which the variables ODOO_TEST_<version>_* name.
import { cpSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { run } from '../../../scripts/lib/run.mjs'
import { credentialsFrom } from './lab.mjs'
import { callService } from './rpc.mjs'

const START_ATTEMPTS = 1200

export const given = (version, name) => process.env[`ODOO_TEST_${version}_${name}`] || undefined

/** The versions for which a server is named. */
export const GIVEN_VERSIONS = Object.keys(process.env)
  .map((variable) => Number(/^ODOO_TEST_(\d+)_URL$/.exec(variable)?.[1]))
  .filter((version) => given(version, 'URL'))

/** Whether the tests may copy its database and restart it. */
export const canBeReset = (version) =>
  ['MASTER_PASSWORD', 'RESTART', 'ADDONS'].every((name) => given(version, name))

/** The server as it is. The tests work in its database, and copy their modules to it. */
export function serverInPlace(version, addons) {
  const refuse = async () => {
    throw new Error('this server cannot be reset or restarted: give the test { needsReset: true }')
  }
  return {
    ...credentialsFrom((name) => given(version, name)),
    addons,
    deploy() {
      const folder = given(version, 'ADDONS')
      if (!folder) {
        throw new Error(`set ODOO_TEST_${version}_ADDONS to a folder on that server's addons path`)
      }
      cpSync(addons, folder, { recursive: true, dereference: true })
    },
    reset: refuse,
    restart: refuse,
  }
}

/**
 * Does for a server of yours what the lab does for its own. The tests work in copies of its
 * database, and link their modules into its addons folder.
 */
export function controlOfGiven(version) {
  const original = credentialsFrom((name) => given(version, name))
  const credentials = { ...original, db: `${original.db}_tests` }
  const addons = given(version, 'ADDONS')
  const databaseOf = (template) => (template ? `${original.db}_${template}` : original.db)
  const exists = (db) => callService(original.url, 'db', 'db_exist', [db])
  const manage = (method, ...names) =>
    callService(original.url, 'db', method, [original.masterPassword, ...names])

  async function waitUntilUp() {
    for (let attempt = 1; ; attempt += 1) {
      try {
        return await callService(original.url, 'common', 'version', [])
      } catch (error) {
        if (attempt === START_ATTEMPTS) throw error
        await sleep(100)
      }
    }
  }

  async function restart(flags) {
    await run(given(version, 'RESTART'), flags ? flags.split(' ') : [], { capture: 'stdout' })
    await waitUntilUp()
  }

  return {
    addons,
    restart,
    async reset(template) {
      await restart()
      await manage('drop', credentials.db)
      await manage('duplicate_database', databaseOf(template), credentials.db)
      return credentials
    },
    hasTemplate: (template) => exists(databaseOf(template)),
    saveTemplate: (template) => manage('duplicate_database', credentials.db, databaseOf(template)),
  }
}
