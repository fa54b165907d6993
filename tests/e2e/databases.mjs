// A module whose field is renamed, and what PostgreSQL and the filestore hold of a database's copies.
import assert from 'node:assert/strict'
import { readdirSync } from 'node:fs'
import { directChat, makeProject } from '../support/index.mjs'
import { labFilestores, labSql } from '../support/odoo/lab.mjs'
import { press } from './smoke.mjs'
import { grant, menuOf, moduleFiles, pythonOf, serve, uniqueName, waive } from './steps.mjs'

export const SCAN = Buffer.from('The scan of a first edition.').toString('base64')

/** Books have `field` and a scan, and contacts have a field too, which every login reads. */
export function shelfFiles(name, field, version = '1.0') {
  const data = ['ir.model.access.csv', 'menu.xml']
  const more = `    ${field} = fields.Char()
    ${field}_scan = fields.Binary()


class Partner(models.Model):
    _inherit = "res.partner"

    ${name}_${field} = fields.Char()
`
  return moduleFiles(name, {
    '__manifest__.py': JSON.stringify({
      name: 'Books',
      version,
      license: 'LGPL-3',
      depends: ['web'],
      data,
    }),
    'models.py': pythonOf(name, more),
    'menu.xml': menuOf(name),
  })
}

/** A conversation whose project has that module. `envFile` takes `environment` and `more` lines. */
export async function withShelf(addon, server, { environment, more = '', settings } = {}) {
  const name = uniqueName()
  const project = makeProject({
    '.sdd/.env': server.envFile({ secret: 'apiKey', environment }) + more,
    ...shelfFiles(name, 'isbn'),
  })
  const agent = directChat({ addon, project, settings })
  await grant(agent)
  serve(server, agent, name)
  return { agent, name }
}

export const addBook = (server, name) =>
  server.execute(`x.${name}`, 'create', [{ name: 'Dune', isbn: '978', isbn_scan: SCAN }])

/** The same, installed by hand and with one book, under a waiver. */
export async function withInstalledShelf(addon, server, options) {
  const { agent, name } = await withShelf(addon, server, options)
  await press(server, 'install', [name])
  await addBook(server, name)
  await waive(agent)
  await agent.call('sdd_checkpoint', { operation: 'create' })
  return { agent, name }
}

export async function booksIn(server, name, field) {
  const fields = [field, `${field}_scan`]
  const books = await server.execute(`x.${name}`, 'search_read', [[]], { fields })
  return books.map((book) => fields.map((one) => book[one]))
}

export const restoring = (id, more) => ({
  operation: 'restore',
  checkpoint_id: id,
  restore_database: true,
  confirm_destructive: true,
  ...more,
})

export async function copyDatabase(agent, options) {
  const { text } = await agent.call(
    'sdd_checkpoint',
    { operation: 'create', database: true },
    options,
  )
  return /^Created checkpoint (\S+):.* copy of the database/.exec(text)?.[1] ?? assert.fail(text)
}

const isCopyOf = (server) => (name) => name.startsWith(`${server.db}_sdd_`)

export async function copiesOf(server) {
  const names = await labSql('SELECT datname FROM pg_database ORDER BY 1')
  return names.filter(isCopyOf(server))
}

/**
 * Asserts that PostgreSQL and the filestore have just the copies that the plugin lists and those in
 * `others`, and that nobody can connect to the plugin's. Gives the plugin's.
 */
export async function accountedFor(agent, server, others = []) {
  const { text } = await agent.call('sdd_checkpoint', { operation: 'list' })
  const listed = [...text.matchAll(/has the database as (\S+)/g)].map(([, name]) => name)
  const all = [...listed, ...others].toSorted()
  assert.deepEqual(await copiesOf(server), all, text)
  const folders = readdirSync(labFilestores(server.version)).filter(isCopyOf(server))
  assert.deepEqual(folders.filter((name) => !others.includes(name)).toSorted(), listed.toSorted())
  const open = await labSql('SELECT datname FROM pg_database WHERE datallowconn')
  assert.deepEqual(
    listed.filter((name) => open.includes(name)),
    [],
  )
  return listed
}
