import { useLanguage } from '../services.js'

/** @type {Intl.DateTimeFormatOptions} */
const FORMAT = { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' }

/**
 * A moment in the person's language and time zone. A text that is no date shows as it is.
 * @param {{ at: string }} props
 */
export function Time({ at }) {
  const language = useLanguage()
  const date = new Date(at)
  const isDate = !Number.isNaN(date.getTime())
  return <time dateTime={at}>{isDate ? date.toLocaleString(language, FORMAT) : at}</time>
}
