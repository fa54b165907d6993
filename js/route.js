// The route by which the settings page, the run panel and the cards ask the core.
import { callback } from './callbacks.js'
import { toJson } from './core.js'
import { reasonOf, withServices } from './failures.js'
import { knownFeatures } from './features.js'
import { noteLanguage } from './language.js'
import { requestsIn } from './requests.js'

/** @import { Connection, Context, DescribeCaller, NativeCore, Session } from './types.js' */
/** @typedef {(endpoint: string, payload: unknown) => Promise<object>} Handler */

const NAME = 'odoo-sdd'
const ENDPOINTS = ['settings', 'check', 'doctor', 'panel', 'picture', 'language']
const TRIAL_MS = 5000

/**
 * Serves the endpoints. A request names a session and never a folder, so it reaches only the
 * projects that this host works in.
 * @param {Context} ctx
 * @param {NativeCore} core
 * @param {DescribeCaller} describeCaller
 */
export function registerRoute(ctx, core, describeCaller) {
  withServices(ctx, ['connection', 'sessions'], ({ connection, sessions }) => {
    /** @param {Session} session */
    const callerIn = (session) => describeCaller({ agent: { id: session.header.id, session } })

    /**
     * Every conversation's caller as JSON: the one that the person has open, then the newest first.
     * @param {unknown} openId
     */
    function allCallers(openId) {
      const all = sessions.list().toReversed()
      const open = all.filter(({ header }) => header.id === openId)
      return `[${[...open, ...all].map(callerIn).join(',')}]`
    }

    /**
     * A trial would leave a job in the conversation's list each time that the page opens, so the
     * doctor goes by what is known.
     * @param {string} sessionId
     * @param {string} language
     */
    function diagnose(sessionId, language) {
      const session = sessions.get(sessionId)
      if (!session) throw new Error('The conversation is no longer open in DSH.')
      return core.diagnose(callerIn(session), language, {
        requests: callback(() => requestsIn(ctx, session)),
        tryFeatures: callback(() => knownFeatures(ctx, session)),
      })
    }

    /**
     * @param {string} endpoint
     * @param {unknown} payload
     * @returns {Promise<string>} The core's answer, as JSON.
     */
    async function askCore(endpoint, payload) {
      const { sessionId, changes, language } = Object(payload)
      if (endpoint === 'settings') return core.settings(allCallers(sessionId))
      if (endpoint === 'check') {
        return core.checkSettings(allCallers(sessionId), toJson(Object(changes)), String(language))
      }
      if (endpoint === 'doctor') return diagnose(String(sessionId), String(language))
      if (endpoint === 'panel') {
        const { specId, isBrief, language } = Object(payload)
        const session = sessions.get(String(sessionId))
        return session
          ? core.panel(callerIn(session), JSON.stringify({ specId, isBrief, language }))
          : 'null'
      }
      if (endpoint === 'picture') {
        const { section } = Object(payload)
        const session = sessions.get(String(sessionId))
        if (!session) throw new Error('The conversation is not active.')
        return core.picture(callerIn(session), Number(section))
      }
      if (endpoint === 'language') {
        noteLanguage(language)
        return 'null'
      }
      throw new Error(`The Odoo plugin has no endpoint ${endpoint}.`)
    }

    serve(connection, (endpoint, payload) => askCore(endpoint, payload).then(success, failure))
  })
}

/** @param {string} json */
function success(json) {
  return { ok: true, value: JSON.parse(json) }
}

/** @param {unknown} error */
function failure(error) {
  return { ok: false, error: { code: 'internal', message: reasonOf(error), details: {} } }
}

/**
 * DSH 0.1.0 gives a plugin a channel of its own. Later hosts give it exact paths under /api, behind
 * their login.
 * @param {Connection} connection
 * @param {Handler} handler
 */
function serve(connection, handler) {
  if (!connection.fetch) {
    connection.rpc.handle(`/${NAME}`, handler, { authority: 'loopback' })
    return
  }
  for (const endpoint of ENDPOINTS) {
    /**
     * It speaks the host's RPC format, so that the page can use the host's own client.
     * @param {Request} request
     */
    const respond = async (request) => {
      const { rpcId, payload } = Object(await request.json())
      const result = await handler(endpoint, payload)
      return Response.json({ type: 'server-response', rpcId, result })
    }
    connection.fetch.register({
      path: `/api/${NAME}/${endpoint}`,
      methods: ['POST'],
      requestBody: 'buffered',
      fetch: respond,
    })
  }
}

/**
 * Sends the request that the settings page sends.
 * @param {Context} ctx
 * @param {Connection} connection
 * @returns {Promise<Response>}
 */
function requestSettings(ctx, connection) {
  const message = { type: 'client-request', rpcId: 'doctor', method: 'settings', payload: {} }
  const options = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(message),
    signal: AbortSignal.timeout(TRIAL_MS),
  }
  if (!connection.fetch) {
    const port = ctx.get('webServer')?.port
    return fetch(`http://127.0.0.1:${port}/${NAME}/settings`, options)
  }
  // Only a browser has the login, so the request enters the host's router just behind that check.
  const router = connection.createSharedFetchHandler('/api')
  const request = new Request(`http://127.0.0.1/api/${NAME}/settings`, options)
  return router.fetch(request, connection.browserPeer)
}

/**
 * Asks the host for the settings page's data as the page does, and rejects unless it comes.
 * @param {Context} ctx
 * @param {Connection} connection
 */
export async function tryRoute(ctx, connection) {
  const response = await requestSettings(ctx, connection)
  if (!response.ok) throw new Error(`the route of the web pages answers HTTP ${response.status}`)
  const { result } = Object(await response.json())
  if (!result.ok) throw new Error(result.error.message)
}
