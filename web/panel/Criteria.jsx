import { translateWord } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { Time } from '../parts/Time.jsx'
import { useTranslate } from '../services.js'
import { PANEL, STANDINGS } from '../texts/panel.js'
import { Section } from './Section.jsx'

/** @import { Criterion } from '../types.js' */

/** @param {{ criterion: Criterion }} props */
function CriterionItem({ criterion }) {
  const t = useTranslate()
  const { id, text, layer, standing, why, check, at, target } = criterion
  const facts = [layer, check, target].filter(Boolean)
  return (
    <li>
      <code>{id}</code>
      <div className="osdd-grow">
        <p>{text}</p>
        <p className="osdd-hint">
          {facts.join(' · ')}
          {at && (
            <>
              {' '}
              · <Time at={at} />
            </>
          )}
        </p>
        {why && <p className="osdd-hint">{why}</p>}
      </div>
      <Badge word={standing}>{translateWord(t, STANDINGS, standing)}</Badge>
    </li>
  )
}

/**
 * The spec's acceptance criteria, and the evidence for each.
 * @param {{ criteria: Criterion[] }} props
 */
export function Criteria({ criteria }) {
  const t = useTranslate()
  const count = criteria.length
  const proven = criteria.filter(({ standing }) => standing === 'proven').length
  const note = count > 0 ? t(PANEL.proven, { proven, count }) : t(PANEL.none)
  return (
    <Section title={t(PANEL.criteria)} note={note}>
      <ul className="osdd-items">
        {criteria.map((criterion) => (
          <CriterionItem key={criterion.id} criterion={criterion} />
        ))}
      </ul>
    </Section>
  )
}
