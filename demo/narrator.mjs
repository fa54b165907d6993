// @ts-check
// What the demo prints, and the one place where a step is timed and can be interrupted.

const LABEL_WIDTH = 9
const TEXT_WIDTH = 104
/** As many whole words as fit on a line, or else one word that is longer than a line. */
const ONE_LINE = new RegExp(`\\S.{0,${TEXT_WIDTH - 1}}(?=\\s|$)|\\S+`, 'g')

const PROGRESS_MS = 10_000

/** @param {number} start A `performance.now()`. */
export const secondsSince = (start) => Math.round((performance.now() - start) / 1000)

/**
 * Prints `text` beside a label, wrapped at spaces.
 * @param {string} label
 * @param {string} text
 */
export function say(label, text) {
  const lines = text.split('\n').flatMap((paragraph) => paragraph.match(ONE_LINE) ?? [])
  for (const [index, line] of lines.entries()) {
    const margin = index === 0 ? label : ''
    console.log(`  ${margin.padEnd(LABEL_WIDTH)} ${line}`)
  }
}

/** Numbers the steps, and does all the waiting, so that Ctrl-C ends whatever is in progress. */
export class Narrator {
  #steps = 0
  #signal

  /** @param {AbortSignal} signal Ends the wait for the step in progress. */
  constructor(signal) {
    this.#signal = signal
  }

  /** @param {string} title */
  step(title) {
    this.#steps += 1
    console.log(`\n${this.#steps}. ${title}`)
  }

  /**
   * Runs `work`, and shows a sign of life while it takes long.
   * @template T
   * @param {() => Promise<T>} work
   * @returns {Promise<T>}
   */
  async wait(work) {
    this.#signal.throwIfAborted()
    const start = performance.now()
    const timer = setInterval(
      () => say('', `still working (${secondsSince(start)} s)`),
      PROGRESS_MS,
    )
    try {
      return await this.untilInterrupted(work())
    } finally {
      clearInterval(timer)
    }
  }

  /**
   * Settles as `promise` does, or rejects as soon as the demo is interrupted.
   * @template T
   * @param {Promise<T>} promise
   * @returns {Promise<T>}
   */
  untilInterrupted(promise) {
    return new Promise((resolve, reject) => {
      const interrupt = () => reject(this.#signal.reason)
      if (this.#signal.aborted) interrupt()
      this.#signal.addEventListener('abort', interrupt)
      promise
        .then(resolve, reject)
        .finally(() => this.#signal.removeEventListener('abort', interrupt))
    })
  }
}
