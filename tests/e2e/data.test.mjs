// Changing data through the real host: what is refused, who is asked, and what undo does with it.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { NEWEST, VERSIONS, callOf, faults, writeFiles } from '../support/index.mjs'
import {
  ALL,
  SETTINGS,
  changed,
  contents,
  execute,
  probeForFile,
  readyToChange,
  undo,
  wipe,
} from './probe.mjs'
import {
  APPROVE,
  REJECT,
  advance,
  draftSpec,
  filesUnder,
  forEachVersion,
  grant,
  hostForFile,
  ok,
  onDisk,
  phase,
  proxyFor,
} from './steps.mjs'

const host = await hostForFile({
  config: { ...SETTINGS, securityReviewRequired: false, documentationPolicy: 'off' },
})
const servers = await forEachVersion(probeForFile)

/**
 * A tag, an item with one line, and a conversation that may change them. `start` is what Odoo
 * holds, and `id` is the checkpoint to undo to.
 */
async function scene(server, env = {}, files = {}) {
  await wipe(server)
  const tag = await server.execute('probe.tag', 'create', [{ code: 'tag' }])
  const item = await server.execute('probe.item', 'create', [
    { code: 'item', name: 'Chair', size: 1, line_ids: [[0, 0, { code: 'line' }]] },
  ])
  const agent = await host.open({
    '.sdd/.env': server.envFile({ secret: 'apiKey', ...env }),
    ...files,
  })
  async function valueOf(field) {
    const [row] = await server.execute('probe.item', 'read', [[item], [field]])
    return row[field]
  }
  const start = await contents(server)
  const id = await readyToChange(agent)
  return { agent, tag, item, valueOf, start, id }
}

async function refused(call, reason) {
  const { value, text } = await call
  assert.equal(value.denied, true, text)
  assert.match(text, reason)
}

const count = (server, code) =>
  server.execute('probe.item', 'search_count', [[['code', '=', code]]], ALL)

for (const version of VERSIONS) {
  const { server, skip } = servers[version]

  test(
    `Odoo ${version}: a wrong call is refused with the right name, and changes nothing`,
    { skip },
    async () => {
      const { agent, item, tag, start } = await scene(server)
      const write = (values, more) =>
        execute(agent, 'probe.item', 'write', { ids: [item], values, ...more })
      await refused(write({ size: 2 }, { confirm_destructive: false }), /confirm_destructive/)
      await refused(write({ size: 2 }, { ids: [] }), /write needs ids/)
      await refused(write({ size: 2 }, { ids: [item, 999_999] }), /no record with id 999999/)
      await refused(write({ doubled: 2 }), /computed by Odoo/)
      await refused(write({ amont: 2 }), /Did you mean "amount"/)
      await refused(write({ state: 'Quotation Sent' }), /Did you mean "sent"/)
      await refused(write({ parent_id: [item, 'Chair'] }), /takes a record's id/)
      await refused(
        write({ line_ids: [[0, 0, { code: 'x', sise: 1 }]] }),
        /probe.line has no field "sise".*"size"/,
      )
      await refused(write({ tag_ids: [4, tag, {}] }), /not a command/)
      await refused(write({ api_token: '***REDACTED***' }), /masked secret/)
      await refused(
        write({ size: 2 }, { precondition: { domain: [['size', '=', 5]], expect: 'exists' } }),
        /Precondition not met/,
      )
      assert.deepEqual(await contents(server), start)
    },
  )

  test(
    `Odoo ${version}: every way of writing obeys the allowlist of each model that it changes`,
    { skip },
    async () => {
      const { agent, item, tag, start } = await scene(
        server,
        {},
        { '.sdd/config.json': { executeAllowlist: ['probe.item'] } },
      )
      const line = [[0, 0, { code: 'x' }]]
      for (const [model, method, args] of [
        ['probe.tag', 'copy', { ids: [tag] }],
        ['probe.tag', 'name_create', { args: ['x'] }],
        ['probe.tag', 'load', { args: [['code'], [['x']]] }],
        ['probe.tag', 'action_archive', { ids: [tag] }],
        ['probe.tag', 'web_save', { ids: [tag], args: [{ code: 'x' }, {}] }],
        ['probe.item', 'write', { ids: [item], values: { line_ids: line } }],
        ['probe.item', 'write', { ids: [item], values: { line_ids: [[5]] } }],
        ['probe.item', 'write', { ids: [item], values: { tag_ids: [[2, tag]] } }],
        ['probe.item', 'copy', { ids: [item], kwargs: { default: { line_ids: line } } }],
        ['probe.item', 'load', { args: [['code', 'line_ids/code'], [['x', 'y']]] }],
      ]) {
        await refused(
          execute(agent, model, method, args),
          /probe\.(tag|line), which is not in executeAllowlist/,
        )
      }
      const context = { default_line_ids: line }
      await refused(
        execute(agent, 'probe.item', 'create', { values: { code: 'x' }, context }),
        /default_line_ids is a list/,
      )
      await refused(
        execute(agent, 'probe.item', 'write', { ids: [item], values: { size: 2 }, context }),
        /default_line_ids is a list/,
      )
      assert.deepEqual(await contents(server), start)
      await changed(
        execute(agent, 'probe.item', 'write', { ids: [item], values: { tag_ids: [[4, tag]] } }),
      )
    },
  )

  test(
    `Odoo ${version}: business methods take ids and arguments, and undo names them`,
    { skip },
    async (t) => {
      const proxy = await proxyFor(t, server)
      const { agent, item, valueOf, id } = await scene(server, { url: proxy.url })
      const rejected = await execute(agent, 'probe.item', 'action_send', { ids: [item] }, REJECT)
      assert.match(rejected.prompts[0].text, /the waiver covers no business method/)
      assert.equal(await valueOf('state'), 'draft')

      const run = (method, args) => changed(execute(agent, 'probe.item', method, args, APPROVE))
      assert.equal(await run('action_send', { ids: [item] }), null)
      assert.equal(await run('grow', { ids: [item], args: [2], kwargs: { times: 3 } }), 7)
      assert.deepEqual(await run('describe', { args: ['x'] }), { word: 'x', records: 0 })
      assert.deepEqual(await run('describe', { ids: [], args: ['x'] }), { word: 'x', records: 0 })
      assert.equal(await run('count_self', {}), 0)
      assert.equal(await valueOf('state'), 'sent')
      assert.equal(proxy.requestsMatching('/jsonrpc').length > 0, version < 19)
      const { text } = await ok(undo(agent, id))
      assert.match(
        text,
        /NOT everything is as it was.*probe\.item\.action_send did cannot be undone/s,
      )
    },
  )

  test(
    `Odoo ${version}: copy and archive are undone, and an unlink says what cascades`,
    { skip },
    async () => {
      const { agent, item, tag, start, id } = await scene(server)
      await server.execute('ir.model.data', 'create', [
        { module: 'probe', name: `item${item}`, model: 'probe.item', res_id: item },
      ])
      await changed(
        execute(agent, 'probe.item', 'copy', {
          xml_id: `probe.item${item}`,
          args: [{ code: 'copy' }],
        }),
      )
      await changed(execute(agent, 'probe.tag', 'action_archive', { ids: [tag] }))
      assert.match(
        (await execute(agent, 'probe.item', 'unlink', { ids: [item] })).text,
        /cascades to: 1 probe\.line/,
      )
      assert.match(
        (await ok(agent.call('sdd_checkpoint', { operation: 'diff' }))).text,
        /3 data changes.*active from true to false.*deleted probe\.line/s,
      )
      assert.match((await undo(agent, id, REJECT)).text, /NOT APPROVED/)
      assert.equal(await count(server, 'item'), 0)
      const { prompts } = await ok(undo(agent, id))
      assert.match(
        prompts[0].text,
        /Undo 3 calls in Odoo\?\nWhere: .*deleted probe\.item \d+ \("Chair"\)/s,
      )
      assert.deepEqual(await contents(server), start)
      const found = await changed(
        agent.call('odoo_execute', {
          model: 'probe.item',
          method: 'read',
          xml_id: `probe.item${item}`,
          fields: ['code'],
        }),
      )
      assert.equal(found[0].code, 'item')
      assert.match((await ok(undo(agent, id))).text, /no data change to undo/)
    },
  )

  test(
    `Odoo ${version}: undo puts back the translations of a page, term by term`,
    { skip },
    async () => {
      const { agent, item, id } = await scene(server)
      const context = { lang: 'fr_FR' }
      const page = (first) => `<p>${first}</p><p>Seat</p>`
      await server.execute('probe.item', 'write', [[item], { page: page('Chair') }])
      if (version >= 16) {
        await server.execute('probe.item', 'update_field_translations', [
          [item],
          'page',
          { fr_FR: { Chair: 'Chaise' } },
        ])
      }
      const start = await contents(server)
      await changed(
        execute(agent, 'probe.item', 'write', {
          ids: [item],
          values: { page: page('Fauteuil') },
          context,
        }),
      )
      await changed(
        execute(agent, 'probe.item', 'write', { ids: [item], values: { page: page('Chairs') } }),
      )
      await ok(undo(agent, id))
      assert.deepEqual(await contents(server), start)
    },
  )

  test(`Odoo ${version}: undo leaves what someone changed or used since`, { skip }, async () => {
    const { agent, item, valueOf, id } = await scene(server)
    await changed(
      execute(agent, 'probe.item', 'write', { ids: [item], values: { size: 2, remark: 'ours' } }),
    )
    const values = ['edited', 'used', 'untouched'].map((code) => ({
      code,
      line_ids: [[0, 0, { code: `${code} line` }]],
    }))
    const [edited, used] = await changed(execute(agent, 'probe.item', 'create', { values }))
    // Odoo's creation times come in whole seconds.
    await sleep(1100)
    await server.execute('probe.item', 'write', [[item, edited], { remark: 'theirs' }])
    await server.execute('probe.line', 'create', [{ code: 'their line', item_id: used }])
    const { value } = await ok(undo(agent, id))
    assert.equal(value.notRestored.length, 3, value.detail)
    assert.deepEqual([await valueOf('size'), await valueOf('remark')], [1, 'theirs'])
    const lines = await server.execute('probe.line', 'search_read', [[]], {
      fields: ['code'],
      order: 'code',
    })
    assert.deepEqual(
      lines.map(({ code }) => code),
      ['edited line', 'line', 'their line', 'used line'],
    )
  })

  test(
    `Odoo ${version}: a partner's changes are undone, and a view's combined arch is one call`,
    { skip },
    async () => {
      const { agent, id } = await scene(server)
      const partners = () =>
        server.execute('res.partner', 'search_read', [[]], {
          fields: ['name', 'street', 'parent_name', 'is_company'],
          order: 'name',
          ...ALL,
        })
      const plain = async () =>
        (await partners()).map((row) => [row.name, row.street, row.parent_name, row.is_company])
      const firm = await server.execute('res.partner', 'create', [
        {
          name: `Firm ${id}`,
          is_company: true,
          street: 'A',
          child_ids: [[0, 0, { name: `Ana ${id}` }]],
        },
      ])
      const loner = await server.execute('res.partner', 'create', [
        { name: `Loner ${id}`, street: 'B' },
      ])
      const start = await plain()
      await changed(
        execute(agent, 'res.partner', 'write', { ids: [loner], values: { parent_id: firm } }),
      )
      await changed(execute(agent, 'res.partner', 'name_create', { args: ['New'] }))
      await changed(execute(agent, 'res.partner', 'unlink', { ids: [firm] }))
      const { text } = await ok(undo(agent, id))
      assert.deepEqual(await plain(), start, text)

      const arch =
        '<field name="vat" position="after"><field name="color" class="added-by-test"/></field>'
      const { model, id: view } = await changed(
        agent.call('odoo_execute', {
          model: 'ir.ui.view',
          method: 'ref',
          xml_id: 'base.view_partner_form',
        }),
      )
      await server.execute(model, 'create', [
        { name: 'test', model: 'res.partner', inherit_id: view, arch },
      ])
      const combined = await agent.call('odoo_execute', {
        model,
        method: 'get_combined_arch',
        xml_id: 'base.view_partner_form',
      })
      assert.match(JSON.parse(combined.value.result), /<form.*added-by-test/s)
      assert.ok(combined.text.length <= 8000)
      await refused(
        agent.call('odoo_execute', { model, method: 'ref', xml_id: 'base.view_partner_from' }),
        /Did you mean "view_partner_form"/,
      )
    },
  )

  test(
    `Odoo ${version}: an ordinary user learns which right is missing, and can undo a deletion`,
    { skip },
    async () => {
      const login = `clerk${Date.now()}`
      await server.execute('res.users', 'create', [{ name: login, login, password: 'admin' }])
      const env = `ODOO_URL=${server.url}\nODOO_DB=${server.db}\nODOO_USERNAME=${login}\nODOO_PASSWORD=admin\nODOO_SDD_ENVIRONMENT=dev\n`
      const { agent, item, tag, id } = await scene(server, {}, { '.sdd/.env': env })
      await server.execute('probe.item', 'write', [
        [item],
        { remark: 'password=admin, says admin' },
      ])
      const start = await contents(server)
      assert.match(
        (await execute(agent, 'probe.tag', 'unlink', { ids: [tag] })).text,
        /^SERVER ERROR.*has no "unlink" access to probe\.tag/s,
      )
      await changed(execute(agent, 'probe.item', 'unlink', { ids: [item] }))
      await ok(undo(agent, id))
      assert.deepEqual(await contents(server), start)
    },
  )
}

const { server, skip } = servers[NEWEST]

for (const [what, fault, secret] of [
  ['dropped', faults.dropAnswer(), 'apiKey'],
  ['dropped, over JSON-RPC', faults.dropAnswer(), 'password'],
  ['replaced by a 502', faults.badGateway(), 'apiKey'],
  ['delayed past the time limit', faults.holdAnswer(), 'apiKey'],
]) {
  test(
    `an answer that is ${what} is INDETERMINATE, and the record exists once`,
    { skip },
    async (t) => {
      const proxy = await proxyFor(t, server)
      const { agent, start, id } = await scene(server, { url: proxy.url, secret })
      proxy.on('"once"', fault, { times: 1 })
      const args = { values: { code: 'once', line_ids: [[0, 0, { code: 'its line' }]] } }
      const { value } = await execute(agent, 'probe.item', 'create', args, { timeoutMs: 60_000 })
      assert.deepEqual([value.denied, value.reason.split(':')[0]], [false, 'INDETERMINATE'])
      await refused(execute(agent, 'probe.item', 'create', args), /not sent again/)
      await refused(
        execute(agent, 'probe.item', 'create', {
          ...args,
          precondition: { domain: [['code', '=', 'once']], expect: 'missing' },
        }),
        /Precondition/,
      )
      assert.equal(await count(server, 'once'), 1)
      assert.match(
        (await agent.call('sdd_checkpoint', { operation: 'journal' })).text,
        /OUTCOME UNKNOWN/,
      )
      await ok(undo(agent, id))
      assert.deepEqual(await contents(server), start)
    },
  )
}

test('without a pre-image or a journal, nothing is sent', { skip }, async (t) => {
  const proxy = await proxyFor(t, server)
  const { agent, item, valueOf, id } = await scene(server, { url: proxy.url })
  const write = () => execute(agent, 'probe.item', 'write', { ids: [item], values: { size: 9 } })
  proxy.on(callOf('probe.item', 'search_read'), faults.badGateway(), { times: 1 })
  await refused(write(), /not sent/)
  writeFiles(agent.project, { [`.sdd/checkpoints/${id}/journal.jsonl/in-the-way`]: '' })
  await refused(write(), /journal\.jsonl/)
  assert.deepEqual(
    [await valueOf('size'), proxy.requestsMatching(callOf('probe.item', 'write')).length],
    [1, 0],
  )
})

test('a method whose signature is not published goes over JSON-RPC', { skip }, async (t) => {
  const proxy = await proxyFor(t, server)
  const { agent, item } = await scene(server, { url: proxy.url })
  proxy.on('/doc-bearer/', faults.html(404))
  assert.equal(
    await changed(execute(agent, 'probe.item', 'grow', { ids: [item], args: [2, 2] }, APPROVE)),
    5,
  )
  assert.deepEqual(
    proxy.requestsMatching('grow').map(({ path }) => path),
    ['/jsonrpc'],
  )
})

test('production asks for each change, with its old and new values', { skip }, async () => {
  const { agent, item, valueOf } = await scene(server, { environment: null })
  const write = (options) =>
    execute(
      agent,
      'probe.item',
      'write',
      { ids: [item], values: { size: 2, api_token: 'tok-12345' } },
      options,
    )
  await refused(write(REJECT), /NOT APPROVED/)
  const meanwhile = () =>
    server.execute('probe.item', 'write', [[item], { size: 5 }]).then(() => 'approve')
  await refused(write({ answer: meanwhile }), /void/)
  assert.equal(await valueOf('size'), 5)
  const { prompts, text } = await write(APPROVE)
  assert.match(prompts[0].text, /PRODUCTION.*probe\.item.*\(id \d+\).*Size from 5 to 2/s)
  assert.doesNotMatch(prompts[0].text + text + onDisk(agent, '.sdd/audit.jsonl'), /tok-12345/)
  assert.equal(await valueOf('api_token'), 'tok-12345')
})

test(
  'models that govern access ask on dev too, also when they are reached through a command',
  { skip },
  async () => {
    const { agent } = await scene(server)
    const users = () => server.execute('res.users', 'search_count', [[]])
    const before = await users()
    for (const [model, method, args] of [
      ['res.partner', 'create', { values: { name: 'x', user_ids: [[0, 0, { login: 'x' }]] } }],
      ['ir.config_parameter', 'set_param', { args: ['a', 'b'] }],
      ['res.company', 'write', { ids: [1], values: { user_ids: [[4, 1]] } }],
    ]) {
      const call = await execute(agent, model, method, args, REJECT)
      assert.match(call.prompts[0].text, /governs access or runs code/)
    }
    assert.equal(await users(), before)
  },
)

test("a secret parameter's value shows nowhere, and a harmless one does", { skip }, async () => {
  const { agent, id } = await scene(server)
  const parameter = (method, args) => execute(agent, 'ir.config_parameter', method, args, APPROVE)
  const secret = await changed(
    parameter('create', { values: { key: 'shop.secret', value: 'hush-one' } }),
  )
  const limit = await server.execute('ir.config_parameter', 'create', [
    { key: 'shop.limit', value: '5' },
  ])
  const calls = [
    await parameter('write', { ids: [secret], values: { value: 'hush-two' } }),
    await parameter('set_param', { args: ['shop.secret', 'hush-three'] }),
    await parameter('get_param', { args: ['shop.secret'] }),
    await parameter('export_data', { ids: [secret], args: [['key', 'value']] }),
    await parameter('write', { ids: [limit], values: { value: '6' } }),
    await agent.call('sdd_checkpoint', { operation: 'journal' }),
    await undo(agent, id, REJECT),
  ]
  assert.equal(
    await server.execute('ir.config_parameter', 'get_param', ['shop.secret']),
    'hush-three',
  )
  assert.doesNotMatch(JSON.stringify(calls) + onDisk(agent, '.sdd/audit.jsonl'), /hush-/)
  assert.match(calls[5].text, /value from "5" to "6"/)
  assert.equal(await changed(parameter('get_param', { args: ['shop.limit'] })), '6')
})

test(
  'an undo that Odoo refuses is not ok, and goes on once the cause is gone',
  { skip },
  async () => {
    const { agent, start, id } = await scene(server)
    const locked = await changed(
      execute(agent, 'probe.item', 'create', { values: { code: 'locked', state: 'locked' } }),
    )
    await changed(execute(agent, 'probe.item', 'create', { values: { code: 'free' } }))
    const { value } = await undo(agent, id)
    assert.deepEqual(
      [value.ok, await count(server, 'locked'), await count(server, 'free')],
      [false, 1, 0],
    )
    assert.match(value.detail, /A locked item cannot be deleted/)
    await server.execute('probe.item', 'write', [[locked], { state: 'draft' }])
    await server.execute('probe.item', 'unlink', [[locked]])
    assert.match((await ok(undo(agent, id))).text, /Undid 1 call,/)
    assert.deepEqual(await contents(server), start)
  },
)

test("undo refuses another target's journal, and restores no file then", { skip }, async (t) => {
  const other = await proxyFor(t, server)
  const { agent, item, valueOf, id } = await scene(server, {}, { 'a.txt': 'old' })
  await changed(execute(agent, 'probe.item', 'write', { ids: [item], values: { size: 2 } }))
  writeFiles(agent.project, { '.sdd/.env': server.envFile({ url: other.url }), 'a.txt': 'new' })
  await grant(agent)
  const { value, prompts } = await undo(agent, id)
  assert.match(value.detail, /refused: the journal is of another target/)
  assert.deepEqual(
    [value.ok, prompts, await valueOf('size'), onDisk(agent, 'a.txt')],
    [false, [], 2, 'new'],
  )
})

test("the TypeScript plugin's journal is undone", { skip }, async () => {
  const { agent, item, tag, start } = await scene(server)
  const made = await server.execute('probe.tag', 'create', [{ code: 'made' }])
  await server.execute('probe.item', 'write', [
    [item],
    { name: 'Table', parent_id: item, tag_ids: [[4, tag]] },
  ])
  await server.execute('probe.tag', 'unlink', [[tag]])
  const entry = (second, model, method, more) => ({
    ts: `2026-01-05T10:00:0${second}.000Z`,
    db: server.db,
    model,
    method,
    ids: [],
    preImage: [],
    createdIds: [],
    ...more,
  })
  const journal = [
    entry(0, 'probe.item', 'create', { createdIds: [item], undoneAt: '2026-01-05T11:00:00.000Z' }),
    entry(1, 'probe.tag', 'create', { createdIds: [made] }),
    entry(2, 'probe.item', 'write', {
      preImage: [{ id: item, name: 'Chair', parent_id: false, tag_ids: [], doubled: 2 }],
    }),
    entry(3, 'probe.tag', 'unlink', {
      preImage: [{ id: tag, code: 'tag', name: false, active: true, create_uid: [2, 'Admin'] }],
    }),
  ]
  const manifest = {
    id: '2026-old',
    label: 'old',
    createdAt: '2026-01-05T09:00:00.000Z',
    specId: null,
    dirs: ['.'],
    files: [],
  }
  writeFiles(agent.project, {
    '.sdd/checkpoints/2026-old/manifest.json': manifest,
    '.sdd/checkpoints/2026-old/journal.json': journal,
  })
  assert.match(
    (await ok(undo(agent, '2026-old'))).text,
    /Undid 3 calls.*doubled cannot be written back/s,
  )
  assert.deepEqual(await contents(server), start)
})

test(
  'an undo makes evidence stale, and the handoff names the calls without their values',
  { skip },
  async () => {
    await wipe(server)
    const agent = await host.open({ '.sdd/.env': server.envFile() })
    await grant(agent)
    await draftSpec(agent, { layers: ['rpc'] })
    for (const to of ['ARCHITECTURE', 'WRITE_CODE', 'VERIFY']) await ok(advance(agent, to, APPROVE))
    const postcondition = { domain: [['code', '=', 'proof']], expect: 'exists' }
    await changed(
      execute(agent, 'probe.item', 'create', {
        values: { code: 'proof', name: 'Confidential' },
        postcondition,
        criteria: ['AC1'],
      }),
    )
    await ok(phase(agent, 'succeed'))
    await ok(agent.call('sdd_handoff', { spec_id: '001-books' }))
    assert.match(onDisk(agent, 'specs/001-books/handoff.md'), /probe\.item\.create ids \d+/)
    assert.ok(
      filesUnder(`${agent.project}/specs`).every(
        (path) => !onDisk(agent, `specs/${path}`).includes('Confidential'),
      ),
    )
    await ok(
      undo(
        agent,
        (await agent.call('sdd_checkpoint', { operation: 'list' })).value.activeCheckpoint,
      ),
    )
    assert.match((await advance(agent, 'DONE')).text, /needs a PASSED verdict/)
    assert.match((await phase(agent, 'succeed')).text, /AC1: STALE/)
  },
)
