// Promise 2 again: a result is never about code that the server does not run.
import assert from 'node:assert/strict'
import { cpSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { before, describe, test } from 'node:test'
import { writeFiles } from '../support/index.mjs'
import { rpcClient } from '../support/odoo/rpc.mjs'
import { COMPANION, fineInOdoo, suiteOf, withFine } from './companion.mjs'
import {
  APPROVE,
  REJECT,
  checkTitle,
  checkpoint,
  forEachVersion,
  granted,
  hostForFile,
  moduleFiles,
  odooForFile,
  ok,
  onDisk,
  onModule,
  proxyFor,
  serve,
  startWriting,
  stateInOdoo,
  titlesInOdoo,
  uniqueName,
  waive,
  xmlOf,
} from './steps.mjs'

const host = await hostForFile()
const labs = await forEachVersion((version) => odooForFile(version, { needsReset: true }))

const manifestOf = (more) =>
  JSON.stringify({
    name: 'Books',
    license: 'LGPL-3',
    version: '1.0',
    depends: ['base'],
    data: ['ir.model.access.csv', 'data.xml'],
    ...more,
  })

/** A conversation that has installed a module whose `fine()` gives 1. */
async function installed(
  server,
  { open = (agent) => waive(agent).then(() => checkpoint(agent)), ...target } = {},
) {
  const name = uniqueName()
  const files = moduleFiles(name, {
    'models.py': withFine(name, 1),
    '__manifest__.py': manifestOf(),
  })
  const agent = await granted(host, server.envFile({ secret: 'apiKey', ...target }), files)
  serve(server, agent, name)
  await open(agent)
  assert.equal((await ok(onModule(agent, 'install', name, [], APPROVE))).value.code, 'fresh')
  const change = (changes) => writeFiles(join(agent.project, 'addons', name), changes)
  return {
    agent,
    name,
    change,
    upgrade: (options, criteria = []) => onModule(agent, 'upgrade', name, criteria, options),
  }
}

for (const [version, { server, skip }] of Object.entries(labs)) {
  describe(`Odoo ${version} without the companion`, { skip }, () => {
    test("a changed body is never fresh, and rests on the person's word, asked once", async () => {
      const { name, change, upgrade } = await installed(server)
      change({ 'models.py': withFine(name, 2) })
      const refused = await upgrade(REJECT)
      assert.deepEqual(
        [refused.value.success, refused.value.code, await fineInOdoo(server, name)],
        [false, 'stale', 1],
      )

      await server.restart()
      const confirmed = await ok(upgrade(APPROVE))
      assert.deepEqual(
        [confirmed.value.code, confirmed.prompts.length, await fineInOdoo(server, name)],
        ['unknown', 1, 2],
      )
      assert.deepEqual((await ok(upgrade())).prompts, [])
    })

    test('a field that did not arrive shows stale code, on which no evidence is recorded', async () => {
      const { agent, name, change, upgrade } = await installed(server, {
        open: (one) => startWriting(one, { layers: ['server', 'rpc'] }),
      })
      change({ 'models.py': withFine(name, 1, '    isbn = fields.Char()\n') })
      const { value, text } = await upgrade({}, ['AC1'])
      assert.deepEqual([value.success, value.code], [false, 'stale'])
      assert.match(text, /has no field isbn/)
      assert.match(
        (await checkTitle(agent, name, 'Dune', 'AC2')).text,
        /NOT recorded.*RESTART NEEDED/,
      )
      assert.doesNotMatch(onDisk(agent, 'specs/001-books/test-plan.md'), /recorded/)
    })

    test('run says how to get the companion, and gives the command', async () => {
      const { agent, name } = await installed(server)
      const { value, text } = await agent.call('odoo_tests', {
        operation: 'run',
        module_dir: `addons/${name}`,
      })
      assert.equal(value.ok, false)
      assert.match(text, new RegExp(`resources/odoo/sdd_companion[^]*-u ${name} --test-enable`))
    })

    test('a module that is stuck is explained, and cleared if the person agrees', async () => {
      const { agent, name } = await installed(server)
      await server.execute('ir.module.module', 'button_upgrade', [
        await server.execute('ir.module.module', 'search', [[['name', '=', name]]]),
      ])
      assert.match((await onModule(agent, 'info', name)).text, /STUCK.*operation=reset/)
      await agent.call('odoo_module', { operation: 'reset' }, REJECT)
      assert.equal(await stateInOdoo(server, name), 'to upgrade')
      await ok(agent.call('odoo_module', { operation: 'reset' }, APPROVE))
      assert.equal(await stateInOdoo(server, name), 'installed')
    })

    if (version >= 16) {
      test('a new method that is missing shows stale code, and a new version after a restart fresh code', async () => {
        const { name, change, upgrade } = await installed(server)
        change({ 'models.py': withFine(name, 2, '\n    def renew(self):\n        return True\n') })
        // Only JSON-2 lists a model's methods.
        if (version >= 19) {
          assert.match((await upgrade()).text, /^STALE CODE[^]*has no method renew/)
        }
        change({ '__manifest__.py': manifestOf({ version: '1.1' }) })
        assert.match((await upgrade()).text, /^STALE CODE[^]*manifest says 1\.1/)
        await server.restart()
        assert.deepEqual(
          [(await ok(upgrade())).value.code, await fineInOdoo(server, name)],
          ['fresh', 2],
        )
      })
    }
  })

  describe(`Odoo ${version} with the companion`, { skip }, () => {
    before(() => server.reset(COMPANION))

    test('a new body, a new field and a new data file arrive with no step by a person', async () => {
      const { name, change, upgrade } = await installed(server)
      change({ 'models.py': withFine(name, 2) })
      assert.deepEqual(
        [(await ok(upgrade())).value.code, await fineInOdoo(server, name)],
        ['fresh', 2],
      )

      change({
        'models.py': withFine(name, 2, '    isbn = fields.Char()\n'),
        'more.xml': xmlOf(name, '978', 'isbn').replace('first', 'second'),
        '__manifest__.py': manifestOf({ data: ['ir.model.access.csv', 'data.xml', 'more.xml'] }),
      })
      assert.equal((await ok(upgrade())).value.code, 'fresh')
      assert.equal(await server.execute(`x.${name}`, 'search_count', [[['isbn', '=', '978']]]), 1)

      change({ 'data.xml': xmlOf(name, 'Emma') })
      assert.doesNotMatch((await ok(upgrade())).text, /restarted/)
      assert.ok((await titlesInOdoo(server, name)).includes('Emma'))
    })

    test('broken Python is caught before any restart, and the server stays up', async () => {
      const { agent, name, change, upgrade } = await installed(server)
      const unchecked = () =>
        agent.call('odoo_module', { operation: 'upgrade', modules: [name], skip_checks: true })
      change({ 'models.py': withFine(name, '(') })
      assert.match((await upgrade()).text, /^NOT SENT[^]*models\.py/)
      assert.match(
        (await unchecked()).text,
        new RegExp(
          `^SERVER ERROR: SyntaxError at addons/${name}/models\\.py:\\d+[^]*NOT restarted`,
        ),
      )
      assert.match(
        (await agent.call('odoo_module', { operation: 'restart' })).text,
        /SyntaxError[^]*NOT restarted/,
      )
      change({ 'models.py': withFine(name, 2, '    isbn = 1 / 0\n') })
      assert.match(
        (await unchecked()).text,
        new RegExp(
          `^SERVER ERROR: ZeroDivisionError at addons/${name}/models\\.py:9[^]*NOT restarted`,
        ),
      )
      assert.deepEqual(
        [await fineInOdoo(server, name), await stateInOdoo(server, name)],
        [1, 'installed'],
      )

      change({ 'models.py': withFine(name, 3) })
      await ok(agent.call('odoo_module', { operation: 'restart' }))
      assert.equal(await fineInOdoo(server, name), 3)
    })

    test('a stored field on res.partner and res.users comes and goes without locking anyone out', async () => {
      const { agent, name, change, upgrade } = await installed(server)
      const on = (model) =>
        `\n\nclass ${model}(models.Model):\n    _inherit = "res.${model.toLowerCase()}"\n\n    ${name}_${model.toLowerCase()} = fields.Char(default="A")\n`
      const fields = async () =>
        Object.keys((await server.execute('res.users', 'read', [[2]]))[0]).filter((field) =>
          field.startsWith(name),
        )
      change({ 'models.py': withFine(name, 1) + on('Partner') + on('Users') })
      assert.match(
        (await agent.call('odoo_module', { operation: 'restart' })).text,
        /no column.*Upgrade that module[^]*NOT restarted/,
      )
      await ok(upgrade())
      assert.equal((await fields()).length, 2)

      // The tests' upgrade drops the columns that the running server still reads.
      change({
        'models.py': withFine(name, 1),
        ...suiteOf(name, { test_fine: 'self.assertEqual(book.fine(), 1)' }),
      })
      const run = { operation: 'run', module_dir: `addons/${name}` }
      const { prompts } = await ok(agent.call('odoo_tests', run, APPROVE))
      assert.match(prompts[0].text, /DATA WILL BE LOST/)
      assert.deepEqual(await fields(), [])
    })

    test('files that are not deployed are told from files that are not loaded', async () => {
      const { agent, name, change, upgrade } = await installed(server)
      const deploy = () =>
        cpSync(join(agent.project, 'addons', name), join(server.addons, name), { recursive: true })
      rmSync(join(server.addons, name))
      deploy()
      change({ 'models.py': withFine(name, 2) })
      const { value, text } = await upgrade()
      assert.deepEqual([value.success, value.code], [false, 'stale'])
      assert.match(text, /NOT DEPLOYED.*models\.py/)
      deploy()
      await ok(upgrade())
      assert.equal(await fineInOdoo(server, name), 2)
    })

    test('a folder that is renamed into place is not taken for the loaded one', async () => {
      const { agent, name, change, upgrade } = await installed(server)
      const next = join(server.addons, '.next')
      change({ 'models.py': withFine(name, 2) })
      cpSync(join(agent.project, 'addons', name), next, { recursive: true })
      change({ 'models.py': withFine(name, 1) })
      await ok(agent.call('odoo_module', { operation: 'restart' }))
      rmSync(join(server.addons, name))
      renameSync(next, join(server.addons, name))
      change({ 'models.py': withFine(name, 2) })
      await ok(upgrade())
      assert.equal(await fineInOdoo(server, name), 2)
    })

    test('a changed dependency is upgraded too, and a dropped column does not break the server', async () => {
      const { agent, name, change } = await installed(server)
      const top = uniqueName()
      const files = {
        '__manifest__.py': manifestOf({ depends: [name] }),
        'models.py': withFine(top, 1, '    isbn = fields.Char()\n'),
      }
      writeFiles(agent.project, moduleFiles(top, files))
      serve(server, agent, top)
      await ok(onModule(agent, 'install', top))
      change({ 'data.xml': xmlOf(name, 'Emma') })
      await ok(onModule(agent, 'upgrade', top))
      assert.deepEqual(await titlesInOdoo(server, name), ['Emma'])

      change({ 'data.xml': xmlOf(name, 'Ulysses') })
      const suite = suiteOf(name, {
        test_title: `self.assertEqual(book.env.ref("${name}.first").name, "Ulysses")`,
      })
      writeFiles(join(agent.project, 'addons', top), { ...suite, 'models.py': withFine(top, 1) })
      assert.match(
        (await ok(agent.call('odoo_tests', { operation: 'run', module_dir: `addons/${top}` })))
          .text,
        /was restarted/,
      )
      assert.equal((await server.execute(`x.${top}`, 'search_read', [[]])).length, 1)
    })

    test('on staging a restart asks, and on production the companion is never called', async (t) => {
      const {
        agent: staging,
        name,
        change,
        upgrade,
      } = await installed(server, { environment: 'staging' })
      change({ 'models.py': withFine(name, 2) })
      assert.match((await upgrade(REJECT)).prompts[0].text, /restart Odoo/)
      const onStaging = await staging.call(
        'odoo_tests',
        { operation: 'run', module_dir: `addons/${name}` },
        REJECT,
      )
      assert.match(onStaging.text, /NOT APPROVED/)
      assert.equal(await fineInOdoo(server, name), 1)

      const proxy = await proxyFor(t, server)
      const { agent, name: other } = await installed(server, {
        environment: 'production',
        url: proxy.url,
      })
      assert.match(
        (await agent.call('odoo_module', { operation: 'restart' })).text,
        /never used on production/,
      )
      assert.match(
        (await agent.call('odoo_tests', { operation: 'run', module_dir: `addons/${other}` })).text,
        /never used on production/,
      )
      await agent.call('odoo_errors')
      const directCall = await agent.call('odoo_execute', {
        model: 'sdd.companion',
        method: 'status',
        args: [[]],
        confirm_destructive: true,
      })
      assert.equal(directCall.value.denied, true)
      assert.deepEqual(proxy.requestsMatching('sdd.companion'), [])
    })

    test('odoo_errors has what a server without --log-db raised', async () => {
      const { agent, name, change, upgrade } = await installed(server)
      change({ 'models.py': withFine(name, `{}["${name}_key"]`) })
      await ok(upgrade())
      await assert.rejects(fineInOdoo(server, name))
      assert.match((await agent.call('odoo_errors')).text, new RegExp(`KeyError: '${name}_key'`))
    })

    test('the companion refuses a user who is no administrator, and anything but names and tags', async () => {
      const user = { login: uniqueName(), password: 'a-clerks-password' }
      await server.execute('res.users', 'create', [{ name: 'Clerk', ...user }])
      const asClerk = rpcClient({
        ...server,
        username: user.login,
        password: user.password,
        apiKey: user.password,
      })
      for (const [method, args] of [
        ['status', [[]]],
        ['start', [[]]],
        ['poll', ['job']],
        ['errors', [1, 1]],
      ]) {
        await assert.rejects(asClerk('sdd.companion', method, args), /Only an administrator/)
      }
      await assert.rejects(
        server.execute('sdd.companion', 'start', [['base --dev=all']]),
        /technical names/,
      )
      await assert.rejects(
        server.execute('sdd.companion', 'start', [[], '/base --dev=all']),
        /Each tag/,
      )
      await assert.rejects(server.execute('sdd.companion', 'poll', ['..']), /no such job/)
    })
  })
}
