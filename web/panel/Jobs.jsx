import { translateWord } from '../language.js'
import { Capped } from '../parts/Capped.jsx'
import { Time } from '../parts/Time.jsx'
import { useTranslate } from '../services.js'
import { JOB_KINDS, JOB_STATES, PANEL } from '../texts/panel.js'
import { Item, More } from './Item.jsx'
import { Section } from './Section.jsx'
import { StateBadge } from './StateBadge.jsx'

/** @import { Job } from '../types.js' */

const JOBS_SHOWN = 4

/** @param {Pick<Job, 'state'>} props */
export function JobBadge({ state }) {
  return <StateBadge words={JOB_STATES} state={state} />
}

/** @param {{ job: Job }} props */
function JobItem({ job: { operation, subject, state, startedAt, endedAt, result, text } }) {
  const t = useTranslate()
  const { passed, failed = 0 } = result ?? {}
  return (
    <Item
      heading={
        <>
          {translateWord(t, JOB_KINDS, operation)} <code>{subject}</code>
        </>
      }
      badge={<JobBadge state={state} />}
    >
      <p className="osdd-hint">
        {passed !== undefined && `${t(PANEL.testCounts, { passed, failed })} `}
        {state === 'interrupted' && `${t(PANEL.interrupted)} `}
        <Time at={endedAt ?? startedAt} />
      </p>
      <More title={t(PANEL.told)} lines={[text]} />
    </Item>
  )
}

/**
 * The conversation's jobs, newest first.
 * @param {{ jobs: Job[] }} props
 */
export function Jobs({ jobs }) {
  const t = useTranslate()
  if (jobs.length === 0) return null
  return (
    <Section title={t(PANEL.jobs)} note={t(PANEL.newestFirst)}>
      <Capped items={jobs} limit={JOBS_SHOWN} isAlwaysShown={({ state }) => state === 'running'}>
        {(shown) => (
          <ul className="osdd-items">
            {shown.map((job) => (
              <JobItem key={job.callId + job.startedAt} job={job} />
            ))}
          </ul>
        )}
      </Capped>
    </Section>
  )
}
