// Keeps the host's goal in step with an autonomous run. A goal that the person set or paused is left alone.

/** @import { Context, Execution, Wish } from './types.js' */

/**
 * @param {Context} ctx
 * @param {Execution['agent']} agent
 * @param {Wish} wish
 */
export function followGoal(ctx, agent, { wish, prefix, text, rounds }) {
  const goals = ctx.get('goals')
  if (!goals || !agent) return
  const goal = goals.get(agent)
  const isOpen = goal && goal.phase !== 'complete'
  if (isOpen && !goal.objective.startsWith(prefix)) return
  const ref = goal && { id: goal.id, revision: goal.revision }
  if (wish === 'complete' && isOpen) goals.complete(agent, ref)
  if (wish === 'block' && goal?.phase === 'active')
    goals.block(agent, ref, { code: 'needs-person', message: text })
  if (wish !== 'drive' || goal?.phase === 'paused') return
  if (goal?.phase === 'active' && goal.objective === text) return
  if (isOpen) goals.clear(agent, ref)
  goals.create(agent, { objective: text, maxGoalRounds: rounds })
}
