// The route by which the settings page, the run panel and the cards ask the core.
import { reasonOf, withServices } from './failures.js'

/** @import { Connection, Context, Execution, NativeCore, Session } from './types.js' */
/** @typedef {(endpoint: string, payload: unknown) => Promise<object>} Handler */

const NAME = 'odoo-sdd'
const ENDPOINTS = ['settings', 'panel']
const TRIAL_MS = 5000

/**
 * @param {Context} ctx
 * @param {NativeCore} core
 * @param {(exec: Pick<Execution, 'agent'>) => string} enter
 */
export function registerRoute(ctx, core, enter) {
  // A request names a session and never a folder, so it reaches only the projects that this host works in.
  withServices(ctx, ['connection', 'sessions'], ({ connection, sessions }) => {
    /** @param {Session} session */
    const callerIn = (session) => enter({ agent: { id: session.header.id, session } })

    /** @type {(endpoint: string, payload: unknown) => Promise<string>} */
    async function answer(endpoint, payload) {
      if (endpoint === 'settings')
        return core.settings(`[${sessions.list().map(callerIn).join(',')}]`)
      if (endpoint !== 'panel') throw new Error(`The Odoo plugin has no endpoint ${endpoint}.`)
      const session = sessions.get(String(Object(payload).sessionId))
      return session ? core.panel(callerIn(session)) : 'null'
    }

    serve(connection, (endpoint, payload) =>
      answer(endpoint, payload).then(
        (json) => ({ ok: true, value: JSON.parse(json) }),
        (error) => ({
          ok: false,
          error: { code: 'internal', message: reasonOf(error), details: {} },
        }),
      ),
    )
  })
}

/**
 * DSH 0.1.0 gives a plugin a channel of its own. Later hosts give it exact paths under /api, behind their login.
 * @param {Connection} connection
 * @param {Handler} handler
 */
function serve(connection, handler) {
  if (!connection.fetch) {
    connection.rpc.handle(`/${NAME}`, handler, { authority: 'loopback' })
    return
  }
  for (const endpoint of ENDPOINTS) {
    /** It speaks the host's RPC format, so that the page can use the host's own client. @param {Request} request */
    const fetch = async (request) => {
      const { rpcId, payload } = Object(await request.json())
      return Response.json({
        type: 'server-response',
        rpcId,
        result: await handler(endpoint, payload),
      })
    }
    connection.fetch.register({
      path: `/api/${NAME}/${endpoint}`,
      methods: ['POST'],
      requestBody: 'buffered',
      fetch,
    })
  }
}

/**
 * Asks the host for the settings page's data as the page does, and rejects unless it comes.
 * @param {Context} ctx
 * @param {Connection} connection
 */
export async function tryRoute(ctx, connection) {
  const request = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({
      type: 'client-request',
      rpcId: 'doctor',
      method: 'settings',
      payload: {},
    }),
    signal: AbortSignal.timeout(TRIAL_MS),
  }
  // Only a browser has the login, so the request enters the host's router just behind that check.
  const response = connection.fetch
    ? await connection
        .createSharedFetchHandler('/api')
        .fetch(
          new Request(`http://127.0.0.1/api/${NAME}/settings`, request),
          connection.browserPeer,
        )
    : await fetch(`http://127.0.0.1:${ctx.get('webServer')?.port}/${NAME}/settings`, request)
  if (!response.ok) throw new Error(`the route of the web pages answers HTTP ${response.status}`)
  const { result } = Object(await response.json())
  if (!result.ok) throw new Error(result.error.message)
}
