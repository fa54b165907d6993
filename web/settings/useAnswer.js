import { useEffect, useState } from 'react'
import { useServices } from '../services.js'

/**
 * Asks the core, and asks again whenever the payload or the occasion changes. Until the new answer
 * comes, the last one stays and `isCurrent` is false. A failed request keeps the last value too.
 * @template T
 * @param {string} endpoint
 * @param {object} payload
 * @param {object} options
 * @param {unknown} options.occasion Anything that can be JSON.
 * @param {number} [options.delayMs] The wait before each request, for the person to finish typing.
 * @returns {{ value?: T, error?: string, isCurrent: boolean }}
 */
export function useAnswer(endpoint, payload, { occasion, delayMs = 0 }) {
  const { request } = useServices()
  const question = JSON.stringify({ payload, occasion })
  const [answer, setAnswer] = useState(
    /** @type {{ question?: string, value?: T, error?: string }} */ ({}),
  )

  useEffect(() => {
    let isWanted = true
    async function ask() {
      try {
        const value = await request(endpoint, JSON.parse(question).payload)
        if (isWanted) setAnswer({ question, value })
      } catch (cause) {
        const error = String(Object(cause).message)
        if (isWanted) setAnswer(({ value }) => ({ question, value, error }))
      }
    }
    const timer = setTimeout(ask, delayMs)
    return () => {
      isWanted = false
      clearTimeout(timer)
    }
  }, [request, endpoint, question, delayMs])

  return { value: answer.value, error: answer.error, isCurrent: answer.question === question }
}
