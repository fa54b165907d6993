import { translateWord } from '../language.js'
import { useTranslate } from '../services.js'
import { PANEL, PHASES, STEP_STATES } from '../texts/panel.js'

/** @import { Spec } from '../types.js' */

/**
 * What a step shows in place of its number, by its state.
 * @type {Record<string, string>}
 */
const MARKS = { passed: '✓', failed: '✕', stale: '↻', blocked: '!', skipped: '–' }

/**
 * The spec's phases in a row, with how each one went.
 * @param {Pick<Spec, 'steps'>} props
 */
export function Stepper({ steps }) {
  const t = useTranslate()
  return (
    <ol className="osdd-stepper" aria-label={t(PANEL.phases)}>
      {steps.map(({ phase, state, isReached }, index) => {
        const name = translateWord(t, PHASES, phase)
        const stateInWords = translateWord(t, STEP_STATES, state)
        return (
          <li
            key={phase}
            data-state={state}
            aria-current={isReached ? 'step' : undefined}
            title={`${name}: ${stateInWords}`}
          >
            <span className="osdd-step" aria-hidden>
              {MARKS[state] ?? index + 1}
            </span>
            <span className="osdd-step-name">{name}</span>
            <span className="osdd-step-state">{stateInWords}</span>
          </li>
        )
      })}
    </ol>
  )
}
