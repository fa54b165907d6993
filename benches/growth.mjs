// Whether the plugin's work grows faster than its input. GROWTH_SCALE=0.1 takes a tenth of each size.
import assert from 'node:assert/strict'
import { applied, batch, consultant, op } from '../tests/e2e/batches.mjs'
import { moduleFiles, pythonOf } from '../tests/e2e/steps.mjs'
import { directChat, makeProject, odoo, odooSource, writeFiles } from '../tests/support/index.mjs'
import { partners } from './batches.mjs'
import { against, cpuTimed, median, rounded, timed } from './measure.mjs'

const SCALE = Number(process.env.GROWTH_SCALE ?? 1)
const ROUNDS = 3
const UNKNOWN_IDS = [1000, 2000, 4000, 8000]

const MANIFEST = JSON.stringify({
  name: 'Books',
  version: '19.0.1.0.0',
  license: 'LGPL-3',
  depends: ['base'],
  data: ['ir.model.access.csv', 'x.books.csv'],
})
const BOOKS_WITH_SEQUELS = moduleFiles('books', {
  '__manifest__.py': MANIFEST,
  'models.py': pythonOf('books', '    sequel_id = fields.Many2one("x.books")\n'),
})

/** Each row defines one XML id, and refers to another that nothing defines. */
function csvWithUnknownIds(count) {
  const rows = Array.from({ length: count }, (_, at) => `book_${at},Book ${at},sequel_${at}\n`)
  return `id,name,sequel_id:id\n${rows.join('')}`
}

/** A first call with one row fills the caches, so that the timed call has only the CSV to do. */
async function timeValidation(addon, settings, count) {
  const project = makeProject(BOOKS_WITH_SEQUELS)
  const agent = directChat({ addon, project, settings })
  const writeRows = (rows) =>
    writeFiles(project, { 'addons/books/x.books.csv': csvWithUnknownIds(rows) })
  async function validate() {
    const { text } = await agent.call('odoo_validate', { module_dir: 'addons/books' })
    assert.match(text, /sequel_0/)
  }

  writeRows(1)
  await validate()
  writeRows(count)
  return timed(validate)
}

/** The CPU time of `plan`, `approve` and `apply`. Odoo's is not in it, being another process. */
async function timeBatch(addon, server, count, options) {
  const agent = await consultant(addon, server)
  const operations = partners(count).map((values) =>
    op('create', 'res.partner', { values, identity: [{ field: 'ref' }] }),
  )
  return cpuTimed(() => applied(agent, batch(operations, options)))
}

/** The sizes take turns. Each may cost as many times the first as it is larger. */
async function series(label, fullSizes, measure) {
  const sizes = fullSizes.map((size) => Math.ceil(size * SCALE))
  const runs = sizes.map(() => [])
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, size] of sizes.entries()) runs[at].push(await measure(size))
  }

  const medians = runs.map(median)
  const rows = {}
  for (const [at, size] of sizes.entries()) {
    const ratio = at === 0 ? {} : against(medians[at] / medians[0], size / sizes[0])
    rows[`${size} ${label}`] = { ms: rounded(medians[at]), ...ratio }
  }
  return rows
}

/** The larger batches are the largest that the plugin takes. */
export async function growth(addon) {
  const alone = await series('unknown XML ids', UNKNOWN_IDS, (count) =>
    timeValidation(addon, {}, count),
  )
  // Odoo's own ids add a cost for each unknown one, which could hide a faster growth.
  const settings = { communityRepoPath: await odooSource(19) }
  const withSource = await series("unknown XML ids, with Odoo's source", UNKNOWN_IDS, (count) =>
    timeValidation(addon, settings, count),
  )
  const server = await odoo(19)
  const oneByOne = await series('operations one by one, CPU', [50, 500], (count) =>
    timeBatch(addon, server, count),
  )
  const atomic = await series('atomic operations, CPU', [500, 5000], (count) =>
    timeBatch(addon, server, count, { atomic: true }),
  )
  return { ...alone, ...withSource, ...oneByOne, ...atomic }
}
