import { Notice } from '../parts/Notice.jsx'
import { useTranslate } from '../services.js'
import { CARDS } from '../texts/cards.js'

/**
 * The core's report starts with the exception and its place, and ends with frames that the traceback repeats.
 * @param {{ report: string, traceback: string }} props
 */
export function InstallFailure({ report, traceback }) {
  const t = useTranslate()
  const [headline, ...cause] = report.split('\n\nEnd of the traceback:')[0].split('\n')
  return (
    <Notice tone="bad" title={headline}>
      <pre>{cause.join('\n')}</pre>
      <details>
        <summary>{t(CARDS.traceback)}</summary>
        <pre>{traceback}</pre>
      </details>
    </Notice>
  )
}
