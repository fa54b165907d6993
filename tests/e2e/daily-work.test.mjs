// An export and a small correction, each in one call and without a spec.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { addonOf, directChat, makeProject, writeFiles } from '../support/index.mjs'
import { consultant, is } from './batches.mjs'
import { load, planSheet } from './imports.mjs'
import { contents, probeForFile, wipe } from './probe.mjs'
import { REJECT, exists, grant, ok, onDisk } from './steps.mjs'

const addon = await addonOf()
const { server, skip } = await probeForFile(19)

/** A conversation that has a grant and nothing else. */
async function visitor(files) {
  await wipe(server)
  const project = makeProject({ '.sdd/.env': server.envFile({ secret: 'apiKey' }), ...files })
  const agent = directChat({ addon, project })
  await grant(agent)
  return agent
}
const call = (agent, method, args, script) =>
  agent.call('odoo_execute', { model: 'probe.item', method, ...args }, script)

describe('an export', { skip }, () => {
  test('of 10,000 rows is one call with a short result, and overwrites nothing', async () => {
    const agent = await visitor({ 'shop/__manifest__.py': '{}' })
    const notes = Array.from({ length: 10_000 }, (_, row) => ({ code: `n${row}` }))
    await server.execute('probe.note', 'create', [notes])
    const toFile = (export_to) =>
      call(agent, 'search_read', { model: 'probe.note', fields: ['code'], export_to })
    const { text, prompts } = await ok(toFile('out/notes.csv'))
    assert.ok(text.length < 500 && prompts.length === 0, text)
    const lines = onDisk(agent, 'out/notes.csv').trim().split('\n')
    assert.deepEqual(
      [lines.length, lines[0], lines.at(-1).split(',')[1]],
      [10_001, '.id,code', 'n9999'],
    )

    for (const [path, reason] of Object.entries({
      'out/notes.csv': /overwrites nothing/,
      '.sdd/a.csv': /hidden/,
      '../a.csv': /outside the project/,
      'shop/data/a.csv': /inside a module/,
      'a.py': /\.xlsx or \.csv/,
    })) {
      assert.match((await toFile(path)).text, reason)
    }
    assert.ok(!exists(agent, 'shop/data'))
  })

  test('imports again as it is, and with one edited cell changes that one value', async (t) => {
    await wipe(server)
    await server.execute('res.users', 'write', [[2], { tz: 'Europe/Madrid' }])
    t.after(() => server.execute('res.users', 'write', [[2], { tz: false }]))
    const tag_ids = await server.execute('probe.tag', 'create', [
      ['A', 'B'].map((name) => ({ code: name, name })),
    ])
    const [parent_id] = await server.execute('probe.item', 'create', [
      [
        { code: '007', name: 'Twin' },
        { code: '=1+1', name: 'Twin' },
      ],
    ])
    const values = {
      code: '+34 600',
      name: 'Zoë, "Z"',
      remark: 'One\nTwo ',
      amount: 7.125,
      state: 'sent',
      day: '2026-03-04',
      moment: '2026-07-01 22:30:00',
      parent_id,
      tag_ids,
      api_token: 'very-secret',
    }
    const id = await server.execute('probe.item', 'create', [values])
    await server.execute('probe.tag', 'write', [[tag_ids[1]], { active: false }])
    const start = await contents(server)

    const agent = await consultant(addon, server)
    const sheets = {}
    for (const file of ['items.xlsx', 'items.csv']) {
      await ok(
        call(agent, 'search_read', { fields: [...Object.keys(values), 'active'], export_to: file }),
      )
      const preview = agent.call('odoo_import', {
        use: 'preview',
        file_path: file,
        model: 'probe.item',
      })
      const { value, text } = await is(
        'previewed',
        preview,
        /"Quotation Sent".*"2026-07-02 00:30:00","Twin","A,B"/,
      )
      const columns = Object.fromEntries(value.columns.map(({ column, field }) => [column, field]))
      sheets[file] = { file, model: 'probe.item', columns }
      assert.match((await planSheet(agent, 'b', sheets[file])).text, /1 already so/, text)
    }
    const csv = readFileSync(join(agent.project, 'items.csv'), 'utf8')
    assert.doesNotMatch(csv, /very-secret|,[=+]/)

    writeFiles(agent.project, { 'items.csv': csv.replace('7.1250', '8.5') })
    assert.match(
      await load(agent, 'b', sheets['items.csv']),
      /1 existing to update[^]*: Amount from 7.125 to "8.5"\.$/m,
    )
    assert.equal((await server.execute('probe.item', 'read', [[id], ['amount']]))[0].amount, 8.5)
    await server.execute('probe.item', 'write', [[id], { amount: 7.125 }])
    assert.deepEqual(await contents(server), start)
  })

  test('of a grouping has a row for each group', async () => {
    const agent = await visitor()
    await server.execute('probe.item', 'create', [
      [1, 2, 4].map((size) => ({ code: size < 4 ? 'a' : 'b', size })),
    ])
    await ok(
      call(agent, 'read_group', { groupby: ['code'], fields: ['size:sum'], export_to: 'g.csv' }),
    )
    assert.equal(onDisk(agent, 'g.csv'), '\ufeffcode,size:sum,__count\na,3,2\nb,4,1\n')
  })
})

describe('a change with a reason', { skip }, () => {
  const names = async () =>
    (await server.execute('probe.item', 'search_read', [[], ['name']])).map(({ name }) => name)
  const change = { domain: [['code', '=', 'a']], values: { name: 'New' } }

  test('is one call and one question, and can be undone', async () => {
    const agent = await visitor()
    await server.execute('probe.item', 'create', [
      ['a', 'b'].map((code) => ({ code, name: 'Old' })),
    ])
    const denial = (await call(agent, 'write', change)).text
    assert.match(
      denial,
      /approved spec.*a checkpoint, and probe\.item in executeAllowlist, and confirm_destructive=true.*ask=/,
    )

    const asked = { ...change, ask: 'The customer wrote.' }
    assert.match((await call(agent, 'write', asked, REJECT)).text, /NOT APPROVED/)
    assert.deepEqual(await names(), ['Old', 'Old'])
    const { text, prompts } = await ok(call(agent, 'write', asked))
    assert.equal(prompts.length, 1)
    assert.match(prompts[0].text, /"The customer wrote\.".*Name from "Old" to "New"/s)
    assert.deepEqual(await names(), ['New', 'Old'])

    const [, checkpoint_id] = /checkpoint_id=(\S+)/.exec(text)
    await ok(
      agent.call('sdd_checkpoint', {
        operation: 'restore',
        checkpoint_id,
        restore_data: true,
        restore_files: false,
        confirm_destructive: true,
      }),
    )
    assert.deepEqual(await names(), ['Old', 'Old'])
  })

  test('opens nothing else', async () => {
    const agent = await visitor()
    await server.execute('probe.item', 'create', [{ code: 'a', name: 'Old' }])
    const ask = 'Please.'
    for (const [method, args, reason] of [
      ['unlink', { domain: [], ask }, /domain that is not empty/],
      ['unlink', { domain: [['code', '=', 'z']], ask }, /No record of probe\.item fits/],
      ['write', { ...change, ask: ' ' }, /blocked by policy/],
      ['try', { code: 'result = 1', ask }, /blocked by policy/],
    ]) {
      const { text, prompts } = await call(agent, method, args)
      assert.match(text, reason)
      assert.deepEqual(prompts, [])
    }
    await ok(call(agent, 'write', { ...change, ask }))
    assert.match(
      (await call(agent, 'unlink', { ids: [1], confirm_destructive: true })).text,
      /blocked by policy/,
    )
    writeFiles(agent.project, { '.sdd/stop.md': '' })
    assert.match((await call(agent, 'unlink', { domain: change.domain, ask })).text, /stop\.md/)
    assert.deepEqual(await names(), ['New'])
  })
})
