/** @import { ReactNode } from 'react' */
/** @import { Tone } from '../types.js' */

/**
 * The colour of each of the core's words. Any other is plain.
 * @type {Record<string, Tone>}
 */
const TONES = {
  ERROR: 'bad',
  FAILED: 'bad',
  BLOCKED: 'bad',
  failed: 'bad',
  high: 'bad',
  blocker: 'bad',
  WARN: 'warn',
  medium: 'warn',
  open: 'warn',
  unconfirmed: 'warn',
  typed: 'warn',
  again: 'warn',
  person: 'warn',
  staging: 'warn',
  PASSED: 'good',
  DONE: 'good',
  passed: 'good',
  proven: 'good',
  accept: 'good',
  installed: 'good',
  vouched: 'info',
  production: 'alarm',
}

/**
 * A small label. Its colour is `tone`, or else that of the core's `word`.
 * @param {{ tone?: Tone, word?: string, children: ReactNode }} props
 */
export function Badge({ word = '', tone = TONES[word] ?? 'plain', children }) {
  return (
    <span className="osdd-badge" data-tone={tone}>
      {children}
    </span>
  )
}
