import { useEffect, useState } from 'react'
import { useServices, useTranslate } from '../services.js'
import { COMMON } from '../texts/common.js'
import { REVIEW } from '../texts/review.js'

/**
 * A screenshot of the question that waits. It is fetched once, and not at each poll.
 * @param {{ title: string, sessionId: string, section: number }} props
 */
export function Picture({ title, sessionId, section }) {
  const t = useTranslate()
  const { request } = useServices()
  const [{ png, why }, setAnswer] = useState(/** @type {{ png?: string, why?: string }} */ ({}))
  useEffect(() => {
    request('picture', { sessionId, section }).then(
      (base64) => setAnswer({ png: base64 }),
      (error) => setAnswer({ why: String(error?.message ?? error) }),
    )
  }, [request, sessionId, section])

  if (why) return <p>{t(REVIEW.noPicture, { why })}</p>
  if (!png) return <p className="osdd-hint">{t(COMMON.loading)}</p>
  return <img src={`data:image/png;base64,${png}`} alt={title} />
}
