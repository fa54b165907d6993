// Runs inside the host. Stands where the person's screen would, and lets the test process answer.
export const name = 'test-answerer'
export const inject = ['userQuestions']

const waiting = new Map()
let lastId = 0

/** Resolves to the test's answer, or to 'withdrawn' if the host takes the prompt back first. */
function show(prompt, { agent, signal }) {
  return new Promise((resolve) => {
    const id = ++lastId
    waiting.set(id, resolve)
    signal?.addEventListener('abort', () => resolve('withdrawn'), { once: true })
    process.send({ type: 'prompt', id, sessionId: agent?.session.id, prompt })
  })
}

async function approve(request) {
  const answer = await show(
    { kind: 'approval', text: request.reason ?? '', tool: request.toolName },
    request,
  )
  return { approve: 'allowed-once', withdrawn: 'cancelled' }[answer] ?? 'rejected'
}

async function ask(request) {
  const answers = []
  for (const { id, header, question, detail, options = [] } of request.questions) {
    const text = [question, detail].filter(Boolean).join('\n')
    const labels = options.map(({ label }) => label)
    const answer = await show({ kind: 'question', text, header, options: labels }, request)
    if (answer === 'withdrawn')
      throw Object.assign(new Error('the question was withdrawn'), { code: 'ASK_ABORTED' })

    // Only an option that was offered can be chosen. Any other answer skips the question.
    const chosen = { approve: 'Approve', reject: 'Reject' }[answer] ?? answer.choose
    const selected = labels.filter((label) => label === chosen)
    answers.push({ id, selected, ...(answer.type && { custom: answer.type }) })
  }
  return { answers }
}

export function apply(ctx) {
  process.on('message', ({ id, answer }) => {
    waiting.get(id)?.(answer)
    waiting.delete(id)
  })
  ctx.on('approval/request', approve, { prepend: true })
  ctx.on('user-questions/request', ask, { prepend: true })
  // DSH 0.1 takes one provider of answers instead. Its web profile brings its own, which would wait for a browser.
  if (ctx.userQuestions.registerProvider)
    ctx.inject(['apiProxy'], () => void (ctx.userQuestions.provider = { ask }))
}
