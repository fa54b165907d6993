// Batches and imports, against the calls that a script would make by itself.
import { spawnSync } from 'node:child_process'
import {
  approved,
  batch,
  consultant,
  functional,
  functionalArguments,
  is,
  op,
} from '../tests/e2e/batches.mjs'
import { SPEC } from '../tests/e2e/steps.mjs'
import { odoo, writeFiles } from '../tests/support/index.mjs'
import { against, median, rounded, timed } from './measure.mjs'

const ROUNDS = 3
const CHUNK = 500
const FIELDS = ['name', 'email', 'city', 'ref']

let serial = 0

/** The values of `count` partners, which differ from all those made before. */
export function partners(count) {
  return Array.from({ length: count }, () => {
    serial += 1
    return {
      name: `Customer ${serial}`,
      email: `c${serial}@shop.example`,
      city: 'Utrecht',
      ref: `C${serial}`,
    }
  })
}

function csv(records) {
  const rows = [Object.keys(records[0]), ...records.map(Object.values)]
  return rows.map((cells) => `${cells.join()}\n`).join('')
}

const row = (direct, plugin, target) => ({
  'direct s': rounded(direct / 1000),
  'plugin s': rounded(plugin / 1000),
  ...against(plugin / direct, target),
})

/** `apply` of 1,000 operations takes turns with one `create` of as many records. */
export async function atomic(addon) {
  const server = await odoo(19)
  const direct = []
  const plugin = []
  for (let round = 0; round < ROUNDS; round++) {
    const agent = await consultant(addon, server)
    const operations = partners(1000).map((values) =>
      op('create', 'res.partner', { values, identity: [{ field: 'ref' }] }),
    )
    await approved(agent, batch(operations, { atomic: true }))
    direct.push(await timed(() => server.execute('res.partner', 'create', [partners(1000)])))
    plugin.push(await timed(() => is('applied', functional(agent, 'apply'))))
  }
  return { '1,000 creates': row(median(direct), median(plugin), 2) }
}

/** As Odoo's own import screen does it: one importer for the file, run in chunks. */
async function importDirectly(server, rows) {
  const fields = Object.keys(rows[0])
  const id = await server.execute('base_import.import', 'create', [
    { res_model: 'res.partner', file: csv(rows), file_name: 'c.csv', file_type: 'text/csv' },
  ])
  for (let skip = 0; skip < rows.length; skip += CHUNK) {
    const options = {
      encoding: 'utf-8',
      separator: ',',
      quoting: '"',
      has_headers: true,
      limit: CHUNK,
      skip,
    }
    const { ids } = await server.execute('base_import.import', 'execute_import', [
      [id],
      fields,
      [],
      options,
      false,
    ])
    if (ids.length !== CHUNK) throw new Error('the direct import failed')
  }
}

/**
 * `apply` runs in a process of its own, which reports its time, the part of it that the plugin spent
 * on the processor, and how far its peak memory rose.
 */
async function importByPlugin(addon, server, rows, key) {
  const agent = await consultant(addon, server)
  const importStep = (step, more) =>
    agent.call('odoo_import', { use: step, spec_id: SPEC, batch_id: 'b', ...more })
  writeFiles(agent.project, { 'c.csv': csv(rows) })
  await is(
    'prepared',
    importStep('prepare', { file_path: 'c.csv', model: 'res.partner', confirm_destructive: true }),
  )
  const columns = FIELDS.map((field) => ({ column: field, field }))
  await is('mapped', importStep('map', { columns, key }))
  await is('planned', importStep('plan'))
  await is('approved', functional(agent, 'approve'))
  const script = `import { directChat } from ${JSON.stringify(new URL('../tests/support/direct.mjs', import.meta.url))}
    const agent = directChat(${JSON.stringify({ addon, project: agent.project, home: agent.home })})
    const start = performance.now()
    const before = process.resourceUsage().maxRSS
    const cpuBefore = process.cpuUsage()
    const { value } = await agent.call('odoo_functional', ${JSON.stringify(functionalArguments('apply'))})
    if (value.status !== 'applied') throw new Error(value.detail)
    const { user, system } = process.cpuUsage(cpuBefore)
    const kb = process.resourceUsage().maxRSS - before
    console.log(JSON.stringify({ ms: performance.now() - start, cpuMs: (user + system) / 1000, kb }))`
  const { stdout } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  return JSON.parse(stdout)
}

/** Each import meets a new database. */
export async function imports(addon) {
  const small = await importByPlugin(addon, await odoo(19), partners(1000))
  const big = await importByPlugin(addon, await odoo(19), partners(10_000))
  const server = await odoo(19)
  const direct = await timed(() => importDirectly(server, partners(10_000)))
  return {
    '10,000 rows': row(direct, big.ms, 1.2),
    'time, to 1,000 rows': {
      small: rounded(small.ms / 1000),
      big: rounded(big.ms / 1000),
      ...against(big.ms / small.ms, 10),
    },
    'added MB, to 1,000 rows': {
      small: rounded(small.kb / 1024),
      big: rounded(big.kb / 1024),
      ...against(big.kb / small.kb, 10),
    },
  }
}

/**
 * Updates by a key, against Odoo's importer with XML ids. Both change the city of the same records.
 * IMPORT_ROWS gives the size with which growth is measured.
 */
export async function updates(addon) {
  const movedTo = (city, rows) => rows.map((values) => ({ ...values, city }))
  const withIds = (rows) => rows.map((values) => ({ id: values.ref, ...values }))
  async function byKey(count) {
    const server = await odoo(19)
    const rows = partners(count)
    await importDirectly(server, withIds(rows))
    return {
      server,
      rows,
      ...(await importByPlugin(addon, server, movedTo('Delft', rows), ['ref'])),
    }
  }
  const small = await byKey(10_000)
  const direct = await timed(() =>
    importDirectly(small.server, withIds(movedTo('Gouda', small.rows))),
  )
  const count = Number(process.env.IMPORT_ROWS ?? 100_000)
  const big = await byKey(count)
  const growth = (key, unit) => ({
    small: rounded(small[key] / unit),
    big: rounded(big[key] / unit),
    ...against(big[key] / small[key], count / 10_000),
  })
  return {
    '10,000 rows by key': row(direct, small.ms, 1.3),
    [`time, up to ${count} rows`]: growth('ms', 1000),
    [`processor time of the plugin, up to ${count} rows`]: growth('cpuMs', 1000),
    [`added MB, up to ${count} rows`]: growth('kb', 1024),
  }
}
