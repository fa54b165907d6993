// The form in which the core calls back into the shim.
import { toJson } from './core.js'
import { reasonOf } from './failures.js'

/** @import { Callback } from './types.js' */

/**
 * JSON goes in, and JSON with a `value` or a `failure` comes out. It never rejects: that could end the host.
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
