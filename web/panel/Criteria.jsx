import { named } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { Time } from '../parts/Time.jsx'
import { useTranslate } from '../services.js'
import { PANEL, STANDINGS } from '../texts/panel.js'
import { Section } from './Section.jsx'

/** @import { Criterion } from '../types.js' */

/** @param {{ criteria: Criterion[] }} props */
export function Criteria({ criteria }) {
  const t = useTranslate()
  const proven = criteria.filter(({ standing }) => standing === 'proven').length
  return (
    <Section
      title={t(PANEL.criteria)}
      note={
        criteria.length > 0 ? t(PANEL.proven, { proven, count: criteria.length }) : t(PANEL.none)
      }
    >
      <ul className="osdd-items">
        {criteria.map(({ id, text, layer, standing, why, check, at, target }) => (
          <li key={id}>
            <code>{id}</code>
            <div className="osdd-grow">
              <p>{text}</p>
              <p className="osdd-hint">
                {[layer, check, target].filter(Boolean).join(' · ')}
                {at && (
                  <>
                    {' '}
                    · <Time at={at} />
                  </>
                )}
              </p>
              {why && <p className="osdd-hint">{why}</p>}
            </div>
            <Badge word={standing}>{named(t, STANDINGS, standing)}</Badge>
          </li>
        ))}
      </ul>
    </Section>
  )
}
