import { translateWord } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { Capped } from '../parts/Capped.jsx'
import { Time } from '../parts/Time.jsx'
import { useTranslate } from '../services.js'
import { MODES, PANEL, PHASES } from '../texts/panel.js'
import { RELATIONS } from '../texts/progress.js'
import { Item } from './Item.jsx'
import { StateBadge } from './StateBadge.jsx'

/** @import { ListedSpec } from '../types.js' */
/** @typedef {(specId: string | undefined) => void} Show Without an id, it shows the conversation's spec. */

const SPECS_SHOWN = 8

/** @param {{ spec: ListedSpec, isShown: boolean, show: Show }} props */
function SpecItem({ spec: { id, title, relation, phase, mode, updatedAt }, isShown, show }) {
  const t = useTranslate()
  const facts = title === id ? [] : [id]
  if (mode) facts.push(translateWord(t, MODES, mode))
  if (relation !== 'other') facts.push(t(RELATIONS[relation]))
  const button = (
    <button
      type="button"
      className="osdd-link"
      aria-current={isShown}
      onClick={() => show(relation === 'other' ? id : undefined)}
    >
      {title}
    </button>
  )
  return (
    <Item
      heading={button}
      badge={
        phase ? <StateBadge words={PHASES} state={phase} /> : <Badge>{t(PANEL.notAccepted)}</Badge>
      }
    >
      <p className="osdd-hint">
        {facts.join(' · ')}
        {updatedAt && facts.length > 0 && ' · '}
        {updatedAt && <Time at={updatedAt} />}
      </p>
    </Item>
  )
}

/**
 * The project's specs. Choosing one only shows it: the conversation keeps its own.
 * @param {{ specs: ListedSpec[], shownId: string | undefined, show: Show }} props
 */
export function SpecList({ specs, shownId, show }) {
  const t = useTranslate()
  if (specs.length === 0) return null
  return (
    <details className="osdd-specs" open={shownId === undefined}>
      <summary>{t(PANEL.specs, { count: specs.length })}</summary>
      <Capped
        items={specs}
        limit={SPECS_SHOWN}
        isAlwaysShown={({ relation }) => relation !== 'other'}
      >
        {(listed) => (
          <ul className="osdd-items">
            {listed.map((spec) => (
              <SpecItem key={spec.id} spec={spec} isShown={spec.id === shownId} show={show} />
            ))}
          </ul>
        )}
      </Capped>
    </details>
  )
}
