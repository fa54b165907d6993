// Drives tests/lab/odoo-lab. ODOO_LAB_STATE and ODOO_LAB_PORT let two runs share a machine.
import { existsSync, rmSync } from 'node:fs'
import { tmpdir, userInfo } from 'node:os'
import { join } from 'node:path'
import { REPOSITORY, run } from '../../../scripts/lib/run.mjs'
import { isDebian } from '../../../scripts/lib/setup.mjs'
import { writeFiles } from '../folders.mjs'

// Not the script's own defaults, so that the tests never reset a lab that was started by hand.
const STATE = process.env.ODOO_LAB_STATE || join(tmpdir(), `dsh-odoo-sdd-rs-lab-${userInfo().uid}`)
const PORT = process.env.ODOO_LAB_PORT || '18100'

/**
 * The variables that give one lane of the test run a lab of its own. The first lane has this
 * process's.
 */
export const labOfLane = (lane) => ({
  ODOO_LAB_STATE: lane === 0 ? STATE : `${STATE}-${lane}`,
  ODOO_LAB_PORT: String(Number(PORT) + 20 * lane),
})

export const labCanRun = isDebian

export const labLog = (version) => join(STATE, String(version), 'odoo.log')

export const labFilestores = (version) => join(STATE, String(version), 'data', 'filestore')

/** Runs a statement as PostgreSQL's superuser. Gives its rows as lines. */
export async function labSql(statement, database = 'postgres') {
  const connection = ['-h', join(STATE, 'pg'), '-p', '5432', '-U', 'lab', '-d', database]
  const printed = await run('psql', ['-XqAt', ...connection, '-c', statement], {
    capture: 'stdout',
  })
  return printed.split('\n').filter(Boolean)
}

function lab(args, variables) {
  const env = {
    ...process.env,
    ...labOfLane(0),
    ODOO_LAB_ARGS: '',
    ODOO_LAB_FROM: '',
    ...variables,
  }
  return run(join(REPOSITORY, 'tests', 'lab', 'odoo-lab'), args.map(String), {
    env,
    capture: 'stdout',
  })
}

/** Runs the lab's `up` or `reset`, and gives the server's address and credentials. */
export async function startServer(command, version, addons, { flags = '', template = '' } = {}) {
  // Odoo accepts an addons folder only if it holds an addon at start, and a new project holds none
  // yet.
  const placeholder = join(addons, 'odoo_lab_placeholder')
  writeFiles(placeholder, {
    '__init__.py': '',
    '__manifest__.py': "{'name': 'Placeholder', 'installable': False}",
  })
  try {
    const printed = await lab([command, version, '--addons', addons], {
      ODOO_LAB_ARGS: flags,
      ODOO_LAB_FROM: template,
    })
    const field = (name) => new RegExp(`^ODOO_${name}=(.*)$`, 'm').exec(printed)[1]
    return credentialsFrom(field)
  } finally {
    rmSync(placeholder, { recursive: true })
  }
}

/** Reads a server's address and credentials through `field(NAME)`. */
export function credentialsFrom(field) {
  return {
    url: field('URL'),
    db: field('DB'),
    username: field('USERNAME'),
    password: field('PASSWORD'),
    apiKey: field('API_KEY'),
    masterPassword: field('MASTER_PASSWORD'),
  }
}

/** Runs a Python script that can import that Odoo, and gives what it prints. */
export const runScript = (version, ...args) => lab(['run', version, ...args])

/** The package folder of that version of Odoo. */
export async function odooSource(version) {
  const printed = await lab(['source', version])
  return printed.trim()
}

/** Fails, with the way forward, unless this machine has a Python for that Odoo. */
export const checkLab = (version) => lab(['check', version])

/** Downloads that Odoo and builds its first template, unless the cache has them. */
export const prepareLab = (version) => lab(['prepare', version])

export const hasTemplate = (version, name) =>
  lab(['has', version, name]).then(
    () => true,
    () => false,
  )

/** Stops the server, and keeps its database for later resets in any lab. */
export const saveTemplate = (version, name) => lab(['save', version, name])

export async function stopServer(version) {
  await lab(['down', version])
}

/**
 * Stops a lane's servers, and its PostgreSQL. The template databases stay, for a fast next start.
 */
export async function stopLab(lane = 0) {
  const variables = labOfLane(lane)
  if (existsSync(variables.ODOO_LAB_STATE)) await lab(['down'], variables)
}

/** What the tests can do to the lab's server of that version. */
export const controlOfLab = (version, addons) => ({
  addons,
  logFile: labLog(version),
  reset: (template) => startServer('reset', version, addons, { template }),
  async restart(flags) {
    await stopServer(version)
    await startServer('up', version, addons, { flags })
  },
  hasTemplate: (name) => hasTemplate(version, name),
  saveTemplate: (name) => saveTemplate(version, name),
})
