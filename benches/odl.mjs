// The peer of the checks: odoo-linter (`odl`), and a copy of Odoo 19 for both to read.
import { execFileSync, spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { odooSource, scratchFolder } from '../tests/support/index.mjs'
import { timed } from './measure.mjs'

const ODL = 'odoo-linter==0.1.0a17'
const CROSS_MODULE_RULES = 'ODOO004,ODOO005,ODOO006,ODOO007,ODOO008,ODOO009,ODOO010,ODOO011'
/** The plugin keeps no file in its cache that is younger than two seconds. */
const SETTLING_MS = 2500

/** Milliseconds for a program that must write JSON. It runs in an empty folder. */
export function timeProgram(program, args) {
  // With this variable, Node reads every certificate of the machine before it runs any script.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined }
  const options = { env, cwd: scratchFolder('cwd'), encoding: 'utf8', maxBuffer: 1 << 28 }
  return timed(() => JSON.parse(spawnSync(program, args, options).stdout))
}

export async function besideOdl() {
  const scratch = scratchFolder('odl')
  const source = join(scratch, 'odoo')
  const addons = join(source, 'addons')
  const venv = join(scratch, 'venv')
  execFileSync('cp', ['-a', await odooSource(19), source])
  execFileSync('python3', ['-m', 'venv', venv])
  execFileSync(join(venv, 'bin/pip'), ['install', '--quiet', ODL])
  execFileSync('sync')
  await sleep(SETTLING_MS)

  const common = ['check', '-v', '19.0', '--addons-path', addons, '--output-format', 'json']
  const timeOdl = (...args) => timeProgram(join(venv, 'bin/odl'), [...common, ...args])
  return {
    source,
    addons,
    timeCrossModuleRules: (dir) => timeOdl('--select', CROSS_MODULE_RULES, dir),
    timeAllRules: (dir) => timeOdl('--select', 'ALL', dir),
  }
}
