// The tools' cards: what each kind of result looks like, and the cards of daily work in Chromium.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { REPOSITORY } from '../../scripts/lib/run.mjs'
import { badgesOf } from '../../web/cards/badges.js'
import { readCall } from '../../web/cards/call.js'
import { STATUSES } from '../../web/texts/cards.js'
import { shows, skipWithoutBrowser } from '../support/browser.mjs'
import { makeProject } from '../support/index.mjs'
import { batch, functional, is, op, plan } from './batches.mjs'
import { use } from './imports.mjs'
import { allow, answer, browserForFile } from './pages.mjs'
import { checkpoint, hostForFile, odooForFile, uniqueName } from './steps.mjs'

const host = await hostForFile({ profile: 'web', answerer: false })
const { server, skip } = await odooForFile(19)
const browser = await browserForFile()

const MARKUP = '<img src=x onerror=alert(1)>'

const finished = (meta, args = {}) =>
  readCall({ kind: 'tool-result', call: { argsRaw: JSON.stringify(args) }, meta })

test('a badge says what came of a call, and not only that it ran', () => {
  const preview = (weight, kind) => ({
    success: true,
    operation: 'preview',
    effects: [{ weight, kind }],
  })
  const cases = [
    ['odoo_functional', { ok: true, operation: 'apply', status: 'applied' }, 'good Applied'],
    ['odoo_functional', { ok: true, operation: 'verify', status: 'blocked' }, 'bad Not verified'],
    ['odoo_functional', { ok: true, operation: 'status', status: 'blocked' }, 'bad Blocked'],
    ['odoo_functional', { ok: true, status: 'drifted' }, 'warn Odoo differs'],
    ['odoo_functional', { ok: true, operation: 'inspect', status: 'applied' }, 'plain Read'],
    ['odoo_functional', { ok: false, status: 'not-approved' }, 'bad Not approved'],
    ['odoo_import', { ok: true, status: 'planned', obstacle: 'No.' }, 'bad Cannot be approved'],
    ['odoo_module', preview('failure'), 'bad Will fail'],
    ['odoo_module', preview('loss'), 'bad Will lose data'],
    ['odoo_module', preview('warning', 'not-checked'), 'warn Not all was checked'],
    ['odoo_module', preview('note'), 'good OK'],
    ['odoo_module', { success: true, restartNeeded: ['books'] }, 'warn Restart needed'],
    ['odoo_module', { success: false, indeterminate: true }, 'bad Outcome unknown'],
    ['odoo_validate', { valid: true, complete: false }, 'warn Not all was checked'],
    ['odoo_validate', { valid: false }, '', { operation: 'port' }],
    ['odoo_validate', { refused: true }, 'bad Did not succeed', { operation: 'port' }],
    ['odoo_security_scan', { clean: true, suppressed: ['sudo'] }, 'warn Suppressed: {count}'],
    ['odoo_tests', { ok: true, operation: 'smoke', notTried: ['a'] }, 'warn Not tried: {count}'],
    ['odoo_tests', { ok: false, failed: 1 }, 'bad Failed: {count}'],
    ['odoo_execute', { status: 'failed' }, 'bad Did not succeed'],
    ['odoo_execute', { status: 'indeterminate' }, 'bad Outcome unknown'],
    ['odoo_execute', { status: 'postcondition-not-met' }, 'bad Its check failed'],
    ['sdd_checkpoint', { ok: true, notRestored: ['a'] }, 'bad Not restored: {count}'],
    ['sdd_phase', { ok: true, operation: 'fail' }, 'bad Verification failed'],
    ['odoo_tests', null, 'plain See its text'],
  ]
  for (const [tool, result, expected, args] of cases) {
    const badges = badgesOf(tool, finished(result, args))
    const shown = badges.map(({ tone, text }) => `${tone} ${text[0]}`).join()
    assert.equal(shown, expected, `${tool} ${JSON.stringify(result)}`)
  }
})

test('only an interim result makes the card of a job', () => {
  assert.ok(finished({ running: true }).isJob)
  assert.ok(finished({ status: 'running' }, { operation: 'apply' }).isJob)
  assert.ok(!finished({ status: 'running' }, { operation: 'status' }).isJob)
})

test("each of the core's status words has a text", () => {
  const source = readFileSync(join(REPOSITORY, 'crates/workflow/src/functional/halt.rs'), 'utf8')
  const [, variants] = /pub enum Status \{([^}]*)\}/.exec(source)
  const words = variants.match(/^ {4}\w+(?=,$)/gm).map((name) =>
    name
      .trim()
      .replace(/\B[A-Z]/g, '-$&')
      .toLowerCase(),
  )
  assert.deepEqual(Object.keys(STATUSES).toSorted(), words.toSorted())
})

test(
  'an import, a failed check, a single change and an export each have their card',
  { skip: skip || skipWithoutBrowser },
  async (t) => {
    const ref = uniqueName()
    const project = makeProject({
      '.sdd/.env': server.envFile({ secret: 'apiKey' }),
      'shops.csv': `Reference,Name,City,Junk\n${ref},${MARKUP},Lyon,x\n${ref}2,Kiosk,Metz,y\n`,
    })
    const { workspace } = await host.api.addWorkspace(project)
    const agent = await host.conversation(project, 'Import the shops.', workspace.workspaceId)
    const page = await browser.open(host, { conversation: agent })
    t.after(() => page.close())
    const last = (tool) => page.locator(`.osdd-card[data-tool=${tool}]`).last()
    const hasRow = (tool, ...cells) => {
      const name = new RegExp(cells.join('.*'))
      return last(tool).getByRole('row', { name }).first().waitFor()
    }
    const hasBadge = (tool, tone, text) =>
      shows(last(tool).locator(`.osdd-card-row [data-tone=${tone}]`), text)

    await allow(page, agent.call('odoo_setup', { mode: 'authorize' }))
    await allow(page, agent.call('sdd_phase', { operation: 'waive', detail: 'Import the shops' }))
    await checkpoint(agent)
    const [shop] = await server.execute('res.partner', 'create', [[{ ref, name: 'Old shop' }]])

    const file = { file_path: 'shops.csv', model: 'res.partner' }
    await use(agent, 'preview', file)
    await hasRow('odoo_import', '3', 'Kiosk', 'Metz')
    await shows(last('odoo_import'), MARKUP)
    await allow(page, use(agent, 'prepare', { ...file, confirm_destructive: true }))
    const columns = [
      { column: 'Reference', field: 'ref' },
      { column: 'Name', field: 'name' },
      { column: 'City', field: 'city', default: 'Paris' },
      { column: 'Junk', decision: 'skip' },
    ]
    await is('mapped', use(agent, 'map', { columns, key: ['ref'] }))
    await hasRow('odoo_import', 'Junk', 'not imported')
    await is('planned', use(agent, 'plan'))
    await hasRow('odoo_import', 'Change', 'Contact', 'City', 'empty', 'Lyon')
    await hasRow('odoo_import', '3', 'Kiosk', 'Metz')
    await allow(page, functional(agent, 'approve'), async () => {
      await shows(page, /It changes 1 existing record of Contact \(res\.partner\)/)
      await last('odoo_functional')
        .getByRole('row', { name: /Old shop.*Lyon/ })
        .waitFor()
    })
    await is('applied', functional(agent, 'apply'))
    await hasBadge('odoo_functional', 'good', 'Applied')

    const move = { model: 'res.partner', method: 'write', ids: [shop], values: { city: 'Nice' } }
    await allow(page, agent.call('odoo_execute', { ...move, ask: 'The shop has moved' }))
    await shows(last('odoo_execute'), 'city from "Lyon" to "Nice"')
    await functional(agent, 'verify')
    await hasBadge('odoo_functional', 'bad', 'Not verified')
    await shows(last('odoo_functional').getByRole('listitem'), /Nice/)
    await is('drifted', functional(agent, 'compare'))
    await hasBadge('odoo_functional', 'warn', 'Odoo differs')

    const shops = { model: 'res.partner', method: 'search_read', domain: [['ref', 'like', ref]] }
    await agent.call('odoo_execute', { ...shops, fields: ['name'], export_to: 'out/shops.csv' })
    await shows(last('odoo_execute'), 'out/shops.csv')
    await shows(last('odoo_execute'), 'Rows: 2.')

    const values = { name: 'Ann', ref: `${ref}3`, parent_id: shop, street: '1 Quay' }
    const contact = op('create', 'res.partner', { values, identity: [{ field: 'ref' }] })
    await is('planned', plan(agent, batch([contact], { id: 'ann' })))
    await answer(page, 'Reject', functional(agent, 'approve', { batch_id: 'ann' }), () =>
      shows(page, /^⚠ A contact of the type Contact shares its company's address/),
    )

    const ids = await server.execute('ir.module.module', 'search', [[['name', '=', 'base_import']]])
    const uninstall = { model: 'ir.module.module', method: 'button_immediate_uninstall', ids }
    await answer(page, 'Reject', agent.call('odoo_execute', { ...uninstall, ask: 'Tidy up' }), () =>
      shows(page, /^⚠ It UNINSTALLS "base_import: Base import"/),
    )
    await hasBadge('odoo_execute', 'bad', 'Not sent')
    assert.equal(await page.locator('.osdd-card img').count(), 0)
  },
)
