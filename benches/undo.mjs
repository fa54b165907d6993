// Undoing a change of many records, against the change itself. UNDO_RECORDS=20 makes it small.
import assert from 'node:assert/strict'
import { changed, execute, readyToChange, undo as undoSince } from '../tests/e2e/probe.mjs'
import { directChat, makeProject, odoo, startFaultProxy } from '../tests/support/index.mjs'
import { against, median, rounded, timed } from './measure.mjs'

const RECORDS = Number(process.env.UNDO_RECORDS ?? 1000)
const ROUNDS = 3
const MODEL = 'res.partner'
const settings = { executeAllowlist: [MODEL] }

const inOneCity = (number) => ({ name: `Customer ${number}`, city: 'Utrecht' })
const inOwnCity = (number) => ({ name: `Customer ${number}`, city: `City ${number}` })
const partners = (make) => Array.from({ length: RECORDS }, (_, number) => make(number))

const move = (ids) => ({ ids, values: { city: 'Delft' } })

/** `existing` are the records before the change, and `args(ids)` gives the change's arguments. */
const CHANGES = {
  'write, over one old value': { existing: partners(inOneCity), method: 'write', args: move },
  'write, over different old values': {
    existing: partners(inOwnCity),
    method: 'write',
    args: move,
  },
  create: { existing: [], method: 'create', args: () => ({ values: partners(inOwnCity) }) },
  unlink: { existing: partners(inOwnCity), method: 'unlink', args: (ids) => ({ ids }) },
}

/** Without ids, since undo makes a deleted record again under a new one. */
async function namesAndCities(server) {
  const rows = await server.execute(MODEL, 'search_read', [[]], { fields: ['name', 'city'] })
  return rows.map(({ name, city }) => `${name}, ${city}`).toSorted()
}

/** The cost of one change and of its undo. Both go through the proxy, which counts requests. */
async function changeAndUndo(addon, server, proxy, { existing, method, args }) {
  async function cost(work) {
    const earlier = proxy.requests.length
    const ms = await timed(work)
    return { ms, requests: proxy.requests.length - earlier }
  }

  const ids = await server.execute(MODEL, 'create', [existing])
  const start = await namesAndCities(server)
  const project = makeProject({ '.sdd/.env': server.envFile({ secret: 'apiKey', url: proxy.url }) })
  const agent = directChat({ addon, settings, project })
  const checkpoint = await readyToChange(agent)

  const change = await cost(() => changed(execute(agent, MODEL, method, args(ids))))
  const undone = await cost(async () => {
    const { value, text } = await undoSince(agent, checkpoint)
    assert.deepEqual([value.ok, value.notRestored], [true, []], text)
  })
  assert.deepEqual(await namesAndCities(server), start)
  return { change, undone }
}

function row(runs) {
  const changeMs = median(runs.map(({ change }) => change.ms))
  const undoMs = median(runs.map(({ undone }) => undone.ms))
  return {
    'change s': rounded(changeMs / 1000),
    'undo s': rounded(undoMs / 1000),
    'change requests': median(runs.map(({ change }) => change.requests)),
    'undo requests': median(runs.map(({ undone }) => undone.requests)),
    ...against(undoMs / changeMs, 3),
  }
}

/** Each kind of change meets a new database. */
export async function undo(addon) {
  const rows = {}
  for (const [name, change] of Object.entries(CHANGES)) {
    const server = await odoo(19)
    const proxy = await startFaultProxy(server.url)
    const runs = []
    try {
      while (runs.length < ROUNDS) runs.push(await changeAndUndo(addon, server, proxy, change))
    } finally {
      await proxy.stop()
    }
    rows[`${RECORDS} records: ${name}`] = row(runs)
  }
  return rows
}
