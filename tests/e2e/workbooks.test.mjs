// Customers' workbooks, unedited, into Odoo's own apps. Odoo is read without the plugin.
import assert from 'node:assert/strict'
import { readFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { addonOf, directChat, makeProject, sourceOf, writeFiles } from '../support/index.mjs'
import { applied, batch, compensated, consultant, functional, is, op } from './batches.mjs'
import { columnsOf, fixture, load, planSheet, use } from './imports.mjs'
import { salesForFile, stored } from './sales.mjs'
import { forEachVersion } from './steps.mjs'

const addon = await addonOf()
const labs = await forEachVersion(salesForFile)
const fixtures = (...names) => Object.fromEntries(names.map((name) => [name, fixture(name)]))

const CUSTOMERS = {
  model: 'res.partner',
  columns: {
    Código: 'ref',
    Nombre: 'name',
    Empresa: 'parent_id',
    'Es empresa': 'is_company',
    Dirección: 'street',
    CP: 'zip',
    Ciudad: 'city',
    País: 'country_id',
    Teléfono: 'phone',
    Email: 'email',
    Etiquetas: { field: 'category_id', create_missing: true },
    Comercial: 'user_id',
  },
}
const PRICES = { Referencia: 'default_code', Nombre: 'name', PVP: 'list_price' }
const EBRO = {
  Clientes: { ...CUSTOMERS, key: ['ref'] },
  Productos: {
    model: 'product.template',
    key: ['default_code'],
    options: { skip_rows: ['totals'] },
    columns: {
      ...PRICES,
      Familia: { field: 'categ_id', create_missing: true },
      EAN: 'barcode',
      Coste: 'standard_price',
      Margen: null,
      Peso: 'weight',
    },
  },
  Pedidos: {
    model: 'sale.order',
    key: ['name'],
    columns: {
      Pedido: 'name',
      Cliente: 'partner_id',
      Fecha: 'date_order',
      Producto: 'order_line/product_id',
      Cantidad: 'order_line/product_uom_qty',
      Precio: 'order_line/price_unit',
      Dto: 'order_line/discount',
    },
  },
  Variantes: {
    model: 'product.product',
    columns: { ...PRICES, Valores: 'attribute_values', Coste: 'standard_price' },
  },
}

/** The same conversation, with a count of its calls and of their prompts. */
function counting(agent) {
  const counts = { calls: 0, prompts: 0 }
  async function call(...args) {
    const result = await agent.call(...args)
    counts.calls += 1
    counts.prompts += result.prompts.length
    return result
  }
  return [{ ...agent, call }, counts]
}

test('a preview needs no spec, no server and no question', async () => {
  const rows = Array.from({ length: 25 }, (_, row) => `n${row}\t${row % 2}\n`).join('')
  const project = makeProject({ ...fixtures('ebro.xlsx'), 'a.tsv': `Name\tOdd\n${rows}` })
  const agent = directChat({ addon, project })
  const preview = (args) => is('previewed', agent.call('odoo_import', { use: 'preview', ...args }))

  const { text, prompts } = await preview({ file_path: 'ebro.xlsx' })
  assert.deepEqual(prompts, [])
  assert.match(text, /^6 rows under the header.*"Clientes"/)
  assert.match(text, /Sheet "Productos": 5 rows with the columns Referencia, .*row 8 \("TOTAL"\)/)
  assert.match(
    text,
    /"Código" \(6 of 6 filled, all different: 6 text\)[^]*Row 6: .*"08002","Barcelona"/,
  )
  assert.match(
    (await preview({ file_path: 'a.tsv', offset: 10 })).text,
    /\nRow 12: \["n10","0"\][^]*offset=20/,
  )
})

for (const [version, { server, skip }] of Object.entries(labs)) {
  const rows = (...args) => stored(server, ...args)
  const count = (model) =>
    server.execute(model, 'search_count', [[]], { context: { active_test: false } })
  const hasCode = (field, start) => [[field, '=like', `${start}%`]]

  describe(`Odoo ${version}`, { skip }, () => {
    test('a language is loaded with its translations', async () => {
      const agent = await consultant(addon, server)
      const identity = [{ field: 'code', value: 'es_ES' }]
      const spanish = op(version === '14' ? 'write' : 'install', 'res.lang', { identity })
      if (spanish.method === 'write') spanish.values = { active: true }
      assert.match(await applied(agent, batch([spanish])), /Load its translations/)
      const [menu] = await server.execute(
        'ir.ui.menu',
        'search_read',
        [[['name', '=', 'Ajustes']]],
        { context: { lang: 'es_ES' } },
      )
      assert.ok(menu)
      await is('verified', functional(agent, 'verify'))
    })

    test('a workbook loads whole, a corrected price list updates it, and all is taken back', async () => {
      const MODELS = [
        'res.partner',
        'res.partner.category',
        'product.product',
        'product.category',
        'product.attribute',
        'product.attribute.value',
        'sale.order',
        'mail.mail',
      ]
      const start = await Promise.all(MODELS.map(count))
      const files = fixtures('ebro.xlsx', 'tarifa_corregida.xlsx')
      const [agent, counts] = counting(await consultant(addon, server, { files }))
      const { value } = await is(
        'previewed',
        agent.call('odoo_import', { use: 'preview', file_path: 'ebro.xlsx', model: 'res.partner' }),
      )
      const suggested = Object.fromEntries(
        value.columns.map(({ column, field }) => [column, field]),
      )
      assert.deepEqual(
        ['Nombre', 'Ciudad', 'País', 'Teléfono'].map((name) => suggested[name]),
        ['name', 'city', 'country_id', 'phone'],
      )
      for (const [sheet, mapping] of Object.entries(EBRO)) {
        await planSheet(agent, sheet, { file: 'ebro.xlsx', sheet, ...mapping })
      }
      const batch_id = Object.keys(EBRO).join()
      await is('approved', functional(agent, 'approve', { batch_id }))
      await is('applied', functional(agent, 'apply', { batch_id }))
      const corrected = {
        file: 'tarifa_corregida.xlsx',
        model: 'product.template',
        key: ['default_code'],
        columns: PRICES,
      }
      assert.match(
        await load(agent, 'tarifa', corrected),
        /0 records to create, 3 existing to update/,
      )
      await is('verified', functional(agent, 'verify'), /batch tarifa has set another list_price/)
      assert.deepEqual(counts, { calls: 21, prompts: 4 })

      const customers = ['ref', 'parent_id', 'is_company', 'zip', 'city', 'country_id', 'user_id']
      assert.deepEqual(await rows('res.partner', hasCode('ref', 'C0'), customers), [
        ['C001', false, true, '08001', 'Barcelona', 'Spain', 'Luis Ortega'],
        ['C010', 'Bar Pepe SL', false, '08001', 'Barcelona', 'Spain', 'Luis Ortega'],
        ['C002', false, true, '08002', 'Barcelona', 'Spain', 'Marta Ruiz'],
        ['C003', false, true, '50001', 'Zaragoza', 'Spain', 'Luis Ortega'],
        ['C011', 'Hotel Sol SA', false, '08002', 'Barcelona', 'Spain', 'Marta Ruiz'],
        ['C004', false, true, '01000', 'Bourg-en-Bresse', 'France', false],
      ])
      const tags = await rows('res.partner.category', [['partner_ids.ref', '=', 'C001']], ['name'])
      assert.deepEqual(tags, [['Hostelería'], ['VIP']])
      const products = ['default_code', 'categ_id', 'barcode', 'lst_price']
      assert.deepEqual(await rows('product.product', hasCode('default_code', '001'), products), [
        ['00101', 'Aceites', '0012345678905', 5.5],
        ['00102', 'Aceites', '0012345678912', 25],
        ['00103', 'Embutidos', '8412345678905', 1352],
        ['00104', 'Embutidos', '8412345678912', 4.2],
      ])
      assert.deepEqual(
        await rows(
          'sale.order.line',
          [],
          ['order_id', 'product_uom_qty', 'price_unit', 'discount'],
        ),
        [
          ['P-001', 12, 5.1, 10],
          ['P-001', 2, 24, 5],
          ['P-002', 1, 1352, 0],
          ['P-002', 10, 3.8, 12.5],
        ],
      )
      assert.equal(await count('sale.order'), 2)
      assert.deepEqual(
        await rows(
          'product.product',
          [['name', '=', 'Delantal']],
          ['display_name', 'standard_price', 'lst_price'],
        ),
        [
          ['[DEL-R-M] Delantal (Rojo, M)', 5, 10],
          ['[DEL-R-L] Delantal (Rojo, L)', 5.5, 12],
          ['[DEL-A-M] Delantal (Azul, M)', 5, 10],
          ['Delantal (Azul, L)', 0, 12],
        ],
      )
      assert.equal(await count('mail.mail'), start.at(-1))
      assert.deepEqual(
        await rows('mail.message', [['message_type', '=', 'user_notification']], ['subject']),
        [],
      )

      await compensated(agent)
      assert.deepEqual(await Promise.all(MODELS.map(count)), start)
    })

    test('a list that is sent again is an update by key, and a question without one', async () => {
      const files = fixtures('ebro.xlsx', 'dup-ref-clientes.csv', 'resent-clientes.csv')
      const agent = await consultant(addon, server, { files })
      await load(agent, 'first', { file: 'ebro.xlsx', sheet: 'Clientes', ...CUSTOMERS })
      const { text } = await planSheet(agent, 'again', {
        file: 'dup-ref-clientes.csv',
        ...CUSTOMERS,
      })
      assert.match(
        text,
        /WARNING: a new row has the ref of \d records? in Odoo.*"Super Ñandú" \(id \d+, row 4\)/,
      )
      await is('dropped', functional(agent, 'drop', { batch_id: 'again' }))
      await is('rejected', functional(agent, 'drop', { batch_id: 'first' }), /Take it back first/)

      const shown = await load(agent, 'resent', {
        file: 'resent-clientes.csv',
        ...CUSTOMERS,
        key: ['ref'],
      })
      assert.match(
        shown,
        /1 record to create, 2 existing to update[^]*Phone from "934001122" to "934009999"/,
      )
      assert.deepEqual(
        await rows('res.partner', [['ref', 'in', ['C001', 'C003']]], ['name', 'phone']),
        [
          ['Bar Pepe SL', '934009999'],
          ['SUPER ÑANDU S.L.', '976000111'],
        ],
      )
      await is('verified', functional(agent, 'verify'))
    })

    test('a cell is stored as it is shown, in every format', async () => {
      const formats = ['xlsx', 'xls', 'ods'].map((ending) => `werkstatt.${ending}`)
      const agent = await consultant(addon, server, {
        files: fixtures('proveedores.xls', 'gourmet.ods', ...formats),
      })
      const supplier = {
        Name: 'name',
        Zip: 'zip',
        City: 'city',
        Phone: 'phone',
        Reference: 'ref',
        Notes: 'street2',
      }
      await load(agent, 'xls', { file: 'proveedores.xls', model: 'res.partner', columns: supplier })
      assert.deepEqual(
        await rows('res.partner', hasCode('ref', 'PR'), ['zip', 'phone', 'ref', 'street2']),
        [['05001', '920 111 222', 'PR-007', '03/02/2026']],
      )
      const food = {
        Name: 'name',
        'Internal Reference': 'default_code',
        Barcode: 'barcode',
        'Sales Price': 'list_price',
        Weight: 'weight',
      }
      await load(agent, 'ods', { file: 'gourmet.ods', model: 'product.template', columns: food })
      assert.deepEqual(
        await rows('product.template', hasCode('default_code', '002'), Object.values(food)),
        [
          ['Queso', '00201', '0012345678929', 1234.5, 1.25],
          ['Miel', '00202', '0012345678936', 7, 0.5],
        ],
      )

      const columns = {
        'Art.-Nr.': 'default_code',
        Bezeichnung: 'name',
        Gruppe: { field: 'categ_id', create_missing: true },
        Verkauf: 'sale_ok',
        Preis: 'list_price',
        Anteil: { field: 'volume', percent: 'fraction' },
        Seit: 'description_sale',
      }
      const sheet = {
        model: 'product.template',
        sheet: 'Artikel',
        columns,
        key: ['default_code'],
        options: { skip_rows: ['hidden', 'totals'] },
      }
      await load(agent, 'parts', { file: formats[0], ...sheet })
      const fields = [
        'default_code',
        'name',
        'categ_id',
        'sale_ok',
        'list_price',
        'volume',
        'description_sale',
      ]
      assert.deepEqual(await rows('product.template', hasCode('default_code', 'W-'), fields), [
        ['W-0007', 'Schraube M4', 'Schrauben', true, 0.25, 0.1, '04.03.2026'],
        ['W-0008', 'Schraube M5', 'Schrauben', false, 0.5, 0.25, '05.03.2026'],
        ['W-0120', 'Säge & Feile', 'Werkzeug', true, 1234.5, 1, '31.12.2026'],
      ])
      for (const file of formats.slice(1)) {
        assert.match(
          (await planSheet(agent, 'same', { file, ...sheet })).text,
          /1 already so/,
          file,
        )
      }
    })

    test('what is in doubt is named with its row and its option', async () => {
      const files = { ...fixtures('trampas.xlsx', 'nocache.xlsx'), 'p.csv': 'Name,Weight\nA,10%\n' }
      const agent = await consultant(addon, server, { files })
      async function refusal(file, fields, reason) {
        await is(
          'prepared',
          use(agent, 'prepare', {
            file_path: file,
            model: 'product.template',
            confirm_destructive: true,
          }),
        )
        await is('incomplete-mapping', use(agent, 'map', { columns: columnsOf(fields) }), reason)
      }
      const columns = {
        Name: 'name',
        'Internal Reference': 'default_code',
        'Sales Price': 'list_price',
      }
      await refusal(
        'nocache.xlsx',
        { Name: 'name', Cost: null, 'Sales Price': 'list_price' },
        /Row 2, column "Sales Price".*never calculated/,
      )
      await refusal(
        'p.csv',
        { Name: 'name', Weight: 'weight' },
        /Row 2.*10 or as 0\.1.*percent: "number"/,
      )
      writeFiles(agent.project, { 'q.csv': 'Name,Weight\nA,10%\nB,0.15\n' })
      await refusal('q.csv', { Name: 'name', Weight: 'weight' }, /Row 3.*no percent sign/)
      await refusal(
        'trampas.xlsx',
        columns,
        /Hidden.*row 3 .*skip_rows[^]*total.*row 4 \("Subtotal vinos"\)/,
      )
      await load(agent, 'b', {
        file: 'trampas.xlsx',
        model: 'product.template',
        columns,
        options: { skip_rows: [3, 'totals'] },
      })
      assert.deepEqual(
        await rows('product.template', hasCode('default_code', 'V'), [
          'default_code',
          'list_price',
        ]),
        [
          ['V1', 5.5],
          ['V3', 1250],
          ['V4', 12.5],
          ['V5', 7],
        ],
      )
    })

    test('the question names an update that the dry run could not try', async () => {
      await server.execute('res.partner', 'create', [{ name: 'Bea', ref: 'DRY-1' }])
      const agent = await consultant(addon, server, {
        files: { 'd.csv': 'R,N,P\nDRY-2,Dry Holding,\nDRY-1,Bea,Dry Holding\n' },
      })
      const columns = { R: 'ref', N: 'name', P: 'parent_id' }
      const sheet = { file: 'd.csv', model: 'res.partner', columns, key: ['ref'] }
      assert.match(await load(agent, 'd', sheet), /could not try 1 row in its dry run \(3\)/)
      const children = [['parent_id.ref', '=', 'DRY-2']]
      assert.equal(await server.execute('res.partner', 'search_count', [children]), 1)
    })

    test('a name is read with its row and its field, and a surprise is announced', async () => {
      const agent = await consultant(addon, server)
      async function outlook(model, content, columns, key) {
        writeFiles(agent.project, { 'o.csv': content })
        return (await planSheet(agent, 'o', { file: 'o.csv', model, columns, key })).text
      }
      const places = { N: 'name', S: 'state_id', C: 'country_id' }
      const wrong = await outlook('res.partner', 'N,S,C\nA,CA,US\nB,Ontario,US\n', places)
      assert.match(wrong, /again:\n- Row 3, column "S": "Ontario" is of another country[^\n]*$/)

      const parent_id = await server.execute('res.partner', 'create', [
        { name: 'HQ', is_company: true },
      ])
      await server.execute('res.partner', 'create', [
        { name: 'Ana', email: 'Ana@HQ.example', parent_id },
      ])
      const moved = await outlook(
        'res.partner',
        'E,S\nana@hq.example,Home\n',
        { E: 'email', S: 'street' },
        ['email'],
      )
      assert.match(
        moved,
        /0 records to create, 1 existing[^]*WARNING: row 2 gives an address to a contact of a company/,
      )

      // Odoo 14 starts without taxes.
      if ((await count('account.tax')) === 0) {
        const taxes = ['sale', 'purchase'].map((type_tax_use) => ({
          name: '15%',
          amount: 15,
          type_tax_use,
        }))
        await server.execute('account.tax', 'create', [taxes])
      }
      const twins = await server.execute('account.tax', 'search_read', [
        [['name', 'like', '15']],
        ['name', 'type_tax_use'],
      ])
      const purchase = twins.find((tax) => tax.type_tax_use === 'purchase')
      await server.execute('account.tax', 'write', [twins.map(({ id }) => id), { name: 'Same' }])
      const taxed = await outlook('product.template', 'N,T,W\nA,Same,0.004\n', {
        N: 'name',
        T: 'supplier_taxes_id',
        W: 'weight',
      })
      assert.match(
        taxed,
        /WARNING: Odoo keeps 2 decimals of column "W", and rounds 0\.004 \(row 2\)/,
      )
      await is('approved', functional(agent, 'approve', { batch_id: 'o' }))
      await is('applied', functional(agent, 'apply', { batch_id: 'o' }))
      assert.deepEqual(
        await rows('product.template', [['name', '=', 'A']], ['supplier_taxes_id']),
        [[[purchase.id]]],
      )
    })

    test("Odoo's own templates and its own export load as they are suggested", async () => {
      const agent = await consultant(addon, server)
      async function loadAsSuggested(id, file, content, model) {
        writeFiles(agent.project, { [file]: content })
        const { value } = await is(
          'previewed',
          agent.call('odoo_import', { use: 'preview', file_path: file, model }),
        )
        const extras = {
          category_id: { create_missing: true },
          state_id: { replace: { 'D.C.': 'DC' } },
        }
        const entry = ({ column, field }) => [column, field && { field, ...extras[field] }]
        await load(agent, id, {
          file,
          model,
          columns: Object.fromEntries(value.columns.map(entry)),
        })
      }
      const folder = (module) =>
        sourceOf(Number(version)).then((source) => join(source, 'addons', module, 'static', 'xls'))
      const contacts = readdirSync(await folder('base')).find((name) =>
        /partner\.|contacts/.test(name),
      )
      await loadAsSuggested(
        'contacts',
        contacts,
        readFileSync(join(await folder('base'), contacts)),
        'res.partner',
      )
      const inCalifornia = await rows(
        'res.partner',
        [
          ['city', '=', 'San Francisco'],
          ['id', '>', 10],
        ],
        ['zip', 'state_id'],
      )
      assert.match(inCalifornia.join(';'), /^9410\d,California \(US\)$/)
      const products = readFileSync(join(await folder('product'), 'product_template.xls'))
      await loadAsSuggested('products', 'products.xls', products, 'product.template')
      assert.deepEqual(
        await rows('product.template', [['name', '=', 'iPad Mini']], ['barcode', 'list_price']),
        [['54398267125', 320]],
      )

      await server.execute('res.partner', 'load', [
        ['id', 'name', 'phone'],
        [['__export__.a', 'Harbour Goods', '+44 20 7946 0001']],
      ])
      await loadAsSuggested(
        'export',
        'e.csv',
        `"id","name","phone","city"\n"__export__.a","Harbour Goods","'+44 20 7946 0001","Hull"\n`,
        'res.partner',
      )
      assert.deepEqual(await rows('res.partner', [['city', '=', 'Hull']], ['phone']), [
        ['+44 20 7946 0001'],
      ])
    })
  })
}
