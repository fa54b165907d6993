// Reads and saves what the person typed. The rules for a value are the core's.
import { translateWord } from '../language.js'
import { CHOICES } from '../texts/keys.js'
import { SETTINGS } from '../texts/settings.js'

/** @import { Form, Key, Translate, Value, Values } from '../types.js' */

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
