// Reads, checks and saves what the person typed.
import { named } from '../language.js'
import { CHOICES } from '../texts/keys.js'
import { PROBLEMS, SETTINGS } from '../texts/settings.js'

/** @import { Form, Key, Text, Translate, Value, Values } from '../types.js' */

/** The core keeps its numbers in 32 bits. */
const LARGEST = 2 ** 32 - 1

/** The form of a key's text, or of each entry of its list. @type {Record<string, [RegExp, Text]>} */
const FORMS = {
  executeAllowlist: [/^[a-z0-9_]+(\.[a-z0-9_]+)*$/, PROBLEMS.model],
  methodAllowlist: [/^[a-z0-9_]+(\.[a-z0-9_]+)*[.:]\w+$/, PROBLEMS.method],
  roleModels: [/^(security-reviewer|human-proxy) *= *[^\s/]+(\/[^\s/]+)*$/, PROBLEMS.roleModel],
  communityRepoUrl: [/^(\w+:\/\/|\w+@)\S+$/, PROBLEMS.url],
  enterpriseRepoUrl: [/^(\w+:\/\/|\w+@)\S+$/, PROBLEMS.url],
}

/** @type {(one: unknown, other: unknown) => boolean} */
export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other)

/**
 * The value that an input stands for. As in the core, an empty text means the default.
 * @param {Key} key
 * @param {Value} typed
 * @returns {Value}
 */
export function valueOf(key, typed) {
  if (Array.isArray(typed)) return typed.map((entry) => entry.trim()).filter(Boolean)
  if (typeof typed !== 'string') return typed
  const text = typed.trim()
  if (text === '') return key.default
  return key.type === 'integer' && /^\d+$/.test(text) ? Number(text) : text
}

/**
 * @param {Translate} t
 * @param {string} name
 * @param {Key} key
 * @param {Value} value
 * @returns {string | undefined}
 */
export function problemWith(t, name, key, value) {
  if (key.type === 'integer')
    return typeof value === 'number' && value >= 1 && value <= LARGEST
      ? undefined
      : t(PROBLEMS.integer, { max: LARGEST })
  const entries = Array.isArray(value) ? value : [String(value)]
  const [form, problem] = FORMS[name] ?? []
  const malformed = form && entries.find((entry) => !form.test(entry))
  if (malformed) return t(problem, { entry: malformed })
  const subjects = entries.map((entry) => entry.split('=')[0].trim())
  const repeated = subjects.find((subject, index) => subjects.indexOf(subject) < index)
  return repeated && t(PROBLEMS.repeated, { entry: repeated })
}

/**
 * @param {Translate} t
 * @param {Key} key
 * @param {Value} value
 */
export function describe(t, key, value) {
  if (typeof value === 'boolean') return t(value ? SETTINGS.on : SETTINGS.off)
  if (key.enum) return named(t, CHOICES, String(value))
  return (Array.isArray(value) ? value.join(', ') : String(value)) || t(SETTINGS.empty)
}

/**
 * Saves the changes, and gives the keys that the host did not take. A refused `set` resolves too, so only the snapshot tells.
 * @param {Form} form
 * @param {Values} changes
 */
export async function save(form, changes) {
  for (const [name, value] of Object.entries(changes)) await form.set(name, value).catch(() => {})
  const stored = form.getSnapshot().value
  return Object.keys(changes).filter((name) => !isSame(stored?.[name], changes[name]))
}
