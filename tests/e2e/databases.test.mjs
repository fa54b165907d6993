// Upgrades that would lose data, checkpoints with the database, rehearsals and uninstalls.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { addonOf, writeFiles } from '../support/index.mjs'
import { labFilestores, labSql } from '../support/odoo/lab.mjs'
import { COMPANION, suiteOf } from './companion.mjs'
import {
  SCAN,
  accountedFor,
  addBook,
  booksIn,
  copiesOf,
  copyDatabase,
  restoring,
  shelfFiles,
  withInstalledShelf,
  withShelf,
} from './databases.mjs'
import { press } from './smoke.mjs'
import {
  REJECT,
  grant,
  moduleFiles,
  odooForFile,
  onDisk,
  serve,
  startWriting,
  stateInOdoo,
  waive,
} from './steps.mjs'

const addon = await addonOf()
const labs = {
  19: await odooForFile(19, { template: COMPANION, needsLab: true }),
  14: await odooForFile(14, { template: COMPANION, needsLab: true }),
}

const onModule = (agent, operation, name, more, options) =>
  agent.call('odoo_module', { operation, modules: [name], ...more }, options)
const onCheckpoint = (agent, args, options) => agent.call('sdd_checkpoint', args, options)
const takenFirst = ({ text }) =>
  /Checkpoint (\S+) was taken first/.exec(text)?.[1] ?? assert.fail(text)
const partnersNamed = (server, name) =>
  server.execute('res.partner', 'search_count', [[['name', '=', name]]])

async function writeEach(agent, files) {
  for (const [path, text] of Object.entries(files)) assert.ok(await agent.write(path, text), path)
}

for (const [version, { server, skip }] of Object.entries(labs)) {
  describe(`Odoo ${version}`, { skip }, () => {
    test('a rename is stopped by a no, taken back by a checkpoint, and kept by the offered script', async () => {
      const others = await copiesOf(server)
      const { agent, name } = await withShelf(addon, server)
      await startWriting(agent)
      const installed = await onModule(agent, 'install', name)
      assert.deepEqual([installed.value.success, installed.prompts], [true, []], installed.text)
      const beforeInstall = takenFirst(installed)
      await addBook(server, name)
      const harmless = await onModule(agent, 'upgrade', name)
      assert.deepEqual([harmless.value.success, harmless.prompts], [true, []], harmless.text)

      await writeEach(agent, shelfFiles(name, 'code'))
      const tests = { operation: 'run', module_dir: `addons/${name}` }
      for (const refused of [
        await onModule(agent, 'upgrade', name, {}, REJECT),
        await agent.call('odoo_tests', tests, REJECT),
      ]) {
        assert.match(
          refused.prompts[0].text,
          /DATA WILL BE LOST.*"Isbn" \(x\.\w+\.isbn\) is removed\. Values in it: 1\./s,
        )
        assert.match(refused.text, /NOT APPROVED[^]*RENAME COLUMN "isbn" TO "code"/)
      }
      assert.deepEqual(await booksIn(server, name, 'isbn'), [['978', SCAN]])

      const lossy = await onModule(agent, 'upgrade', name)
      assert.deepEqual([lossy.value.success, lossy.prompts.length], [true, 1], lossy.text)
      assert.deepEqual(await booksIn(server, name, 'code'), [[false, false]])
      await server.execute('res.partner', 'create', [{ name: `Later ${name}` }])
      // Odoo's cleaning deletes the scan's file, which no attachment uses any more.
      const [vacuum] = await server.execute('ir.cron', 'search', [
        [['code', 'like', '_run_vacuum_cleaner']],
      ])
      await server.execute('ir.cron', 'method_direct_trigger', [[vacuum]])

      const no = await onCheckpoint(agent, restoring(takenFirst(lossy)), REJECT)
      assert.match(
        no.prompts[0].text,
        /^⚠ ALL WORK .* IS LOST.*"admin".* 1 of Contact \(res\.partner\).*REPLACE THE WHOLE DATABASE/s,
      )
      assert.equal(await partnersNamed(server, `Later ${name}`), 1)
      const restored = await onCheckpoint(agent, restoring(takenFirst(lossy)))
      assert.deepEqual([restored.value.ok, restored.prompts.length], [true, 1], restored.text)
      assert.doesNotMatch(restored.text, /NEEDED/)
      assert.deepEqual(await booksIn(server, name, 'isbn'), [['978', SCAN]])
      assert.equal(await partnersNamed(server, `Later ${name}`), 0)
      assert.match(onDisk(agent, `addons/${name}/models.py`), /isbn = /)

      await writeEach(agent, shelfFiles(name, 'code'))
      const [script] = (await onModule(agent, 'preview', name)).value.scripts
      await writeEach(agent, {
        ...shelfFiles(name, 'code', script.version),
        [script.file]: script.content,
      })
      const kept = await onModule(agent, 'upgrade', name)
      assert.deepEqual([kept.value.success, kept.prompts], [true, []], kept.text)
      assert.deepEqual(await booksIn(server, name, 'code'), [['978', SCAN]])

      await onCheckpoint(agent, restoring(beforeInstall))
      assert.notEqual(await stateInOdoo(server, name), 'installed')
      assert.equal((await accountedFor(agent, server, others)).length, 5)
      const purged = await agent.call('odoo_setup', { mode: 'purge', confirm_destructive: true })
      assert.match(purged.prompts[0].text, /copies of databases go too/)
      assert.deepEqual(await copiesOf(server), others)
    })

    test('a rehearsal and a test run on a copy leave the database alone', async () => {
      const others = await copiesOf(server)
      const { agent, name } = await withInstalledShelf(addon, server)
      const files = shelfFiles(name, 'code')
      const models = `addons/${name}/models.py`
      const crashing = files[models].replace(
        'code = fields.Char()',
        'code = fields.Char(default=lambda self: self.env.context["x"] if self.env.uid > 1 else False)',
      )
      await writeEach(agent, { ...files, [models]: crashing })
      const { value, text, prompts } = await onModule(agent, 'upgrade', name, { rehearse: true })
      assert.deepEqual([value.success, prompts], [false, []])
      assert.deepEqual(
        value.lost.map((line) => line.split(' ', 4).join(' ')),
        [`x.${name}.isbn had 1 value,`, `x.${name}.isbn_scan had 1 value,`],
      )
      assert.match(text, /found 1 fault\.\n.*models\.py:\d+ KeyError/)
      assert.doesNotMatch(text, /Not tried/)

      const suite = suiteOf(name, {
        test_code: 'self.assertIn("code", book._fields); self.assertIn("_sdd_", self.cr.dbname)',
      })
      const tests = Object.entries(suite).map(([path, content]) => [
        `addons/${name}/${path}`,
        content,
      ])
      await writeEach(agent, { ...files, ...Object.fromEntries(tests) })
      const run = await agent.call('odoo_tests', {
        operation: 'run',
        module_dir: `addons/${name}`,
        rehearse: true,
      })
      assert.deepEqual([run.value.passed, run.value.failed, run.prompts], [1, 0, []], run.text)

      assert.deepEqual(await booksIn(server, name, 'isbn'), [['978', SCAN]])
      assert.deepEqual(await accountedFor(agent, server, others), [])
      writeFiles(agent.project, shelfFiles(name, 'isbn'))
    })

    test('a checkpoint after an edit has the code that fits its database, and production hears of a script', async () => {
      const { agent, name } = await withInstalledShelf(addon, server)
      await writeEach(agent, shelfFiles(name, 'code'))
      const id = await copyDatabase(agent)
      const { text } = await onCheckpoint(agent, { operation: 'diff', checkpoint_id: id })
      assert.match(text, /1 file changed[^]*models\.py/)

      const [script] = (await onModule(agent, 'preview', name)).value.scripts
      await writeEach(agent, {
        ...shelfFiles(name, 'code', script.version),
        [script.file]: script.content,
      })
      writeFiles(agent.project, { '.sdd/.env': server.envFile({ environment: 'production' }) })
      await grant(agent)
      const { prompts } = await onModule(agent, 'upgrade', name, {}, REJECT)
      assert.match(
        prompts[0].text,
        /\.isbn\) is removed\. Values in it: 1\. The script .* has not been run/,
      )
      writeFiles(agent.project, shelfFiles(name, 'isbn'))
    })

    test('an uninstall names what goes, and a restore does not delete an installed module unasked', async () => {
      const { agent, name } = await withInstalledShelf(addon, server)
      const [, early] = /^(\S+) \(/m.exec((await onCheckpoint(agent, { operation: 'list' })).text)
      const extra = `${name}_extra`
      const manifest = { name: 'Extra', license: 'LGPL-3', depends: [name] }
      await writeEach(agent, moduleFiles(extra, { '__manifest__.py': JSON.stringify(manifest) }))
      serve(server, agent, extra)
      await press(server, 'install', [extra])
      const removal = await onCheckpoint(
        agent,
        { operation: 'restore', checkpoint_id: early, remove_created: true },
        REJECT,
      )
      assert.match(
        removal.prompts[0].text,
        new RegExp(`source of ${extra}, which is installed.*operation=uninstall`),
      )

      const no = await onModule(agent, 'uninstall', name, {}, REJECT)
      assert.match(
        no.prompts[0].text,
        new RegExp(
          `\\(x\\.${name}\\) is removed, with its table\\. Records: 1\\..*UNINSTALL ${name}, and with it what depends on it: ${extra}\\?`,
          's',
        ),
      )
      assert.equal(await stateInOdoo(server, name), 'installed')
      const yes = await onModule(agent, 'uninstall', name)
      assert.ok(yes.value.success && takenFirst(yes), yes.text)
      assert.deepEqual(
        [await stateInOdoo(server, name), await stateInOdoo(server, extra)],
        ['uninstalled', 'uninstalled'],
      )
    })

    test('production, a missing right and the size limit are refused, and leave nothing', async () => {
      const others = await copiesOf(server)
      const refusal = async (options) => {
        const { agent } = await withShelf(addon, server, options)
        const { value, prompts } = await onCheckpoint(agent, {
          operation: 'create',
          database: true,
        })
        assert.deepEqual([value.ok, value.activeCheckpoint, prompts], [false, undefined, []])
        return value.detail
      }
      const more = 'ODOO_MASTER_PASSWORD=never-sent\n'
      assert.match(
        await refusal({ environment: 'production', more }),
        /never copies or replaces a database on production/,
      )
      assert.match(await refusal({ settings: { maxDatabaseCopyMb: 5 } }), /over the limit of 5 MB/)
      await labSql(`ALTER ROLE odoo${version} NOCREATEDB`)
      try {
        assert.match(await refusal(), /may not create databases/)
      } finally {
        await labSql(`ALTER ROLE odoo${version} CREATEDB`)
      }
      assert.deepEqual(await copiesOf(server), others)
    })

    test('staging asks, retention keeps three, and no foreign copy is dropped', async () => {
      const lookalike = `${server.db}_sdd_0123456789ab`
      await labSql(`CREATE DATABASE ${lookalike} OWNER odoo${version} ALLOW_CONNECTIONS false`)
      const others = await copiesOf(server)
      const { agent } = await withShelf(addon, server, { environment: 'staging' })
      const no = await onCheckpoint(agent, { operation: 'create', database: true }, REJECT)
      assert.match(no.prompts[0].text, /Copy the database.*environment: staging/s)
      let last
      for (let round = 0; round < 4; round++) last = await copyDatabase(agent)
      assert.equal((await accountedFor(agent, server, others)).length, 3)
      const dropped = await onCheckpoint(agent, { operation: 'drop', checkpoint_id: last })
      assert.match(dropped.prompts[0].text, /Its copy of the database goes too/)
      assert.equal((await accountedFor(agent, server, others)).length, 2)
      await assert.rejects(
        server.execute('sdd.companion', 'start_on_copies', ['drop', [server.db]]),
        /not the name of a copy/,
      )
    })

    test("stock Odoo's database manager does the same, with the master password", async () => {
      await server.reset()
      const without = await withShelf(addon, server)
      const creation = { operation: 'create', database: true }
      assert.match(
        (await onCheckpoint(without.agent, creation)).text,
        /companion addon.*ODOO_MASTER_PASSWORD/,
      )
      const wrong = await withShelf(addon, server, { more: 'ODOO_MASTER_PASSWORD=not-the-one\n' })
      assert.match(
        (await onCheckpoint(wrong.agent, creation)).text,
        /does not accept ODOO_MASTER_PASSWORD/,
      )

      const { agent } = await withShelf(addon, server, {
        more: `ODOO_MASTER_PASSWORD=${server.masterPassword}\n`,
      })
      await waive(agent)
      const file = await server.execute('ir.attachment', 'create', [{ name: 'scan', datas: SCAN }])
      const [{ store_fname: stored }] = await server.execute('ir.attachment', 'read', [
        [file],
        ['store_fname'],
      ])
      const uuid = () => server.execute('ir.config_parameter', 'get_param', ['database.uuid'])
      const identity = await uuid()
      const id = await copyDatabase(agent)
      await server.execute('ir.attachment', 'unlink', [[file]])
      const company = await server.execute('res.company', 'create', [{ name: 'Later company' }])

      const restored = await onCheckpoint(agent, restoring(id))
      assert.ok(restored.value.ok, restored.text)
      assert.equal(await server.execute('res.company', 'search_count', [[['id', '=', company]]]), 0)
      assert.equal(await server.execute('ir.attachment', 'search_count', [[['id', '=', file]]]), 1)
      assert.equal(readFileSync(join(labFilestores(version), server.db, stored), 'base64'), SCAN)
      assert.equal(await uuid(), identity)
      assert.equal((await accountedFor(agent, server)).length, 2)
      await onCheckpoint(agent, { operation: 'drop', checkpoint_id: id })
      assert.equal((await accountedFor(agent, server)).length, 1)
    })
  })
}
