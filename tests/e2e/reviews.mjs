// What the tests of reviews share across hosts.
import assert from 'node:assert/strict'
import { SPEC, exists, ok, phase, reviewerSays } from './steps.mjs'

/** Presses Stop while the reviewer thinks. The conversation must be in VERIFY. */
export async function assertCancelEndsReviewer(agent) {
  async function judge(reviewer) {
    await agent.cancel()
    await reviewer.abandoned()
    return reviewerSays()
  }
  const { text } = await phase(agent, 'review', {}, { judge })
  assert.match(text, /cancelled/)
  assert.equal(exists(agent, `specs/${SPEC}/security-report.md`), false)

  await ok(phase(agent, 'review', {}, { judge: () => reviewerSays() }))
  assert.ok(exists(agent, `specs/${SPEC}/security-report.md`))
}
