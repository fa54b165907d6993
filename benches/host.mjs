// What the plugin costs the host's one thread.
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { applied, batch, op } from '../tests/e2e/batches.mjs'
import { BOOKS, SOURCE, SPEC, grant, moduleFiles, ok, phase, serve } from '../tests/e2e/steps.mjs'
import { odoo, writeFiles } from '../tests/support/index.mjs'
import { against, median, quantile, rounded } from './measure.mjs'
import { writing } from './scene.mjs'

const CALLS = {
  read: { file_path: SOURCE },
  write: { file_path: 'addons/books/views/new.xml', content: '<odoo/>\n'.repeat(500) },
  edit: { file_path: SOURCE, old_string: 'a', new_string: 'b' },
  grep: { pattern: 'name', path: 'addons' },
  bash: { command: 'cd addons/books && python3 -m py_compile models.py 2>&1 | tail -5' },
  odoo_execute: { model: 'res.partner', method: 'search_read' },
  odoo_module: { operation: 'upgrade', modules: ['books'] },
}

/** Microseconds for each guard call, from JavaScript, in a project whose spec is in WRITE_CODE. */
export async function guard(addon) {
  const agent = await writing(addon, BOOKS)
  await sleep(100)
  const micros = (name) => {
    const start = performance.now()
    agent.guard(name, CALLS[name])
    return (performance.now() - start) * 1000
  }
  const times = Object.fromEntries(Object.keys(CALLS).map((name) => [name, []]))
  for (let round = 0; round < 5000; round++) {
    for (const name of Object.keys(CALLS)) times[name].push(micros(name))
  }
  const afterChange = []
  for (let round = 0; round < 100; round++) {
    writeFiles(agent.project, { [`note-${round}.txt`]: '' })
    afterChange.push(micros('write'))
  }

  const p99 = (list) => rounded(quantile(list, 0.99))
  const row = (list) => ({ figure: rounded(median(list)), p99: p99(list) })
  const all = Object.values(times).flat()
  const rows = { 'all calls, median µs': { ...against(median(all), 50), p99: p99(all) } }
  for (const [name, list] of Object.entries(times)) rows[name] = row(list)
  rows['first call after the project changed'] = row(afterChange)
  return rows
}

/** A conversation in a project with thousands of files and a long CSV, which may change Odoo. */
async function inLargeProject(addon) {
  const server = await odoo(19)
  const bulk = {}
  for (let number = 0; number < 3000; number++) {
    bulk[`data/${number % 50}/${number}.txt`] = String(number).repeat(2000)
  }
  const agent = await writing(addon, {
    ...moduleFiles('bench_books'),
    ...bulk,
    'c.csv': 'Name\n'.repeat(100_000),
    '.sdd/.env': server.envFile(),
  })
  await grant(agent)
  serve(server, agent, 'bench_books')
  return agent
}

/** Each tool's heaviest call, in an order in which each can succeed. */
function heaviestCalls(agent) {
  const values = Array.from({ length: 200 }, (_, number) => ({ name: `Partner ${number}` }))
  return {
    odoo_setup: () => agent.call('odoo_setup', { mode: 'authorize' }),
    odoo_config: () => agent.call('odoo_config', { mode: 'set', maxCheckpoints: 4 }),
    odoo_connect: () => agent.call('odoo_connect', {}),
    odoo_session: () => agent.call('odoo_session', {}),
    odoo_errors: () => agent.call('odoo_errors', {}),
    odoo_module: () =>
      ok(agent.call('odoo_module', { operation: 'install', modules: ['bench_books'] })),
    'odoo_execute, the largest result': () =>
      agent.call('odoo_execute', { model: 'ir.model.fields', method: 'search_read', limit: 0 }),
    'odoo_execute, 200 creates': () =>
      agent.call('odoo_execute', {
        model: 'res.partner',
        method: 'create',
        values,
        confirm_destructive: true,
      }),
    odoo_functional: () =>
      applied(
        agent,
        batch([op('create', 'res.partner.category', { values, identity: [{ field: 'name' }] })], {
          atomic: true,
        }),
      ),
    odoo_import: () =>
      ok(
        agent.call('odoo_import', {
          use: 'prepare',
          spec_id: SPEC,
          batch_id: 'c',
          file_path: 'c.csv',
          model: 'res.partner',
          confirm_destructive: true,
        }),
      ),
    sdd_checkpoint: () => ok(agent.call('sdd_checkpoint', { operation: 'create' })),
    sdd_phase: () => ok(phase(agent, 'status')),
    odoo_validate: () => agent.call('odoo_validate', { module_dir: '.' }),
    odoo_security_scan: () => agent.call('odoo_security_scan', { module_dir: '.' }),
    odoo_tests: () =>
      agent.call('odoo_tests', { operation: 'check', module_dir: 'addons/bench_books' }),
    odoo_docs: () =>
      ok(agent.call('odoo_docs', { operation: 'build', module_dir: 'addons/bench_books' })),
    odoo_i18n: () =>
      ok(
        agent.call('odoo_i18n', {
          operation: 'export',
          module_dir: 'addons/bench_books',
          lang: 'es',
        }),
      ),
    sdd_handoff: () => ok(agent.call('sdd_handoff', { spec_id: SPEC })),
  }
}

/**
 * The longest that the event loop stood still during each tool's heaviest call, in milliseconds.
 */
export async function thread(addon) {
  const agent = await inLargeProject(addon)
  const rows = {}
  for (const [name, call] of Object.entries(heaviestCalls(agent))) {
    const stalls = monitorEventLoopDelay({ resolution: 1 })
    stalls.enable()
    await sleep(5)
    await call()
    await sleep(5)
    stalls.disable()
    rows[name] = against(stalls.max / 1e6, 10)
  }
  return rows
}
