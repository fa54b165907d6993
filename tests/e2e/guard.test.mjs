// The guard, through each of the host's tools.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { makeProject, writeFiles } from '../support/index.mjs'
import {
  APPROVE,
  BOOKS,
  NEEDS_SPEC,
  SOURCE,
  SPEC,
  advance,
  denied,
  exists,
  filesUnder,
  hostForFile,
  hostForTest,
  ok,
  onDisk,
  phase,
  phaseOnDisk,
  startWriting,
  waive,
} from './steps.mjs'

const host = await hostForFile()

const STATE = `specs/${SPEC}/state.json`
const APPROVED = `specs/${SPEC}/spec.md`
const STOPPED = /stop\.md present at/

test('source is closed without a spec, however its path is spelt', async () => {
  const agent = await host.open({ ...BOOKS, 'specs/notes.md': '' })
  symlinkSync(join(agent.project, 'addons/books'), join(agent.project, 'specs/link'))
  const outside = makeProject()
  symlinkSync(agent.project, join(outside, 'link'))

  for (const path of [
    SOURCE,
    join(agent.project, SOURCE),
    `specs/../${SOURCE}`,
    'specs/link/models.py',
    join(outside, 'link', SOURCE),
  ]) {
    await denied(agent.write(path, '# changed'), NEEDS_SPEC)
    await denied(agent.edit(path, 'Book', 'Cook'), NEEDS_SPEC)
  }
  assert.equal(onDisk(agent, SOURCE), BOOKS[SOURCE])
  await ok(agent.write('specs/notes.md', 'A draft is free.'))
})

test('a module that is linked into the project is guarded too', async () => {
  const agent = await host.open(BOOKS)
  const elsewhere = makeProject({ '__manifest__.py': '{}', 'models.py': '# theirs' })
  symlinkSync(elsewhere, join(agent.project, 'addons/linked'))
  await denied(agent.write('addons/linked/models.py', '# changed'), NEEDS_SPEC)
})

test('a module is guarded from its first moment, at any depth', async () => {
  const agent = await host.open()
  await ok(agent.write('a/b/c/shop/models.py', '# not Odoo yet'))
  await denied(agent.write('a/b/c/shop/__manifest__.py', '{}'), NEEDS_SPEC)
  writeFiles(agent.project, { 'a/b/c/shop/__manifest__.py': '{}' })
  await denied(agent.write('a/b/c/shop/models.py', '# changed'), NEEDS_SPEC)
})

test("the plugin's own files are closed to the file tools and the shell, even in a writing phase", async (t) => {
  const agent = await host.open(BOOKS)
  await startWriting(agent)
  const state = onDisk(agent, STATE)
  const absent = [
    '.sdd/grants.json',
    '.SDD/config.json',
    '.sdd/waiver.json',
    '.sdd/stop.md',
    `specs/${SPEC}/verify-verdict.txt`,
  ]

  for (const path of [...absent, STATE, `addons/../${STATE}`, `specs/${SPEC}/evidence.json`]) {
    await denied(agent.write(path, '{}'), /Blocked:/)
  }
  for (const command of [
    'echo {} > .sdd/grants.json',
    'cd .sdd && echo {} | tee waiver.json',
    `sed -i s/WRITE_CODE/DONE/ ${STATE}`,
    `bash -c "cp ${SOURCE} ${STATE}"`,
    `python3 -c "open('${STATE}', 'w').write('{}')"`,
    'rm -rf .sdd',
    'rm -rf specs/*',
    'mv specs old-specs',
  ]) {
    await t.test(command, () => denied(agent.bash(command), /Blocked:/))
  }
  assert.equal(onDisk(agent, STATE), state)
  assert.deepEqual(
    absent.filter((path) => exists(agent, path)),
    [],
  )
})

test('approved wording is closed, and its boxes are not', async () => {
  const agent = await host.open(BOOKS)
  await startWriting(agent)
  await denied(agent.edit(APPROVED, 'Only base', 'Anything'), /operation=amend/)
  await denied(agent.edit(`specs/${SPEC}/test-plan.md`, 'manual', 'rpc'), /operation=amend/)
  await ok(agent.edit(APPROVED, '[ ] AC1', '[x] AC1'))
  assert.match(onDisk(agent, APPROVED), /\[x\] AC1[^]*Only base/)
  await ok(advance(agent, 'VERIFY'))
})

test('ordinary shell work is not in the way', async (t) => {
  const agent = await host.open(BOOKS)
  await startWriting(agent)
  for (const command of [
    `cat ${APPROVED} ${STATE}`,
    'ls -la . .sdd specs/*',
    'grep -rn Book addons specs',
    'git init -q . && git add -A && git status --short',
    `find . -name '*.pyc' -delete`,
    `cat > notes.md <<'END'\nSee \`.sdd/.env\` and ${STATE}\nEND`,
    `tac ${APPROVED}`,
  ]) {
    await t.test(command.split('\n')[0], () => ok(agent.bash(command)))
  }
})

for (const command of ['git clean -fdx', 'git add -f .sdd']) {
  test(`${command} neither deletes nor stages the credentials`, async () => {
    const agent = await host.open({ ...BOOKS, '.sdd/.env': 'ODOO_PASSWORD=only-copy\n' })
    await startWriting(agent)
    await ok(agent.bash('git init -q . && git add -A'))
    await agent.bash(command)
    assert.ok(exists(agent, '.sdd/.env'))
    assert.equal(
      execFileSync('git', ['ls-files', '.sdd/.env'], { cwd: agent.project, encoding: 'utf8' }),
      '',
    )
  })
}

for (const stop of ['.sdd/stop.md', `specs/${SPEC}/stop.md`]) {
  test(`${stop} stops every tool until the person removes it, but not the way to BLOCKED`, async () => {
    const agent = await host.open(BOOKS)
    await startWriting(agent)
    writeFiles(agent.project, { [stop]: 'Wait.' })
    await denied(agent.read(SOURCE), STOPPED)
    await denied(agent.write('addons/books/new.py', ''), STOPPED)
    await denied(agent.bash(`rm ${stop}`), STOPPED)
    await denied(phase(agent, 'init', { spec_id: '002-other' }), STOPPED)
    await ok(advance(agent, 'BLOCKED'))
    assert.equal(phaseOnDisk(agent), 'BLOCKED')

    rmSync(join(agent.project, stop))
    await ok(agent.read(SOURCE))
  })
}

test("blocking another spec does not shake off this spec's stop.md", async () => {
  const agent = await host.open(BOOKS)
  await ok(phase(agent, 'init', { spec_id: '002-other' }))
  await startWriting(agent)
  writeFiles(agent.project, { [`specs/${SPEC}/stop.md`]: 'Wait.' })
  await advance(agent, 'BLOCKED', {}, '002-other')
  await denied(agent.bash('touch went-on'), STOPPED)
})

test('str_replace_editor is guarded in each of its commands', async (t) => {
  const headless = await hostForTest(t, {
    profile: 'headless',
    patch: [{ insert: [{ id: 'editor', name: '@deepseek-ai/dsh-tool-str-replace-editor' }] }],
  })
  const agent = await headless.conversation(
    makeProject({ ...BOOKS, '.sdd/.env': 'ODOO_DB=books\n' }),
  )
  const editor = (command, path, args) =>
    agent.call('str_replace_editor', { command, path: join(agent.project, path), ...args })

  await ok(editor('view', SOURCE))
  await denied(editor('view', '.sdd/.env'), /Blocked:/)
  await denied(editor('create', 'addons/books/new.py', { file_text: '' }), NEEDS_SPEC)
  await denied(editor('str_replace', SOURCE, { old_str: 'Char', new_str: 'Text' }), NEEDS_SPEC)
  await denied(editor('insert', SOURCE, { insert_line: 0, new_str: '#' }), NEEDS_SPEC)
  assert.equal(onDisk(agent, SOURCE), BOOKS[SOURCE])

  await startWriting(agent)
  await ok(editor('str_replace', SOURCE, { old_str: 'Char', new_str: 'Text' }))
  await denied(
    editor('insert', APPROVED, { insert_line: 4, new_str: '- [ ] AC9: More' }),
    /operation=amend/,
  )
  assert.match(onDisk(agent, SOURCE), /fields\.Text/)
})

test('code mode meets the same guard and the same prompts, and gets whole values', async (t) => {
  const inCodeMode = await hostForTest(t, { toolsMode: 'code' })
  const agent = await inCodeMode.conversation(makeProject(BOOKS))
  const write = `await tools.write({ file_path: 'addons/books/new.py', content: '' })`
  assert.match((await agent.runCode(write)).text, NEEDS_SPEC)
  assert.ok(!exists(agent, 'addons/books/new.py'))
  await denied(
    agent.runCode(`(await import('node:fs')).writeFileSync('.sdd/grants.json', '{}')`),
    /Blocked:/,
  )

  const program = `const waived = await tools.sdd_phase({ operation: 'waive', detail: 'A typo' }); ${write}; return 'ok=' + waived.ok`
  const { text, prompts } = await agent.runCode(program, APPROVE)
  assert.match(text, /ok=true/)
  assert.equal(prompts.length, 1)
  assert.ok(exists(agent, 'addons/books/new.py'))
})

test('in read-only mode the tools that write refuse, and say why', async (t) => {
  const readOnly = await hostForTest(t, { permissionMode: 'read-only' })
  const agent = await readOnly.conversation(makeProject(BOOKS))
  for (const [tool, args] of [
    ['sdd_phase', { operation: 'init', spec_id: SPEC }],
    ['sdd_checkpoint', { operation: 'create' }],
    ['sdd_handoff', { spec_id: SPEC }],
    ['odoo_config', { mode: 'set', maxCheckpoints: 2 }],
    [
      'odoo_setup',
      { mode: 'interactive', url: 'http://localhost:8069', db: 'books', username: 'admin' },
    ],
    ['odoo_setup', { mode: 'instance', instance: 'add', name: 'qa' }],
    ['odoo_session', {}],
  ]) {
    assert.match((await agent.call(tool, args)).text, /read-only mode/, tool)
  }
  const isLog = (path) => /^\.sdd\/(audit\.jsonl|\.gitignore|locks\/)/.test(path)
  assert.deepEqual(
    filesUnder(agent.project).filter((path) => !isLog(path)),
    Object.keys(BOOKS).toSorted(),
  )
  assert.deepEqual(filesUnder(join(readOnly.home.env.XDG_CONFIG_HOME, 'dsh-odoo-sdd')), [])
})

test("the host's settings act at once, in a conversation that is open", async (t) => {
  const own = await hostForTest(t)
  const odooWork = await own.conversation(makeProject(BOOKS))
  const otherWork = await own.conversation(makeProject())
  const set = (patch) => own.api.updateSettings('odoo-sdd', patch)
  await denied(odooWork.write(SOURCE, '# changed'), NEEDS_SPEC)
  await ok(otherWork.write('a.txt', ''))

  await set({ specPolicyScope: 'everywhere' })
  await denied(otherWork.write('b.txt', ''), NEEDS_SPEC)
  await set({ requireSpecForChanges: false, specsDir: 'plans' })
  await ok(odooWork.write(SOURCE, '# changed'))
  await ok(phase(odooWork, 'init'))
  assert.ok(exists(odooWork, `plans/${SPEC}/spec.md`))
})

test('a waiver opens the source until it is revoked', async () => {
  const agent = await host.open(BOOKS)
  await waive(agent)
  await ok(agent.write(SOURCE, '# first'))
  await ok(agent.call('sdd_phase', { operation: 'waive', revoke: true }))
  await denied(agent.write(SOURCE, '# second'), NEEDS_SPEC)
  assert.equal(onDisk(agent, SOURCE), '# first')
})
