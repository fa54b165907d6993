// The main path on any version of Odoo: on each server that an ODOO_TEST_<version>_URL names, or
// else on the lab's two.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { changed, execute, readyToChange, undo } from './probe.mjs'
import {
  forEachVersion,
  hostForFile,
  moduleFiles,
  odooForFile,
  ok,
  onModule,
  serve,
  stateInOdoo,
  titlesInOdoo,
  uniqueName,
} from './steps.mjs'

const labs = await forEachVersion(odooForFile)

const name = uniqueName()
const model = `x.${name}`
const host = await hostForFile({ config: { executeAllowlist: [model] } })

for (const [version, { server, skip }] of Object.entries(labs)) {
  test(`Odoo ${version}: connect, install a module, read, change and undo`, { skip }, async () => {
    const manifest = {
      name: 'Books',
      version: `${version}.0.1.0.0`,
      license: 'LGPL-3',
      depends: ['base'],
      data: ['ir.model.access.csv', 'data.xml'],
    }
    const agent = await host.open({
      '.sdd/.env': server.envFile(),
      ...moduleFiles(name, { '__manifest__.py': JSON.stringify(manifest) }),
    })
    serve(server, agent, name)
    const start = await readyToChange(agent)
    assert.match((await ok(agent.call('odoo_connect', {}))).text, new RegExp(`\\b${version}\\.0`))

    await ok(onModule(agent, 'install', name))
    assert.equal(await stateInOdoo(server, name), 'installed')
    const [dune] = await server.execute(model, 'search', [[]])
    assert.match(
      (await ok(agent.call('odoo_execute', { model, method: 'search_read', fields: ['name'] })))
        .text,
      /Dune/,
    )

    await changed(execute(agent, model, 'write', { ids: [dune], values: { name: 'Emma' } }))
    await changed(execute(agent, model, 'create', { values: { name: 'Ulysses' } }))
    assert.deepEqual(await titlesInOdoo(server, name), ['Emma', 'Ulysses'])

    await ok(undo(agent, start))
    assert.deepEqual(await titlesInOdoo(server, name), ['Dune'])
  })
}
