import { translateWord } from '../language.js'
import { Time } from '../parts/Time.jsx'
import { useTranslate } from '../services.js'
import { CHECKS, PANEL, REASONS, STANDINGS } from '../texts/panel.js'
import { Item } from './Item.jsx'
import { Section } from './Section.jsx'
import { StateBadge } from './StateBadge.jsx'

/** @import { Criterion } from '../types.js' */

/**
 * The last run of a check. The line starts with how it went.
 * @param {{ check: NonNullable<Criterion['check']>, standing: string }} props
 */
function LastCheck({ check: { kind, names, expected, passed, at, place }, standing }) {
  const t = useTranslate()

  function outcome() {
    if (!passed) return PANEL.checkFailed
    return standing === 'stale' ? PANEL.checkPassedEarlier : PANEL.checkPassed
  }

  return (
    <>
      <p className="osdd-hint">
        {t(outcome(), { check: t(CHECKS[kind], { names }) })}
        {place && ` · ${place.db}`} · <Time at={at} />
      </p>
      {expected && <p className="osdd-hint">{t(PANEL.expected, { expected })}</p>}
    </>
  )
}

/** @param {{ criterion: Criterion }} props */
function CriterionItem({ criterion: { id, text, scenario, standing, why, check } }) {
  const t = useTranslate()
  return (
    <Item
      state={standing}
      heading={
        <>
          <code>{id}</code> {text}
        </>
      }
      badge={<StateBadge words={STANDINGS} state={standing} />}
    >
      {check && <LastCheck check={check} standing={standing} />}
      {!check && scenario && <p className="osdd-hint">{t(PANEL.scenario, { scenario })}</p>}
      {why.map((reason) => (
        <p key={reason} className="osdd-hint">
          {translateWord(t, REASONS, reason)}
        </p>
      ))}
    </Item>
  )
}

/**
 * The spec's acceptance criteria, and the evidence for each.
 * @param {{ criteria: Criterion[] }} props
 */
export function Criteria({ criteria }) {
  const t = useTranslate()
  /** @param {string} wanted */
  const countOf = (wanted) => criteria.filter(({ standing }) => standing === wanted).length

  function note() {
    if (criteria.length === 0) return t(PANEL.none)
    const parts = [t(PANEL.proven, { proven: countOf('proven'), count: criteria.length })]
    if (countOf('failed') > 0) parts.push(t(PANEL.failedCriteria, { count: countOf('failed') }))
    if (countOf('stale') > 0) parts.push(t(PANEL.staleCriteria, { count: countOf('stale') }))
    return parts.join(' · ')
  }

  return (
    <Section title={t(PANEL.criteria)} note={note()}>
      <ul className="osdd-items">
        {criteria.map((criterion, index) => (
          <CriterionItem key={index} criterion={criterion} />
        ))}
      </ul>
    </Section>
  )
}
