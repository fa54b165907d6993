// What the plugin adds to a call to Odoo.
import { once } from 'node:events'
import http from 'node:http'
import { json } from 'node:stream/consumers'
import { changed, execute } from '../tests/e2e/probe.mjs'
import { grant } from '../tests/e2e/steps.mjs'
import { odoo } from '../tests/support/index.mjs'
import { against, median, rounded, timed } from './measure.mjs'
import { writing } from './scene.mjs'

const ENTRIES = Number(process.env.JOURNAL_ENTRIES ?? 10_000)

async function grantedOn(addon, server) {
  const agent = await writing(addon, { '.sdd/.env': server.envFile({ secret: 'apiKey' }) })
  await grant(agent)
  return agent
}

async function connected(addon) {
  const server = await odoo(19)
  return { server, agent: await grantedOn(addon, server) }
}

/** The tool and a bare keep-alive client take turns with the same request. */
export async function read(addon) {
  const { server, agent } = await connected(addon)
  const options = {
    method: 'POST',
    agent: new http.Agent({ keepAlive: true }),
    headers: {
      authorization: `bearer ${server.apiKey}`,
      'x-odoo-database': server.db,
      'content-type': 'application/json',
    },
  }
  const send = async (method, body) =>
    json(
      (
        await once(
          http
            .request(`${server.url}/json/2/res.country/${method}`, options)
            .end(JSON.stringify(body)),
          'response',
        )
      )[0],
    )
  const fields = ['name', 'code', 'phone_code', 'currency_id']
  const page = { domain: [], fields, limit: 80 }
  const cases = {
    'one row': { query: { domain: [['code', '=', 'ES']], fields, limit: 10 } },
    '80 rows': { query: { domain: [['id', '<=', 80]], fields, limit: 100 } },
    // A full page does not tell the total, so the tool asks for it.
    'a full page, to page and count': { query: page, counts: true },
    'a full page, to the page alone': { query: page },
  }
  const rows = {}
  for (const [name, { query, counts }] of Object.entries(cases)) {
    const [bare, tool] = [[], []]
    for (let round = 0; round < 400; round++) {
      bare.push(
        await timed(async () => [
          await send('search_read', query),
          counts && (await send('search_count', { domain: [] })),
        ]),
      )
      tool.push(
        await timed(() =>
          changed(
            agent.call('odoo_execute', { model: 'res.country', method: 'search_read', ...query }),
          ),
        ),
      )
    }
    rows[name] = {
      'bare ms': rounded(median(bare)),
      'tool ms': rounded(median(tool)),
      ...against(median(tool) / median(bare), 1.15),
    }
  }
  return rows
}

/**
 * Fills one journal, and then lets it take turns with a new one. Both thus meet the same server, which is by then not
 * the server that the first entry met.
 */
export async function journal(addon) {
  const { server, agent } = await connected(addon)
  const id = await server.execute('res.partner.category', 'create', [{ name: 'Bench' }])
  let color = 0
  const write = (chat) =>
    timed(() =>
      changed(
        execute(chat, 'res.partner.category', 'write', { ids: [id], values: { color: color++ } }),
      ),
    )
  const filling = []
  while (filling.length < ENTRIES) filling.push(await write(agent))
  const [fresh, first, last] = [await grantedOn(addon, server), [], []]
  for (let round = 0; round < 100; round++) {
    first.push(await write(fresh))
    last.push(await write(agent))
  }
  const row = (early, late) => ({
    'first ms': rounded(median(early)),
    'last ms': rounded(median(late)),
    ...against(median(late) / median(early), 2),
  })
  return {
    [`a journal of ${ENTRIES} to a new one, in turns`]: row(first, last),
    'its last entries to its first, minutes apart': row(filling.slice(0, 100), filling.slice(-100)),
  }
}
