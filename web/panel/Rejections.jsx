import { Capped } from '../parts/Capped.jsx'
import { Time } from '../parts/Time.jsx'
import { useTranslate } from '../services.js'
import { PANEL } from '../texts/panel.js'
import { Item, More } from './Item.jsx'
import { Section } from './Section.jsx'

/** @import { Rejection } from '../types.js' */

const REJECTIONS_SHOWN = 3
const START_CHARS = 200

/**
 * The start of a question, up to the end of what it asks. Risks may come before that.
 * @param {string} question
 */
function startOf(question) {
  const asking = question.split('\n').find((line) => !line.startsWith('⚠')) ?? question
  const [ask] = asking.split(/(?<=\?)\s|(?<=？)/)
  return ask.length > START_CHARS ? `${ask.slice(0, START_CHARS)}…` : ask
}

/** @param {{ rejection: Rejection }} props */
function RejectionItem({ rejection: { question, at, approvedAt } }) {
  const t = useTranslate()
  const start = startOf(question)
  return (
    <Item heading={start}>
      <p className="osdd-hint">
        <Time at={at} />
        {approvedAt && (
          <>
            {' '}
            · {t(PANEL.approvedLater)} <Time at={approvedAt} />
          </>
        )}
      </p>
      {start !== question && <More title={t(PANEL.wholeQuestion)} lines={[question]} />}
    </Item>
  )
}

/**
 * The questions that the person has said no to, newest first.
 * @param {{ rejections: Rejection[] }} props
 */
export function Rejections({ rejections }) {
  const t = useTranslate()
  if (rejections.length === 0) return null
  return (
    <Section title={t(PANEL.rejections)} note={t(PANEL.newestFirst)}>
      <Capped items={rejections} limit={REJECTIONS_SHOWN}>
        {(shown) => (
          <ul className="osdd-items">
            {shown.map((rejection) => (
              <RejectionItem key={rejection.at + rejection.question} rejection={rejection} />
            ))}
          </ul>
        )}
      </Capped>
    </Section>
  )
}
