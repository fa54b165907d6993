import { useJob } from '../feed-hooks.js'
import { JobBadge } from '../panel/Jobs.jsx'
import { Badge } from '../parts/Badge.jsx'
import { useTranslate } from '../services.js'
import { CARDS } from '../texts/cards.js'
import { badgesOfJob } from './badges.js'
import { Card, FinishedBody, Marks } from './Card.jsx'

/** @import { Call } from './call.js' */

/**
 * The card of a call that went on as a job. Its own result never changes, so the job's state and
 * its end come from the core.
 * @param {{ toolName: string, sessionId: string, callId: string, call: Call, inspect?: () => void }} props
 */
export function JobCard({ toolName, sessionId, callId, call, inspect }) {
  const t = useTranslate()
  const job = useJob(sessionId, callId)
  const badges = job ? (
    <>
      <Marks marks={badgesOfJob(job.result ?? {})} />
      <JobBadge state={job.state} />
    </>
  ) : (
    <Badge>{t(CARDS.wentOnAsJob)}</Badge>
  )
  return (
    <Card
      toolName={toolName}
      subject={call.subject}
      badges={badges}
      isOpenByDefault={job?.state === 'failed'}
    >
      <FinishedBody text={job?.text ?? call.text} inspect={inspect} />
    </Card>
  )
}
