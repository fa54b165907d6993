import { useTranslate } from '../services.js'
import { WAITING_FOR } from '../texts/common.js'
import { Diff } from './Diff.jsx'
import { Notice } from './Notice.jsx'

/** @import { Waiting } from '../types.js' */

/**
 * Says whom a call waits for, and why. The question is answered in the host's own prompt, never
 * here.
 * @param {{ waiting: Waiting }} props
 */
export function WaitingNotice({ waiting: { who, question, diff } }) {
  const t = useTranslate()
  return (
    <Notice tone={who === 'person' ? 'warn' : 'info'} title={t(WAITING_FOR[who])}>
      {diff ? <Diff text={diff} /> : <p className="osdd-prose">{question}</p>}
    </Notice>
  )
}
