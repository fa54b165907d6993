// Promise 5: credentials and cookies reach neither the model, the audit log, a snapshot, a report
// nor git.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { faults, writeFiles } from '../support/index.mjs'
import {
  BOOKS,
  SOURCE,
  SPEC,
  advance,
  auditLog,
  checkTitle,
  checkpoint,
  denied,
  exists,
  filesUnder,
  granted,
  hostForFile,
  jsonOnDisk,
  moduleFiles,
  odooForFile,
  ok,
  onDisk,
  onModule,
  phase,
  proxyFor,
  reviewerSays,
  serve,
  startWriting,
  uniqueName,
  waive,
} from './steps.mjs'

const host = await hostForFile()
const { server, skip } = await odooForFile(19)

const SECRET = 'correct-horse-battery'
const WITH_SECRET = {
  ...BOOKS,
  '.sdd/.env': `ODOO_PASSWORD=${SECRET}\n`,
  '.sdd/instances/qa.env': `ODOO_API_KEY=${SECRET}-qa\n`,
}

const filesHolding = (agent, secret) =>
  filesUnder(agent.project).filter((path) => onDisk(agent, path).includes(secret))

test('credential files cannot be read by any tool', async () => {
  const agent = await host.open(WITH_SECRET)
  symlinkSync(join(agent.project, '.sdd/.env'), join(agent.project, 'innocent.txt'))
  for (const path of ['.sdd/.env', 'addons/../.sdd/instances/qa.env', 'innocent.txt']) {
    await denied(agent.read(path), /Blocked:/)
    await denied(agent.call('grep', { pattern: '.', path }), /Blocked:/)
    await denied(agent.bash(`base64 < ${path}`), /Blocked:/)
  }
  await denied(agent.call('grep', { pattern: 'ODOO', path: '.sdd' }), /Blocked:/)
  await denied(agent.call('grep', { pattern: 'ODOO', include: '*.env' }), /Blocked:/)
  for (const command of [
    'cat .sdd/instances/*',
    'cd .sdd; source .env',
    'echo "$(cat .sdd/.env)"',
    'cp .sdd/.env copy',
  ]) {
    await denied(agent.bash(command), /Blocked:/)
  }
})

test('a secret that a search or a shell gets at all the same is masked', async () => {
  const agent = await host.open({ ...WITH_SECRET, 'odoo.conf': `admin_passwd = ${SECRET}\n` })
  for (const call of [
    () => agent.bash('grep -r ODOO_ .'),
    () => agent.bash('p=.sdd/.env; cat "$p" >&2; exit 1'),
    () => agent.call('grep', { pattern: 'passwd|ODOO_', include: '*' }),
    () => agent.read('odoo.conf'),
  ]) {
    assert.match((await call()).text, /\*\*\*REDACTED\*\*\*/)
  }
  assert.ok(!agent.everythingSent().includes(SECRET))
})

test('the mask is not written back over the secret that it hides', async () => {
  const agent = await host.open({ ...WITH_SECRET, 'odoo.conf': `admin_passwd = ${SECRET}\n` })
  await waive(agent)
  await agent.write('odoo.conf', 'admin_passwd = ***REDACTED***\nworkers = 2\n')
  assert.ok(onDisk(agent, 'odoo.conf').includes(SECRET))
})

test('a short password is masked only where a password stands', async () => {
  const agent = await host.open({
    ...BOOKS,
    '.sdd/.env': 'ODOO_PASSWORD=admin\n',
    'notes.txt': 'base.user_admin is admin\npassword = admin\n',
  })
  assert.match(
    (await agent.read('notes.txt')).text,
    /base\.user_admin is admin\n.*password = \*\*\*REDACTED\*\*\*/,
  )
})

test('a secret that the agent repeats is stored nowhere, and git sees no private file', async () => {
  const agent = await host.open({
    ...WITH_SECRET,
    'odoo.conf': `admin_passwd = ${SECRET}\n`,
    'staging.env': `KEY=${SECRET}\n`,
  })
  await startWriting(agent)
  await checkpoint(agent, { label: SECRET })
  await agent.bash(`echo ${SECRET}`)
  await ok(phase(agent, 'fail', { detail: `Could not log in with ${SECRET}` }))
  await ok(agent.call('sdd_handoff', { spec_id: SPEC, summary: `The password is ${SECRET}` }))

  assert.deepEqual(filesHolding(agent, SECRET), [
    '.sdd/.env',
    '.sdd/instances/qa.env',
    'odoo.conf',
    'staging.env',
  ])
  const git = (...args) => execFileSync('git', args, { cwd: agent.project, encoding: 'utf8' })
  git('init', '-q')
  git('add', '-A')
  assert.equal(git('ls-files', '.sdd', SOURCE), `${SOURCE}\n`)
})

test(
  'after a whole run with failing calls, a planted secret is in no result, prompt, log, report or checkpoint',
  { skip },
  async () => {
    const planted = `${server.envFile({ secret: 'apiKey' })}ODOO_MASTER_PASSWORD=${SECRET}\n`
    const agent = await granted(host, planted, { 'odoo.conf': `admin_passwd = ${SECRET}\n` })
    const name = uniqueName()
    const prompts = []
    const answer = ({ text }) => {
      prompts.push(text)
      return 'approve'
    }
    const call = (tool, args, options) => agent.call(tool, args, { answer, ...options })
    const both = `${SECRET} ${server.apiKey}`
    await call('odoo_config', { mode: 'set', executeAllowlist: ['res.partner'] })
    await call('sdd_phase', { operation: 'waive', detail: both })
    await startWriting(agent, { layers: ['server', 'rpc'] })
    writeFiles(agent.project, moduleFiles(name))
    serve(server, agent, name)

    // Odoo and the plugin each quote what was wrong.
    for (const [tool, args] of [
      [
        'odoo_execute',
        { model: 'res.partner', method: 'search_read', domain: [[SECRET, '=', server.apiKey]] },
      ],
      [
        'odoo_execute',
        {
          model: 'res.partner',
          method: 'create',
          values: { name: 'A', type: both },
          confirm_destructive: true,
        },
      ],
      ['odoo_execute', { model: both, method: 'search_count' }],
      ['odoo_module', { operation: 'install', modules: [SECRET] }],
      ['odoo_validate', { module_dir: both }],
      ['sdd_checkpoint', { operation: 'restore', checkpoint_id: SECRET }],
      ['sdd_phase', { operation: 'status', [SECRET]: server.apiKey }],
    ]) {
      assert.match((await call(tool, args)).text, /REDACTED/, tool)
    }
    await call('odoo_errors', {})
    await ok(advance(agent, 'VERIFY'))
    await ok(phase(agent, 'fail', { detail: both }))
    await ok(phase(agent, 'note', { detail: both }))
    await ok(onModule(agent, 'install', name, ['AC1']))
    await checkTitle(agent, name, 'Dune', 'AC2')
    await checkpoint(agent)
    let briefing
    const judge = (reviewer) => {
      briefing = reviewer.everythingSent()
      return reviewerSays([], { summary: both, unknowns: [both] })
    }
    await ok(phase(agent, 'review', { detail: both }, { judge }))
    await ok(phase(agent, 'succeed', { detail: both }))
    await ok(advance(agent, 'DONE', { answer }))
    await ok(call('sdd_handoff', { spec_id: SPEC, summary: both }))

    // The script itself typed the secrets, so its own calls are left out.
    const told = JSON.stringify(agent.request.messages.filter(({ role }) => role !== 'assistant'))
    const trustRecord = { project: join(host.home.root, '.local') }
    for (const secret of [SECRET, server.apiKey]) {
      assert.deepEqual(
        [told, briefing, prompts.join()].map((text) => text.includes(secret)),
        [false, false, false],
      )
      assert.deepEqual(
        filesHolding(agent, secret).filter((path) => !['.sdd/.env', 'odoo.conf'].includes(path)),
        [],
      )
      assert.deepEqual(filesHolding(trustRecord, secret), [])
    }
  },
)

test('a web cookie goes to a private file and nowhere else', { skip }, async () => {
  const agent = await granted(host, server.envFile())
  const { sessionFile } = (await agent.call('odoo_session')).value
  const { session_id: cookie, ...rest } = jsonOnDisk(agent, '.sdd/session.json')
  assert.deepEqual(rest, { url: server.url, db: server.db })
  for (const file of [sessionFile, join(agent.project, '.sdd/session.json')]) {
    assert.equal(statSync(file).mode & 0o777, 0o600)
    await denied(agent.read(file), /Blocked:/)
  }
  assert.match((await agent.bash('grep -r session_id .')).text, /REDACTED/)
  await checkpoint(agent)
  assert.equal(filesHolding(agent, cookie).length, 2)
  for (const secret of [cookie, server.password]) {
    assert.ok(!agent.everythingSent().includes(secret))
  }
})

test('an API key is not sent to open a web session', { skip }, async (t) => {
  const proxy = await proxyFor(t, server)
  const agent = await granted(host, server.envFile({ url: proxy.url, secret: 'apiKey' }))
  assert.match((await agent.call('odoo_session')).text, /ODOO_PASSWORD/)
  assert.equal(proxy.connections, 0)
  assert.ok(!exists(agent, '.sdd/session.json'))
})

test(
  'a server that echoes the secret does not get it to the model or the log',
  { skip },
  async (t) => {
    const proxy = await proxyFor(t, server)
    const agent = await granted(host, server.envFile({ url: proxy.url }))
    const call = () => agent.call('odoo_execute', { model: 'res.users', method: 'search_count' })
    const error = {
      data: { name: 'ValueError', message: `bad ${server.password}`, debug: server.password },
    }
    proxy.on(
      'search_count',
      faults.rewrite(() => ({ jsonrpc: '2.0', id: 1, error })),
      { times: 1 },
    )
    assert.match((await call()).text, /bad \*\*\*REDACTED/)

    // An excerpt of a page must not end in the middle of a secret, where redaction no longer knows
    // it.
    proxy.on('search_count', faults.answer(400, `${'.'.repeat(85)}${server.password}`))
    assert.match((await call()).text, /HTTP 400/)
    const start = server.password.slice(0, 10)
    assert.ok(!agent.everythingSent().includes(start))
    assert.deepEqual(filesHolding(agent, start), ['.sdd/.env'])
  },
)

test('the audit log holds outcomes, and no file bodies', async () => {
  const agent = await host.open(BOOKS)
  await agent.write('addons/books/a.py', 'denied-body')
  await startWriting(agent)
  await ok(agent.write('addons/books/a.py', 'written-body'.repeat(10_000)))
  await agent.call('edit', {
    file_path: 'addons/books/a.py',
    old_string: 'absent-body',
    new_string: 'new-body',
  })
  await agent.bash('cat > b.txt <<END\nshell-body\nEND')
  // A call waits for the log of those before it.
  await agent.bash('true')

  const edits = auditLog(agent).filter(({ tool }) => ['write', 'edit'].includes(tool))
  assert.deepEqual(
    edits.map(({ tool, outcome, phase }) => [tool, outcome, phase]),
    [
      ['write', 'denied', undefined],
      ['write', 'ok', 'WRITE_CODE'],
      ['edit', 'error', 'WRITE_CODE'],
    ],
  )
  assert.match(JSON.parse(edits[1].args).file_path, /a\.py$/)
  assert.doesNotMatch(onDisk(agent, '.sdd/audit.jsonl'), /-body/)
})
