// Runs inside the host. Stands where the person's screen would, and lets the test process answer.
export const name = 'test-answerer'
export const inject = ['userQuestions']

const waiting = new Map()
let lastId = 0

/** Resolves to the test's answer, or to 'withdrawn' if the host takes the prompt back first. */
function show(prompt, { agent, signal }) {
  return new Promise((resolve) => {
    lastId += 1
    const id = lastId
    waiting.set(id, resolve)
    signal?.addEventListener('abort', () => resolve('withdrawn'), { once: true })
    process.send({ type: 'prompt', id, sessionId: agent?.session.id, prompt })
  })
}

async function approve(request) {
  const prompt = { kind: 'approval', text: request.reason ?? '', tool: request.toolName }
  const answer = await show(prompt, request)
  if (answer === 'approve') return 'allowed-once'
  if (answer === 'withdrawn') return 'cancelled'
  return 'rejected'
}

/** The label of the option that the test's answer stands for, if any. */
function labelOf(answer) {
  if (answer === 'approve') return 'Approve'
  if (answer === 'reject') return 'Reject'
  return answer.choose
}

async function ask(request) {
  const answers = []
  for (const { id, header, question, detail, options = [] } of request.questions) {
    const text = [question, detail].filter(Boolean).join('\n')
    const labels = options.map(({ label }) => label)
    const answer = await show({ kind: 'question', text, header, options: labels }, request)
    if (answer === 'withdrawn') {
      throw Object.assign(new Error('the question was withdrawn'), { code: 'ASK_ABORTED' })
    }

    // Only an option that was offered can be chosen. Any other answer skips the question.
    const chosen = labelOf(answer)
    const reply = { id, selected: labels.filter((label) => label === chosen) }
    if (answer.type) reply.custom = answer.type
    answers.push(reply)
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
  // DSH 0.1 takes one provider of answers instead. Its web profile brings its own, which would wait
  // for a browser.
  if (ctx.userQuestions.registerProvider) {
    ctx.inject(['apiProxy'], () => {
      ctx.userQuestions.provider = { ask }
    })
  }
}
