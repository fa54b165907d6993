// Polls the `panel` endpoint: once for each request however many components watch, and only while
// the page is visible.

/** @import { Panel, PanelRequest, Reading, Services, Store } from './types.js' */

/** The wait before the first request. Most calls end sooner, so their cards cost no request. */
const FIRST_MS = 200
const FASTEST_MS = 1000
/** The whole of a question shows this much later than the host's prompt, at most. */
const SLOWEST_MS = 3000
const BACKOFF = 1.5

/**
 * A store of one session's latest panel data. It polls only while it has listeners, has at most one
 * request open, and slows down while nothing changes. A failed request keeps the last data.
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
    const isWatched = listeners.size > 0 && !document.hidden
    if (isWatched && !isReading) timer = setTimeout(poll, ms)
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
 * Gives a function that finds the feed of a session and a request, and creates it on first use.
 * @param {(sessionId: string, request: PanelRequest) => Promise<Panel | null>} read
 * @returns {Services['feedOf']}
 */
export function createFeeds(read) {
  /** @type {Map<string, Store<Reading>>} */
  const feeds = new Map()
  return (sessionId, request = {}) => {
    const key = JSON.stringify([sessionId, request])
    let feed = feeds.get(key)
    if (!feed) {
      feed = createFeed(() => read(sessionId, request))
      feeds.set(key, feed)
    }
    return feed
  }
}
