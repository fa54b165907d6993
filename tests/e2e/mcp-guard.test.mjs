// The client's own tools: guarded by the hook, or else found out at the gate.
import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { makeProject, writeFiles } from '../support/index.mjs'
import { McpChat } from '../support/mcp.mjs'
import { newPerson, openChat, startBug, until } from './mcp.mjs'
import {
  APPROVE,
  BOOKS,
  NEEDS_SPEC,
  SOURCE,
  SPEC,
  advance,
  auditLog,
  documents,
  draftSpec,
  exists,
  filesUnder,
  onDisk,
  moduleFiles,
  ok,
  phase,
  phaseOnDisk,
  pythonOf,
  reviewerSays,
  startWriting,
  waive,
} from './steps.mjs'

const SECRET = 'correct-horse-battery'
const ENV_FILE = `ODOO_URL=http://127.0.0.1:1\nODOO_DB=d\nODOO_USERNAME=u\nODOO_PASSWORD=${SECRET}\n`
const hooked = (t, more) =>
  openChat(t, { session: 'first', files: { '.sdd/.env': ENV_FILE }, ...more })

describe('the hook', () => {
  test('denies each kind of edit before the approval, and none after it', async (t) => {
    const agent = await hooked(t)
    const file_path = join(agent.project, SOURCE)
    const edits = [
      ['Write', { file_path, content: '' }],
      ['Edit', { file_path, old_string: 'Book', new_string: 'Volume' }],
      ['MultiEdit', { file_path, edits: [] }],
      ['NotebookEdit', { notebook_path: `${file_path}.ipynb`, new_source: '' }],
      ['apply_patch', { command: `*** Begin Patch\n*** Delete File: ${SOURCE}\n*** End Patch` }],
      ['mcp__files__write_file', { path: file_path }],
    ]
    await startBug(agent)
    for (const edit of edits) assert.match(agent.denial(...edit), NEEDS_SPEC, edit[0])
    const denied = auditLog(agent).filter(({ source }) => source === 'policy')
    assert.deepEqual(
      denied.map(({ tool }) => tool),
      edits.map(([tool]) => tool),
    )

    await ok(startBug(agent, APPROVE))
    for (const edit of edits) assert.equal(agent.denial(...edit), undefined, edit[0])
    assert.match(
      (await agent.edit(`specs/${SPEC}/spec.md`, 'costs 2', 'costs 3')).text,
      /is approved/,
    )
  })

  test("keeps the agent from the credentials, and from the person's commands", async (t) => {
    const agent = await hooked(t)
    const inAddons = { cwd: join(agent.project, 'addons') }
    for (const call of [
      ['Read', { file_path: join(agent.project, '.sdd/.env') }],
      ['Grep', { pattern: 'PASS', glob: '.env' }],
      ['Bash', { command: 'cat ../.sdd/.env' }, inAddons],
      ['Monitor', { command: 'tail -f .sdd/.env' }],
      ['PowerShell', { command: 'Get-Content .sdd\\.env' }],
      ['Bash', { command: 'rm -rf .sdd' }],
      ['Bash', { command: 'yes | script -qc "odoo-sdd approve" /dev/null' }],
      ['Bash', { command: 'npx odoo-sdd mcp < answers' }],
    ]) {
      assert.match(agent.denial(...call) ?? '', /^Blocked:/, JSON.stringify(call))
    }
    for (const call of [
      ['Read', { file_path: join(agent.project, SOURCE) }],
      ['Glob', { pattern: 'addons/books/**/*.py' }],
      ['Bash', { command: 'odoo-sdd check addons && odoo-sdd status' }],
      ['Bash', { command: 'git commit -m "Explain odoo-sdd approve"' }],
    ]) {
      assert.deepEqual(
        agent.person.hook(agent.project, { tool_name: call[0], tool_input: call[1] }),
        {},
      )
    }
  })

  test("masks a secret in the result of the client's own tool", () => {
    const project = makeProject({ '.sdd/.env': ENV_FILE })
    const after = (stdout) =>
      newPerson().hook(project, {
        hook_event_name: 'PostToolUse',
        tool_name: 'Bash',
        tool_input: { command: 'cat odoo.conf' },
        tool_response: { stdout, interrupted: false },
      })
    assert.deepEqual(after(`db_password = ${SECRET}`).hookSpecificOutput.updatedToolOutput, {
      stdout: 'db_password = ***REDACTED***',
      interrupted: false,
    })
    assert.deepEqual(after('db_name = d'), {})
  })

  test('tells the server whose a call is, so a waiver ends with its conversation', async (t) => {
    const agent = await hooked(t)
    await waive(agent)
    await ok(agent.write(SOURCE, ''))
    agent.session = 'after-clear'
    assert.match((await agent.write(SOURCE, '')).text, NEEDS_SPEC)

    const ofSubagent = await startBug(agent, { ...APPROVE, hookInput: { agent_id: 'helper' } })
    assert.deepEqual(ofSubagent.prompts, [])
    assert.match(ofSubagent.text, /subagent/)
  })

  test('blocks a call whose input it cannot read, and leaves other projects alone', () => {
    const person = newPerson()
    const project = makeProject(BOOKS)
    for (const input of ['', '[]', '{"hook_event_name":"PreToolUse","tool_name":"Write"}']) {
      const { status, stderr } = person.run(project, ['guard'], { input })
      assert.equal(status, 2, input)
      assert.match(stderr, /cannot read the hook's input/)
    }
    const other = makeProject({ 'main.go': '' })
    assert.equal(person.denial(other, 'Write', { file_path: join(other, 'main.go') }), undefined)
  })
})

describe('with no hook, an edit before the approval', () => {
  const EARLY = /changed before you approved this spec/
  const MINE = 'addons/garden/models.py'
  const EDITED = pythonOf('books', '\n    def fine(self):\n        return self.sudo().id\n')

  /** The agent has made no call yet, and the server has copied the modules by itself. */
  async function unhooked(t, files) {
    const agent = await openChat(t, { files, capabilities: { elicitation: {}, sampling: {} } })
    const hasCopy = (path) => path.endsWith('/listing')
    await until(() => filesUnder(agent.person.home).some(hasCopy))
    assert.ok(!exists(agent, '.sdd'))
    return agent
  }

  async function reviewersBrief(agent) {
    let brief
    const judge = (prompt) => {
      brief = prompt
      return reviewerSays()
    }
    await ok(phase(agent, 'review', {}, { judge }))
    return brief
  }

  test('is the first warning at the gate, until it is taken back', async (t) => {
    const agent = await unhooked(t)
    writeFiles(agent.project, { [SOURCE]: EDITED, 'customers.csv': 'Name\n', [`${SOURCE}~`]: '' })
    rmSync(join(agent.project, 'addons/books/data.xml'))
    const [, , risk] = (await startBug(agent)).prompts[0].text.split('\n')
    assert.match(
      risk,
      /^⚠ 2 files were changed before.*: addons\/books\/data\.xml, addons\/books\/models\.py\. /,
    )

    writeFiles(agent.project, BOOKS)
    assert.doesNotMatch((await startBug(agent)).prompts[0].text, EARLY)
  })

  test('still shows after a restart of the server', async (t) => {
    const agent = await unhooked(t)
    await draftSpec(agent)
    await ok(advance(agent, 'ARCHITECTURE', APPROVE))
    writeFiles(agent.project, { [SOURCE]: EDITED })
    await agent.close()
    rmSync(join(agent.project, '.sdd/active.json'))
    const next = await McpChat.open(t, agent.person, agent.project)
    assert.match((await advance(next, 'WRITE_CODE')).prompts[0].text, EARLY)
  })

  test('still shows while one server takes over from another', async (t) => {
    const agent = await unhooked(t)
    writeFiles(agent.project, { [SOURCE]: EDITED })
    const second = await McpChat.open(t, agent.person, agent.project)
    await ok(second.call('odoo_config', { mode: 'read' }))
    await agent.close()
    const third = await McpChat.open(t, agent.person, agent.project)
    assert.match((await startBug(third)).prompts[0].text, EARLY)
  })

  test('is told from a change of branch, which a restart ends', async (t) => {
    const agent = await unhooked(t, { '.git/HEAD': 'ref: refs/heads/17.0\n' })
    writeFiles(agent.project, { [SOURCE]: EDITED, '.git/HEAD': 'ref: refs/heads/18.0\n' })
    assert.match((await startBug(agent)).prompts[0].text, /from the git branch "17.0" to "18.0"/)
    await agent.close()
    const next = await McpChat.open(t, agent.person, agent.project)
    assert.doesNotMatch((await startBug(next)).prompts[0].text, EARLY)
  })

  test('cannot be found with a damaged copy, and the gate says so', async (t) => {
    const agent = await unhooked(t)
    const { home } = agent.person
    rmSync(
      join(
        home,
        filesUnder(home).find((path) => path.endsWith('.pack')),
      ),
    )
    const { prompts } = await ok(startBug(agent, APPROVE))
    assert.match(prompts[0].text, /⚠ The plugin cannot tell whether modules were changed/)
  })

  test('counts in a project that is itself the module', async (t) => {
    const agent = await unhooked(t, { '__manifest__.py': '{"name": "Root"}', 'root.py': '' })
    writeFiles(agent.project, { 'root.py': 'is_early = True\n' })
    await startWriting(agent)
    await ok(advance(agent, 'VERIFY'))
    assert.match(await reviewersBrief(agent), /\+is_early = True/)
  })

  test('is taken back by a rollback, once the person agrees', async (t) => {
    const agent = await unhooked(t, moduleFiles('garden'))
    writeFiles(agent.project, { [SOURCE]: EDITED, [MINE]: '# Mine.\n' })
    await ok(startBug(agent, APPROVE))
    agent.session = 'with-hook'
    await ok(agent.write('addons/books/data.xml', '<odoo/>'))
    assert.match((await phase(agent, 'rollback')).prompts[0].text, /models\.py/)
    assert.equal(onDisk(agent, SOURCE), EDITED)
    await ok(phase(agent, 'rollback', {}, APPROVE))
    assert.equal(onDisk(agent, SOURCE), BOOKS[SOURCE])
    assert.equal(onDisk(agent, MINE), '# Mine.\n')
  })

  test("is reviewed as part of the spec's work, unless its module is unrelated", async (t) => {
    const agent = await unhooked(t, moduleFiles('garden'))
    const settings = { mode: 'set', documentationPolicy: 'optional', evidencePolicy: 'declared' }
    await ok(agent.call('odoo_config', settings, APPROVE))
    await draftSpec(agent)
    await ok(advance(agent, 'ARCHITECTURE', APPROVE))
    writeFiles(agent.project, { [MINE]: '# Mine.\n' })
    // This edit is made while the question waits, so the question cannot name it.
    const answer = () => {
      writeFiles(agent.project, { [SOURCE]: EDITED })
      rmSync(join(agent.project, 'addons/books/data.xml'))
      return 'approve'
    }
    await ok(advance(agent, 'WRITE_CODE', { answer }))

    const plan = `specs/${SPEC}/test-plan.md`
    writeFiles(agent.project, { [plan]: documents(['manual'])[plan].replace('pending', 'pass') })
    await ok(advance(agent, 'VERIFY'))
    const brief = await reviewersBrief(agent)
    assert.match(brief, /can open no file[^]*\+ +return self\.sudo\(\)\.id/)
    assert.match(brief, /^- +<field name="name">Dune/m)
    assert.doesNotMatch(brief, /# Mine|\+class Book/)

    await ok(phase(agent, 'succeed'))
    const closing = (await ok(advance(agent, 'DONE', APPROVE))).prompts[0].text
    assert.match(closing, /were not checked or reviewed: garden\./)
    assert.match(closing, /The reviewer could open no file/)
    assert.equal(phaseOnDisk(agent), 'DONE')

    writeFiles(agent.project, { 'addons/books/data.xml': '<odoo/>' })
    const next = await startBug(agent, {}, { spec_id: 'next' })
    assert.match(
      next.prompts[0].text,
      /2 files were changed.*: addons\/books\/data\.xml, addons\/garden\/models\.py\. /,
    )
  })
})
