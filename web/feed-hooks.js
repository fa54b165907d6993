// Small questions to the `panel` endpoint, which are asked only until their answer is final.
import { useCallback, useSyncExternalStore } from 'react'
import { useServices } from './services.js'

/** @import { Job, Panel, Reading } from './types.js' */

/**
 * The brief panel data of a session. It is polled until `isFinal` accepts it.
 * @param {string} sessionId
 * @param {(panel: Panel) => boolean} isFinal
 * @returns {Reading['panel']}
 */
function useBrief(sessionId, isFinal) {
  const feed = useServices().feedOf(sessionId, { isBrief: true })
  const known = feed.getSnapshot().panel
  const isSettled = Boolean(known && isFinal(known))
  const subscribe = useCallback(
    (/** @type {() => void} */ listener) => (isSettled ? () => {} : feed.subscribe(listener)),
    [feed, isSettled],
  )
  return useSyncExternalStore(subscribe, feed.getSnapshot).panel
}

/**
 * Whether the conversation is known to be in an Odoo project. An empty folder can become one.
 * @param {string} sessionId
 */
export function useIsOdoo(sessionId) {
  return useBrief(sessionId, ({ isOdoo }) => isOdoo)?.isOdoo ?? false
}

/**
 * The job that a call went on as. It is undefined before the first answer, and null if the core
 * knows no such job.
 * @param {string} sessionId
 * @param {string} callId
 * @returns {Job | null | undefined}
 */
export function useJob(sessionId, callId) {
  /** @param {Panel} panel */
  const jobIn = ({ jobs }) => jobs.find((job) => job.callId === callId) ?? null
  const panel = useBrief(sessionId, (known) => (jobIn(known)?.state ?? 'running') !== 'running')
  return panel && jobIn(panel)
}
