// The person's commands, the doctor and the notes between specs, in the real host.
import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { makeProject, writeFiles } from '../support/index.mjs'
import {
  APPROVE,
  BOOKS,
  SPEC,
  advance,
  denied,
  draftSpec,
  exists,
  grant,
  hostForFile,
  hostForTest,
  jsonOnDisk,
  odooForFile,
  ok,
  onDisk,
  phase,
  proxyFor,
  reviewerSays,
  startWriting,
  writeReports,
} from './steps.mjs'

const host = await hostForFile()
const { server, skip } = await odooForFile(19)

const type = async (agent, line) => (await host.api.command(agent.id, line)).result

test('/odoo-sdd shows the spec and its next step, and /odoo-sdd-stop brakes until it is released', async () => {
  const agent = await host.open(BOOKS)
  assert.match((await type(agent, '/odoo-sdd')).text, /has no spec/)
  await draftSpec(agent)
  assert.match(
    (await type(agent, '/odoo-sdd')).text,
    /^Spec 001-books is in READ_SPEC[^]*phase: READ_SPEC[^]*Next: .*ARCHITECTURE/,
  )

  await type(agent, '/odoo-sdd-stop wrong database')
  assert.match(onDisk(agent, '.sdd/stop.md'), /wrong database/)
  await denied(phase(agent, 'status'), /stop\.md present/)
  assert.match((await type(agent, '/odoo-sdd')).text, /^STOPPED/)
  writeFiles(agent.project, { [`specs/${SPEC}/stop.md`]: '' })
  assert.match((await type(agent, '/odoo-sdd-doctor')).text, /PROBLEM Stop: \.sdd\/stop\.md/)
  await type(agent, '/odoo-sdd-stop Release, please')
  assert.equal(exists(agent, `specs/${SPEC}/stop.md`), false)
  await ok(phase(agent, 'status'))
  assert.deepEqual(await type(agent, '/odoo-sdd-stop release'), {
    kind: 'error',
    text: 'Nothing is stopped here.',
  })
})

test(
  'the doctor names the first thing in the way, and asks Odoo only under a grant',
  { skip },
  async (t) => {
    const agent = await host.open()
    const proxy = await proxyFor(t, server)
    const doctor = async () => (await type(agent, '/odoo-sdd-doctor')).text
    assert.match(
      await doctor(),
      /^NOT READY: Credentials\.\nOK Binary[^]*OK Host[^]*OK Approvals[^]*PROBLEM Credentials[^]*LIMITED Odoo source.*Community source folder/,
    )
    assert.equal(exists(agent, '.sdd'), false)
    writeFiles(agent.project, { '.sdd/.env': server.envFile({ url: proxy.url }) })
    assert.match(await doctor(), /PROBLEM Grant.*Tell the agent to connect to Odoo/)
    assert.match(
      (await agent.call('odoo_setup', { mode: 'doctor' })).text,
      /PROBLEM Grant.*mode=authorize/,
    )
    assert.deepEqual(proxy.requests, [])
    await grant(agent)
    const { value, text } = await agent.call('odoo_setup', { mode: 'doctor' })
    assert.equal(value.status, 'ready')
    assert.match(text, /READY\.\n[^]*OK Server: Odoo 19[^]*LIMITED Companion/)
    assert.match(text, /odoo_module installs it only under an approved spec or a waiver/)
    const remedy = /LIMITED Companion: .*Copy the folder (.+?) into .*Update Apps List/
    const answer = await doctor()
    assert.match(answer, remedy)
    assert.ok(existsSync(join(remedy.exec(answer)[1], '__manifest__.py')), answer)
    await proxy.stop()
    const last = await doctor()
    assert.match(last, /PROBLEM Server: .*Check that Odoo is running/)
    assert.ok(!last.includes(server.password))
  },
)

test("at the host's limit of jobs, the doctor says that it could not try one, and blames nobody", async () => {
  const agent = await host.open()
  const start = () =>
    agent.call('bash', { command: 'sleep 60', description: 'Wait', run_in_background: true })
  for (let started = 0; started < 10; started += 1) await ok(start())
  const { text } = await type(agent, '/odoo-sdd-doctor')
  assert.match(
    text,
    /LIMITED Host: DSH's jobs service could not be tried now \(background job limit reached/,
  )
  assert.doesNotMatch(text, /does not work/)
})

test('under full access the doctor says that approvals come as questions', async (t) => {
  const other = await hostForTest(t, { permissionMode: 'danger-full-access' })
  const agent = await other.conversation(makeProject())
  assert.match(
    (await agent.call('odoo_setup', { mode: 'doctor' })).text,
    /Approvals: .*come as questions/,
  )
})

test('without subagents, goals, commands and the web, a run works and the doctor names what is missing', async (t) => {
  const services = [
    'subagent',
    'subagent-spawn-in-process',
    'subagent-fork-in-process',
    'goal',
    'goal-round-driver',
    'commands',
  ]
  const users = [
    'command-feedback',
    'command-compact',
    'workflow-ptc',
    'tool-workflow',
    'command-goal',
    'tool-goal',
    'tool-subagent',
    'tool-subagent-fork',
    'tool-subagent-control',
    'tool-subagent-list-agents',
  ]
  const patch = [...services, ...users].map((id) => ({ id, disabled: true }))
  const bare = await hostForTest(t, {
    profile: 'headless',
    patch,
    config: { autonomy: 'autonomous' },
  })
  const agent = await bare.conversation(makeProject(BOOKS))
  const { text } = await agent.call('odoo_setup', { mode: 'doctor' })
  for (const service of ['subagents', 'goals', 'commands', 'connection']) {
    assert.match(text, new RegExp(`LIMITED Host: DSH has no ${service} service`))
  }

  const prompts = await startWriting(agent)
  assert.deepEqual(
    prompts.map((prompt) => prompt.text.startsWith('⚠ No proxy could answer for you')),
    [true, true],
  )
  await ok(advance(agent, 'VERIFY'))
  assert.match(
    (await phase(agent, 'review', {}, { judge: () => reviewerSays() })).text,
    /No review was made: the host has no subagent service/,
  )
  await ok(phase(agent, 'succeed'))
  await writeReports(agent)
  assert.match(
    (await ok(advance(agent, 'DONE', APPROVE))).prompts[0].text,
    /which the agent wrote[^]*No independent review was made/,
  )
})

test('the model is reminded of its spec in an Odoo project, and of nothing elsewhere', async () => {
  function reminder(agent) {
    const messages = agent.request.messages.filter(({ role }) => role === 'user')
    const reminders = JSON.stringify(messages).match(/Odoo SDD, [^"]*/g)
    return reminders?.at(-1)
  }
  assert.equal(reminder(await host.open({ 'index.js': '' })), undefined)
  // Braces in a user's text must not reach the host's template reader.
  const agent = await host.open({
    ...BOOKS,
    '.sdd/.env':
      'ODOO_URL=http://127.0.0.1:1\nODOO_DB={{x.y}}\nODOO_USERNAME=admin\nODOO_PASSWORD=a-long-secret\n',
  })
  assert.match(reminder(agent), /No spec.*odoo-sdd-workflow.*127\.0\.0\.1:1.*not granted/)
  await draftSpec(agent)
  assert.match(reminder(agent), /Spec 001-books \(create\) is in READ_SPEC\. Next.*ARCHITECTURE/)
})

test("the panel's channel serves the host's own sessions, to no other origin and not without the host's login", async () => {
  const agent = await host.open(BOOKS)
  await draftSpec(agent)
  const ask = (payload, headers) => host.api.post('odoo-sdd/panel', payload, headers)
  async function shown(payload) {
    const response = await ask(payload)
    const { result } = await response.json()
    return result.value
  }
  assert.equal((await shown({ sessionId: agent.id })).spec.phase, 'READ_SPEC')
  assert.equal(await shown({ sessionId: 'another', cwd: agent.project }), null)
  assert.equal(
    (await ask({ sessionId: agent.id }, { origin: 'http://elsewhere.invalid' })).status,
    403,
  )
  assert.equal((await ask({ sessionId: agent.id }, { cookie: '' })).status, 401)
})

test("a note is the agent's, and a later spec is shown those on its subject", async () => {
  const agent = await host.open(BOOKS)
  const first = { spec_id: '001-invoice-terms' }
  const second = { spec_id: '002-remind-invoices' }
  await ok(phase(agent, 'init', first))
  await ok(
    phase(agent, 'note', {
      ...first,
      kind: 'discarded',
      detail: 'A cron for reminders: it ran twice.',
    }),
  )
  assert.equal((await phase(agent, 'note', { ...first, detail: ' ' })).value.ok, false)
  await ok(phase(agent, 'init', { spec_id: '003-stock' }))
  await ok(phase(agent, 'note', { spec_id: '003-stock', detail: 'Lots stay optional.' }))
  const [{ kind, summary, decidedBy }] = jsonOnDisk(agent, 'specs/001-invoice-terms/kb.json')
  assert.deepEqual(
    [kind, summary, decidedBy],
    ['discarded', 'A cron for reminders: it ran twice.', undefined],
  )

  const { text } = await ok(phase(agent, 'init', second))
  assert.match(text, /001-invoice-terms, discarded: "A cron for reminders/)
  assert.doesNotMatch(text, /Lots stay/)
  assert.match(
    (await ok(agent.call('sdd_phase', { operation: 'status' }))).text,
    /3 specs in this project\.\n- 001-invoice-terms: CLARIFY/,
  )
})
