import { named } from '../language.js'
import { useTranslate } from '../services.js'
import { PANEL, PHASES } from '../texts/panel.js'

/** @import { Spec } from '../types.js' */

/** @type {Record<string, string>} */
const MARKS = { passed: '✓', blocked: '!', skipped: '–' }

/** @type {(spec: Spec, phase: string) => string} */
function stateOf(spec, phase) {
  const ahead = spec.phases.indexOf(phase) - spec.phases.indexOf(spec.reached)
  if (ahead > 0) return 'ahead'
  if (ahead === 0 && spec.phase === 'BLOCKED') return 'blocked'
  if (ahead === 0 && phase !== 'DONE') return 'current'
  // A run that passes at once never enters the fix loop.
  return phase === 'FIX_LOOP' && !spec.logbook.some((entry) => entry.phase === phase)
    ? 'skipped'
    : 'passed'
}

/** @param {{ spec: Spec }} props */
export function Stepper({ spec }) {
  const t = useTranslate()
  return (
    <ol className="osdd-stepper" aria-label={t(PANEL.phases)}>
      {spec.phases.map((phase, index) => (
        <li
          key={phase}
          data-state={stateOf(spec, phase)}
          aria-current={phase === spec.reached ? 'step' : undefined}
          title={phase}
        >
          <span className="osdd-step" aria-hidden>
            {MARKS[stateOf(spec, phase)] ?? index + 1}
          </span>
          <span className="osdd-step-name">{named(t, PHASES, phase)}</span>
        </li>
      ))}
    </ol>
  )
}
