// The scripted model. It has no script of its own: it holds each request open until the test replies.
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { close, listen } from '../loopback.mjs'

// The host's `fetch` gives up on a body that is silent for five minutes.
const HEARTBEAT_MS = 30_000

/** Calls `onRequest({ sessionId, body, callTools, say })` for each request that the host makes. */
export async function startModel(onRequest) {
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined)
    if (!body) return response.destroy()

    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders()
    const heartbeat = setInterval(() => response.write(':\n\n'), HEARTBEAT_MS)
    response.on('close', () => clearInterval(heartbeat))

    const reply = (delta, reason) => {
      const chunk = { choices: [{ index: 0, delta, finish_reason: reason }] }
      response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`)
    }
    onRequest({
      sessionId: request.headers['x-deepseek-harness-session-id'],
      body,
      callTools: (calls) => reply({ tool_calls: calls.map(toolCall) }, 'tool_calls'),
      say: (content) => reply({ content }, 'stop'),
    })
  })
  return { url: await listen(server), stop: () => close(server) }
}

function toolCall({ id, name, args }, index) {
  // A string goes as it is, so that a test can send arguments that are not JSON.
  const text = typeof args === 'string' ? args : JSON.stringify(args)
  return { index, id, type: 'function', function: { name, arguments: text } }
}
