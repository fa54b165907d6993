// `odoo-sdd init`, on files as people keep them.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { chmodSync, lstatSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { digestOf } from '../support/folders.mjs'
import { makeProject } from '../support/index.mjs'
import { newPerson } from './mcp.mjs'
import { filesUnder, jsonOnDisk, onDisk } from './steps.mjs'

const person = newPerson()
const SETTINGS = '.claude/settings.json'

function init(files, ...args) {
  const project = typeof files === 'string' ? files : makeProject(files)
  return { project, ...person.run(project, ['init', ...args]) }
}

function tomlOnDisk(place, path) {
  const script = 'import json, sys, tomllib; print(json.dumps(tomllib.load(sys.stdin.buffer)))'
  return JSON.parse(execFileSync('python3', ['-c', script], { input: onDisk(place, path) }))
}

test('it prints what --write would write, and a second --write changes nothing', () => {
  for (const client of ['claude', 'codex', 'cursor']) {
    const printed = init({}, client)
    assert.deepEqual(filesUnder(printed.project), [])
    const written = init({}, client, '--write')
    assert.notDeepEqual(filesUnder(written.project), [])
    for (const file of filesUnder(written.project)) {
      assert.ok(printed.stdout.includes(`In ${file}:\n\n${onDisk(written, file)}`), file)
    }
    assert.doesNotMatch(written.stdout, /not on your PATH/)

    const before = digestOf([written.project])
    assert.doesNotMatch(init(written.project, client, '--write').stdout, /Added/)
    assert.equal(digestOf([written.project]), before)
  }
})

test("Claude Code's files keep their servers, hooks, line ends, links and permissions", () => {
  const own = { matcher: 'Bash', hooks: [{ type: 'command', command: 'guard-mine' }] }
  const settings = { env: { CITY: 'Köln' }, hooks: { PreToolUse: [own] } }
  const project = makeProject({
    'shared.json': { mcpServers: { other: { command: 'other', env: { KEY: 'k' } } } },
    [SETTINGS]: `\uFEFF${JSON.stringify(settings, null, 4).replaceAll('\n', '\r\n')}`,
  })
  symlinkSync('shared.json', join(project, '.mcp.json'))
  chmodSync(join(project, 'shared.json'), 0o600)
  const ran = init(project, 'claude', '--write')

  assert.deepEqual(Object.keys(jsonOnDisk(ran, 'shared.json').mcpServers), ['other', 'odoo-sdd'])
  assert.ok(lstatSync(join(project, '.mcp.json')).isSymbolicLink())
  assert.equal(statSync(join(project, 'shared.json')).mode & 0o777, 0o600)
  assert.doesNotMatch(onDisk(ran, SETTINGS), /[^\r]\n/)
  const { env, hooks } = jsonOnDisk(ran, SETTINGS)
  const [kept, added] = hooks.PreToolUse
  assert.deepEqual([env, kept], [settings.env, own])
  assert.equal(added.hooks[0].command, 'odoo-sdd guard')
  for (const tool of ['Write', 'Read', 'Bash', 'mcp__odoo-sdd__sdd_phase']) {
    assert.match(tool, new RegExp(`^(${added.matcher})$`))
  }
})

test("Codex's file keeps its comments and servers, however they are written", () => {
  for (const servers of [
    '[mcp_servers.other]\ncommand = "other"',
    'mcp_servers = { other = { command = "other" } }',
    'mcp_servers.other.command = "other"',
  ]) {
    const ran = init(
      { '.codex/config.toml': `# Ours\nmodel = "m" # cheap\n${servers}` },
      'codex',
      '--write',
    )
    assert.match(onDisk(ran, '.codex/config.toml'), /^# Ours\nmodel = "m" # cheap\n/)
    const { model, mcp_servers } = tomlOnDisk(ran, '.codex/config.toml')
    assert.deepEqual([model, mcp_servers.other.command], ['m', 'other'])
    assert.deepEqual(mcp_servers['odoo-sdd'].args, ['mcp', '--text-only'])
  }
})

test('an entry that the person has changed stays', () => {
  const mcpServers = {
    'odoo-sdd': { command: '/opt/odoo-sdd', args: ['mcp', '--ask', 'terminal'] },
  }
  const ran = init({ '.cursor/mcp.json': { mcpServers } }, 'cursor', '--write')
  assert.deepEqual(jsonOnDisk(ran, '.cursor/mcp.json'), { mcpServers })
})

test('a file that it cannot read is named, and no file is changed', () => {
  for (const broken of ['{ // mine\n}', '[]', '{"hooks": []}', '{"hooks": {"PreToolUse": {}}}']) {
    const ran = init({ [SETTINGS]: broken }, 'claude', '--write')
    assert.equal(ran.status, 2)
    assert.match(ran.stderr, /Nothing was changed.*\.claude\/settings\.json.*by hand/)
    assert.deepEqual(filesUnder(ran.project), [SETTINGS])
    assert.equal(onDisk(ran, SETTINGS), broken)
  }
})
