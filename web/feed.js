// Polls the `panel` endpoint: once for each session however many components watch, and only while the page is seen.

/** @import { Panel, Reading, Store } from './types.js' */

/** Most calls end sooner than this, and their cards then cost no request. */
const FIRST_MS = 200
const FASTEST_MS = 1000
const SLOWEST_MS = 8000
const BACKOFF = 1.5

/**
 * @param {() => Promise<Panel | null>} read
 * @returns {Store<Reading>}
 */
function createFeed(read) {
  /** @type {Set<() => void>} */
  const listeners = new Set()
  /** @type {Reading} */
  let reading = {}
  let delay = FASTEST_MS
  let timer = 0
  let isReading = false

  /** @param {number} ms */
  function schedule(ms) {
    clearTimeout(timer)
    if (listeners.size > 0 && !document.hidden && !isReading) timer = setTimeout(poll, ms)
  }

  async function poll() {
    isReading = true
    const next = await read().then(
      (panel) => ({ panel }),
      (error) => ({ panel: reading.panel, error: String(error?.message ?? error) }),
    )
    isReading = false
    const hasChanged = JSON.stringify(next) !== JSON.stringify(reading)
    delay = hasChanged ? FASTEST_MS : Math.min(delay * BACKOFF, SLOWEST_MS)
    schedule(delay)
    if (!hasChanged) return
    reading = next
    for (const listener of listeners) listener()
  }

  function wake() {
    delay = FASTEST_MS
    schedule(FIRST_MS)
  }

  return {
    getSnapshot: () => reading,
    subscribe(listener) {
      listeners.add(listener)
      document.addEventListener('visibilitychange', wake)
      wake()
      return () => {
        listeners.delete(listener)
        if (listeners.size > 0) return
        clearTimeout(timer)
        document.removeEventListener('visibilitychange', wake)
      }
    },
  }
}

/**
 * @param {(sessionId: string) => Promise<Panel | null>} read
 * @returns {(sessionId: string) => Store<Reading>}
 */
export function createFeeds(read) {
  /** @type {Map<string, Store<Reading>>} */
  const feeds = new Map()
  return (sessionId) => {
    const feed = feeds.get(sessionId) ?? createFeed(() => read(sessionId))
    feeds.set(sessionId, feed)
    return feed
  }
}
