// What installs and then breaks, inspect and port, with the source of real Odoo 19 and no server.
// smoke.test.mjs shows on a running Odoo that the modules in tests/smoke break, or work.
import assert from 'node:assert/strict'
import { cpSync, readFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { REPOSITORY } from '../../scripts/lib/run.mjs'
import {
  addonOf,
  directChat,
  odooSource,
  scratchFolder,
  skipWithoutOdoo,
  writeFiles,
} from '../support/index.mjs'

const SMOKE = join(REPOSITORY, 'tests/smoke')
const LENDING = join(REPOSITORY, 'tests/runtime/lending')
/** Their faults lie in record rules and in the shape of data, which the source does not tell. */
const NOT_IN_SOURCE = ['broken_list_row', 'broken_owner_rule']

const addon = await addonOf()
const faults = (findings) => findings.filter(({ severity }) => severity !== 'INFO')
const places = (findings) =>
  faults(findings).map(({ rule, file, line }) => `${file}:${line} ${rule}`)
const linesOf = (...path) => readFileSync(join(...path), 'utf8').split('\n')

function marks(dir) {
  const files = readdirSync(dir, { recursive: true }).filter((file) => /\.(py|xml)$/.test(file))
  return files.flatMap((file) =>
    linesOf(dir, file).flatMap((text, at) => {
      const rule = /(?:#|<!--) !([\w-]+)/.exec(text)?.[1]
      return rule ? [`${file}:${at + 1} ${rule}`] : []
    }),
  )
}

async function inProject(files = {}) {
  const project = scratchFolder('project')
  cpSync(LENDING, join(project, 'lending'), { recursive: true })
  writeFiles(project, files)
  const source = await odooSource(19)
  const chat = directChat({ addon, project, settings: { communityRepoPath: source } })
  const validate = async (args) => (await chat.call('odoo_validate', args)).value
  return { validate, project, source }
}

describe("with Odoo's source", { skip: skipWithoutOdoo(19, { needsLab: true }) }, () => {
  test('each marked line gets its finding, and no other line gets one', async () => {
    const { validate } = await inProject()
    const { findings, valid, complete } = await validate({ module_dir: 'lending' })
    assert.deepEqual(places(findings).toSorted(), marks(LENDING).toSorted())
    assert.deepEqual({ valid, complete }, { valid: true, complete: true })
  })

  test('the modules that break in use get a finding, and the odd ones none', async () => {
    const { validate } = await inProject()
    const { findings } = await validate({ module_dir: SMOKE })
    const reported = new Set(faults(findings).map(({ file }) => file.split('/')[0]))
    const broken = readdirSync(SMOKE).filter((name) => !name.startsWith('odd_'))
    assert.deepEqual(reported, new Set(broken.filter((name) => !NOT_IN_SOURCE.includes(name))))
  })

  test('files that Odoo cannot read are named, listed or not', async () => {
    const entry = '#: model:ir.model,name:a.b\nmsgid "Loan"\nmsgstr "Prêt"\n'
    const named = `#. module: a\n${entry}`
    const { validate } = await inProject({
      'a/__manifest__.py': '{"name": "A", "depends": ["base"], "data": ["res.partner.csv"]}',
      'a/res.partner.csv': 'id,name\rone,One\r',
      'a/i18n/de.po': `\uFEFF${named.replaceAll('\n', '\r\n')}`,
      'a/i18n/es.po': entry,
      'a/i18n/fr.po': Buffer.from(`\uFEFF${named}`, 'utf16le'),
      'b/__manifest__.py': '{"name": "B"} # \0',
      'c/__manifest__.py': '{"name": "C", "depends": ["base"]}',
      'c/i18n/c.pot': named,
      'c/i18n/es.po': entry,
      'c/migrations/1.1/pre-a.py': 'def migrate(cr, version)\n',
      'c/migrations/1.1/pre-b.py': 'def run(cr, version):\n    pass\n',
      ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`${name}/__init__.py`, ''])),
    })
    const { findings } = await validate({ module_dir: '.' })
    assert.deepEqual(
      places(findings).filter((place) => !place.startsWith('lending/')),
      [
        'a/res.partner.csv:1 csv-format',
        'b/__manifest__.py:1 manifest-syntax',
        'a/i18n/es.po:2 po-unreadable',
        'a/i18n/fr.po:1 po-unreadable',
        'c/migrations/1.1/pre-a.py:1 migration-script',
        'c/migrations/1.1/pre-b.py:1 migration-script',
      ],
    )
  })

  test("inspect gives a method's definitions in the order of the calls, at their lines", async () => {
    const { validate, project, source } = await inProject()
    const { detail } = await validate({
      operation: 'inspect',
      module_dir: '.',
      name: 'lending.line.write',
    })
    const found = [...detail.matchAll(/^ {2}(\S+):(\d+) {2}write\(/gm)]
    assert.deepEqual(
      found.map(([, file]) => file),
      ['lending/near_misses.py', 'odoo/orm/models.py'],
    )
    for (const [, file, line] of found) {
      const root = file.startsWith('odoo/') ? join(source, '..') : project
      assert.match(linesOf(root, file)[line - 1], /def write\(/)
    }
  })

  test('inspect tells the uses of a field from those of its namesakes', async () => {
    const { validate } = await inProject()
    const ask = async (name) =>
      (await validate({ operation: 'inspect', module_dir: 'lending', name })).detail
    const ofLine = await ask('lending.line.loan_id')
    assert.match(ofLine, /many2one to lending\.loan/)
    assert.match(ofLine, /models\.py:\d+ {2}line_ids = /)
    assert.match(ofLine, /near_misses\.py:\d+ {2}lines = self\.loan_id/)
    assert.doesNotMatch(ofLine, /lending\.fee/)
    assert.match(await ask('lending.loan.fee_ids'), /views\.xml:10 {2}in lending\.form/)
    assert.match(
      await ask('lending.one_slip'),
      /Extended by:\n.*lending\.slip_with_fee.*\nUsed by:\n.*lending\.slips/,
    )
  })

  test('inspect finds a model that the project does not depend on, and pages it whole', async () => {
    const { validate } = await inProject()
    const ask = async (args) =>
      (await validate({ operation: 'inspect', module_dir: '.', ...args })).detail
    assert.match(await ask({ name: 'sale.order.warehouse_id' }), /It comes with sale_stock/)
    assert.match(
      await ask({ name: 'sale.order.warehouse_id', with: ['sale_stock'] }),
      /many2one to stock\.warehouse/,
    )
    const pages = []
    for (let offset = 0; offset !== undefined;) {
      const page = await ask({ name: 'sale.order', offset: Number(offset) })
      assert.ok(page.length < 8000)
      pages.push(page)
      offset = /offset=(\d+) for more/.exec(page)?.[1]
    }
    const [, fields, methods] = /with (\d+) fields and (\d+) methods/.exec(pages[0])
    assert.equal(
      pages.join('\n').match(/^ {2}\w+[:(].* — /gm).length,
      Number(fields) + Number(methods),
    )
  })
})
