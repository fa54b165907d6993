// Odoo 20 cannot run here. A proxy gives its documented answers, and real Odoo 19 does the work.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { addonOf, faults, writeFiles } from '../support/index.mjs'
import { imitateOdoo20 } from '../support/odoo/odoo-20.mjs'
import {
  applied,
  batch,
  compensated,
  configurer,
  consultant,
  functional,
  is,
  op,
} from './batches.mjs'
import { approve, planned } from './imports.mjs'
import { changed, contents, execute, probeForFile, undo, wipe } from './probe.mjs'
import { REJECT, SPEC, checkpoint, ok, onDisk, proxyFor } from './steps.mjs'

const addon = await addonOf()
const { server, skip } = await probeForFile(19)

const base64 = (text) => Buffer.from(text).toString('base64')
const PO = 'sdd_probe/i18n/fr.po'
const TERMS = { Code: 'Le code', Size: 'Taille', Remark: 'Note', Day: 'Jour', Line: 'Ligne' }
const FILES = {
  '.sdd/config.json': { executeAllowlist: ['probe.item'] },
  'sdd_probe/__manifest__.py': '{"name": "Probe"}',
  [PO]: Object.entries(TERMS)
    .map(([term, french]) => `#. module: sdd_probe\nmsgid "${term}"\nmsgstr "${french}"\n`)
    .join('\n'),
}

async function onOdoo20(t, shapeOfBinary) {
  await wipe(server)
  const proxy = await proxyFor(t, server)
  imitateOdoo20(proxy, server, shapeOfBinary)
  const agent = await consultant(addon, server, { url: proxy.url, files: FILES })
  assert.equal((await agent.call('odoo_connect', {})).value.serverVersion, '20.0')
  return agent
}

const exportFrench = (agent, options) =>
  agent.call('odoo_i18n', { operation: 'export', module_dir: 'sdd_probe', lang: 'fr' }, options)

describe('the imitation of Odoo 20', { skip }, () => {
  test('translations survive an export', async (t) => {
    const agent = await onOdoo20(t)
    const { value, prompts } = await ok(exportFrench(agent))
    assert.deepEqual([value.preserved, value.obsoleted, prompts], [5, 0, []])
    assert.match(onDisk(agent, PO), /^msgid "Size"\nmsgstr "Taille"/m)
    assert.match(onDisk(agent, 'sdd_probe/i18n/sdd_probe.pot'), /^msgid "Size"/m)
  })

  test('an import stores its rows, and is taken back', async (t) => {
    const agent = await onOdoo20(t)
    await planned(agent, 'c.csv', 'Code,Name\na,Müller\nb,Café\n', { Code: 'code', Name: 'name' })
    await approve(agent)
    await is('applied', functional(agent, 'apply'))
    const names = async () =>
      (await server.execute('probe.item', 'search_read', [[]])).map(({ name }) => name)
    assert.deepEqual(await names(), ['Müller', 'Café'])
    await compensated(agent)
    assert.deepEqual(await names(), [])
  })

  test('the runbook finds its roles in ir.access', async (t) => {
    const proxy = await proxyFor(t, server)
    imitateOdoo20(proxy, server)
    const envFile = (options) => server.envFile({ ...options, url: proxy.url })
    const agent = await configurer(addon, { envFile })
    const tag = op('create', 'res.partner.category', {
      values: { name: 'On 20' },
      identity: [{ field: 'name' }],
    })
    await applied(agent, batch([tag]))
    await agent.call('sdd_handoff', { spec_id: SPEC })
    assert.match(onDisk(agent, `specs/${SPEC}/functional-runbook.md`), /Contact.*Creation/)
  })

  test('binary fields are read, written and undone', async (t) => {
    const agent = await onOdoo20(t)
    const old = { scan: base64('old scan'), blob: base64('old blob') }
    const ids = await server.execute('probe.item', 'create', [
      ['kept', 'deleted'].map((code) => ({ code, ...old })),
    ])
    const start = await contents(server)
    const id = await checkpoint(agent)
    const [row] = await changed(execute(agent, 'probe.item', 'read', { ids, fields: ['scan'] }))
    assert.deepEqual(row.scan, { content: old.scan, size: 8, filename: 'file' })

    const values = { scan: base64('new scan'), blob: false }
    await changed(execute(agent, 'probe.item', 'write', { ids: [ids[0]], values }))
    await changed(execute(agent, 'probe.item', 'unlink', { ids: [ids[1]] }))
    assert.deepEqual(await server.execute('probe.item', 'search_read', [[], ['scan', 'blob']]), [
      { id: ids[0], ...values },
    ])

    await ok(undo(agent, id))
    assert.deepEqual(await contents(server), start)
  })

  test('a binary value of an unknown shape stops an export and a write', async (t) => {
    const agent = await onOdoo20(t, () => ({ url: '/web/content/1' }))
    assert.match((await exportFrench(agent)).text, /in a form that the plugin does not know/)
    assert.equal(onDisk(agent, PO), FILES[PO])

    const id = await server.execute('probe.item', 'create', [{ code: 'a', scan: base64('old') }])
    const start = await contents(server)
    const values = { scan: base64('new') }
    const { text } = await execute(agent, 'probe.item', 'write', { ids: [id], values })
    assert.match(text, /probe\.item\.scan in a form that the plugin does not know/)
    assert.deepEqual(await contents(server), start)
  })
})

test('an export that lacks most terms is merged only if the person agrees', { skip }, async (t) => {
  const proxy = await proxyFor(t, server)
  const agent = await consultant(addon, server, { url: proxy.url, files: FILES })
  const gone = FILES[PO].replaceAll('msgid "', 'msgid "Former ')
  writeFiles(agent.project, { [PO]: gone })
  const { prompts } = await exportFrench(agent, REJECT)
  assert.match(prompts[0].text, /lacks 5 of the 5 terms in sdd_probe\/i18n\/fr\.po/)
  assert.equal(onDisk(agent, PO), gone)
  assert.equal((await ok(exportFrench(agent))).value.obsoleted, 5)

  const template = onDisk(agent, 'sdd_probe/i18n/sdd_probe.pot')
  proxy.on(
    'base.language.export/search_read',
    faults.rewrite(([row]) => [{ ...row, data: false }]),
  )
  assert.match((await exportFrench(agent, REJECT)).text, /nothing was written/)
  assert.equal(onDisk(agent, 'sdd_probe/i18n/sdd_probe.pot'), template)
})
