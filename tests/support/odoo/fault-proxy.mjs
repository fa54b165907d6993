// Stands between the plugin and a real Odoo. It records all traffic, and breaks it on request.
import { once } from 'node:events'
import http from 'node:http'
import https from 'node:https'
import { buffer } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { Inbox } from '../inbox.mjs'
import { close, listen } from '../loopback.mjs'

const HTML = { 'content-type': 'text/html' }
const NEVER = new Promise(() => {})

/**
 * A fault is `(forward) => answer`. `forward()` sends the request to Odoo and gives its answer,
 * which is `{ status, headers, body }`. It may be given another `path` or `body`. With no answer,
 * the connection is dropped.
 */
export const faults = {
  /** Odoo never sees these three. */
  answer:
    (status, body = '', headers = {}) =>
    () => ({ status, headers, body }),
  html: (status = 200) =>
    faults.answer(status, '<!doctype html><html><body><h1>Sign in</h1></body></html>', HTML),
  hang: () => () => NEVER,

  delay: (ms) => (forward) => sleep(ms).then(forward),
  /** `change(json)` gives the JSON that the plugin gets instead. */
  rewrite: (change) => async (forward) => {
    const answer = await forward()
    return { ...answer, body: JSON.stringify(await change(JSON.parse(answer.body))) }
  },

  /** Odoo does the work, and the plugin never learns it. */
  dropAnswer: () => (forward) => forward().then(() => undefined),
  holdAnswer: () => (forward) => forward().then(() => NEVER),
  badGateway:
    (status = 502) =>
    (forward) =>
      forward().then(faults.answer(status, '<h1>Bad Gateway</h1>', HTML)),
}

/**
 * A string or a RegExp is looked for in the path and the body, since JSON-2 and JSON-RPC name a
 * method in one each.
 */
function matcher(pattern) {
  if (typeof pattern === 'function') return pattern
  const isIn = (text) => (typeof pattern === 'string' ? text.includes(pattern) : pattern.test(text))
  return ({ path, body }) => isIn(path) || isIn(body)
}

/** A pattern for the calls of this method, over either protocol. */
export const callOf =
  (model, method) =>
  ({ path, body }) =>
    path.endsWith(`/${model}/${method}`) || body.includes(`"${model}","${method}"`)

async function forward(target, { method, path, headers, body }) {
  const url = new URL(target.replace(/\/$/, '') + path)
  const options = {
    method,
    agent: false,
    headers: {
      ...headers,
      host: url.host,
      'accept-encoding': 'identity',
      'content-length': Buffer.byteLength(body),
    },
  }
  const client = url.protocol === 'https:' ? https : http
  const request = client.request(url, options)
  request.end(body)
  const [response] = await once(request, 'response')
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) }
}

function respond(response, answer) {
  if (!answer) return response.destroy()
  // These describe Odoo's body and connection. Keeping the plugin's connection open shows whether
  // it pools.
  const stale = ['content-length', 'transfer-encoding', 'connection']
  const headers = Object.entries(answer.headers ?? {}).filter(([name]) => !stale.includes(name))
  response.writeHead(answer.status, Object.fromEntries(headers)).end(answer.body)
}

/**
 * Starts a proxy to the Odoo at `target`. A request that matches no rule passes through unchanged.
 */
export async function startFaultProxy(target) {
  const arrivals = new Inbox()
  let rules = []

  const server = http.createServer(async (incoming, response) => {
    try {
      const body = await buffer(incoming)
      const request = {
        method: incoming.method,
        path: incoming.url,
        headers: incoming.headers,
        body: body.toString(),
      }
      proxy.requests.push(request)
      arrivals.put(request)

      const rule = rules.find(({ matches, times }) => times > 0 && matches(request))
      if (rule) rule.times -= 1
      const send = (changes) => forward(target, { ...request, body, ...changes })
      const answer = rule ? await rule.fault(send, request) : await send()
      respond(response, answer)
    } catch (error) {
      proxy.errors.push(error)
      response.destroy()
    }
  })
  server.on('connection', () => {
    proxy.connections += 1
  })
  // Closing an idle connection could race with the plugin's next request: a fault that no test
  // asked for.
  server.keepAliveTimeout = 0

  const proxy = {
    url: await listen(server),
    /** How many TCP connections were opened. */
    connections: 0,
    /** Each `{ method, path, headers, body }`, in order. */
    requests: [],
    /** Why a connection was dropped unasked: Odoo was down, or a fault threw. */
    errors: [],
    /**
     * Applies `fault` to the requests that match, or only to the next `times` of them. The earliest
     * rule wins.
     */
    on(pattern, fault, { times = Infinity } = {}) {
      rules.push({ matches: matcher(pattern), fault, times })
    },
    clearRules() {
      rules = []
    },
    requestsMatching: (pattern) => proxy.requests.filter(matcher(pattern)),
    /** Waits for a matching request that comes after this call. */
    nextRequest(pattern = '') {
      const earlier = new Set(proxy.requests)
      const matches = matcher(pattern)
      const wait = { what: `a request to Odoo that matches ${pattern}`, timeoutMs: 60_000 }
      return arrivals.take((request) => !earlier.has(request) && matches(request), wait)
    },
    /** From here on, connections are refused. */
    stop: () => close(server),
  }
  return proxy
}
