// Runs inside the host. Tells the test process what the model cannot see: structured results, a
// turn's end, and goals.
export const name = 'test-observer'

export function apply(ctx) {
  // A test that crashes must not leave its host behind.
  process.on('disconnect', () => process.exit(1))

  ctx.on('tools/result', ({ callId }, { isError, value }) => {
    process.send({ type: 'result', callId, isError, value })
  })
  ctx.on('session/event', (session, event) => {
    if (event.type === 'goal/change') {
      process.send({ type: 'goal', sessionId: session.id, goal: event.data.goal })
    }
    if (event.type === 'turn/end') {
      process.send({ type: 'turn-end', sessionId: session.id, reason: event.data.reason })
    }
  })
}
