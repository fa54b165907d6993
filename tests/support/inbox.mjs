/** Things that arrive in any order, each kept until someone asks for it. */
export class Inbox {
  #items = []
  #waiters = new Set()
  #failure

  put(item) {
    const waiter = [...this.#waiters].find(({ matches }) => matches(item))
    if (waiter) waiter.resolve(item)
    else this.#items.push(item)
  }

  /** Removes and gives the first item that matches. `what` names it in the error if none comes. */
  async take(matches, { what, timeoutMs }) {
    const index = this.#items.findIndex(matches)
    if (index >= 0) return this.#items.splice(index, 1)[0]
    if (this.#failure) throw this.#failure

    // The error is made now, so that its stack shows the test that waits.
    const timeout = new Error(`waited ${timeoutMs / 1000} s for ${what}`)
    return new Promise((resolve, reject) => {
      const stopWaiting = () => {
        clearTimeout(timer)
        this.#waiters.delete(waiter)
      }
      const waiter = {
        matches,
        resolve(item) {
          stopWaiting()
          resolve(item)
        },
        reject(error) {
          stopWaiting()
          reject(error)
        },
      }
      const timer = setTimeout(() => waiter.reject(timeout), timeoutMs)
      this.#waiters.add(waiter)
    })
  }

  /** Nothing more will come: fails whoever waits, now or later. */
  fail(error) {
    this.#failure ??= error
    for (const waiter of this.#waiters) waiter.reject(error)
  }
}
