import { Review } from '../review/Review.jsx'
import { useTranslate } from '../services.js'
import { WAITING_FOR } from '../texts/common.js'
import { Diff } from './Diff.jsx'
import { Notice } from './Notice.jsx'

/** @import { Waiting } from '../types.js' */

/**
 * Whether there is more to see of a wait than the host's own prompt shows.
 * @param {Waiting} waiting
 */
export function addsToPrompt({ who, diff, review }) {
  return who !== 'person' || Boolean(diff || review?.file || review?.sections.length)
}

/**
 * Says whom a call waits for, and shows the whole of its question. The question is answered in the
 * host's own prompt, never here.
 * @param {{ waiting: Waiting }} props
 */
export function WaitingNotice({ waiting: { who, sessionId, question, diff, review } }) {
  const t = useTranslate()
  const hasSections = Boolean(review?.sections.length)
  return (
    <Notice tone={who === 'person' ? 'warn' : 'info'} title={t(WAITING_FOR[who])}>
      {review && <Review key={question} review={review} sessionId={sessionId} />}
      {diff && !hasSections && <Diff text={diff} />}
    </Notice>
  )
}
