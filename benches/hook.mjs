// What the hook adds to starting Node, process against process.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { dirname, join } from 'node:path'
import { BOOKS, SOURCE, startWriting } from '../tests/e2e/steps.mjs'
import { directChat, makeProject, scratchFolder } from '../tests/support/index.mjs'
import { against, median, rounded, timed } from './measure.mjs'

const ROUNDS = 101
const TARGET_MS = 20
const ENV_FILE =
  'ODOO_URL=http://127.0.0.1:1\nODOO_DB=d\nODOO_USERNAME=u\nODOO_PASSWORD=a-long-secret\n'

export async function hook(addon) {
  const home = scratchFolder('home')
  const [closed, open] = [0, 1].map(() => makeProject({ ...BOOKS, '.sdd/.env': ENV_FILE }))
  await startWriting(directChat({ addon, home, project: open, conversation: 'bench' }))
  const empty = join(makeProject({ 'empty.cjs': '' }), 'empty.cjs')
  const guard = [join(dirname(addon), 'cli.js'), 'guard']

  const edit = (project) => ({
    cwd: project,
    tool_name: 'Write',
    tool_input: { file_path: join(project, SOURCE), content: 'x = 1\n' },
  })
  const shell = {
    cwd: open,
    tool_name: 'Bash',
    tool_input: { command: 'git log | grep fine > notes' },
  }
  const cases = {
    'an edit that is denied': [edit(closed), /"deny"/],
    'an edit that is allowed': [edit(open), /^{}/],
    'a shell pipeline': [shell, /^{}/],
    "a call of the plugin's own": [{ ...shell, tool_name: 'mcp__odoo-sdd__sdd_phase' }, /^{}/],
    'a result with a secret': [
      { ...shell, hook_event_name: 'PostToolUse', tool_response: 'a-long-secret' },
      /REDACTED/,
    ],
  }

  const rows = {}
  for (const [name, [event, expected]] of Object.entries(cases)) {
    const input = JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 'bench', ...event })
    const env = { HOME: home, XDG_STATE_HOME: join(home, 'state'), CLAUDE_PROJECT_DIR: event.cwd }
    const start = (args) => spawnSync(process.execPath, args, { env, input, encoding: 'utf8' })
    assert.match(start(guard).stdout, expected)
    const times = { node: [], hook: [] }
    for (let round = 0; round < ROUNDS; round += 1) {
      times.node.push(await timed(() => start([empty])))
      times.hook.push(await timed(() => start(guard)))
    }
    const [node, withHook] = [median(times.node), median(times.hook)]
    rows[name] = {
      'Node ms': rounded(node),
      'hook ms': rounded(withHook),
      ratio: rounded(withHook / node),
      ...against(withHook - node, TARGET_MS),
    }
  }
  return rows
}
