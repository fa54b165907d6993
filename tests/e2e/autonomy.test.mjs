// Autonomous runs in the real host: the proxy at the gates, the host's goal, and parking.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { makeProject, writeFiles } from '../support/index.mjs'
import {
  APPROVE,
  BOOKS,
  PROXY_APPROVES,
  REJECT,
  SPEC,
  advance,
  checkTitle,
  denied,
  draftSpec,
  hostForFile,
  hostForTest,
  jsonOnDisk,
  moduleFiles,
  odooForFile,
  ok,
  onDisk,
  onModule,
  phase,
  phaseOnDisk,
  proxyFor,
  reviewerSays,
  serve,
  titlesInOdoo,
  uniqueName,
  writeAll,
} from './steps.mjs'

const host = await hostForFile({ config: { promptTimeoutSeconds: 2 } })
const { server, skip } = await odooForFile(19)

const NOBODY = { answer: 'none' }
const proxySays = (decision, reason, options) => ({
  judge: () => ({ decision, reason }),
  ...options,
})
const noProxy = (options) => ({ judge: () => assert.fail('a proxy was started'), ...options })
const delegate = (agent) =>
  agent.call('odoo_setup', { mode: 'autonomy', decision: 'autonomous' }, APPROVE)
const state = (agent) => jsonOnDisk(agent, `specs/${SPEC}/state.json`)

/** From here on, any prompt fails the test. */
async function startAlone(agent) {
  await draftSpec(agent, { layers: ['server', 'rpc'] })
  await ok(advance(agent, 'ARCHITECTURE', PROXY_APPROVES))
  await ok(advance(agent, 'WRITE_CODE', PROXY_APPROVES))
}

test(
  'with a grant given beforehand, a run reaches DONE over several goal rounds and asks nobody',
  { skip },
  async () => {
    const agent = await host.open({ '.sdd/.env': server.envFile() })
    const name = uniqueName()
    assert.equal(
      (await agent.call('odoo_setup', { mode: 'authorize', hours: 73 })).value.status,
      'not-authorized',
    )
    assert.match(
      (await agent.call('odoo_setup', { mode: 'authorize', hours: 48 }, APPROVE)).prompts[0].text,
      /for 48 hours/,
    )
    const [{ expiresAt }] = jsonOnDisk(agent, '.sdd/grants.json').grants
    assert.equal(Math.round((Date.parse(expiresAt) - Date.now()) / 3_600_000), 48)
    const chosen = await delegate(agent)
    assert.match(
      chosen.prompts[0].text,
      /A model then approves the spec and the design in your place.*still need you: grants, waivers/s,
    )
    assert.match(chosen.text, /The grant lasts until/)

    await startAlone(agent)
    assert.equal((await agent.nextGoal()).phase, 'active')
    await agent.yieldToGoal()
    assert.match(agent.everythingSent(), /goal_round[^]*take spec 001-books to DONE/)
    await writeAll(agent, moduleFiles(name))
    serve(server, agent, name)
    await ok(advance(agent, 'VERIFY'))
    await agent.yieldToGoal()
    await ok(onModule(agent, 'install', name, ['AC1']))
    await checkTitle(agent, name, 'Dune', 'AC2')
    await ok(phase(agent, 'review', {}, { judge: () => reviewerSays() }))
    await ok(phase(agent, 'succeed'))
    await ok(advance(agent, 'DONE'))

    assert.deepEqual(
      [phaseOnDisk(agent), await titlesInOdoo(server, name), (await agent.nextGoal()).phase],
      ['DONE', ['Dune'], 'complete'],
    )
    assert.deepEqual(
      jsonOnDisk(agent, `specs/${SPEC}/kb.json`).flatMap(({ decidedBy }) => decidedBy ?? []),
      ['proxy', 'proxy'],
    )
  },
)

test(
  'without a grant nothing reaches Odoo, and the run parks with its question until the person reopens it',
  { skip },
  async (t) => {
    const proxy = await proxyFor(t, server)
    const agent = await host.open({ ...BOOKS, '.sdd/.env': server.envFile({ url: proxy.url }) })
    assert.match(
      (await delegate(agent)).text,
      /There is no grant\. Offer one that outlasts the run/,
    )
    await startAlone(agent)
    assert.match((await onModule(agent, 'install', 'books')).text, /NOT AUTHORIZED/)
    assert.match(
      (await agent.call('odoo_setup', { mode: 'authorize' }, noProxy(NOBODY))).text,
      /nobody answered in time[^]*parked at BLOCKED/,
    )

    assert.deepEqual([state(agent).phase, proxy.requests], ['BLOCKED', []])
    assert.match(
      state(agent).parkedQuestion,
      /^⚠ The agent can then read .* Let the agent connect to Odoo/,
    )
    assert.deepEqual(
      [(await agent.nextGoal()).phase, (await agent.nextGoal()).phase],
      ['active', 'blocked'],
    )
    await denied(agent.write('addons/books/more.py', ''), /is in BLOCKED/)
    assert.match(
      (await ok(advance(agent, 'WRITE_CODE', noProxy(APPROVE)))).prompts[0].text,
      /Nobody answered: .*Let the agent connect/,
    )
    assert.deepEqual([state(agent).phase, state(agent).parkedQuestion], ['WRITE_CODE', undefined])
    await agent.yieldToGoal()
  },
)

test("the proxy reads the person's request, only reads, and cannot be asked until it says yes", async () => {
  const project = makeProject({ ...BOOKS, '.sdd/.env': 'ODOO_PASSWORD=typed-in-the-chat\n' })
  const agent = await host.conversation(
    project,
    'I want a catalogue with ISBNs. The password is typed-in-the-chat',
  )
  await delegate(agent)
  const question = { id: 'lend', question: 'May guests borrow?' }
  await ok(
    agent.call(
      'ask_user_question',
      { questions: [question] },
      { answer: { type: 'Only on Sundays' } },
    ),
  )
  await draftSpec(agent)
  const judge = async (proxy) => {
    assert.match(
      proxy.everythingSent(),
      /"asked":.*May guests borrow.*"answered":\[".*Only on Sundays/,
    )
    assert.match(
      proxy.everythingSent(),
      /keeps its books on paper[^]*\["I want a catalogue with ISBNs\.[^"]*"\]/,
    )
    assert.doesNotMatch(proxy.everythingSent(), /typed-in-the-chat/)
    await denied(proxy.write(`specs/${SPEC}/spec.md`, ''), /read-only/)
    return { decision: 'reject', reason: 'No criterion covers the ISBN.' }
  }
  assert.match(
    (await advance(agent, 'ARCHITECTURE', { judge })).text,
    /proxy said no: No criterion covers the ISBN/,
  )
  const typed = {
    next_phase: 'ARCHITECTURE',
    approval_source: 'human-proxy',
    approval_marker: 'APPROVED',
  }
  assert.match(
    (await phase(agent, 'advance', typed, noProxy(REJECT))).prompts[0].text,
    /^⚠ Your proxy rejected this: "No criterion/,
  )
})

test("after three rejections the gate is the person's, and an escalation that nobody answers parks the run", async () => {
  const agent = await host.open(BOOKS)
  await delegate(agent)
  await draftSpec(agent)
  const reword = () =>
    writeFiles(agent.project, {
      [`specs/${SPEC}/spec.md`]: `${onDisk(agent, `specs/${SPEC}/spec.md`)}More.\n`,
    })
  for (const reason of ['No.', 'Still not.', 'Nor now.']) {
    reword()
    assert.ok(
      (await advance(agent, 'ARCHITECTURE', proxySays('reject', reason))).text.includes(reason),
    )
  }
  reword()
  assert.equal(phaseOnDisk(agent), 'READ_SPEC')
  await ok(advance(agent, 'ARCHITECTURE', noProxy(APPROVE)))

  const { value, prompts } = await advance(
    agent,
    'WRITE_CODE',
    proxySays('escalate', 'Who may delete a book?', NOBODY),
  )
  assert.match(prompts[0].text, /^⚠ Your proxy leaves this to you: "Who may delete a book\?"/)
  assert.deepEqual([value.phase, state(agent).blockedFrom], ['BLOCKED', 'ARCHITECTURE'])
})

test("a subagent gets no proxy, since its messages are not the person's", async () => {
  const agent = await host.open(BOOKS)
  await delegate(agent)
  await draftSpec(agent)
  await agent.subagent(async (child) => {
    assert.match(
      (await advance(child, 'ARCHITECTURE', noProxy())).text,
      /subagent cannot reach the person/,
    )
  })
  assert.notEqual(phaseOnDisk(agent), 'ARCHITECTURE')
})

test('a run that changed nothing does not end without the person', async () => {
  const agent = await host.open(BOOKS)
  await delegate(agent)
  await draftSpec(agent, { layers: ['static'] })
  await ok(advance(agent, 'ARCHITECTURE', PROXY_APPROVES))
  await ok(advance(agent, 'WRITE_CODE', PROXY_APPROVES))
  await ok(advance(agent, 'VERIFY'))
  await ok(agent.call('odoo_validate', { module_dir: 'addons/books', criteria: ['AC1'] }))
  await ok(phase(agent, 'review', {}, { judge: () => reviewerSays() }))
  await ok(phase(agent, 'succeed'))
  assert.equal((await advance(agent, 'DONE', REJECT)).prompts.length, 1)
  assert.equal(phaseOnDisk(agent), 'VERIFY')
})

test('a new spec gets no proxy beside one that was rejected, until the person has been told', async () => {
  const agent = await host.open(BOOKS)
  await delegate(agent)
  await draftSpec(agent)
  await advance(agent, 'ARCHITECTURE', proxySays('reject', 'It is not what was asked.'))
  await draftSpec(agent, { id: '002-again' })
  const { prompts } = await ok(advance(agent, 'ARCHITECTURE', noProxy(APPROVE), '002-again'))
  assert.match(prompts[0].text, /beside the unfinished "001-books"/)
  await ok(advance(agent, 'WRITE_CODE', PROXY_APPROVES, '002-again'))

  await advance(agent, 'ARCHITECTURE', noProxy(NOBODY))
  assert.deepEqual([phaseOnDisk(agent), phaseOnDisk(agent, '002-again')], ['BLOCKED', 'WRITE_CODE'])
})

test("the person's no ends the goal rounds, and keeps the gate from the proxy", async () => {
  const agent = await host.open(BOOKS)
  await delegate(agent)
  await draftSpec(agent)
  assert.match(
    (await advance(agent, 'ARCHITECTURE', { judge: () => 'No idea.', ...REJECT })).prompts[0].text,
    /^⚠ No proxy could answer/,
  )
  assert.deepEqual(
    [(await agent.nextGoal()).phase, (await agent.nextGoal()).phase],
    ['active', 'blocked'],
  )
  assert.equal((await ok(advance(agent, 'ARCHITECTURE', noProxy(APPROVE)))).prompts.length, 1)
  await ok(advance(agent, 'WRITE_CODE', PROXY_APPROVES))
})

test("a look at an old spec that has ended leaves the running spec's goal alone", async () => {
  const agent = await host.open(BOOKS)
  await ok(phase(agent, 'init', { spec_id: '000-old' }))
  await ok(advance(agent, 'BLOCKED', {}, '000-old'))
  await delegate(agent)
  await draftSpec(agent)
  await ok(phase(agent, 'status', { spec_id: '000-old' }))
  await ok(phase(agent, 'status'))
  await agent.yieldToGoal()
  assert.match(agent.everythingSent(), /goal_round[^]*take spec 001-books to DONE/)
})

test('the brake ends the goal rounds', async () => {
  const agent = await host.open(BOOKS)
  await delegate(agent)
  await draftSpec(agent)
  writeFiles(agent.project, { '.sdd/stop.md': '' })
  await denied(phase(agent, 'status'), /stop\.md/)
  assert.deepEqual(
    [(await agent.nextGoal()).phase, (await agent.nextGoal()).phase],
    ['active', 'blocked'],
  )
})

test('a host with nobody to ask parks at once', async (t) => {
  const headless = await hostForTest(t, { answerer: false, config: { autonomy: 'autonomous' } })
  const agent = await headless.conversation(makeProject(BOOKS))
  await startAlone(agent)
  await agent.call('sdd_phase', { operation: 'waive', detail: 'To go faster' }, noProxy())
  assert.match(state(agent).parkedQuestion, /without a spec/)
  assert.equal(phaseOnDisk(agent), 'BLOCKED')
})
