// odoo_validate on Odoo 19's addons, beside the cross-module rules of odoo-linter (`odl`).
import { execFileSync, spawnSync } from 'node:child_process'
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { directChat, odooSource, scratchFolder } from '../tests/support/index.mjs'
import { against, median, rounded, timed } from './measure.mjs'

const ODL = 'odoo-linter==0.1.0a17'
const CROSS_MODULE_RULES = [4, 5, 6, 7, 8, 9, 10, 11]
  .map((number) => `ODOO${String(number).padStart(3, '0')}`)
  .join(',')

const sh = (command, ...args) => execFileSync(command, args, { encoding: 'utf8' })

export async function validate(addon) {
  const [scratch, project] = [scratchFolder('validate'), scratchFolder('project')]
  const [source, venv] = [join(scratch, 'odoo'), join(scratch, 'venv')]
  const addons = join(source, 'addons')
  sh('cp', '-a', await odooSource(19), source)
  sh('python3', '-m', 'venv', venv)
  sh(join(venv, 'bin/pip'), 'install', '--quiet', ODL)
  sh('sync')
  await sleep(2500)

  const odl = (dir) =>
    timed(() => {
      const args = [
        'check',
        '-v',
        '19.0',
        '--addons-path',
        addons,
        '--output-format',
        'json',
        '--select',
        CROSS_MODULE_RULES,
        dir,
      ]
      JSON.parse(spawnSync(join(venv, 'bin/odl'), args, { cwd: project, encoding: 'utf8' }).stdout)
    })
  const options = { addon, project, settings: { communityRepoPath: source } }
  const worker = fileURLToPath(new URL('validate-worker.mjs', import.meta.url))
  const cold = (dir) => JSON.parse(sh(process.execPath, worker, JSON.stringify(options), dir))

  const sale = join(addons, 'sale')
  const chat = directChat(options)
  await chat.call('odoo_validate', { module_dir: sale })
  async function edited() {
    appendFileSync(join(sale, 'models/sale_order.py'), '# An edit.\n')
    return { ms: await timed(() => chat.call('odoo_validate', { module_dir: sale })) }
  }

  const rows = {}
  for (const [name, dir, ours, rounds, times] of [
    ['whole tree', addons, cold, 3, 5],
    ['sale', sale, cold, 9, 2],
    ['sale after an edit', sale, edited, 9, 20],
  ]) {
    const runs = []
    for (let round = 0; round < rounds; round++) {
      runs.push({ odl: await odl(dir), ...(await ours(dir)) })
    }
    const [ms, peer] = ['ms', 'odl'].map((key) => median(runs.map((run) => run[key])))
    rows[`${name} / odl`] = {
      ...against(ms / peer, 1 / times),
      ms: rounded(ms),
      'odl ms': rounded(peer),
    }
    if (dir === addons) {
      rows['whole tree, MB'] = against(Math.max(...runs.map((run) => run.megabytes)), 1024)
    }
  }
  return rows
}
