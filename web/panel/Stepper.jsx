import { translateWord } from '../language.js'
import { useTranslate } from '../services.js'
import { PANEL, PHASES } from '../texts/panel.js'

/** @import { Spec } from '../types.js' */

/**
 * What a step shows in place of its number, by its state.
 * @type {Record<string, string>}
 */
const MARKS = { passed: '✓', blocked: '!', skipped: '–' }

/** @type {(spec: Spec, phase: string) => string} */
function stateOf(spec, phase) {
  const stepsAhead = spec.phases.indexOf(phase) - spec.phases.indexOf(spec.reached)
  if (stepsAhead > 0) return 'ahead'
  if (stepsAhead === 0 && spec.phase === 'BLOCKED') return 'blocked'
  if (stepsAhead === 0 && phase !== 'DONE') return 'current'
  // A run that passes at once never enters the fix loop.
  if (phase === 'FIX_LOOP' && !spec.logbook.some((entry) => entry.phase === phase)) return 'skipped'
  return 'passed'
}

/**
 * The spec's phases in a row, with how far it has come.
 * @param {{ spec: Spec }} props
 */
export function Stepper({ spec }) {
  const t = useTranslate()
  return (
    <ol className="osdd-stepper" aria-label={t(PANEL.phases)}>
      {spec.phases.map((phase, index) => {
        const state = stateOf(spec, phase)
        return (
          <li
            key={phase}
            data-state={state}
            aria-current={phase === spec.reached ? 'step' : undefined}
            title={phase}
          >
            <span className="osdd-step" aria-hidden>
              {MARKS[state] ?? index + 1}
            </span>
            <span className="osdd-step-name">{translateWord(t, PHASES, phase)}</span>
          </li>
        )
      })}
    </ol>
  )
}
