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

    // Made now, so that its stack shows the test that waits.
    const late = new Error(`waited ${timeoutMs / 1000} s for ${what}`)
    return new Promise((resolve, reject) => {
      const leaving = (settle) => (outcome) => {
        clearTimeout(timer)
        this.#waiters.delete(waiter)
        settle(outcome)
      }
      const waiter = { matches, resolve: leaving(resolve), reject: leaving(reject) }
      const timer = setTimeout(waiter.reject, timeoutMs, late)
      this.#waiters.add(waiter)
    })
  }

  /** Nothing more will come: fails whoever waits, now or later. */
  fail(error) {
    this.#failure ??= error
    for (const waiter of this.#waiters) waiter.reject(error)
  }
}
