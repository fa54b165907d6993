// The read methods of odoo_execute give the same answers over each transport and version.
import assert from 'node:assert/strict'
import { before, describe, test } from 'node:test'
import { VERSIONS } from '../support/index.mjs'
import { forEachVersion, granted, hostForFile, odooForFile, uniqueName } from './steps.mjs'

const host = await hostForFile()
const labs = await forEachVersion(odooForFile)
const WAYS = [
  ...VERSIONS.filter((version) => version >= 19).map((version) => ['JSON-2', version, 'apiKey']),
  ...VERSIONS.map((version) => ['JSON-RPC', version, 'password']),
]

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='

for (const [protocol, version, secret] of WAYS) {
  const { server, skip } = labs[version]
  describe(`${protocol} on ${version}`, { skip }, () => {
    const ref = uniqueName()
    const domain = [['ref', '=', ref]]
    let agent
    let ids
    const execute = (method, args) =>
      agent.call('odoo_execute', { model: 'res.partner', method, ...args })
    async function read(method, args) {
      const { value, text } = await execute(method, args)
      assert.match(text, /^[\w.]+ OK/)
      return JSON.parse(value.result)
    }

    before(async () => {
      agent = await granted(host, server.envFile({ secret }))
      const partner = (_, n) => ({
        name: `${ref} ${n + 10}`,
        ref,
        city: n < 5 ? 'Oslo' : 'Lima',
        color: n,
        street: 'x'.repeat(900),
      })
      ids = await server.execute('res.partner', 'create', [Array.from({ length: 12 }, partner)])
      await server.execute('res.partner', 'write', [[ids[0]], { image_1920: PIXEL }])
    })

    test('a page says whether more rows exist', async () => {
      const query = { domain, fields: ['name'], order: 'id' }
      const first = await execute('search_read', query)
      const last = await execute('search_read', { ...query, offset: 10 })
      assert.match(first.text, /10 rows of 12\n.*offset=10/)
      assert.doesNotMatch(last.text, /More rows/)
      assert.deepEqual(
        [first, last].flatMap(({ value }) => JSON.parse(value.result)).map(({ id }) => id),
        ids,
      )
      assert.doesNotMatch((await execute('search_read', { ...query, limit: 12 })).text, /More rows/)
    })

    test('text that is cut holds whole rows, and its offset leads to all the others', async () => {
      const shown = []
      let offset = 0
      let pages = 0
      while (offset >= 0 && pages < ids.length) {
        pages += 1
        const { text } = await execute('search_read', {
          domain,
          fields: ['street'],
          order: 'id',
          limit: 0,
          offset,
        })
        assert.ok(text.length <= 8000)
        const jsonLines = text.split('\n').filter((line) => /^\[?\{/.test(line))
        shown.push(...jsonLines.flatMap((line) => JSON.parse(line)))
        const truncation = /TRUNCATED.*offset=(\d+)/.exec(text)
        offset = truncation ? Number(truncation[1]) : -1
      }
      assert.ok(pages > 1)
      assert.deepEqual(
        shown.map(({ id }) => id),
        ids,
      )
    })

    test('each read method answers', async () => {
      assert.deepEqual(await read('search', { domain, order: 'id desc', limit: 2, offset: 1 }), [
        ids[10],
        ids[9],
      ])
      assert.equal(await read('search_count', { domain }), 12)
      assert.deepEqual(await read('read', { ids: [ids[0]], fields: ['city'] }), [
        { id: ids[0], city: 'Oslo' },
      ])
      assert.deepEqual(await read('name_search', { args: [`${ref} 13`] }), [[ids[3], `${ref} 13`]])
      assert.deepEqual(
        await read('default_get', { args: [['city']], context: { default_city: 'Rome' } }),
        { city: 'Rome' },
      )
      assert.equal(
        (await read('fields_get', { fields: ['parent_id'], attributes: ['relation'] })).parent_id
          .relation,
        'res.partner',
      )
      assert.equal(await read('check_access_rights', { args: ['read', false] }), true)
    })

    test('a read without fields fetches no binaries', async () => {
      const [row] = await read('read', { ids: [ids[0]] })
      assert.equal(row.city, 'Oslo')
      assert.deepEqual(
        Object.keys(row).filter((name) => /^(image|avatar)_/.test(name)),
        [],
      )
    })

    test('read_group has one shape', async () => {
      const query = { domain, groupby: ['city'], fields: ['color:sum'], order: 'color:sum desc' }
      assert.deepEqual(await read('read_group', query), [
        { city: 'Lima', 'color:sum': 56, color: 56, __count: 7, city_count: 7 },
        { city: 'Oslo', 'color:sum': 10, color: 10, __count: 5, city_count: 5 },
      ])
      assert.match(
        (await execute('read_group', { ...query, limit: 1 })).text,
        /More groups follow.*offset=1/,
      )
      const [{ create_date: created }] = await server.execute('res.partner', 'read', [
        [ids[0]],
        ['create_date'],
      ])
      const year = created.slice(0, 4)
      assert.deepEqual(
        await read('read_group', { domain, groupby: ['create_date:year', 'city'], order: 'city' }),
        [
          { 'create_date:year': year, city: 'Lima', __count: 7 },
          { 'create_date:year': year, city: 'Oslo', __count: 5 },
        ],
      )
    })

    test("the database's own secrets are masked", async () => {
      const model = 'ir.config_parameter'
      const query = { model, domain: [['key', '=', 'database.secret']], fields: ['value'] }
      const [{ id, value: stored }] = await server.execute(model, 'search_read', [query.domain])
      assert.equal((await read('search_read', query))[0].value, '***REDACTED***')
      assert.equal((await read('read', { model, ids: [id] }))[0].value, '***REDACTED***')
      await execute('read_group', { model, groupby: ['value'] })
      await execute('read_group', { model, groupby: ['key'], fields: ['value:max'] })
      assert.ok(!agent.everythingSent().includes(stored))
    })

    test('conditions are counted on the server, under the context', async () => {
      const twelve = { domain, expect: 'count', count: 12 }
      assert.match(
        (await execute('search_count', { precondition: twelve, postcondition: twelve })).text,
        /Postcondition met/,
      )
      assert.match(
        (await execute('search_count', { postcondition: { domain, expect: 'missing' } })).text,
        /^POSTCONDITION NOT MET.*found 12/,
      )
      const stopped = await execute('search_count', { precondition: { ...twelve, count: 11 } })
      assert.deepEqual([stopped.value.denied, stopped.value.result], [true, ''])
      assert.match(stopped.text, /^\[DENIED\] Precondition not met/)

      const archived = { domain: [['ref', '=', `${ref}-archived`]], expect: 'exists' }
      await server.execute('res.partner', 'create', [
        { name: 'Archived', ref: `${ref}-archived`, active: false },
      ])
      assert.match((await execute('search_count', { postcondition: archived })).text, /NOT MET/)
      const withArchived = await execute('search_count', {
        postcondition: archived,
        context: { active_test: false },
      })
      assert.match(withArchived.text, /Postcondition met/)
    })

    test('a question that cannot be understood gets no answer to another', async () => {
      for (const [method, args] of [
        ['search_count', { domain: ['city', '=', 'Oslo'] }],
        ['search_count', { domain: ['|', ['city', '=', 'Oslo']] }],
        ['search_count', { ids }],
        ['name_search', { domain }],
        ['read', {}],
        ['search_read', { offset: -1 }],
        ['_search', {}],
      ]) {
        const { value, isError, text } = await execute(method, args)
        assert.ok(isError || value.denied, text)
      }
      assert.match(
        (await execute('search_read', { fields: ['citty'] })).text,
        /^SERVER ERROR[^]*Did you mean.*city/,
      )
      assert.match(
        (await execute('search_count', { model: 'res.partnre' })).text,
        /^SERVER ERROR[^]*res\.partnre/,
      )
    })
  })
}
