// Smoke and odoo_session open, in real Chromium on real Odoo. ODOO_SDD_TEST_ALL_SMOKE=1 tries every
// module of tests/smoke, and not only a sample.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { NEWEST, addonOf, directChat, makeProject, writeFiles } from '../support/index.mjs'
import { COMPANION } from './companion.mjs'
import { MODULES, breaksAll, press, smoke, tableReader, withModules, works } from './smoke.mjs'
import {
  accessOf,
  forEachVersion,
  grant,
  moduleFiles,
  odooForFile,
  onDisk,
  pythonOf,
  serve,
  uniqueName,
} from './steps.mjs'

const addon = await addonOf()
const labs = await forEachVersion((version) => odooForFile(version, { template: COMPANION }))

const NO_BROWSER = { browserPath: 'no-such-browser' }
/** Smoke does not find its fault: without the Contacts app, no employee has a menu to its form. */
const MISSED = 'broken_partner_badge'
/** What the first finding must say. These need the browser. */
const IN_BROWSER = {
  broken_priority_card: /smoke-client .*views.xml:\d+ .*raw_value.*\n.*switch to the kanban view/,
  broken_late_filter: /smoke-crash .*models.py:20 .*\n.*filter or grouping "Late"/,
  odd_shout_widget: /^PASSED/,
  fr_js_import: /smoke-client .*static\/src\/label.js:2 .*web.utils/,
  fr_js_template: /smoke-client .*static\/src\/tray.xml:1 .*Missing template/,
  fr_js_xpath: /smoke-client .*static\/src\/navbar.xml:3 .*cannot be located/,
  broken_brand_style: /smoke-style .*\.scss:\d+/,
}
/** The sandbox finds these by itself. */
const ON_SERVER = {
  fr_report_method: /smoke-crash .*report.xml:11 .*format_greeting/,
  broken_contacts_button: /No default view of type 'tree'.*\n.*press "Contacts"/,
  broken_edit_stamp: /models.py:12 .*RecursionError.*\n.*change a value, Save/,
  broken_expiry_cron: /models.py:16 .*\n.*run the scheduled action/,
  broken_line_sum: /models.py:15 .*Expected singleton/,
  broken_reject_wizard: /models.py:21 .*\n.*confirm the dialog, press "Apply"/,
  broken_setting_read: /smoke-access .*models.py:13 .*\n.*as a member of .*press "Apply Rate"/,
  broken_made_dialog: /3 faults[^]*press "Share"[^]*press "Split"[^]*no attribute 'verdict'/,
  broken_list_row: /models.py:13 .*'upper'.*\n.*New, enter only what is required, Save/,
  odd_button_context: /^NO FAULT FOUND[^]*needs a real file/,
  odd_batch_commit: /^NO FAULT FOUND/,
  odd_plate_format: /^NO FAULT FOUND[^]*refused the values that were made up/,
  odd_wizard_sheet: /^NO FAULT FOUND/,
}

// These modules are written for Odoo 19.
if (19 in labs) describe('on the modules of tests/smoke', { skip: labs[19].skip }, judgeModules)

function judgeModules() {
  const { server } = labs[19]
  const sample = Object.keys({ ...IN_BROWSER, ...ON_SERVER })
  const names = process.env.ODOO_SDD_TEST_ALL_SMOKE
    ? MODULES.filter((name) => name !== MISSED)
    : sample
  let agent
  let withoutBrowser
  let readTables

  test('they all install', async () => {
    agent = await withModules(addon, server, names)
    const { project, home } = agent
    withoutBrowser = directChat({ addon, project, home, settings: NO_BROWSER })
    await press(
      server,
      'install',
      names.filter((name) => !breaksAll(name)),
    )
    readTables = await tableReader(server)
  })

  async function assertJudged(name) {
    const tables = await readTables()
    const { text, value } = await smoke(name in ON_SERVER ? withoutBrowser : agent, name)
    assert.equal(value.ok, works(name), text)
    assert.match(text, IN_BROWSER[name] ?? ON_SERVER[name] ?? /PASSED/)
    assert.deepEqual(await readTables(), tables)
  }

  for (const name of names.filter((name) => !breaksAll(name))) {
    test(`${name} is judged rightly, and no table changes`, () => assertJudged(name))
  }
  for (const name of names.filter(breaksAll)) {
    test(`${name} is judged rightly, and no table changes`, async (t) => {
      await press(server, 'install', [name])
      t.after(() => press(server, 'uninstall', [name]))
      await assertJudged(name)
    })
  }
}

/** A module with a menu, whose form has a button that runs `body`. */
function withButton(name, body, widget = '') {
  const views = `<odoo>
    <record id="form" model="ir.ui.view">
        <field name="model">x.${name}</field>
        <field name="arch" type="xml">
            <form><button name="lend" type="object" string="Lend"/><field name="name"${widget}/></form>
        </field>
    </record>
    <record id="books" model="ir.actions.act_window">
        <field name="name">Books</field>
        <field name="res_model">x.${name}</field>
    </record>
    <menuitem id="menu" name="Library" action="books"/>
    <record id="loans" model="ir.sequence"><field name="name">Loans</field></record>
</odoo>`
  const data = ['ir.model.access.csv', 'data.xml', 'views.xml']
  return moduleFiles(name, {
    '__manifest__.py': JSON.stringify({ name: 'Books', license: 'LGPL-3', depends: ['web'], data }),
    'models.py': pythonOf(name, `\n    def lend(self):\n        ${body.join('\n        ')}\n`),
    'ir.model.access.csv': accessOf(name),
    'views.xml': views,
  })
}

async function installed(server, files, { settings, ...target } = {}) {
  const name = uniqueName()
  const project = makeProject({ '.sdd/.env': server.envFile(target), ...files(name) })
  const agent = directChat({ addon, project, settings })
  serve(server, agent, name)
  await press(server, 'install', [name])
  await grant(agent)
  return { agent, name }
}

const WRITES = ['self.env["res.partner"].sudo().create({"name": "Borrower"})']

for (const [version, { server, skip }] of Object.entries(labs)) {
  describe(`Odoo ${version}`, { skip }, () => {
    test('a button that commits and draws a number leaves nothing, and its crash is found', async () => {
      const body = (name) => [
        ...WRITES,
        `self.env.ref("${name}.loans").sudo().next_by_id()`,
        'self.env.cr.commit()',
        'return self.title',
      ]
      const { agent, name } = await installed(server, (name) =>
        withButton(name, body(name), ' widget="fancy"'),
      )
      const readTables = await tableReader(server)
      const tables = await readTables()

      const { value, text } = await smoke(agent, name)

      const [crash, widget] = value.findings
      assert.equal(value.findings.length, 2, text)
      assert.deepEqual(
        [crash.file, crash.line, crash.user],
        [`addons/${name}/models.py`, 14, 'an administrator'],
      )
      assert.equal(crash.steps.at(-1), 'press "Lend"')
      assert.deepEqual([widget.file, widget.line], [`addons/${name}/views.xml`, 5], text)
      assert.match(onDisk(agent, value.screenshots[0].file), /^.PNG/)
      assert.deepEqual(await readTables(), tables)
    })

    test('on production it presses nothing, and says what it did not try', async () => {
      const files = (name) =>
        withButton(name, [...WRITES, 'self.env.cr.commit()'], ' widget="fancy"')
      const { agent, name } = await installed(server, files, { environment: 'production' })
      const partners = () => server.execute('res.partner', 'search_count', [[]])
      const before = await partners()

      const { value, text, prompts } = await smoke(agent, name)

      assert.match(text, /^NOT PASSED: 1 fault[^]*Missing widget: +fancy/)
      assert.match(value.notTried[0], /^Saving, buttons.*never used on production/)
      assert.deepEqual([await partners(), prompts], [before, []])
    })
  })
}

describe(`Odoo ${NEWEST}`, { skip: labs[NEWEST].skip }, () => {
  const { server } = labs[NEWEST]

  test('code that reaches beyond the database is stopped, and is no fault', async () => {
    const file = join(makeProject(), 'sent')
    for (const [line, why] of [
      ['__import__("socket").create_connection(("127.0.0.1", 9))', /calls another system/],
      ['__import__("psycopg2").connect(dbname=self.env.cr.dbname)', /connection of its own/],
      [`open("${file}", "w")`, /changes files on the server/],
      ['self.env.cr.execute("COMMIT")', /Lend|all that comes after it/],
    ]) {
      const files = (name) => withButton(name, [...WRITES, 'self.env.flush_all()', line])
      const { agent, name } = await installed(server, files, { settings: NO_BROWSER })
      const readTables = await tableReader(server)
      const tables = await readTables()
      const { value, text } = await smoke(agent, name)
      assert.deepEqual(value.findings, [], text)
      assert.match(value.notTried.join('\n'), why)
      assert.deepEqual(await readTables(), tables)
    }
    assert.throws(() => readFileSync(file))
  })

  test('a module that keeps users from being created has a fault', async (t) => {
    const partner = `
class Partner(models.Model):
    _inherit = "res.partner"

    @api.model_create_multi
    def create(self, vals_list):
        return super().create([{**vals, "ref": vals["phone"]} for vals in vals_list])
`
    const files = (name) => {
      const own = withButton(name, WRITES)
      own[`addons/${name}/models.py`] += `\nfrom odoo import api\n${partner}`
      return own
    }
    const { agent, name } = await installed(server, files, { settings: NO_BROWSER })
    t.after(() => press(server, 'uninstall', [name]))
    assert.match((await smoke(agent, name)).text, /KeyError: 'phone'\n.*create a user/)
  })

  test('a sandbox that is killed leaves nothing, and the next run works', async () => {
    const kill = 'self.env.cr.commit() or __import__("os").kill(__import__("os").getpid(), 9)'
    const files = (name) => withButton(name, [...WRITES, kill])
    const { agent, name } = await installed(server, files, { settings: NO_BROWSER })
    const readTables = await tableReader(server)
    const tables = await readTables()

    assert.match(
      (await smoke(agent, name)).text,
      /only a part could be tried[^]*all that comes after it/,
    )
    await sleep(200)

    assert.deepEqual(await readTables(), tables)
    writeFiles(agent.project, withButton(name, WRITES))
    assert.doesNotMatch((await smoke(agent, name)).text, /all that comes after it/)
  })

  test('a page is shown as one user sees it, and as no other host would answer', async () => {
    const { agent, name } = await installed(server, (name) => withButton(name, WRITES), {
      secret: 'apiKey',
    })
    await server.execute('res.users', 'create', [{ name: 'Luis Reader', login: 'luis' }])
    const open = (args) => agent.call('odoo_session', args)

    const record = await open({ open: `${name}.first`, as_user: 'luis' })
    assert.match(record.value.text, /Dune/, record.text)
    assert.deepEqual([record.value.errors, record.value.minted], [[], false])
    assert.match(onDisk(agent, record.value.screenshot), /^.PNG/)

    const denied = await open({ open: 'base.action_res_groups', as_user: 'luis' })
    const forbidden = await open({
      open: `${NEWEST >= 18 ? '/odoo/action-' : '/web#action='}base.ir_config_list_action`,
      as_user: 'luis',
    })
    assert.match(denied.text + forbidden.text, /AccessError/)
    assert.match((await open({ open: 'https://example.invalid/web' })).text, /takes a path of/)
    assert.match((await open({ open: '/web', as_user: 'louis' })).text, /Did you mean "luis"/)
  })
})
