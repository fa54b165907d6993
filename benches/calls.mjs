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

/** The least that a client can do: a function that calls a method of `res.country` over JSON-2. */
function bareClient(server) {
  const options = {
    method: 'POST',
    agent: new http.Agent({ keepAlive: true }),
    headers: {
      authorization: `bearer ${server.apiKey}`,
      'x-odoo-database': server.db,
      'content-type': 'application/json',
    },
  }
  return async (method, body) => {
    const request = http.request(`${server.url}/json/2/res.country/${method}`, options)
    request.end(JSON.stringify(body))
    const [response] = await once(request, 'response')
    return json(response)
  }
}

/** The tool and a bare keep-alive client take turns with the same request. */
export async function read(addon) {
  const { server, agent } = await connected(addon)
  const send = bareClient(server)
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
    const readBare = async () => {
      await send('search_read', query)
      if (counts) await send('search_count', { domain: [] })
    }
    const readByTool = () =>
      changed(agent.call('odoo_execute', { model: 'res.country', method: 'search_read', ...query }))

    const bare = []
    const tool = []
    for (let round = 0; round < 400; round++) {
      bare.push(await timed(readBare))
      tool.push(await timed(readByTool))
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
 * Fills one journal, and then lets it take turns with a new one. Both thus meet the same server,
 * which is by then not the server that the first entry met.
 */
export async function journal(addon) {
  const { server, agent } = await connected(addon)
  const id = await server.execute('res.partner.category', 'create', [{ name: 'Bench' }])
  let color = 0
  function write(chat) {
    const args = { ids: [id], values: { color } }
    color += 1
    return timed(() => changed(execute(chat, 'res.partner.category', 'write', args)))
  }

  const filling = []
  while (filling.length < ENTRIES) filling.push(await write(agent))

  const fresh = await grantedOn(addon, server)
  const first = []
  const last = []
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
