// Reads settings and sessions, and starts subagents, on each release of DSH. A difference between
// releases is detected by feature, never by version.
import z from '@deepseek-ai/schemastery'
import { withServices } from './failures.js'

/** @import { Caller, Context, Execution, Key, Schema, Session, SessionEvent, Subagent } from './types.js' */

/**
 * @param {Key} key
 * @returns {Schema}
 */
function schemaOfType(key) {
  if (key.enum) return z.union(key.enum)
  if (key.type === 'array') return z.array(z.string())
  if (key.type === 'integer') return z.natural()
  return z[key.type]()
}

/**
 * The core's config keys as the schema from which the host builds the plugin's settings.
 * @param {Record<string, Key>} keys
 * @returns {Schema}
 */
export function configSchema(keys) {
  /** @type {Record<string, Schema>} */
  const fields = {}
  for (const [name, key] of Object.entries(keys)) {
    // With `loose`, a value of the wrong type falls back to the default. A strict schema would stop
    // the whole host.
    const schema = schemaOfType(key).default(key.default).description(key.description).loose()
    // From DSH 0.2 on, only a volatile field can be changed while the host runs.
    const mayChange = name !== 'projectRoot'
    fields[name] = mayChange && schema.volatile ? schema.volatile() : schema
  }
  return z.object(fields)
}

/**
 * What a field of the config holds now. A volatile field is an object that gives its value.
 * @param {any} field
 * @returns {unknown}
 */
const currentValue = (field) => (typeof field?.get === 'function' ? field.get() : field)

/**
 * @param {Record<string, unknown>} config
 * @returns {Record<string, unknown>}
 */
function currentValues(config) {
  const entries = Object.entries(config).map(([name, field]) => [name, currentValue(field)])
  return Object.fromEntries(entries)
}

/**
 * Gives a function that reads the host's settings as they are at that moment. DSH 0.1 keeps them in
 * a settings service, and DSH 0.2 in the volatile fields of the config.
 * @param {Context} ctx
 * @param {string} namespace
 * @param {Schema} schema
 * @param {Record<string, unknown>} config
 * @returns {() => Record<string, unknown>}
 */
export function liveSettings(ctx, namespace, schema, config) {
  const hasVolatileFields = Object.values(config).some((field) => currentValue(field) !== field)
  if (hasVolatileFields) return () => currentValues(config)

  /** @type {{ get(): Record<string, unknown> } | undefined} */
  let scope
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
  if (!parent) return { id: header.parentSession, cwd: header.cwd }
  return conversationOf(ctx, parent.header)
}

/**
 * Who makes a call: in which conversation, from which folder, and whether it may write.
 * @param {Context} ctx
 * @param {Pick<Execution, 'agent'>} exec
 * @returns {Caller}
 */
export function callerOf(ctx, { agent }) {
  const session = agent?.session
  const sandbox = ctx.get('sandboxPolicy')
  const readOnly = sandbox?.resolve({ session }).mode === 'read-only'
  if (!session) return { conversation: agent?.id, readOnly }

  const { id, cwd } = conversationOf(ctx, session.header)
  // From DSH 0.2 on a session can move, while its header keeps the folder where it began.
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
  if (!approval) return true
  const sessionPolicy = session && approval.overrideOf?.(session)
  const policy = sessionPolicy ?? approval.config?.policy
  return policy === 'never'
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
 * Starts a subagent. On the later hosts `signal` cancels only the start, so the caller must dispose
 * of the subagent.
 * @param {Context} ctx
 * @param {{ label: string, signal: AbortSignal }} run
 * @param {object} request
 * @returns {Promise<Subagent>}
 */
export async function startSubagent(ctx, run, request) {
  const subagents = ctx.get('subagents')
  if (!subagents) throw new Error('the host has no subagent service')
  if (!subagents.startActivation) return subagents.start('spawn', { ...run, ...request })

  // DSH 0.2.1-rc.2 reads the fields of `request` under that key, and later releases read them
  // beside the others.
  const activation = await subagents.startActivation({
    provider: 'spawn',
    delivery: 'caller',
    ...run,
    ...request,
    request,
  })
  return { id: activation.childId, result: activation.result, dispose: () => activation.dispose() }
}
