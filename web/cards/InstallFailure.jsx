import { Notice } from '../parts/Notice.jsx'
import { useTranslate } from '../services.js'
import { CARDS } from '../texts/cards.js'

/**
 * Why an install failed. The core's report starts with the exception and its place. It ends with
 * frames that the traceback repeats, so those are left out.
 * @param {{ report: string, traceback: string }} props
 */
export function InstallFailure({ report, traceback }) {
  const t = useTranslate()
  const [withoutFrames] = report.split('\n\nEnd of the traceback:')
  const [headline, ...cause] = withoutFrames.split('\n')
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
