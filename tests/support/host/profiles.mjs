// How each DSH profile opens a session. `open(cwd, text)` sends the first message, and gives
// `{ prompt, cancel }` where the profile has more than one turn.
import { randomUUID } from 'node:crypto'

/** One process serves every conversation, through the API that the browser uses. */
async function web(launch) {
  const host = launch(['--no-open', '--host', '127.0.0.1', '--port', '0'])
  const [, url] = await host.printed(/(http:\/\/127\.0\.0\.1:\d+)\D/)

  async function api(method, payload) {
    const response = await fetch(`${url}/api/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
    })
    if (!response.ok) throw new Error(`${method}: HTTP ${response.status} ${await response.text()}`)
    const { result } = await response.json()
    if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`)
    return result.value
  }

  async function open(cwd, firstMessage) {
    const { sessionId } = await api('session.create', { cwd })
    const prompt = (text) => api('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] })
    await prompt(firstMessage)
    return { prompt, cancel: () => api('session.cancel', { sessionId }) }
  }

  return { url, api, open }
}

/** Each conversation is a process of its own, which runs one turn in the project's folder. */
async function headless(launch) {
  return { open: async (cwd, firstMessage) => void launch([firstMessage], cwd) }
}

export const PROFILES = { web, headless }
