// Shows the core's picture of a conversation: to the browser half, and to the model as live context.

/** @import { Context, Execution, NativeCore } from './types.js' */

const CONTEXT_ORDER = 150

/**
 * @param {Context} ctx
 * @param {NativeCore} core
 * @param {(exec: Pick<Execution, 'agent'>) => string} enter
 */
export function registerViews(ctx, core, enter) {
  ctx.inject(['systemPrompt'], ({ systemPrompt }) => {
    /** @param {Pick<Execution, 'agent'>} step */
    const text = (step) => (step.agent ? core.context(enter(step)) : '')
    systemPrompt.context({ name: 'odoo-sdd', order: CONTEXT_ORDER, text })
  })

  // A request names a session and never a folder, so it reaches only the projects that this host works in.
  ctx.inject(['connection', 'sessions'], ({ connection, sessions }) => {
    /** @param {import('./types.js').Session} session */
    const callerIn = (session) => enter({ agent: { id: session.header.id, session } })
    /** @type {(endpoint: string, payload: unknown) => Promise<string>} */
    const answer = async (endpoint, payload) => {
      if (endpoint === 'settings') return core.settings(`[${sessions.list().map(callerIn).join(',')}]`)
      if (endpoint !== 'panel') throw new Error(`The Odoo plugin has no endpoint ${endpoint}.`)
      const session = sessions.get(String(Object(payload).sessionId))
      return session ? core.panel(callerIn(session)) : 'null'
    }
    /** @type {(endpoint: string, payload: unknown) => Promise<object>} */
    const handler = (endpoint, payload) =>
      answer(endpoint, payload).then(
        (json) => ({ ok: true, value: JSON.parse(json) }),
        (error) => ({ ok: false, error: { code: 'internal', message: String(error.message), details: {} } }),
      )
    connection.rpc.handle('/odoo-sdd', handler, { authority: 'loopback' })
  })
}
