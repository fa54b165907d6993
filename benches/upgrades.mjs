// A preview beside the upgrade that it is for, and a database checkpoint beside `createdb -T`.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { run } from '../scripts/lib/run.mjs'
import { COMPANION } from '../tests/e2e/companion.mjs'
import { copyDatabase, shelfFiles, withInstalledShelf } from '../tests/e2e/databases.mjs'
import { press } from '../tests/e2e/smoke.mjs'
import { odoo, writeFiles } from '../tests/support/index.mjs'
import { labFilestores, labSql } from '../tests/support/odoo/lab.mjs'
import { against, median, rounded, timed } from './measure.mjs'

const ROUNDS = 5

function row(own, peer, target) {
  const [ms, peerMs] = [median(own), median(peer)]
  return { ...against(ms / peerMs, target), ms: rounded(ms), 'peer ms': rounded(peerMs) }
}

async function checkpoints(server, agent) {
  const [own, peer] = [[], []]
  const folder = labFilestores(server.version)
  for (let round = 0; round < ROUNDS; round++) {
    const started = performance.now()
    const id = await copyDatabase(agent)
    own.push(performance.now() - started)
    await agent.call('sdd_checkpoint', { operation: 'drop', checkpoint_id: id })
    await labSql(
      `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '${server.db}'`,
    )
    const byHand = async () => {
      await labSql(`CREATE DATABASE by_hand TEMPLATE ${server.db}`)
      await run('cp', ['-a', join(folder, server.db), join(folder, 'by_hand')])
    }
    peer.push(await timed(byHand))
    await labSql('DROP DATABASE by_hand')
    await run('rm', ['-r', join(folder, 'by_hand')])
  }
  return row(own, peer, 1.5)
}

/** About 300 MB: 200 in a table, and 100 in 2,000 files. */
async function grow(server) {
  const file = (_, number) => ({
    name: 'scan',
    datas: Buffer.from(`${Math.random()} ${number} `.repeat(2500)).toString('base64'),
  })
  for (let part = 0; part < 20; part++) {
    await server.execute('ir.attachment', 'create', [Array.from({ length: 100 }, file)])
  }
  await labSql(
    'CREATE TABLE filler AS SELECT repeat(md5(n::text), 30) FROM generate_series(1, 200000) AS n',
    server.db,
  )
}

export async function upgrades(addon) {
  const server = await odoo(19, { template: COMPANION })
  const { agent, name } = await withInstalledShelf(addon, server)
  const preview = async (verdict) => {
    const { text } = await agent.call('odoo_module', { operation: 'preview', modules: [name] })
    assert.match(text, verdict)
  }
  const [harmless, lossy, upgrade] = [[], [], []]
  for (let round = 0; round < ROUNDS; round++) {
    upgrade.push(await timed(() => press(server, 'upgrade', [name])))
    harmless.push(await timed(() => preview(/lose no data/)))
    writeFiles(agent.project, shelfFiles(name, 'code'))
    lossy.push(await timed(() => preview(/WILL LOSE DATA/)))
    writeFiles(agent.project, shelfFiles(name, 'isbn'))
  }
  const small = await checkpoints(server, agent)
  await grow(server)
  return {
    'preview of a harmless upgrade, against the upgrade': row(harmless, upgrade, 0.1),
    'preview of a rename, against the upgrade': row(lossy, upgrade, 0.1),
    'checkpoint of a new database, against createdb -T and cp': small,
    'the same with 300 MB more': await checkpoints(server, agent),
  }
}
