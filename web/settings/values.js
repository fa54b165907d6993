// Reads, checks and saves what the person typed.
import { translateWord } from '../language.js'
import { CHOICES } from '../texts/keys.js'
import { PROBLEMS, SETTINGS } from '../texts/settings.js'

/** @import { Form, Key, Text, Translate, Value, Values } from '../types.js' */

/** The core keeps its numbers in 32 bits. */
const MAX_INTEGER = 2 ** 32 - 1

const REPOSITORY_URL = { pattern: /^(\w+:\/\/|\w+@)\S+$/, problem: PROBLEMS.url }

/**
 * The format of a key's text, or of each entry of its list, and what to say if it does not fit.
 * @type {Record<string, { pattern: RegExp, problem: Text }>}
 */
const FORMATS = {
  executeAllowlist: { pattern: /^[a-z0-9_]+(\.[a-z0-9_]+)*$/, problem: PROBLEMS.model },
  methodAllowlist: { pattern: /^[a-z0-9_]+(\.[a-z0-9_]+)*[.:]\w+$/, problem: PROBLEMS.method },
  roleModels: {
    pattern: /^(security-reviewer|human-proxy) *= *[^\s/]+(\/[^\s/]+)*$/,
    problem: PROBLEMS.roleModel,
  },
  communityRepoUrl: REPOSITORY_URL,
  enterpriseRepoUrl: REPOSITORY_URL,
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
 * Each key's saved value, or else its default.
 * @param {Record<string, Key>} keys
 * @param {Values | undefined} saved
 */
export function withDefaults(keys, saved) {
  /** @type {Values} */
  const values = {}
  for (const [name, key] of Object.entries(keys)) values[name] = saved?.[name] ?? key.default
  return values
}

/**
 * The values of the edits that differ from what is stored.
 * @param {Record<string, Key>} keys
 * @param {Values} stored
 * @param {Values} edits
 */
export function changesIn(keys, stored, edits) {
  /** @type {Values} */
  const changes = {}
  for (const [name, typed] of Object.entries(edits)) {
    const value = valueOf(keys[name], typed)
    if (!isSame(value, stored[name])) changes[name] = value
  }
  return changes
}

/**
 * What is wrong with each change that cannot be saved. The others have no entry.
 * @param {Translate} t
 * @param {Record<string, Key>} keys
 * @param {Values} changes
 */
export function problemsWith(t, keys, changes) {
  /** @type {Record<string, string>} */
  const problems = {}
  for (const [name, value] of Object.entries(changes)) {
    const problem = problemWith(t, name, keys[name], value)
    if (problem) problems[name] = problem
  }
  return problems
}

/**
 * @param {Translate} t
 * @param {string} name
 * @param {Key} key
 * @param {Value} value
 * @returns {string | undefined}
 */
function problemWith(t, name, key, value) {
  if (key.type === 'integer') {
    const isInRange = typeof value === 'number' && value >= 1 && value <= MAX_INTEGER
    return isInRange ? undefined : t(PROBLEMS.integer, { max: MAX_INTEGER })
  }

  const entries = Array.isArray(value) ? value : [String(value)]
  const format = FORMATS[name]
  if (format) {
    const malformed = entries.find((entry) => !format.pattern.test(entry))
    if (malformed) return t(format.problem, { entry: malformed })
  }

  // Two entries of the form `role=model` repeat each other if they name the same role.
  const subjects = entries.map((entry) => entry.split('=')[0].trim())
  const repeated = subjects.find((subject, index) => subjects.indexOf(subject) < index)
  return repeated ? t(PROBLEMS.repeated, { entry: repeated }) : undefined
}

/**
 * A value in words, for the person to read.
 * @param {Translate} t
 * @param {Key} key
 * @param {Value} value
 */
export function describe(t, key, value) {
  if (typeof value === 'boolean') return t(value ? SETTINGS.on : SETTINGS.off)
  if (key.enum) return translateWord(t, CHOICES, String(value))
  const entries = Array.isArray(value) ? value : [String(value)]
  const words = key.items?.enum ? entries.map((entry) => translateWord(t, CHOICES, entry)) : entries
  return words.join(', ') || t(SETTINGS.empty)
}

/**
 * Saves the changes, and gives the keys that the host did not take.
 * @param {Form} form
 * @param {Values} changes
 */
export async function save(form, changes) {
  // A refused `set` may resolve too, so only what is stored afterwards tells which were taken.
  for (const [name, value] of Object.entries(changes)) {
    await form.set(name, value).catch(() => {})
  }
  const stored = form.getSnapshot().value
  return Object.keys(changes).filter((name) => !isSame(stored?.[name], changes[name]))
}
