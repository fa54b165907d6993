import { translateWord } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { useTranslate } from '../services.js'

/** @import { Text, Tone } from '../types.js' */

/**
 * The colours of the states that only the panel has. `Badge` knows the others.
 * @type {Record<string, Tone>}
 */
const TONES = {
  STALE: 'warn',
  stale: 'warn',
  partial: 'warn',
  replanned: 'warn',
  notRun: 'warn',
  cancelled: 'warn',
  interrupted: 'warn',
  unknown: 'bad',
  drifted: 'bad',
  running: 'info',
  applied: 'info',
  verified: 'good',
  succeeded: 'good',
}

/**
 * One of the core's states, in the person's language and in its colour.
 * @param {{ words: Record<string, Text>, state: string }} props
 */
export function StateBadge({ words, state }) {
  const t = useTranslate()
  return (
    <Badge word={state} tone={TONES[state]}>
      {translateWord(t, words, state)}
    </Badge>
  )
}
