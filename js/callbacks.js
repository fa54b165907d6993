// The form in which the core calls back into the shim.
import { toJson } from './core.js'
import { reasonOf } from './failures.js'

/** @import { Callback } from './types.js' */

/**
 * Wraps `answer` so that the core can call it. The wrapper takes JSON, and resolves to JSON with a
 * `value` or a `failure`. It never rejects, because a rejection could end the host.
 * @param {(question: any) => unknown} answer
 * @returns {Callback}
 */
export function callback(answer) {
  return async (json) => {
    try {
      const value = await answer(JSON.parse(json))
      return toJson({ value: value ?? null })
    } catch (error) {
      return toJson({ failure: reasonOf(error) })
    }
  }
}
