// A user of the installed `odoo-sdd` command: their environment, their terminal, and their client's
// hook.
import { spawn, spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { delimiter, dirname, join } from 'node:path'
import { scratchFolder } from './folders.mjs'

const IN_TERMINAL =
  'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))'

export class Person {
  /** With the folder of a DSH home as `home`, they share its state. */
  constructor(command, { home = scratchFolder('home'), env } = {}) {
    this.home = home
    this.env = {
      PATH: dirname(command) + delimiter + process.env.PATH,
      HOME: home,
      XDG_STATE_HOME: join(home, '.local', 'state'),
      ...env,
    }
  }

  /** Runs the command with no terminal, as a script or an agent's shell does. */
  run(cwd, args, { input, env } = {}) {
    return spawnSync('odoo-sdd', args, {
      cwd,
      input,
      env: { ...this.env, ...env },
      encoding: 'utf8',
    })
  }

  /** Runs it at a terminal. When it asks, `answer(shown)` gives the line to type. */
  async type(cwd, args, { answer, env } = {}) {
    const child = spawn('python3', ['-c', IN_TERMINAL, 'odoo-sdd', ...args], {
      cwd,
      env: { ...this.env, ...env },
    })
    let shown = ''
    child.stdout.setEncoding('utf8').on('data', async (text) => {
      shown += text.replaceAll('\r', '')
      if (/(reject|rechazar): $/.test(shown)) child.stdin.write(`${await answer(shown)}\n`)
    })
    const [status] = await once(child, 'close')
    return { status, shown }
  }

  /** Sends the hook an event as Claude Code does, and gives its answer. */
  hook(project, event) {
    const input = JSON.stringify({
      hook_event_name: 'PreToolUse',
      session_id: 'first',
      cwd: project,
      tool_use_id: `toolu_${randomUUID()}`,
      ...event,
    })
    const ran = this.run(project, ['guard'], { input, env: { CLAUDE_PROJECT_DIR: project } })
    if (ran.status !== 0) throw new Error(`the hook failed: ${ran.stderr}`)
    return JSON.parse(ran.stdout)
  }

  /** Why the hook denies this call. Undefined if it does not. */
  denial(project, tool_name, tool_input, more) {
    const answer = this.hook(project, { tool_name, tool_input, ...more }).hookSpecificOutput
    return answer?.permissionDecision === 'deny' ? answer.permissionDecisionReason : undefined
  }
}
