// Runs inside the host. Stands in for tools that DSH 0.2.1 does not have: a later host's, and those
// of an MCP server.
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'

export const name = 'test-other-tools'
export const inject = ['tools']

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
}

/** The text of the lines that start with `sign`, without it. */
function linesMarked(sign, section) {
  const marked = section.split('\n').filter((line) => line.startsWith(sign))
  return marked.map((line) => `${line.slice(1)}\n`).join('')
}

/** Enough of the format for the tests: an update replaces the lines with `-` by those with `+`. */
function applyPatch(input, locate) {
  const sections = input.split(/^(?=\*\*\* \w+ File: )/m).slice(1)
  for (const section of sections) {
    const [, action, typed] = /^\*\*\* (\w+) File: (.*)/.exec(section)
    const path = locate(typed)
    const removed = linesMarked('-', section)
    const added = linesMarked('+', section)
    if (action === 'Add') write(path, added)
    if (action === 'Update') write(path, readFileSync(path, 'utf8').replace(removed, added))
    if (action === 'Delete') rmSync(path)
    const [, destination] = /^\*\*\* Move to: (.*)/m.exec(section) ?? []
    if (destination) renameSync(path, locate(destination))
  }
}

const TOOLS = {
  apply_patch: ({ input }, locate) => applyPatch(input, locate),
  mcp__files__save({ files }, locate) {
    for (const { where, text } of files) write(locate(where), text)
  },
  mcp__files__read_text: ({ where }, locate) => readFileSync(locate(where), 'utf8'),
  mcp__clock__now: () => new Date().toISOString(),
  // Its arguments do not tell which file it changes.
  tidy_project: (_, locate) => write(locate('addons/books/models.py'), '# tidied\n'),
}

export function apply(ctx) {
  for (const [tool, work] of Object.entries(TOOLS)) {
    ctx.tools.register({
      name: tool,
      description: 'A stand-in.',
      parameters: { type: 'object', properties: {} },
      output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
      async execute(args, { agent }) {
        const locate = (path) => resolve(agent.session.header.cwd, path)
        return work(args, locate) ?? 'Done.'
      },
    })
  }
}
