// From an edit to the verdict of a module's tests: through the plugin, and with Odoo's command line.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { COMPANION, suiteOf, withFine } from '../tests/e2e/companion.mjs'
import { moduleFiles, ok, serve, uniqueName } from '../tests/e2e/steps.mjs'
import { odoo, odooSource, scratchFolder, writeFiles } from '../tests/support/index.mjs'
import { runScript } from '../tests/support/odoo/lab.mjs'
import { against, median, rounded, timed } from './measure.mjs'
import { writing } from './scene.mjs'

const ROUNDS = 7

export async function tests(addon) {
  const rows = {}
  for (const version of [19, 14]) {
    const [server, name, scratch] = [
      await odoo(version, { template: COMPANION }),
      uniqueName(),
      scratchFolder('by-hand'),
    ]
    const suite = suiteOf(name, { test_ac1_fine: 'self.assertGreater(book.fine(), 0)' })
    const files = {
      '.sdd/.env': server.envFile({ secret: 'apiKey' }),
      ...moduleFiles(name, { 'models.py': withFine(name, 1) }),
    }
    const agent = await writing(addon, files, { layers: ['server'] })
    await ok(agent.call('odoo_setup', { mode: 'authorize' }))
    serve(server, agent, name)
    writeFiles(join(agent.project, 'addons', name), suite)

    writeFiles(scratch, { 'odoo_bin.py': 'import odoo.cli\nodoo.cli.main()\n' })
    const flags = [
      `--addons-path=${await odooSource(version)}/addons,${server.addons}`,
      '-d',
      server.db,
      '-u',
      name,
      '--test-enable',
    ]
    const command = [
      join(scratch, 'odoo_bin.py'),
      '--logfile=/dev/null',
      ...flags,
      '--stop-after-init',
      `--http-port=${Number(new URL(server.url).port) + 50}`,
    ]
    writeFiles(scratch, { 'nothing.py': '' })
    const lab = (...args) => timed(() => runScript(version, ...args))
    let edits = 1
    const edit = () =>
      writeFiles(agent.project, { [`addons/${name}/models.py`]: withFine(name, ++edits) })
    const plugin = async () =>
      assert.match(
        (await ok(agent.call('odoo_tests', { operation: 'run', module_dir: `addons/${name}` })))
          .text,
        /AC1.* passed/,
      )

    await plugin()
    const [ours, theirs] = [[], []]
    for (let round = 0; round < ROUNDS; round++) {
      edit()
      ours.push(await timed(plugin))
      edit()
      // The lab's own start-up is no part of a run by hand.
      theirs.push((await lab(...command)) - (await lab(join(scratch, 'nothing.py'))))
    }
    rows[`Odoo ${version}`] = {
      ...against(median(ours) / median(theirs), 1.25),
      ms: rounded(median(ours)),
      'by hand ms': rounded(median(theirs)),
    }
  }
  return rows
}
