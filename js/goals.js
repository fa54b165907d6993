// Keeps the host's goal in step with an autonomous run.

/** @import { Context, Execution, GoalRequest } from './types.js' */

/**
 * Completes, blocks or sets the conversation's goal, as the core asks. A goal that the person set
 * is left alone, and one that the person paused is not started again.
 * @param {Context} ctx
 * @param {Execution['agent']} agent
 * @param {GoalRequest} request
 */
export function updateGoal(ctx, agent, { wish, prefix, text, rounds }) {
  const goals = ctx.get('goals')
  if (!goals || !agent) return

  const goal = goals.get(agent)
  const isOpen = goal && goal.phase !== 'complete'
  const isPersonsGoal = isOpen && !goal.objective.startsWith(prefix)
  if (isPersonsGoal) return

  const isActive = goal?.phase === 'active'
  const reference = goal && { id: goal.id, revision: goal.revision }
  switch (wish) {
    case 'complete':
      if (isOpen) goals.complete(agent, reference)
      break
    case 'block':
      if (isActive) goals.block(agent, reference, { code: 'needs-person', message: text })
      break
    case 'drive':
      if (goal?.phase === 'paused') return
      if (isActive && goal.objective === text) return
      if (isOpen) goals.clear(agent, reference)
      goals.create(agent, { objective: text, maxGoalRounds: rounds })
      break
  }
}
