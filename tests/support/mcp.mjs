// A conversation with `odoo-sdd mcp`, through the official TypeScript SDK. Its calls take the same
// options as those of a conversation in DSH.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { scratchFolder, writeFiles } from './folders.mjs'

/** In the first a server sends requests of its own. In the second it asks in its results. */
export const PROTOCOLS = { '2025-11-25': 'legacy', '2026-07-28': { pin: '2026-07-28' } }
const EVERYTHING = { elicitation: { form: {} }, sampling: {}, roots: { listChanged: true } }
const TIMEOUT_MS = 330_000

/** Copies the server's output to the file `$0`, and writes its process id beside that. */
const RECORDED_SERVER = `sh -c 'echo $$ > "$0.pid"; exec odoo-sdd mcp "$@"' "$0" "$@" | tee -a "$0"`

const ANSWERS = {
  approve: { action: 'accept', content: { answer: 'Yes' } },
  reject: { action: 'decline' },
}

export class McpChat {
  #person
  #wire = join(scratchFolder('wire'), 'stdout')
  #step
  /** With a session's id, the hook sees each call, as in Claude Code. */
  session

  /**
   * `cwd` is where the server starts. A client with roots starts it elsewhere than in the project.
   */
  static async open(t, person, project, options = {}) {
    const { protocol = '2025-11-25', capabilities = EVERYTHING, args = [], session } = options
    const { cwd = capabilities.roots ? person.home : project } = options
    const chat = new McpChat()
    chat.#person = person
    Object.assign(chat, { project, session, roots: [project] })
    const versionNegotiation = { mode: PROTOCOLS[protocol] }
    chat.client = new Client({ name: 'test', version: '1' }, { capabilities, versionNegotiation })
    chat.#answerRequests(capabilities)
    const transport = new StdioClientTransport({
      command: 'sh',
      args: ['-c', RECORDED_SERVER, chat.#wire, ...args],
      cwd,
      env: person.env,
    })
    await chat.client.connect(transport)
    assert.equal(chat.client.getNegotiatedProtocolVersion(), protocol)
    t.after(() => chat.close())
    // A client that has listed the tools holds each result against the tool's schema.
    chat.tools = (await chat.client.listTools()).tools
    return chat
  }

  #answerRequests({ elicitation, sampling, roots }) {
    const handle = (method, handler) => this.client.setRequestHandler(method, handler)
    if (roots) {
      handle('roots/list', () => ({
        roots: this.roots.map((root) => ({ uri: pathToFileURL(root).href })),
      }))
    }
    if (elicitation) {
      handle('elicitation/create', async ({ params }, { mcpReq }) => {
        const prompt = { text: params.message, form: params.requestedSchema, signal: mcpReq.signal }
        this.#step.prompts.push(prompt)
        const { answer = 'reject' } = this.#step
        const given = typeof answer === 'function' ? await answer(prompt) : answer
        return ANSWERS[given] ?? given
      })
    }
    if (sampling) {
      handle('sampling/createMessage', async ({ params }) => {
        const answer = await this.#step.judge(params.messages[0].content.text)
        const fenced = `Here it is.\n\`\`\`json\n${JSON.stringify(answer)}\n\`\`\``
        const text = typeof answer === 'string' ? answer : fenced
        return { role: 'assistant', model: 'scripted', content: { type: 'text', text } }
      })
    }
  }

  async call(name, args = {}, { answer, judge, signal, onprogress, hookInput } = {}) {
    const step = { answer, judge, prompts: [] }
    this.#step = step
    const request = { name, arguments: args }
    if (this.session) {
      const tool_use_id = `toolu_${randomUUID()}`
      const denial = this.denial(`mcp__odoo-sdd__${name}`, args, { tool_use_id, ...hookInput })
      if (denial) return { isError: true, text: denial, images: [], prompts: [] }
      Object.assign(request, { _meta: { 'claudecode/toolUseId': tool_use_id } })
    }
    const result = await this.client.callTool(request, { signal, onprogress, timeout: TIMEOUT_MS })
    const ofType = (wanted) => result.content.filter(({ type }) => type === wanted)
    return {
      isError: Boolean(result.isError),
      text: ofType('text')
        .map(({ text }) => text)
        .join('\n'),
      images: ofType('image'),
      value: result.structuredContent,
      prompts: step.prompts,
    }
  }

  denial(tool, input, more) {
    return this.#person.denial(this.project, tool, input, { session_id: this.session, ...more })
  }

  /** Writes with the client's own tool, which only the hook can stop. */
  async write(path, content) {
    const input = { file_path: join(this.project, path), content }
    const denial = this.session && this.denial('Write', input)
    if (!denial) writeFiles(this.project, { [path]: content })
    return { isError: Boolean(denial), text: denial ?? '', prompts: [] }
  }

  edit(path, from, to) {
    return this.write(path, readFileSync(join(this.project, path), 'utf8').replace(from, to))
  }

  get pid() {
    return Number(readFileSync(`${this.#wire}.pid`, 'utf8'))
  }

  /** All that the server has written to its standard output. */
  get received() {
    return readFileSync(this.#wire, 'utf8')
  }

  /** Fails if the server has written anything but the protocol. */
  async close() {
    await this.client.close()
    for (const line of this.received.trimEnd().split('\n')) {
      assert.equal(JSON.parse(line).jsonrpc, '2.0', line)
    }
  }
}
