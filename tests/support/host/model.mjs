// The scripted model. It has no script of its own: it holds each request open until the test
// replies.
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { close, listen } from '../loopback.mjs'

// The host's `fetch` gives up on a body that is silent for five minutes.
const HEARTBEAT_MS = 30_000

/** The format in which DSH 0.2 asks: Anthropic's Messages. */
const MESSAGES = {
  tools: (body) =>
    body.tools.map(({ name, description, input_schema }) => ({
      name,
      description,
      parameters: input_schema,
    })),

  resultOf(body, id) {
    const blocks = body.messages.flatMap((message) => message.content)
    const { content } = blocks.findLast((block) => block.tool_use_id === id)
    return typeof content === 'string' ? content : content.map((block) => block.text).join('\n')
  },

  callTools(calls) {
    const blocks = calls.map(({ id, name, args }) => ({
      start: { type: 'tool_use', id, name, input: {} },
      delta: { type: 'input_json_delta', partial_json: JSON.stringify(args) },
    }))
    return messageStream(blocks, 'tool_use')
  },

  say(text) {
    const block = { start: { type: 'text', text: '' }, delta: { type: 'text_delta', text } }
    return messageStream([block], 'end_turn')
  },
}

function messageStream(blocks, reason) {
  const events = [
    { type: 'message_start', message: { role: 'assistant', usage: {} } },
    ...blocks.flatMap(({ start, delta }, index) => [
      { type: 'content_block_start', index, content_block: start },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: reason } },
    { type: 'message_stop' },
  ]
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('')
}

/** The format in which DSH 0.1 asks: OpenAI's Chat Completions. */
const CHAT = {
  tools: (body) => body.tools.map((tool) => tool.function),

  resultOf: (body, id) => body.messages.findLast((message) => message.tool_call_id === id).content,

  callTools(calls) {
    const toolCall = ({ id, name, args }, index) => ({
      index,
      id,
      type: 'function',
      function: { name, arguments: JSON.stringify(args) },
    })
    return chatStream({ tool_calls: calls.map(toolCall) }, 'tool_calls')
  },

  say: (content) => chatStream({ content }, 'stop'),
}

function chatStream(delta, reason) {
  const chunk = { choices: [{ index: 0, delta, finish_reason: reason }] }
  return `data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`
}

/**
 * Calls `onRequest` for each request that the host makes. Its `closed` resolves when it is answered
 * or given up.
 */
export async function startModel(onRequest) {
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined)
    if (!body?.messages) return response.destroy()
    const format = request.url.endsWith('/messages') ? MESSAGES : CHAT

    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders()
    const heartbeat = setInterval(() => response.write(':\n\n'), HEARTBEAT_MS)
    const closed = new Promise((resolve) => response.on('close', resolve))
    closed.then(() => clearInterval(heartbeat))

    onRequest({
      sessionId: request.headers['x-deepseek-harness-session-id'],
      body,
      closed,
      tools: () => format.tools(body),
      resultOf: (id) => format.resultOf(body, id),
      callTools: (calls) => response.end(format.callTools(calls)),
      say: (text) => response.end(format.say(text)),
    })
  })
  return { url: await listen(server), stop: () => close(server) }
}
