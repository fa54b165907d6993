// What a finished call comes to, as the badges of its card. A result that is `ok` only says that
// the call ran, so each tool's own verdict is read too.
import { CARDS, COUNTS, STATUSES } from '../texts/cards.js'

/** @import { Result, Text, Tone } from '../types.js' */
/** @import { Call } from './call.js' */

/** @typedef {{ text: Text, tone: Tone, count?: number }} Mark */

/** The statuses that are no plain step of the work. @type {Record<string, Tone>} */
const TONES_OF_SUCCESS = {
  approved: 'good',
  applied: 'good',
  verified: 'good',
  promoted: 'good',
  same: 'good',
  done: 'good',
  drifted: 'warn',
  blocked: 'bad',
}

/** @type {(text: Text, tone: Tone) => Mark[]} */
const mark = (text, tone) => [{ text, tone }]

/**
 * No mark for none.
 * @type {(text: Text, tone: Tone, count: number | undefined) => Mark[]}
 */
const counted = (text, tone, count) => (count ? [{ text, tone, count }] : [])

/** @param {Result} result */
function counts({ findings = [], failed, passed, skipped }) {
  /** @param {string} severity */
  const count = (severity) => findings.filter((finding) => finding.severity === severity).length
  return [
    ...counted(COUNTS.ERROR, 'bad', count('ERROR')),
    ...counted(COUNTS.WARN, 'warn', count('WARN')),
    ...counted(COUNTS.failed, 'bad', failed),
    ...counted(COUNTS.passed, 'good', passed),
    ...counted(COUNTS.skipped, 'plain', skipped),
  ]
}

/**
 * The doubts about a success, or else that it is one.
 * @param {Mark[]} doubts
 */
const okUnless = (doubts) => (doubts.length > 0 ? doubts : mark(CARDS.ok, 'good'))

/** @param {Call} call */
function ofValidation({ result, args }) {
  if (result.refused) return mark(CARDS.notDone, 'bad')
  // Only a check gives a verdict.
  if ((args.operation ?? 'check') !== 'check') return []
  if (!result.valid) return mark(CARDS.notDone, 'bad')
  return okUnless(result.complete ? [] : mark(CARDS.incomplete, 'warn'))
}

/** @param {Call} call */
function ofScan({ result }) {
  if (!result.clean) return mark(CARDS.notDone, 'bad')
  return okUnless(counted(CARDS.suppressed, 'warn', result.suppressed?.length))
}

/** @param {Call} call */
function ofTests({ result }) {
  const doubts = [
    ...counted(CARDS.notTried, 'warn', result.notTried?.length),
    ...counted(CARDS.brokenBefore, 'warn', result.brokenBefore?.length),
  ]
  if (!result.ok) return [...doubts, ...mark(CARDS.notDone, 'bad')]
  return result.operation === 'smoke' ? okUnless(doubts) : []
}

/** @param {Call} call */
function ofModule({ result }) {
  const { effects = [] } = result
  if (result.indeterminate) return mark(CARDS.unknownOutcome, 'bad')
  if (result.lost?.length) return mark(CARDS.lostData, 'bad')
  if (result.code === 'stale') return mark(CARDS.oldCode, 'bad')
  if (!result.success) return mark(CARDS.notDone, 'bad')
  if (result.operation === 'info') return []

  /** @param {string} weight */
  const has = (weight) => effects.some((effect) => effect.weight === weight)
  if (result.operation === 'preview') {
    if (has('failure')) return mark(CARDS.willFail, 'bad')
    if (has('loss')) return mark(CARDS.willLoseData, 'bad')
    const isUnchecked = effects.some(
      ({ kind, weight }) => kind === 'not-checked' && weight !== 'note',
    )
    return okUnless(isUnchecked ? mark(CARDS.incomplete, 'warn') : [])
  }
  if (result.restartNeeded?.length) return mark(CARDS.restartNeeded, 'warn')
  return [...mark(CARDS.ok, 'good'), ...(has('loss') ? mark(CARDS.dataRemoved, 'warn') : [])]
}

/** @param {Call} call */
function ofBatch({ result }) {
  const { status = '', operation } = result
  if (result.obstacle) return mark(CARDS.cannotBeApproved, 'bad')
  const isCheck = operation === 'verify' || operation === 'promote'
  if (status === 'blocked' && isCheck) return mark(CARDS.notVerified, 'bad')
  if (status === 'applied' && operation === 'inspect') return mark(CARDS.read, 'plain')

  const tone = result.ok ? (TONES_OF_SUCCESS[status] ?? 'plain') : 'bad'
  const text = Object.hasOwn(STATUSES, status) ? STATUSES[status] : CARDS.notDone
  return [
    ...mark(text, tone),
    ...counted(COUNTS.WARN, 'warn', result.warnings?.length),
    ...counted(CARDS.doubts, 'warn', result.doubts?.length),
  ]
}

/** @param {Call} call */
function ofExecute({ result, args }) {
  if (result.denied) return mark(CARDS.notSent, 'bad')
  switch (result.status) {
    case 'failed':
      return mark(CARDS.notDone, 'bad')
    case 'indeterminate':
      return mark(CARDS.unknownOutcome, 'bad')
    case 'postcondition-not-met':
      return mark(CARDS.checkFailed, 'bad')
    case 'postcondition-not-checked':
      return mark(CARDS.notChecked, 'warn')
    case 'ok':
      if (args.export_to) return mark(CARDS.exported, 'good')
      return args.ask || args.postcondition ? mark(CARDS.ok, 'good') : []
    default:
      return []
  }
}

/** @param {Call} call */
function ofPhase({ result }) {
  if (!result.ok) return mark(CARDS.notDone, 'bad')
  return result.operation === 'fail' ? mark(CARDS.verificationFailed, 'bad') : []
}

/** @param {Call} call */
function ofCheckpoint({ result }) {
  if (!result.ok) return mark(CARDS.notDone, 'bad')
  return counted(CARDS.notRestored, 'bad', result.notRestored?.length)
}

/** @param {Call} call */
const ofOther = ({ result }) => (result.ok ? [] : mark(CARDS.notDone, 'bad'))

/** @type {Record<string, (call: Call) => Mark[]>} */
const VERDICTS = {
  odoo_validate: ofValidation,
  odoo_security_scan: ofScan,
  odoo_tests: ofTests,
  odoo_module: ofModule,
  odoo_functional: ofBatch,
  odoo_import: ofBatch,
  odoo_execute: ofExecute,
  sdd_checkpoint: ofCheckpoint,
  sdd_phase: ofPhase,
}

/**
 * The badges of a finished call.
 * @param {string} tool
 * @param {Call} call
 * @returns {Mark[]}
 */
export function badgesOf(tool, call) {
  if (call.isError) return mark(CARDS.notDone, 'bad')
  // Without a result, the card must not look like a success.
  if (Object.keys(call.result).length === 0) return mark(CARDS.textOnly, 'plain')

  const figures = counts(call.result)
  const verdicts = (VERDICTS[tool] ?? ofOther)(call)
  const showsFailure = figures.some(({ tone }) => tone === 'bad')
  return [...figures, ...verdicts.filter(({ text }) => !(showsFailure && text === CARDS.notDone))]
}

/**
 * The counts of a job that has ended. Its state has a badge of its own.
 * @param {Result} result
 */
export const badgesOfJob = counts
