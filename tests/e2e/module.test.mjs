// odoo_module and odoo_errors, on the newest and the oldest Odoo.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { NEWEST, faults, writeFiles } from '../support/index.mjs'
import {
  APPROVE,
  REJECT,
  accessOf,
  checkpoint,
  forEachVersion,
  granted,
  hostForFile,
  moduleFiles,
  odooForFile,
  ok,
  onModule,
  proxyFor,
  pythonOf,
  serve,
  stateInOdoo,
  titlesInOdoo,
  uniqueName,
  waive,
  xmlOf,
} from './steps.mjs'

const host = await hostForFile()
const labs = await forEachVersion((version) => odooForFile(version, { needsReset: true }))

/**
 * A conversation that may install a new module. `changes(name)` gives the files that differ from a
 * good one.
 */
async function withModule(server, { changes = () => ({}), ...target } = {}) {
  const name = uniqueName()
  const agent = await granted(
    host,
    server.envFile({ secret: 'apiKey', ...target }),
    moduleFiles(name, changes(name)),
  )
  serve(server, agent, name)
  await waive(agent)
  await checkpoint(agent)
  return {
    agent,
    name,
    change: (path, text) => writeFiles(agent.project, { [`addons/${name}/${path}`]: text }),
  }
}

const installUnchecked = (agent, name) =>
  agent.call('odoo_module', { operation: 'install', modules: [name], skip_checks: true })

const badView = (name) => `<odoo>
    <record id="form" model="ir.ui.view">
        <field name="model">x.${name}</field>
        <field name="arch" type="xml"><form><field name="no_such_field"/></form></field>
    </record>
</odoo>
`

/**
 * Each with the files that cause it, the result's first line, and the words that name the cause.
 */
const FAILURES = {
  'an unknown field in a record': [
    (name) => ({ 'data.xml': xmlOf(name, 'Dune', 'titel') }),
    /ParseError at addons\/\w+\/data\.xml:2$/,
    /titel/,
  ],
  'an unknown field in a view': [
    (name) => ({ 'data.xml': badView(name) }),
    /Error at addons\/\w+\/data\.xml:[24]$/,
    /no_such_field/,
  ],
  'XML that is not well formed': [
    () => ({ 'data.xml': '<odoo>\n<record>\n</odoo>\n' }),
    /XMLSyntaxError at addons\/\w+\/data\.xml:3$/,
    /mismatch/,
  ],
  'an unknown group in the access rights': [
    (name) => ({ 'ir.model.access.csv': accessOf(name, 'base.no_such_group') }),
    /(Exception|Error) (in|at) addons\/\w+\/ir\.model\.access\.csv/,
    /no_such_group/,
  ],
  'a Python syntax error': [
    (name) => ({ 'models.py': pythonOf(name, '    def broken(:\n') }),
    /SyntaxError at addons\/\w+\/models\.py:9$/,
    /syntax|never closed/,
  ],
  'an exception at import': [
    (name) => ({ 'models.py': pythonOf(name, '    isbn = fields.Chr()\n') }),
    /AttributeError at addons\/\w+\/models\.py:9$/,
    /Chr/,
  ],
  'a missing dependency': [
    () => ({ '__manifest__.py': '{"name": "Books", "depends": ["no_such_module"]}' }),
    /UserError/,
    /no_such_module/,
  ],
  'a missing data file': [
    () => ({ '__manifest__.py': '{"name": "Books", "data": ["gone.xml"]}' }),
    /(FileNotFound|OS|IO)Error/,
    /gone\.xml/,
  ],
}

for (const [version, { server, skip }] of Object.entries(labs)) {
  describe(`Odoo ${version}`, { skip }, () => {
    test('a new module is found and installed, and only changed Python asks for a restart', async (t) => {
      const { agent, name, change } = await withModule(server)
      const fields = async () =>
        Object.keys(await server.execute(`x.${name}`, 'fields_get', [['isbn']]))
      assert.equal(await stateInOdoo(server, name), undefined)
      assert.doesNotMatch((await ok(onModule(agent, 'install', name))).text, /RESTART/)
      assert.equal(await stateInOdoo(server, name), 'installed')

      change('data.xml', xmlOf(name, 'Emma'))
      assert.match(
        (await onModule(agent, 'install', name)).text,
        /nothing was loaded.*operation=upgrade/,
      )
      assert.doesNotMatch((await ok(onModule(agent, 'upgrade', name))).text, /RESTART/)
      assert.deepEqual(await titlesInOdoo(server, name), ['Emma'])

      change('models.py', pythonOf(name, '    isbn = fields.Char()\n'))
      assert.match((await onModule(agent, 'upgrade', name)).text, /^STALE CODE[^]*RESTART NEEDED/)
      assert.deepEqual(await fields(), [])

      await server.restart()
      const { text } = await ok(onModule(agent, 'upgrade', name, [], APPROVE))
      assert.deepEqual(await fields(), ['isbn'])
      await t.test('and not again after the restart', () =>
        assert.doesNotMatch(text, /RESTART NEEDED/),
      )
    })

    for (const [kind, [changes, firstLine, cause]] of Object.entries(FAILURES)) {
      test(`${kind} is reported cause first`, async () => {
        const { agent, name } = await withModule(server, { changes })
        const { value, text } = await installUnchecked(agent, name)
        assert.equal(value.success, false)
        assert.match(text, /^SERVER ERROR: /)
        assert.match(text.split('\n')[0], firstLine, text)
        assert.match(text.split('End of the traceback')[0], cause, text)
        assert.equal(await stateInOdoo(server, name), 'uninstalled')
      })
    }

    test('odoo_errors tells a server that does not log from one with errors', async () => {
      const { agent, name } = await withModule(server, {
        changes: (name) => ({ 'data.xml': xmlOf(name, 'Dune', 'titel') }),
      })
      await installUnchecked(agent, name)
      assert.match((await agent.call('odoo_errors')).text, /does not log to ir\.logging.*--log-db/)

      await server.restart('--log-db=%d')
      await installUnchecked(agent, name)
      const { value, text } = await agent.call('odoo_errors')
      const errors = await server.execute(
        'ir.logging',
        'search',
        [[['level', 'in', ['ERROR', 'CRITICAL']]]],
        { order: 'id desc' },
      )
      assert.deepEqual(
        value.logs.map(({ id }) => id),
        errors,
      )
      assert.match(text, new RegExp(`${name}/data\\.xml`))
    })
  })
}

describe('on any version', { skip: labs[NEWEST].skip }, () => {
  const { server } = labs[NEWEST]

  test('a mistyped name gets the right one, and an upgrade installs nothing', async () => {
    const { agent, name } = await withModule(server)
    assert.match(
      (await onModule(agent, 'install', `${name}s`)).text,
      new RegExp(`knows no module.*${name}\\b`),
    )
    assert.match((await onModule(agent, 'upgrade', name)).text, /Use operation=install/)
    assert.equal(await stateInOdoo(server, name), 'uninstalled')
  })

  test('on production, an install needs its own approval', async () => {
    const { agent, name } = await withModule(server, { environment: 'production' })
    const { prompts } = await onModule(agent, 'install', name, [], REJECT)
    assert.notEqual(await stateInOdoo(server, name), 'installed')
    assert.match(prompts[0].text, /PRODUCTION/)
    await ok(onModule(agent, 'install', name, [], APPROVE))
    assert.equal(await stateInOdoo(server, name), 'installed')
  })

  // Promise 6: an unknown outcome is unknown.
  for (const [kind, fault] of Object.entries({
    'a lost answer': faults.dropAnswer(),
    "a proxy's 504": faults.badGateway(504),
  })) {
    test(`an install with ${kind} is INDETERMINATE, and is sent once`, async (t) => {
      const proxy = await proxyFor(t, server)
      proxy.on('button_immediate_install', fault)
      const { agent, name } = await withModule(server, { url: proxy.url })
      assert.match((await onModule(agent, 'install', name)).text, /^INDETERMINATE.*operation=info/)
      assert.equal(proxy.requestsMatching('button_immediate_install').length, 1)
      assert.equal(await stateInOdoo(server, name), 'installed')
    })
  }

  test('success is read from the final state, not from the answer', async (t) => {
    const proxy = await proxyFor(t, server)
    proxy.on(
      'button_immediate_install',
      faults.answer(200, NEWEST >= 19 ? 'true' : '{"jsonrpc": "2.0", "result": true}', {
        'content-type': 'application/json',
      }),
    )
    const { agent, name } = await withModule(server, { url: proxy.url })
    const { value, text } = await onModule(agent, 'install', name)
    assert.equal(value.success, false)
    assert.match(text, /^install FAILED/)
  })
})
