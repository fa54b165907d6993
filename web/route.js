// Asks the plugin's core through the host's RPC client.

/** @import { Context, Services } from './types.js' */

/**
 * Gives a function that asks one of the plugin's endpoints. The route is under /api. Only DSH 0.1.0
 * has it on a channel of its own, so that one is tried when the first fails. Once a route has
 * answered, no other is tried again.
 * @param {Context['connection']} connection
 * @param {string} name
 * @returns {Services['request']}
 */
export function createRequest({ rpc }, name) {
  /** @typedef {(endpoint: string, payload: object) => ReturnType<typeof rpc.call>} Route */
  /** @type {Route[]} */
  let routes = [
    (endpoint, payload) => rpc.call('/api', `${name}/${endpoint}`, payload),
    (endpoint, payload) => rpc.call(`/${name}`, endpoint, payload),
  ]

  /** @type {Route} */
  async function send(endpoint, payload) {
    const errors = []
    for (const route of routes) {
      try {
        const reply = await route(endpoint, payload)
        routes = [route]
        return reply
      } catch (error) {
        errors.push(error)
      }
    }
    throw errors[0]
  }

  return async (endpoint, payload) => {
    const reply = await send(endpoint, payload)
    if (!reply.ok) throw new Error(reply.error.message)
    return reply.value
  }
}
