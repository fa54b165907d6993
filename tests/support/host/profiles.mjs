// How each DSH profile opens a session. `open(cwd, text)` sends the first message, and gives
// `{ prompt, cancel }` where the profile has more than one turn.
import { randomUUID } from 'node:crypto'
import { DSH_0_1 } from './releases.mjs'

const message = (sessionId, text) => ({
  sessionId,
  mode: 'queue',
  content: [{ type: 'text', text }],
})

/** What the browser asks of DSH 0.2. */
function currentApi(send) {
  const call = (method, args) => send(method, { args })
  const request = (method, fields) => call(method, { request: fields })
  return {
    addWorkspace: (path) => request('workspace/create', { path }),
    removeWorkspace: (workspaceId) => request('workspace/delete', { workspaceId }),
    createSession: (place) => request('session/create', place),
    rename: (sessionId, title) => request('session/rename', { sessionId, title }),
    prompt: (sessionId, text) =>
      request('session/prompt', {
        ...message(sessionId, text),
        requestId: randomUUID(),
        clientTimeZone: 'UTC',
      }),
    cancel: (sessionId) => request('session/cancel', { sessionId }),
    command: (agentId, line) =>
      call('commands/execute', { agentId, line, submittedAttachments: [] }),
    updateSettings: (ns, patch) => call('settings/update', { ns, patch }),
    replaceSettings: (ns, section) => call('settings/replace', { ns, section }),
    skipWelcome: () =>
      call('settings/update', {
        ns: 'ui-settings-general',
        patch: { welcomeNoticeVersion: '2026-09-28.1' },
      }),
  }
}

/** The same for DSH 0.1, as far as its one test file needs it. */
function oldApi(send) {
  return {
    addWorkspace: (path) => send('workspace.create', { path }),
    createSession: (place) => send('session.create', place),
    prompt: (sessionId, text) => send('session.prompt', message(sessionId, text)),
    cancel: (sessionId) => send('session.cancel', { sessionId }),
    command: (agentId, line) => send('commands/execute', { args: { agentId, line, images: [] } }),
    skipWelcome: () =>
      send('settings.update', {
        ns: 'ui-onboarding',
        patch: { welcomeNoticeVersion: '2026-08-13.1' },
      }),
  }
}

/**
 * From DSH 0.2 on, the printed address holds a token, for which the host gives the cookie that its
 * API needs.
 */
async function loginCookie(url) {
  const response = await fetch(url, { redirect: 'manual' })
  const cookies = response.headers.getSetCookie().map((header) => header.split(';')[0])
  return cookies.join('; ')
}

/** One process serves every conversation, through the API that the browser uses. */
async function web(launch, release) {
  const host = launch(['--no-open', '--host', '127.0.0.1', '--port', '0'])
  const [, url] = await host.printed(/(http:\/\/127\.0\.0\.1:\d+\S*)\s/)
  const cookie = await loginCookie(url)

  const post = (method, payload, headers) =>
    fetch(new URL(`/api/${method}`, url), {
      method: 'POST',
      headers: { 'content-type': 'application/json', connection: 'close', cookie, ...headers },
      body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
    })

  async function send(method, payload) {
    const response = await post(method, payload)
    if (!response.ok) throw new Error(`${method}: HTTP ${response.status} ${await response.text()}`)
    const { result } = await response.json()
    if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`)
    return result.value
  }
  const methods = release === DSH_0_1 ? oldApi(send) : currentApi(send)
  const api = { post, send, ...methods }

  async function open(cwd, firstMessage, workspaceId) {
    const { sessionId } = await api.createSession(workspaceId ? { workspaceId } : { cwd })
    const prompt = (text) => api.prompt(sessionId, text)
    await prompt(firstMessage)
    return { prompt, cancel: () => api.cancel(sessionId) }
  }

  return { url, api, open }
}

/** Each conversation is a process of its own, which runs one turn in the project's folder. */
async function headless(launch) {
  return {
    async open(cwd, firstMessage) {
      launch([firstMessage], cwd)
    },
  }
}

export const PROFILES = { web, headless }
