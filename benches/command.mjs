// `odoo-sdd check` beside odoo-linter (`odl`), process against process. Node's start is part of ours.
import { dirname, join } from 'node:path'
import { median, rounded } from './measure.mjs'
import { besideOdl, timeProgram } from './odl.mjs'

export async function command(addon) {
  const { source, addons, timeCrossModuleRules, timeAllRules } = await besideOdl()
  const program = [join(dirname(addon), 'cli.js'), 'check', '--odoo', source, '--format', 'json']
  const timeOurs = (...args) => timeProgram(process.execPath, [...program, ...args])

  const rows = {}
  for (const { name, dir, rounds, target } of [
    { name: 'whole tree', dir: addons, rounds: 3, target: 12 },
    { name: 'sale', dir: join(addons, 'sale'), rounds: 9, target: 3 },
  ]) {
    const times = { peer: [], install: [], both: [] }
    for (let round = 0; round < rounds; round += 1) {
      times.peer.push(await timeCrossModuleRules(dir))
      times.install.push(await timeOurs(dir, '--only', 'install'))
      times.both.push(await timeOurs(dir))
    }
    const row = (ours, peer) => ({
      ms: rounded(median(ours)),
      'odl ms': rounded(peer),
      'times faster': rounded(peer / median(ours)),
      target,
      met: peer / median(ours) >= target,
    })
    rows[`${name}: install / cross-module rules`] = row(times.install, median(times.peer))
    rows[`${name}: both / cross-module rules`] = row(times.both, median(times.peer))
    // One run, since it takes minutes on the whole tree.
    rows[`${name}: both / all rules`] = row(times.both, await timeAllRules(dir))
  }
  return rows
}
