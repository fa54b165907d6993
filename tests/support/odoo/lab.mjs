// Drives tests/lab/odoo-lab. ODOO_LAB_STATE and ODOO_LAB_PORT let two runs share a machine.
import { existsSync, rmSync } from 'node:fs'
import { tmpdir, userInfo } from 'node:os'
import { join } from 'node:path'
import { REPOSITORY, run } from '../../../scripts/lib/run.mjs'
import { writeFiles } from '../folders.mjs'

// Not the script's own defaults, so that the tests never reset a lab that was started by hand.
const STATE = process.env.ODOO_LAB_STATE || join(tmpdir(), `dsh-odoo-sdd-rs-lab-${userInfo().uid}`)
const PORT = process.env.ODOO_LAB_PORT || '18100'

export const labCanRun = () => existsSync('/etc/debian_version')

export const labLog = (version) => join(STATE, String(version), 'odoo.log')

function lab(args, flags = '') {
  const env = { ...process.env, ODOO_LAB_STATE: STATE, ODOO_LAB_PORT: PORT, ODOO_LAB_ARGS: flags }
  return run(join(REPOSITORY, 'tests', 'lab', 'odoo-lab'), args.map(String), { env, capture: 'stdout' })
}

/** Runs the lab's `up` or `reset`, and gives the server's address and credentials. */
export async function startServer(command, version, addons, flags) {
  // Odoo accepts an addons folder only if it holds an addon at start, and a new project holds none yet.
  const placeholder = join(addons, 'odoo_lab_placeholder')
  writeFiles(placeholder, { '__init__.py': '', '__manifest__.py': "{'name': 'Placeholder', 'installable': False}" })
  try {
    const printed = await lab([command, version, '--addons', addons], flags)
    const field = (name) => new RegExp(`^ODOO_${name}=(.*)$`, 'm').exec(printed)[1]
    return credentialsFrom(field)
  } finally {
    rmSync(placeholder, { recursive: true })
  }
}

/** Reads a server's address and credentials through `field(NAME)`. */
export function credentialsFrom(field) {
  const names = { url: 'URL', db: 'DB', username: 'USERNAME', password: 'PASSWORD', apiKey: 'API_KEY' }
  return Object.fromEntries(Object.entries(names).map(([key, name]) => [key, field(name)]))
}

/** Runs a Python script that can import that Odoo, and gives what it prints. */
export const runScript = (version, ...args) => lab(['run', version, ...args])

/** The package folder of that version of Odoo. */
export const odooSource = async (version) => (await lab(['source', version])).trim()

export async function stopServer(version) {
  await lab(['down', version])
}

/** Stops every server of this run, and PostgreSQL. The template databases stay, for a fast next start. */
export async function stopLab() {
  if (existsSync(STATE)) await lab(['down'])
}
