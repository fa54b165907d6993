// odoo_i18n with real Odoo's export, and gettext's judgement of what it writes.
import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import { copyFileSync, existsSync, readFileSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { REPOSITORY } from '../../scripts/lib/run.mjs'
import { NEWEST, USES_LAB, scratchFolder, odooSource, writeFiles } from '../support/index.mjs'
import { COMPANION } from './companion.mjs'
import {
  NEEDS_SPEC,
  REJECT,
  checkpoint,
  denied,
  forEachVersion,
  granted,
  hostForFile,
  moduleFiles,
  odooForFile,
  ok,
  onDisk,
  onModule,
  pythonOf,
  serve,
  uniqueName,
  waive,
} from './steps.mjs'

const host = await hostForFile()
const labs = await forEachVersion((version) => odooForFile(version, { template: COMPANION }))

const msgfmt = (file) => spawnSync('msgfmt', ['-c', '-o', '/dev/null', file], { encoding: 'utf8' })

for (const [version, { server, skip }] of Object.entries(labs)) {
  describe(`Odoo ${version}`, { skip }, () => {
    test('translations survive an export, a new term is pending, and Odoo shows the translated label', async () => {
      const [name, shelf] = [uniqueName(), '    shelf = fields.Char("Shelf mark")\n']
      const agent = await granted(
        host,
        server.envFile({ secret: 'apiKey' }),
        moduleFiles(name, { 'models.py': pythonOf(name, shelf) }),
      )
      const [po, i18n] = [
        `addons/${name}/i18n/fr.po`,
        (operation, lang) =>
          agent.call('odoo_i18n', { operation, module_dir: `addons/${name}`, lang }),
      ]
      serve(server, agent, name)
      await denied(i18n('export', 'fr_FR'), NEEDS_SPEC)
      await waive(agent)
      await checkpoint(agent)
      assert.match((await i18n('export', 'fr_FR')).text, /not installed/)
      await ok(onModule(agent, 'install', name))

      assert.equal((await ok(i18n('export', 'fr_FR'))).value.created, true)
      assert.deepEqual(readdirSync(join(agent.project, 'addons', name, 'i18n')), [
        `${name}.pot`,
        'fr.po',
      ])
      assert.equal(statSync(join(agent.project, po)).mode & 0o777, 0o644)
      const translated = onDisk(agent, po).replaceAll(
        /^msgid "(.+)"\nmsgstr ""/gm,
        (_, id) => `# Checked\nmsgid "${id}"\nmsgstr "${id === 'Shelf mark' ? 'Cote' : id}"`,
      )
      writeFiles(agent.project, { [po]: `\uFEFF${translated.replaceAll('\n', '\r\n')}` })
      await ok(i18n('check'))

      writeFiles(agent.project, {
        [`addons/${name}/models.py`]: pythonOf(
          name,
          `${shelf}    floor = fields.Char("Floor plan")\n`,
        ),
      })
      assert.match((await i18n('check')).text, /pot-outdated.*floor/)
      await ok(onModule(agent, 'upgrade', name))
      const { value, text } = await ok(i18n('export', 'fr'))
      assert.deepEqual(
        [value.created, value.added, value.pending, value.preserved],
        [false, 1, 1, value.total - 1],
        text,
      )
      assert.match(text, /po-untranslated i18n\/fr\.po:\d+ — "Floor plan"/)
      assert.match(onDisk(agent, po), /# Checked\r\nmsgid "Shelf mark"\r\nmsgstr "Cote"/)
      const { status, stderr } = msgfmt(join(agent.project, po))
      assert.equal(status, 0, stderr)
      const labels = await server.execute(`x.${name}`, 'fields_get', [['shelf']], {
        context: { lang: 'fr_FR' },
      })
      assert.equal(labels.shelf.string, 'Cote')

      const before = onDisk(agent, po)
      await ok(i18n('export', 'fr'))
      assert.equal(onDisk(agent, po), before)
      writeFiles(agent.project, { [po]: 'msgid "A"\nmsgstr "open\n' })
      assert.match((await i18n('export', 'fr')).text, /fr\.po:2 cannot be used/)
      assert.equal(onDisk(agent, po), 'msgid "A"\nmsgstr "open\n')
    })

    if (!USES_LAB) return

    test("a sample of Odoo's own files, merged with themselves, keep every entry and pass msgfmt", async (t) => {
      const [addons, folder] = [join(await odooSource(version), 'addons'), scratchFolder('po')]
      const all = readdirSync(addons)
        .map((name) => join(addons, name, 'i18n'))
        .filter(existsSync)
        .flatMap((dir) =>
          readdirSync(dir)
            .filter((name) => name.endsWith('.po'))
            .map((name) => join(dir, name)),
        )
      const sample = all.filter(
        (file, at) => at % 19 === 0 && readFileSync(file).length > 0 && msgfmt(file).status === 0,
      )
      for (const [at, file] of sample.entries()) copyFileSync(file, join(folder, `${at}.po`))
      execFileSync(
        'cargo',
        ['test', '--all-features', '--lib', 'merged_with_itself', '--', '--ignored'],
        { cwd: REPOSITORY, env: { ...process.env, PO_FOLDER: folder }, stdio: 'pipe' },
      )
      t.diagnostic(`${sample.length} files`)
      assert.ok(sample.length > 500)
      assert.deepEqual(
        sample.filter((_, at) => msgfmt(join(folder, `${at}.merged`)).status !== 0),
        [],
      )
    })
  })
}

test(
  'on production, activating a language needs its own approval',
  { skip: labs[NEWEST].skip },
  async () => {
    const { server } = labs[NEWEST]
    const agent = await granted(
      host,
      server.envFile({ secret: 'apiKey', environment: 'production' }),
      { 'web/__manifest__.py': '{"name": "Web"}' },
    )
    await waive(agent)
    await checkpoint(agent)
    const { prompts } = await agent.call(
      'odoo_i18n',
      { operation: 'export', module_dir: 'web', lang: 'ja' },
      REJECT,
    )
    assert.match(prompts[0].text, /PRODUCTION.*activate the language ja_JP/s)
    assert.equal(await server.execute('res.lang', 'search_count', [[['code', '=', 'ja_JP']]]), 0)
  },
)
