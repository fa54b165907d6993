import { useLanguage } from '../services.js'

/** @param {{ at: string }} props */
export function Time({ at }) {
  const [language, date] = [useLanguage(), new Date(at)]
  const shown = Number.isNaN(date.getTime())
    ? at
    : date.toLocaleString(language, {
        month: 'short',
        day: 'numeric',
        hour: '2-digit',
        minute: '2-digit',
      })
  return <time dateTime={at}>{shown}</time>
}
