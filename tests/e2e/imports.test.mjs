// Files as people save them, through Odoo's own importer. Odoo is read without the plugin.
import assert from 'node:assert/strict'
import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { NEWEST, addonOf, addonWithFaults, faults, writeFiles } from '../support/index.mjs'
import { compensated, consultant, functional, functionalArguments, is } from './batches.mjs'
import { approve, columnsOf, load, map, planSheet, planned, prepare, use } from './imports.mjs'
import { ALL, contents, probeForFile, wipe } from './probe.mjs'
import { forEachVersion, proxyFor } from './steps.mjs'

const addon = await addonOf()
const faulty = await addonWithFaults()
const labs = await forEachVersion(probeForFile)

const FIELDS = { Code: 'code', Name: 'name', Limit: 'amount', Since: 'day', Note: 'remark' }
const CUSTOMERS = [
  {
    code: '007',
    name: 'Müller, Söhne & Co',
    amount: 1234.5,
    day: '2026-03-04',
    remark: 'He said "yes"\nat once',
  },
  { code: 'B2', name: 'Café €uro; SA', amount: 0.25, day: '2026-12-25', remark: '=1+1' },
]
const CLEAN =
  'Code,Name,Limit,Since,Note\n007,"Müller, Söhne & Co",1234.5,2026-03-04,"He said ""yes""\nat once"\nB2,Café €uro; SA,0.25,2026-12-25,=1+1\n'
const EUROPEAN =
  'Code;Name;Limit;Since;Note\n007;Müller, Söhne & Co;1.234,50;04/03/2026;"He said ""yes""\nat once"\nB2;"Café €uro; SA";0,25;25/12/2026;=1+1\n'
const windows1252 = (text) => Buffer.from(text.replace('€', '\x80'), 'latin1')
const SAVED = {
  clean: CLEAN,
  'a BOM and CRLF': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
  'semicolons, decimal commas and day-first dates': EUROPEAN,
  'blank rows and a title': `Customers of 2026;;;;\n\n${EUROPEAN.replace('\nB2', '\n;;;;\n\nB2')}\n\n`,
  'a bare title and other case': `Customers, 2026\n${CLEAN.replace('Code,Name', ' CODE ,name')}`,
  'UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
}

for (const [version, { server, skip }] of Object.entries(labs)) {
  async function items(fields = Object.values(FIELDS)) {
    const rows = await server.execute('probe.item', 'search_read', [[]], {
      fields,
      order: 'code',
      ...ALL,
    })
    return rows.map((row) => Object.fromEntries(fields.map((name) => [name, row[name]])))
  }
  const count = (model) => server.execute(model, 'search_count', [[]], ALL)

  test(
    `Odoo ${version}: the same customers give the same records however they were saved`,
    { skip },
    async () => {
      const agent = await consultant(addon, server)
      const imported = async (content, options) => {
        await wipe(server)
        await planned(agent, 'c.csv', content, FIELDS, { options })
        await approve(agent)
        await is('applied', functional(agent, 'apply'), /created 2, updated 0/)
        return items()
      }
      for (const [how, content] of Object.entries(SAVED)) {
        assert.deepEqual(await imported(content), CUSTOMERS, how)
      }

      const unclear = [
        [windows1252(EUROPEAN), /not UTF-8.*options\.encoding/, { encoding: 'windows-1252' }],
        [
          EUROPEAN.replace('25/12', '05/12'),
          /Row 2, column "Since".*2026-03-04 or 2026-04-03.*options\.date_format/,
          { date_format: '%d/%m/%Y' },
        ],
      ]
      for (const [content, reason, options] of unclear) {
        writeFiles(agent.project, { 'c.csv': content })
        await is('prepared', prepare(agent, 'c.csv'))
        await is('incomplete-mapping', map(agent, FIELDS), reason)
        assert.deepEqual((await imported(content, options))[0], CUSTOMERS[0])
      }
    },
  )

  test(
    `Odoo ${version}: bad rows are named as the user sees them, and a changed file voids the approval`,
    { skip },
    async () => {
      await wipe(server)
      const agent = await consultant(addon, server)
      const fields = { Code: 'code', State: 'state', Tags: 'tag_ids' }
      await planned(
        agent,
        'c.csv',
        'Report\n\nCode,State,Tags\n"a\nb",Draft,\n\nc,Drafty,\nd,Locked,Nope\n',
        fields,
      )
      const { prompts } = await is(
        'not-approved',
        functional(agent, 'approve'),
        /Column "State" has "Drafty" \(row 6\)[^]*Column "Tags".*"Nope" \(row 7\)/,
      )
      assert.deepEqual(prompts, [])
      await planned(agent, 'c.csv', 'Report\n\nCode,State,Tags\na,Draft,\n,Locked,\n', fields)
      await is('not-approved', functional(agent, 'approve'), /dry run found bad rows[^]*Row 5/)

      await planned(agent, 'c.csv', 'Code,State,Tags\na,Draft,\n', fields)
      await approve(agent)
      writeFiles(agent.project, { 'c.csv': 'Code,State,Tags\nz,Draft,\n' })
      await is('not-approved', functional(agent, 'apply'), /has changed since it was prepared/)
      await is('prepared', prepare(agent, 'c.csv'))
      await is('not-approved', functional(agent, 'apply'), /approval is void/)
      assert.equal(await count('probe.item'), 0)
    },
  )

  test(
    `Odoo ${version}: rows with ids update their records, lines go on below, and undo puts all back`,
    { skip },
    async () => {
      await wipe(server)
      await server.execute('probe.item', 'load', [
        ['id', 'code', 'name', 'line_ids/code'],
        [['known', 'k', 'Before', 'l0']],
      ])
      const agent = await consultant(addon, server)
      const fields = {
        ID: 'id',
        Code: 'code',
        Name: 'name',
        Parent: 'parent_id/id',
        Line: 'line_ids/code',
        Junk: null,
      }
      await planned(
        agent,
        'c.csv',
        'ID,Code,Name,Parent,Line,Junk\nknown,k,After,,,x\nnew,n,New,known,l1,\n,,,,l2,\n,m,More,new,,\n',
        fields,
      )
      assert.match(
        await approve(agent),
        /2 records to create, 1 existing to update.*compensate can put them back[^]*Row 2 changes "Before" \(id \d+\): Name from "Before" to "After"/,
      )
      const { value } = await is('applied', functional(agent, 'apply'))
      assert.deepEqual(JSON.parse(value.results[0].value), {
        created: 2,
        updated: 1,
        partial: false,
        messages: [],
      })
      const look = async () =>
        (await items(['name', 'line_ids', 'parent_id'])).map((row) => [
          row.name,
          row.line_ids.length,
          row.parent_id[1],
        ])
      const end = [
        ['After', 1, undefined],
        ['More', 0, 'New'],
        ['New', 2, 'After'],
      ]
      assert.deepEqual(await look(), end)
      await is('applied', functional(agent, 'apply'), /already so/)
      await is('verified', functional(agent, 'verify'))
      assert.deepEqual(await look(), end)
      await compensated(agent)
      assert.deepEqual([await look(), await count('probe.line')], [[['Before', 1, undefined]], 1])

      await approve(agent)
      await is('applied', functional(agent, 'apply'))
      await server.execute('probe.item', 'write', [
        await server.execute('probe.item', 'search', [[['code', '=', 'n']]]),
        { name: 'Drifted' },
      ])
      assert.match(await approve(agent), /0 records to create, 1 existing to update/)
      await is('applied', functional(agent, 'apply'))
      assert.deepEqual(await look(), end)
    },
  )

  test(
    `Odoo ${version}: a workbook is previewed with Odoo's suggestions, and its numbers and dates need no option`,
    { skip },
    async () => {
      await wipe(server)
      const agent = await consultant(addon, server, {
        files: { 'c.xlsx': readFileSync(new URL('files/customers.xlsx', import.meta.url)) },
      })
      await is('prepared', prepare(agent, 'c.xlsx'))
      const { value } = await is(
        'previewed',
        use(agent, 'preview', { sheet: 'customers' }),
        /2 rows under the header.*header_row 3/,
      )
      assert.deepEqual(
        [value.headers, value.sheets.map(({ name }) => name)],
        [Object.keys(FIELDS), ['Read me', 'Customers']],
      )
      assert.deepEqual(value.columns.slice(0, 2), columnsOf({ Code: 'code', Name: 'name' }))
      await is(
        'incomplete-mapping',
        map(agent, { Code: 'code' }, { sheet: 'Customers' }),
        /undecided: "Name"/,
      )
      await is('mapped', map(agent, FIELDS), /sheet "customers"/i)
      await is('planned', use(agent, 'plan'))
      await approve(agent)
      await is('applied', functional(agent, 'apply'))
      assert.deepEqual(await items(), CUSTOMERS)
      await server.execute('probe.item', 'unlink', [
        await server.execute('probe.item', 'search', [[['code', '=', 'B2']]]),
      ])
      await is('blocked', functional(agent, 'verify'), /1 record to create/)
    },
  )

  test(
    `Odoo ${version}: times are read in the zone that the question names`,
    { skip },
    async (t) => {
      await server.execute('res.users', 'write', [[2], { tz: 'Asia/Shanghai' }])
      t.after(() => server.execute('res.users', 'write', [[2], { tz: false }]))
      const agent = await consultant(addon, server)
      const fields = { Code: 'code', When: 'moment' }
      for (const [cell, options, zone, stored] of [
        ['2026-03-04 16:45', {}, 'Asia/Shanghai', '08:45'],
        ['2026-03-04 16:45', { timezone: 'Europe/Madrid' }, 'Europe/Madrid', '15:45'],
        ['2026-03-04T16:45:00+02:00', {}, 'UTC', '14:45'],
      ]) {
        await wipe(server)
        await planned(agent, 'c.csv', `Code,When\n${zone},${cell}\n`, fields, { options })
        assert.match(await approve(agent), new RegExp(`times in ${zone} `))
        await is('applied', functional(agent, 'apply'))
        assert.deepEqual(await items(['moment']), [{ moment: `2026-03-04 ${stored}:00` }])
      }
      const read = { model: 'probe.item', method: 'search_read', fields: ['moment'] }
      assert.match((await agent.call('odoo_execute', read)).text, /Times are in UTC/)

      writeFiles(agent.project, { 'c.csv': 'Code,When\na,2026-03-04 16:45\n' })
      await is('prepared', prepare(agent, 'c.csv'))
      const mistyped = map(agent, fields, { timezone: 'Europe/Madird' })
      await is('incomplete-mapping', mistyped, /Did you mean "Europe\/Madrid"/)
    },
  )

  test(
    `Odoo ${version}: rows that name earlier rows pass a limit on a request's size`,
    { skip },
    async (t) => {
      await wipe(server)
      const proxy = await proxyFor(t, server)
      proxy.on(({ body }) => body.length > 2500, faults.html(413))
      const agent = await consultant(addon, server, { url: proxy.url })
      const rows = Array.from(
        { length: 60 },
        (_, row) => `c${row},Child ${row},${row % 2 ? 'Mid' : 'Top'}\n`,
      )
      const fields = { Code: 'code', Name: 'name', Parent: 'parent_id' }
      await planned(agent, 'c.csv', `Code,Name,Parent\nt,Top,\nm,Mid,Top\n${rows.join('')}`, fields)
      assert.match(await approve(agent), /62 records to create/)
      await is('applied', functional(agent, 'apply'))
      const parents = (await items(['parent_id'])).map((row) => row.parent_id[1])
      assert.deepEqual([parents.length, parents.filter((name) => name === 'Mid').length], [62, 30])
    },
  )

  test(
    `Odoo ${version}: a key updates its record, and a blank cell keeps a value`,
    { skip },
    async () => {
      await wipe(server)
      const [tag] = await server.execute('probe.tag', 'create', [
        [{ code: 't', name: 'Old, rare' }],
      ])
      const old = { remark: 'Keep', size: 3, moment: '2026-03-04 10:00:00', tag_ids: [tag] }
      await server.execute('probe.item', 'create', [
        [
          { code: 'a', name: 'A', state: 'sent', ...old },
          { code: 'b', name: 'B', active: false, ...old },
        ],
      ])
      const start = await contents(server)
      const file =
        'Code,Name,Note,Size,When,Kind\na,,New,,,\nb,Bee,,,2026-05-01 08:00,Enviado\nc,C,,7,,\nz,Z,,,,Gone\n'
      const agent = await consultant(addon, server, { files: { 'c.csv': file } })
      const kind = {
        field: 'state',
        replace: { enviado: 'sent' },
        default: 'Draft',
        skip_if: ['gone'],
      }
      const columns = {
        Code: 'code',
        Name: 'name',
        Note: 'remark',
        Size: { field: 'size', clear: true },
        When: 'moment',
        Kind: kind,
      }
      const sheet = { file: 'c.csv', model: 'probe.item', columns, key: ['code'] }
      assert.match(
        await load(agent, 'b', sheet),
        /1 record to create, 2 existing to update[^]*Row 2 changes "A" \(id \d+\): Remark from "Keep" to "New", Size from 3 to empty\./,
      )
      const fields = ['name', 'remark', 'size', 'moment', 'state', 'active']
      assert.deepEqual((await items(fields)).map(Object.values), [
        ['A', 'New', 0, old.moment, 'sent', true],
        ['Bee', 'Keep', 0, '2026-05-01 08:00:00', 'sent', false],
        ['C', false, 7, false, 'draft', true],
      ])
      await is('verified', functional(agent, 'verify'))
      const [made] = await server.execute('probe.item', 'search', [[['code', '=', 'c']]])
      await server.execute('probe.item', 'write', [[made], { size: 9 }])
      await is('blocked', functional(agent, 'verify'), /Row 4 changes "C" .*size from 9 to "7"/)
      await server.execute('probe.item', 'write', [[made], { size: 7 }])
      await compensated(agent)
      assert.deepEqual(await contents(server), start)

      await server.execute('probe.item', 'create', [{ code: 'a', name: 'Twin' }])
      await is(
        'not-approved',
        functional(agent, 'approve'),
        /Row 2: its key fits several records, "A" .*"Twin"/,
      )
    },
  )

  test(
    `Odoo ${version}: rows that repeat a record are its lines only if the mapping says so`,
    { skip },
    async () => {
      await wipe(server)
      const files = { 'c.csv': 'Code,Line\na,1\nb,2\na,3\n', 'd.csv': 'Code,Line\na,1\na,4\n' }
      const agent = await consultant(addon, server, { files })
      const sheet = {
        file: 'c.csv',
        model: 'probe.item',
        columns: { Code: 'code', Line: 'line_ids/code' },
      }
      assert.match((await planSheet(agent, 'b', sheet)).text, /Row 4 repeats row 2.*group_rows/)
      await load(agent, 'b', { ...sheet, options: { group_rows: true } })
      assert.deepEqual(
        (await items(['line_ids'])).map((row) => row.line_ids.length),
        [2, 1],
      )
      await is('verified', functional(agent, 'verify'))

      const { text } = await planSheet(agent, 'd', { ...sheet, file: 'd.csv', key: ['code'] })
      assert.match(text, /Odoo has no line like that of row 3/)
      assert.equal(await count('probe.line'), 3)
    },
  )

  test(
    `Odoo ${version}: a skipped row takes its lines along, and still fills the rows below`,
    { skip },
    async () => {
      await wipe(server)
      const files = { 'c.csv': 'Code,Name,State,Line\na,Goods,,1\nb,Services,old,2\n,,,3\nc,,,4\n' }
      const agent = await consultant(addon, server, { files })
      const columns = { Code: 'code', Name: 'name', State: null, Line: 'line_ids/code' }
      await load(agent, 'b', {
        file: 'c.csv',
        model: 'probe.item',
        columns: { ...columns, State: { decision: 'skip', skip_if: ['old'] } },
      })
      const lines = await server.execute('probe.line', 'search_read', [[], ['code']])
      assert.deepEqual(
        lines.map(({ code }) => code),
        ['1', '4'],
      )
      await wipe(server)
      writeFiles(agent.project, { 'd.csv': files['c.csv'].replace(',,,3\n', '') })
      await load(agent, 'd', {
        file: 'd.csv',
        model: 'probe.item',
        columns: { ...columns, Name: { field: 'name', fill_down: true } },
        options: { skip_rows: [3] },
      })
      assert.deepEqual(await items(['name']), [{ name: 'Goods' }, { name: 'Services' }])
    },
  )

  const MANY = `Code\n${Array.from({ length: 700 }, (_, row) => `n${row % 699}\n`).join('')}`
  const isImport = ({ path, body }) =>
    (path.endsWith('/execute_import') && body.includes('"dryrun":false')) ||
    /"(do|execute_import)",.*,false\]/.test(body)

  test(`Odoo ${version}: with a chunk's answer lost, no row is sent twice`, { skip }, async (t) => {
    const proxy = await proxyFor(t, server)
    for (const lost of [0, 1]) {
      await wipe(server)
      proxy.requests.length = 0
      const agent = await consultant(addon, server, { url: proxy.url })
      await planned(agent, 'c.csv', MANY, { Code: 'code' }, { model: 'probe.note' })
      await approve(agent)
      let seen = 0
      const isLostChunk = (request) => {
        if (!isImport(request)) return false
        const index = seen
        seen += 1
        return index === lost
      }
      proxy.on(isLostChunk, faults.dropAnswer())
      await is('stopped', functional(agent, 'apply'), /OUTCOME UNKNOWN/)
      proxy.clearRules()
      await is('needs-reconcile', functional(agent, 'apply'))
      await is('idle', functional(agent, 'reconcile'))
      await is('applied', functional(agent, 'apply'))
      assert.deepEqual(
        [await count('probe.note'), proxy.requestsMatching(isImport).length],
        [700, 2],
      )
      await compensated(agent)
      assert.equal(await count('probe.note'), 0)
    }
  })

  test(
    `Odoo ${version}: a chunk that ran is undone, although the person took it for failed`,
    { skip },
    async (t) => {
      await wipe(server)
      const proxy = await proxyFor(t, server)
      const agent = await consultant(addon, server, { url: proxy.url })
      await planned(agent, 'c.csv', MANY, { Code: 'code' }, { model: 'probe.note' })
      await approve(agent)
      const isDown = () => proxy.requestsMatching(isImport).length === 2
      proxy.on((request) => isDown() && isImport(request), faults.dropAnswer())
      proxy.on(isDown, faults.html(503))
      await is('stopped', functional(agent, 'apply'), /OUTCOME UNKNOWN/)
      assert.match((await functional(agent, 'reconcile')).text, /HTTP 503/)
      proxy.clearRules()

      // Without its file, the plugin cannot look for the chunk's rows, and the person decides.
      writeFiles(agent.project, { 'c.csv': 'Code\nother\n' })
      await is('blocked', functional(agent, 'reconcile'), /Put that file back/)
      const decision = { decision: 'failed', resolution: 'Odoo was down.' }
      await is('idle', functional(agent, 'reconcile', decision))
      writeFiles(agent.project, { 'c.csv': MANY })
      await functional(agent, 'approve')
      await is('applied', functional(agent, 'apply'))
      assert.ok((await count('probe.note')) >= 700)
      await compensated(agent)
      assert.equal(await count('probe.note'), 0)
    },
  )

  test(`Odoo ${version}: a killed import goes on where it was`, { skip }, async () => {
    let step = 1
    for (; ; step += Number(process.env.ODOO_SDD_TEST_STRIDE ?? 13)) {
      await wipe(server)
      const agent = await consultant(addon, server)
      await planned(agent, 'c.csv', MANY, { Code: 'code' }, { model: 'probe.note' })
      await approve(agent)
      if (!agent.crashDuring(faulty, step, 'odoo_functional', functionalArguments('apply'))) break
      if ((await functional(agent, 'reconcile')).value.status === 'blocked') {
        await is(
          'idle',
          functional(agent, 'reconcile', {
            decision: 'failed',
            resolution: 'Those rows are not there.',
          }),
        )
      }
      await is('applied', functional(agent, 'apply'))
      assert.equal(await count('probe.note'), 700, `step ${step}`)
      await compensated(agent)
      assert.equal(await count('probe.note'), 0, `step ${step}`)
    }
    assert.ok(step > 10, `only ${step} steps were reached`)
  })
}

const { server, skip } = labs[NEWEST]

test(
  'only a plain file of the project goes to Odoo, and only if the person agrees',
  { skip },
  async () => {
    const agent = await consultant(addon, server, {
      files: {
        'c.csv': CLEAN,
        'empty.csv': '',
        'c.pdf': 'x',
        '.sdd/c.csv': CLEAN,
        'text.xlsx': CLEAN,
      },
    })
    symlinkSync('c.csv', join(agent.project, 'link.csv'))
    const refusals = {
      '/etc/c.csv': 'not-authorised',
      '.sdd/c.csv': 'not-authorised',
      'link.csv': 'invalid-file',
      'empty.csv': 'invalid-file',
      'c.pdf': 'invalid-file',
      'gone.csv': 'invalid-file',
    }
    for (const [file, status] of Object.entries(refusals)) await is(status, prepare(agent, file))
    await is(
      'not-approved',
      use(
        agent,
        'prepare',
        { file_path: 'c.csv', model: 'probe.item', confirm_destructive: true },
        { answer: 'reject' },
      ),
    )
    await is('not-prepared', use(agent, 'preview'))
    await is('prepared', prepare(agent, 'text.xlsx'))
    await is('failed', use(agent, 'preview'), /no workbook/)
    await is('not-ready', use(agent, 'plan'))
  },
)

test(
  'production imports only what is declared real, and a namesake is announced',
  { skip },
  async () => {
    await wipe(server)
    await server.execute('probe.item', 'create', [{ code: 'x', name: CUSTOMERS[0].name }])
    const agent = await consultant(addon, server, {
      environment: 'production',
      files: { 'c.csv': CLEAN },
    })
    await is('prepared', prepare(agent, 'c.csv'))
    await is('mapped', map(agent, FIELDS))
    await is('rejected', use(agent, 'plan'), /only dataKind=real/)
    await is(
      'planned',
      use(agent, 'plan', { batch: { dataKind: 'real', backupReference: 'dump' } }),
    )
    assert.match(
      await approve(agent),
      /WARNING: a new row has the name of 1 record in Odoo, such as "Müller/,
    )
    await is('applied', functional(agent, 'apply'))
    await is('mapped', map(agent, { ...FIELDS, Note: null }))
    await is(
      'planned',
      use(agent, 'plan', { batch: { dataKind: 'real', backupReference: 'dump' } }),
    )
    await is('not-approved', functional(agent, 'approve'), /under another mapping/)
  },
)
