// Whole jobs over MCP, from the installed tarball, on a real Odoo.
import assert from 'node:assert/strict'
import { copyFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { Agent } from '../../demo/agent.mjs'
import { Narrator } from '../../demo/narrator.mjs'
import { play } from '../../demo/story.mjs'
import { REPOSITORY } from '../../scripts/lib/run.mjs'
import {
  callOf,
  createHome,
  faults,
  makeProject,
  odoo,
  skipWithoutOdoo,
  writeFiles,
} from '../support/index.mjs'
import { McpChat } from '../support/mcp.mjs'
import { FUNCTIONAL_DESIGN, approved, batch, functional, is, op } from './batches.mjs'
import { COMPANION, fineInOdoo, suiteOf, withFine } from './companion.mjs'
import { load } from './imports.mjs'
import { newPerson, newsOf } from './mcp.mjs'
import {
  APPROVE,
  NEEDS_SPEC,
  REJECT,
  SPEC,
  advance,
  denied,
  grant,
  hostForTest,
  moduleFiles,
  ok,
  onDisk,
  phase,
  phaseOnDisk,
  proxyFor,
  reviewerSays,
  startWriting,
  uniqueName,
  waive,
  writeAll,
} from './steps.mjs'

const skip = skipWithoutOdoo(19, { needsLab: true })
const ACCEPTED = { ...APPROVE, judge: () => reviewerSays() }
const TEST_OF_FINE = { test_ac1_fine: 'self.assertEqual(book.fine(), 2)' }
const TAG = 'res.partner.category'

// One server has the project's addons on its path, so the tests take turns in that project.
const project = makeProject()
const server = skip
  ? undefined
  : await odoo(19, { addons: join(project, 'addons'), template: COMPANION })
const envFile = server?.envFile({ secret: 'apiKey' })
const home = await createHome()
const person = newPerson({ home: home.root })
if (server) writeFiles(project, { '.sdd/.env': envFile })

function assertNoSecret(agent) {
  const [, key] = /^ODOO_API_KEY=(.+)$/m.exec(envFile)
  assert.ok(!agent.received.includes(key))
  return key
}

/** The same conversation, in which the person approves unless a step says otherwise. */
const approving = (chat) => ({
  project: chat.project,
  call: (name, args, script) => chat.call(name, args, script ?? APPROVE),
})

describe('Odoo 19', { skip }, () => {
  test("the demo's module goes from spec to DONE, with the hook, screenshots and progress", async (t) => {
    const chat = await McpChat.open(t, person, project, { protocol: '2026-07-28', session: 'demo' })
    const progress = []
    const images = []
    const watching = {
      write: (...args) => chat.write(...args),
      edit: (...args) => chat.edit(...args),
      async call(name, args, options) {
        const onprogress = ({ message }) => progress.push(message)
        const result = await chat.call(name, args, { ...options, onprogress })
        images.push(...result.images)
        return result
      },
    }
    const narrator = new Narrator(t.signal)
    t.mock.method(console, 'log', () => {})
    await play({
      agent: new Agent(watching, narrator, 'scripted'),
      narrator,
      odoo: server,
      project,
    })

    assert.equal(phaseOnDisk(chat, '001-sale-approval'), 'DONE')
    assert.equal(
      await server.execute('sale.order', 'search_count', [[['approval_state', '=', 'waiting']]]),
      2,
    )
    assert.match(progress.join('\n'), /open Sales → Orders[^]*Running TestApproval/)
    assert.ok(images.length > 0)
    for (const { data, mimeType } of images) {
      assert.deepEqual(
        [mimeType, Buffer.from(data, 'base64').toString('latin1', 1, 4)],
        ['image/png', 'PNG'],
      )
    }
    assertNoSecret(chat)
  })

  test('no record changes without a spec, a waiver or its own question, and no secret comes back', async (t) => {
    const agent = await McpChat.open(t, person, makeProject({ '.sdd/.env': envFile }))
    const name = uniqueName()
    const count = () => server.execute('res.partner', 'search_count', [[['name', '=', name]]])
    const create = (more, options) =>
      agent.call(
        'odoo_execute',
        { model: 'res.partner', method: 'create', values: { name }, ...more },
        options,
      )
    const asked = { ask: 'A new customer' }
    assert.match((await create(asked, APPROVE)).text, /NOT AUTHORIZED/)
    await grant(agent)

    await denied(create({ confirm_destructive: true }), NEEDS_SPEC)
    await denied(
      agent.call('odoo_module', { operation: 'install', modules: ['contacts'] }),
      NEEDS_SPEC,
    )
    for (const script of [REJECT, { answer: { action: 'cancel' } }]) {
      assert.match((await create(asked, script)).text, /NOT APPROVED/)
    }
    assert.equal(await count(), 0)
    await create(asked, APPROVE)
    assert.equal(await count(), 1)

    await waive(agent)
    await ok(agent.call('odoo_config', { mode: 'set', executeAllowlist: ['res.partner'] }, APPROVE))
    await ok(agent.call('sdd_checkpoint', { operation: 'create' }))
    await create({ confirm_destructive: true })
    assert.equal(await count(), 2)

    const key = assertNoSecret(agent)
    await server.execute('res.partner', 'create', [{ name: `Key ${key}`, ref: name }])
    const read = {
      model: 'res.partner',
      method: 'search_read',
      domain: [['ref', '=', name]],
      fields: ['name'],
    }
    assert.match((await agent.call('odoo_execute', read)).text, /Key \*\*\*REDACTED/)
    const rename = {
      model: 'res.partner',
      method: 'write',
      domain: read.domain,
      values: { name: 'B' },
      ask: key,
    }
    assert.match((await agent.call('odoo_execute', rename)).prompts[0].text, /REDACTED/)
    await agent.call('odoo_execute', { model: 'res.partner', method: 'read', [key]: 1 })
    await agent.call('odoo_validate', {
      module_dir: `.sdd/.env/${key}`,
      file_path: `.sdd/.env/${key}`,
    })
    assertNoSecret(agent)
  })

  test('a workbook is imported by a client that has no reviewer', async (t) => {
    const capabilities = { elicitation: {} }
    const chat = await McpChat.open(t, person, makeProject({ '.sdd/.env': envFile }), {
      capabilities,
    })
    const agent = approving(chat)
    await grant(agent)
    copyFileSync(
      join(REPOSITORY, 'demo/functional/products.xlsx'),
      join(agent.project, 'products.xlsx'),
    )
    const request = {
      mode: 'functional',
      detail:
        'Load the price list.\n## Constraints\nOnly products.\n## Sources and Decisions\nproducts.xlsx',
      acceptance: [{ text: 'Each product of the list is in Odoo', layer: 'rpc' }],
    }
    await ok(phase(agent, 'start', request))
    writeFiles(agent.project, { [`specs/${SPEC}/architecture.md`]: FUNCTIONAL_DESIGN })
    await ok(advance(agent, 'APPLY_CONFIG'))
    await load(agent, 'products', {
      file: 'products.xlsx',
      model: 'product.template',
      key: ['default_code'],
      options: { skip_rows: ['hidden', 'totals'] },
      columns: {
        Referencia: 'default_code',
        Nombre: 'name',
        PVP: 'list_price',
        Familia: null,
        Coste: null,
        Impuesto: null,
      },
      batch: { title: 'The price list', acceptance: ['AC1'], companies: [1], dataKind: 'real' },
    })
    const products = await server.execute(
      'product.template',
      'search_read',
      [[['default_code', '=like', '00%']]],
      {
        fields: ['default_code', 'list_price'],
      },
    )
    assert.equal(products.length, 3)
    assert.equal(products.find(({ default_code }) => default_code === '00102').list_price, 1.85)

    const { text, prompts } = await ok(phase(agent, 'finish'))
    assert.match(text, /No independent review was made/)
    assert.match(prompts[0].text, /No independent review was made/)
    assert.equal(phaseOnDisk(agent), 'DONE')
  })

  test('a cancelled batch stops, and a later result says what it had sent', async (t) => {
    const proxy = await proxyFor(t, server)
    const viaProxy = makeProject({
      '.sdd/.env': server.envFile({ secret: 'apiKey', url: proxy.url }),
    })
    const agent = approving(await McpChat.open(t, person, viaProxy))
    await grant(agent)
    await waive(agent)
    await ok(phase(agent, 'init', { mode: 'functional' }))
    await ok(agent.call('sdd_checkpoint', { operation: 'create' }))
    const names = [uniqueName(), uniqueName()]
    const tag = (name) => op('create', TAG, { values: { name }, identity: [{ field: 'name' }] })
    await approved(agent, batch(names.map(tag)))

    const cancel = new AbortController()
    const followsCreate = () => proxy.requestsMatching(callOf(TAG, 'create')).length > 0
    const isReadBack = (request) => followsCreate() && !callOf(TAG, 'create')(request)
    proxy.on(
      isReadBack,
      () => {
        cancel.abort()
        return faults.hang()()
      },
      { times: 1 },
    )
    const applying = functional(agent, 'apply', {}, { signal: cancel.signal })
    await assert.rejects(is('applied', applying), /aborted/)
    assert.match(
      (await newsOf(agent)).text,
      /It was sent, and the call was cancelled before it was read back/,
    )
    assert.equal(await server.execute(TAG, 'search_count', [[['name', 'in', names]]]), 1)
  })

  test('a module that was written before the approval is still tested and scanned', async (t) => {
    const agent = await McpChat.open(t, person, project)
    await ok(agent.call('odoo_config', { mode: 'set', finalChecksOff: ['smoke'] }, APPROVE))
    const name = uniqueName()
    const models = withFine(name, 'eval(self.name and "2" or "2")')
    writeFiles(project, moduleFiles(name, { 'models.py': models, ...suiteOf(name, TEST_OF_FINE) }))
    const spec_id = 'early'
    const [gate] = await startWriting(agent, { id: spec_id, layers: ['server'] })
    assert.match(gate.text, /files were changed before you approved this spec/)

    await agent.call('odoo_module', { operation: 'install', modules: [name] })
    const { text, prompts } = await ok(phase(agent, 'finish', { spec_id }, ACCEPTED))
    assert.match(prompts[0].text, /⚠.*dynamic-exec/)
    assert.match(text, /DONE: 1 closed, 0 of them on the person's word/)
    assert.equal(await fineInOdoo(server, name), 2)
  })

  test('a spec begun in DSH is finished over MCP, and the other way round', async (t) => {
    const host = await hostForTest(t, { home })
    const inDsh = await host.conversation(project)
    const overMcp = await McpChat.open(t, person, project, { session: 'both' })

    for (const [spec_id, first, second] of [
      ['from-dsh', inDsh, overMcp],
      ['from-mcp', overMcp, inDsh],
    ]) {
      const name = uniqueName()
      await startWriting(first, { id: spec_id, layers: ['server'] })
      const suite = suiteOf(name, TEST_OF_FINE)
      await writeAll(first, moduleFiles(name, { 'models.py': withFine(name, 1), ...suite }))

      assert.deepEqual((await ok(phase(second, 'status', { spec_id }))).prompts, [])
      await writeAll(second, { [`addons/${name}/models.py`]: withFine(name, 2) })
      const { text } = await ok(phase(second, 'finish', { spec_id }, ACCEPTED))
      assert.match(text, /DONE: 1 closed, 0 of them on the person's word/)
      assert.equal(await fineInOdoo(server, name), 2)
      assert.ok(onDisk(first, `specs/${spec_id}/handoff.md`).includes(name.slice(6)))
    }
  })
})
