// odoo_validate on Odoo 19's addons, beside the cross-module rules of odoo-linter (`odl`) and grep.
import { execFileSync } from 'node:child_process'
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { directChat, scratchFolder } from '../tests/support/index.mjs'
import { against, median, rounded, timed } from './measure.mjs'
import { besideOdl } from './odl.mjs'

const WORKER = fileURLToPath(new URL('validate-worker.mjs', import.meta.url))

export async function validate(addon) {
  const { source, addons, timeCrossModuleRules } = await besideOdl()
  const sale = join(addons, 'sale')
  const project = scratchFolder('project')
  const options = { addon, project, settings: { communityRepoPath: source } }

  function inNewProcess(dir) {
    const args = [WORKER, JSON.stringify(options), dir]
    return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }))
  }

  const chat = directChat(options)
  await chat.call('odoo_validate', { module_dir: sale })
  async function afterEdit() {
    appendFileSync(join(sale, 'models/sale_order.py'), '# An edit.\n')
    return { ms: await timed(() => chat.call('odoo_validate', { module_dir: sale })) }
  }

  const rows = {}
  for (const { name, dir, run, rounds, timesFaster } of [
    { name: 'whole tree', dir: addons, run: inNewProcess, rounds: 3, timesFaster: 10 },
    { name: 'sale', dir: sale, run: inNewProcess, rounds: 9, timesFaster: 3 },
    { name: 'sale after an edit', dir: sale, run: afterEdit, rounds: 9, timesFaster: 30 },
  ]) {
    const peers = []
    const runs = []
    for (let round = 0; round < rounds; round += 1) {
      peers.push(await timeCrossModuleRules(dir))
      runs.push(await run(dir))
    }
    const ms = median(runs.map((one) => one.ms))
    const peer = median(peers)
    const ratio = against(ms / peer, 1 / timesFaster)
    rows[`${name} / odl`] = { ...ratio, ms: rounded(ms), 'odl ms': rounded(peer) }
    if (dir === addons) {
      rows['whole tree, MB'] = against(Math.max(...runs.map((one) => one.megabytes)), 500)
    }
  }
  for (const name of ['sale.order', 'sale.order.action_confirm']) {
    rows[`inspect ${name} / grep`] = await inspectBesideGrep(chat, addons, name)
  }
  return rows
}

async function inspectBesideGrep(chat, addons, name) {
  const inspect = () => chat.call('odoo_validate', { operation: 'inspect', module_dir: '.', name })
  const word = name.replace(/^sale\.order\./, '')
  // It is fair to spare grep the translations, which are most of the bytes.
  const grep = () =>
    execFileSync('grep', ['-rlF', '--include=*.py', '--include=*.xml', word, addons])
  const { value } = await inspect()
  if (!value.detail.startsWith(`${name} is`)) throw new Error(value.detail)
  const own = []
  const peers = []
  for (let round = 0; round < 9; round += 1) {
    peers.push(await timed(grep))
    own.push(await timed(inspect))
  }
  const ms = median(own)
  return { ...against(ms / median(peers), 1), ms: rounded(ms), 'grep ms': rounded(median(peers)) }
}
