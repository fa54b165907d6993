// Settings, sessions and subagents on each release of DSH. A difference is detected by feature, never by version.
import z from '@deepseek-ai/schemastery'
import { withServices } from './failures.js'

/** @import { Caller, Context, Execution, Key, Schema, Session, SessionEvent, Subagent } from './types.js' */

/**
 * @param {Key} key
 * @returns {Schema}
 */
function field(key) {
  if (key.enum) return z.union(key.enum)
  if (key.type === 'array') return z.array(z.string())
  return key.type === 'integer' ? z.natural() : z[key.type]()
}

/**
 * @param {Record<string, Key>} keys
 * @returns {Schema}
 */
export function configSchema(keys) {
  const fields = Object.entries(keys).map(([name, key]) => {
    // A value of the wrong type falls back to the default, where a strict schema would stop the whole host.
    const schema = field(key).default(key.default).description(key.description).loose()
    // From 0.2 on, only a volatile field can be changed while the host runs.
    return [name, name !== 'projectRoot' && schema.volatile ? schema.volatile() : schema]
  })
  return z.object(Object.fromEntries(fields))
}

/**
 * @param {any} value
 * @returns {unknown}
 */
const unwrap = (value) => (typeof value?.get === 'function' ? value.get() : value)

/**
 * The host's settings as they are at each moment. 0.1 keeps them in a settings service, and 0.2 in the config's fields.
 * @param {Context} ctx
 * @param {string} namespace
 * @param {Schema} schema
 * @param {Record<string, unknown>} config
 * @returns {() => Record<string, unknown>}
 */
export function liveSettings(ctx, namespace, schema, config) {
  /** @type {{ get(): Record<string, unknown> } | undefined} */
  let scope
  const isVolatile = Object.values(config).some((value) => unwrap(value) !== value)
  if (isVolatile)
    return () =>
      Object.fromEntries(Object.entries(config).map(([key, value]) => [key, unwrap(value)]))
  withServices(ctx, ['settings'], ({ settings }) => {
    scope = settings.register(namespace, schema, { base: config })
  })
  return () => scope?.get() ?? config
}

/**
 * The session that a person talks to. A fork has a parent too, but is a conversation of its own.
 * @param {Context} ctx
 * @param {Session['header']} header
 * @returns {Session['header']}
 */
function conversationOf(ctx, header) {
  if (header.origin !== 'subagent' || !header.parentSession) return header
  const parent = ctx.get('sessions')?.get(header.parentSession)
  return parent ? conversationOf(ctx, parent.header) : { id: header.parentSession, cwd: header.cwd }
}

/**
 * @param {Context} ctx
 * @param {Pick<Execution, 'agent'>} exec
 * @returns {Caller}
 */
export function callerOf(ctx, { agent }) {
  const session = agent?.session
  const readOnly = ctx.get('sandboxPolicy')?.resolve({ session }).mode === 'read-only'
  if (!session) return { conversation: agent?.id, readOnly }
  const { id, cwd } = conversationOf(ctx, session.header)
  // From 0.2 on a session can move, while its header keeps the folder where it began.
  const movedTo = ctx.get('workingDirectory')?.get(session)
  return {
    conversation: id,
    subagent: session.header.origin === 'subagent' ? session.header.id : undefined,
    cwd,
    workingDir: typeof movedTo === 'string' ? movedTo : session.header.cwd,
    readOnly,
  }
}

/**
 * Whether the host rejects approvals by itself, as it does under full access, with nobody asked.
 * @param {Context} ctx
 * @param {Session | undefined} session
 * @returns {boolean}
 */
export function hidesApprovals(ctx, session) {
  const approval = ctx.get('approval')
  return (
    !approval ||
    ((session && approval.overrideOf?.(session)) ?? approval.config?.policy) === 'never'
  )
}

/**
 * The whole log of a session. Rejects if the host does not show it.
 * @param {Context} ctx
 * @param {Session} session
 * @returns {Promise<readonly SessionEvent[]>}
 */
export async function eventsOf(ctx, session) {
  // Up to DSH 0.1.1 the session itself shows it.
  if (session.events) return session.events
  const query = ctx.get('sessionQuery')
  if (!query) throw new Error('the host has no sessionQuery service')
  const { events } = await query.readSession(session.header.id)
  return events
}

/**
 * On the later hosts `signal` cancels only the start, so the caller must dispose of the subagent.
 * @param {Context} ctx
 * @param {{ label: string, signal: AbortSignal }} run
 * @param {object} request
 * @returns {Promise<Subagent>}
 */
export async function startSubagent(ctx, run, request) {
  const subagents = ctx.get('subagents')
  if (!subagents) throw new Error('the host has no subagent service')
  if (!subagents.startActivation) return subagents.start('spawn', { ...run, ...request })
  // DSH 0.2.1-rc.2 reads the fields of `request` under that key, and later releases read them beside the others.
  const activation = await subagents.startActivation({
    provider: 'spawn',
    delivery: 'caller',
    ...run,
    ...request,
    request,
  })
  return { id: activation.childId, result: activation.result, dispose: () => activation.dispose() }
}
