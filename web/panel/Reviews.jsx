import { translateWord } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { Time } from '../parts/Time.jsx'
import { useTranslate } from '../services.js'
import { DEPTHS, OUTCOMES, PANEL, RISKS } from '../texts/panel.js'
import { Section } from './Section.jsx'

/** @import { Review } from '../types.js' */

/**
 * What the reviewer found, and what it could not judge.
 * @param {{ review: Review }} props
 */
function ReviewFindings({ review }) {
  const t = useTranslate()
  return (
    <ul className="osdd-items">
      {review.risks.map(({ severity, file, line, text }, index) => (
        <li key={`risk-${index}`}>
          <Badge word={severity}>{translateWord(t, RISKS, severity)}</Badge>
          <p>
            {text} <code>{line ? `${file}:${line}` : file}</code>
          </p>
        </li>
      ))}
      {review.weakChecks.map(({ criterion, why }, index) => (
        <li key={`check-${index}`}>
          <Badge tone="warn">{t(PANEL.weakCheck)}</Badge>
          <p>
            <code>{criterion}</code> {why}
          </p>
        </li>
      ))}
      {review.unjudged.length > 0 && (
        <li>
          <Badge tone="warn">{t(PANEL.unjudged)}</Badge>
          <p>
            <code>{review.unjudged.join(', ')}</code>
          </p>
        </li>
      )}
      {review.unknowns.map((unknown, index) => (
        <li key={`unknown-${index}`}>
          <Badge>{t(PANEL.unknown)}</Badge>
          <p>{unknown}</p>
        </li>
      ))}
    </ul>
  )
}

/** @param {{ review: Review, isLast: boolean }} props */
function Round({ review, isLast }) {
  const t = useTranslate()
  return (
    <details className="osdd-round" open={isLast}>
      <summary>
        <strong>{t(PANEL.round, { round: review.round })}</strong>{' '}
        <Badge word={review.outcome}>{translateWord(t, OUTCOMES, review.outcome)}</Badge>{' '}
        {review.acceptedByPerson && <Badge tone="good">{t(PANEL.acceptedByPerson)}</Badge>}{' '}
        {isLast && !review.isCurrent && <Badge tone="warn">{t(PANEL.outdated)}</Badge>}{' '}
        <span className="osdd-hint">
          {translateWord(t, DEPTHS, review.depth)} · <Time at={review.at} />
        </span>
      </summary>
      <p className="osdd-prose">{review.summary}</p>
      <p className="osdd-hint">{review.reason}</p>
      <ReviewFindings review={review} />
    </details>
  )
}

/**
 * The rounds of review, of which only the last starts open.
 * @param {{ reviews: Review[] }} props
 */
export function Reviews({ reviews }) {
  const t = useTranslate()
  return (
    <Section title={t(PANEL.reviews)} note={reviews.length > 0 ? undefined : t(PANEL.none)}>
      {reviews.map((review) => (
        <Round key={review.round} review={review} isLast={review === reviews.at(-1)} />
      ))}
    </Section>
  )
}
