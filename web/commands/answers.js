// Keeps the answer to the last of the plugin's commands in each conversation.

/** @import { Context, Store } from '../types.js' */
/** @typedef {{ kind: string, text?: string }} CommandOutcome */
/** @typedef {Map<string, { name: string, outcome: CommandOutcome }>} BySession */
/** @typedef {Store<BySession>} LastAnswers */

export const COMMANDS = ['odoo-sdd', 'odoo-sdd-stop', 'odoo-sdd-doctor']

/**
 * @param {Context} ctx
 * @returns {LastAnswers}
 */
export function watchAnswers(ctx) {
  /** @type {Set<() => void>} */
  const listeners = new Set()
  /** @type {BySession} */
  let answers = new Map()

  ctx.on('command/executed', (sessionId, name, outcome) => {
    if (!COMMANDS.includes(name)) return
    answers = new Map(answers).set(sessionId, { name, outcome })
    for (const listener of listeners) listener()
  })
  return {
    getSnapshot: () => answers,
    subscribe(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
  }
}
