// From an edit to the verdict of a module's tests: through the plugin, and with Odoo's command
// line.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { COMPANION, suiteOf, withFine } from '../tests/e2e/companion.mjs'
import { moduleFiles, ok, serve, uniqueName } from '../tests/e2e/steps.mjs'
import { odoo, odooSource, scratchFolder, writeFiles } from '../tests/support/index.mjs'
import { runScript } from '../tests/support/odoo/lab.mjs'
import { against, median, rounded, timed } from './measure.mjs'
import { writing } from './scene.mjs'

const ROUNDS = 7

/** A conversation whose module has one test, and is on the server's addons path. */
async function withTestedModule(addon, server, name) {
  const files = {
    '.sdd/.env': server.envFile({ secret: 'apiKey' }),
    ...moduleFiles(name, { 'models.py': withFine(name, 1) }),
  }
  const agent = await writing(addon, files, { layers: ['server'] })
  await ok(agent.call('odoo_setup', { mode: 'authorize' }))
  serve(server, agent, name)
  const suite = suiteOf(name, { test_ac1_fine: 'self.assertGreater(book.fine(), 0)' })
  writeFiles(join(agent.project, 'addons', name), suite)
  return agent
}

/** Gives a function that runs the module's tests with Odoo's command line, and gives the time. */
async function commandLineTimer(version, server, name) {
  const scratch = scratchFolder('by-hand')
  writeFiles(scratch, { 'odoo_bin.py': 'import odoo.cli\nodoo.cli.main()\n', 'nothing.py': '' })
  const source = await odooSource(version)
  const sparePort = Number(new URL(server.url).port) + 50
  const command = [
    join(scratch, 'odoo_bin.py'),
    '--logfile=/dev/null',
    `--addons-path=${source}/addons,${server.addons}`,
    '-d',
    server.db,
    '-u',
    name,
    '--test-enable',
    '--stop-after-init',
    `--http-port=${sparePort}`,
  ]
  return async () => {
    const wholeMs = await timed(() => runScript(version, ...command))
    // The lab's own start-up is no part of a run by hand.
    const startUpMs = await timed(() => runScript(version, join(scratch, 'nothing.py')))
    return wholeMs - startUpMs
  }
}

/** The plugin and the command line take turns, each after an edit of the module's Python. */
async function compareOn(addon, version) {
  const server = await odoo(version, { template: COMPANION })
  const name = uniqueName()
  const agent = await withTestedModule(addon, server, name)
  const timeCommandLine = await commandLineTimer(version, server, name)

  let fine = 1
  function edit() {
    fine += 1
    writeFiles(agent.project, { [`addons/${name}/models.py`]: withFine(name, fine) })
  }

  async function runByPlugin() {
    const args = { operation: 'run', module_dir: `addons/${name}` }
    const { text } = await ok(agent.call('odoo_tests', args))
    assert.match(text, /AC1.* passed/)
  }

  await runByPlugin()
  const byPlugin = []
  const byHand = []
  for (let round = 0; round < ROUNDS; round++) {
    edit()
    byPlugin.push(await timed(runByPlugin))
    edit()
    byHand.push(await timeCommandLine())
  }
  return {
    ...against(median(byPlugin) / median(byHand), 1.25),
    ms: rounded(median(byPlugin)),
    'by hand ms': rounded(median(byHand)),
  }
}

export async function tests(addon) {
  const rows = {}
  for (const version of [19, 14]) rows[`Odoo ${version}`] = await compareOn(addon, version)
  return rows
}
