import { translateWord } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { useTranslate } from '../services.js'
import { FINAL_CHECKS, FINAL_STATES, PANEL } from '../texts/panel.js'
import { Item, More } from './Item.jsx'
import { Section } from './Section.jsx'
import { StateBadge } from './StateBadge.jsx'

/** @import { Spec } from '../types.js' */

/**
 * What the plugin has tried of each changed module, whatever the criteria say.
 * @param {Pick<Spec, 'finalChecks'>} props
 */
export function FinalChecks({ finalChecks }) {
  const t = useTranslate()
  if (finalChecks.length === 0) return null
  return (
    <Section title={t(PANEL.finalChecks)}>
      <ul className="osdd-items">
        {finalChecks.map(({ module, check, state, lines, isCurrent }) => (
          <Item
            key={`${module} ${check}`}
            heading={
              <>
                {translateWord(t, FINAL_CHECKS, check)} · <code>{module}</code>
              </>
            }
            badge={
              isCurrent ? (
                <StateBadge words={FINAL_STATES} state={state} />
              ) : (
                <Badge tone="warn">{t(PANEL.outdated)}</Badge>
              )
            }
          >
            <More title={t(PANEL.details)} lines={lines} />
          </Item>
        ))}
      </ul>
    </Section>
  )
}
