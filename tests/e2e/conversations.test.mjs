// Promise 3: a change reaches the chosen target or none. Conversations share a project and nothing
// else.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  APPROVE,
  BOOKS,
  NEEDS_SPEC,
  REJECT,
  SOURCE,
  SPEC,
  advance,
  checkpoint,
  denied,
  draftSpec,
  exists,
  grant,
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
  serve,
  startWriting,
  stateInOdoo,
  uniqueName,
  useInstance,
  waive,
} from './steps.mjs'

const host = await hostForFile()
const current = await odooForFile(19)
const old = await odooForFile(14)
const skip = current.skip || old.skip

/**
 * Two conversations in a project with the granted instances `new` (Odoo 19) and `old` (Odoo 14).
 */
async function twoInstances(t, files) {
  const proxies = { new: await proxyFor(t, current.server), old: await proxyFor(t, old.server) }
  const first = await host.open({
    '.sdd/instances/new.env': current.server.envFile({ url: proxies.new.url }),
    '.sdd/instances/old.env': old.server.envFile({ url: proxies.old.url }),
    ...files,
  })
  await grant(first, 'new')
  await grant(first, 'old')
  return { first, second: await host.conversation(first.project), proxies }
}

test('each conversation keeps its own spec', async () => {
  const writer = await host.open(BOOKS)
  await startWriting(writer)
  const drafter = await host.conversation(writer.project)
  await draftSpec(drafter, { id: '002-loans' })

  await denied(drafter.write(SOURCE, '# drafter'), /Spec 002-loans is in READ_SPEC/)
  await ok(writer.write(SOURCE, '# writer'))
  await ok(phase(drafter, 'status'))
  await ok(phase(writer, 'status', { spec_id: '002-loans' }))
  await denied(writer.write(SOURCE, '# writer again'), NEEDS_SPEC)
  await ok(drafter.write(SOURCE, '# drafter'))
  assert.equal(onDisk(writer, SOURCE), '# drafter')
})

test('each conversation keeps its own waiver and checkpoint', async () => {
  const first = await host.open(BOOKS)
  const second = await host.conversation(first.project)
  await waive(first)
  const saved = await checkpoint(first)
  await denied(second.write(SOURCE, '# second'), NEEDS_SPEC)

  await waive(second)
  await denied(onModule(second, 'install', 'books'), /no checkpoint/)
  await ok(second.write(SOURCE, '# second'))
  for (const operation of ['restore', 'drop']) {
    const { prompts } = await second.call(
      'sdd_checkpoint',
      { operation, checkpoint_id: saved },
      REJECT,
    )
    assert.match(prompts[0].text, /another spec or conversation/)
  }
  assert.equal(onDisk(first, SOURCE), '# second')

  await checkpoint(second, { label: 'second' })
  await ok(second.call('sdd_phase', { operation: 'waive', revoke: true }))
  await ok(first.write(SOURCE, '# first'))
  assert.equal(
    (await first.call('sdd_checkpoint', { operation: 'list' })).value.activeCheckpoint,
    saved,
  )
})

test("every tool uses its own conversation's instance, whoever chose last", { skip }, async (t) => {
  const name = uniqueName()
  const { first, second, proxies } = await twoInstances(t, moduleFiles(name))
  for (const { server } of [current, old]) serve(server, first, name)
  await useInstance(first, 'new')
  assert.match((await second.call('odoo_connect')).text, /needs_instance/)
  await useInstance(second, 'old')

  await waive(first)
  await checkpoint(first)
  assert.match((await first.call('odoo_connect')).value.serverVersion, /^19/)
  assert.equal((await first.call('odoo_setup', { mode: 'check' })).value.activeInstance, 'new')
  await first.call('odoo_errors')
  await first.call('odoo_session')
  await ok(onModule(first, 'install', name))
  assert.equal(proxies.old.connections, 0)
  assert.equal(await stateInOdoo(current.server, name), 'installed')
  assert.notEqual(await stateInOdoo(old.server, name), 'installed')
  assert.match((await second.call('odoo_connect')).value.serverVersion, /^14/)
})

test(
  'a mistyped or removed instance falls through to no other credentials',
  { skip },
  async (t) => {
    const fallback = await proxyFor(t, current.server)
    const { first, second, proxies } = await twoInstances(t, {
      '.sdd/.env': current.server.envFile({ url: fallback.url }),
    })
    await grant(first, 'default')
    assert.equal((await useInstance(first, 'nwe')).value.status, 'unknown-instance')
    assert.equal((await useInstance(first, '../.env')).value.status, 'invalid-name')
    assert.equal(
      (await first.call('odoo_setup', { mode: 'authorize', name: 'nwe' })).value.status,
      'not-authorized',
    )
    assert.equal((await first.call('odoo_connect')).value.connected, false)

    await useInstance(first, 'new')
    const removal = { mode: 'instance', instance: 'remove', name: 'new', confirm_destructive: true }
    await second.call('odoo_setup', removal, REJECT)
    assert.ok(exists(first, '.sdd/instances/new.env'))
    await second.call('odoo_setup', removal, APPROVE)
    assert.match((await first.call('odoo_connect')).text, /no instance "new"/)
    assert.deepEqual(
      [fallback, proxies.new, proxies.old].map(({ connections }) => connections),
      [0, 0, 0],
    )
  },
)

test('each target gets its own working cookie, which goes to no other', { skip }, async (t) => {
  const { first, second, proxies } = await twoInstances(t)
  await useInstance(first, 'new')
  await useInstance(second, 'old')
  const minted = [
    (await first.call('odoo_session')).value,
    (await second.call('odoo_session')).value,
  ]
  await second.call('odoo_connect')
  await first.call('odoo_connect')

  for (const [index, other] of [proxies.old, proxies.new].entries()) {
    const { url, session_id: cookie } = jsonOnDisk({ project: '/' }, minted[index].sessionFile)
    assert.ok(!JSON.stringify(other.requests).includes(cookie))
    const headers = { 'content-type': 'application/json', cookie: `session_id=${cookie}` }
    const response = await fetch(`${url}/web/session/get_session_info`, {
      method: 'POST',
      headers,
      body: '{}',
    })
    assert.equal((await response.json()).result.uid, minted[index].uid)
  }
})

test("a subagent works under its parent's spec and waiver, and can ask for nothing", async () => {
  const parent = await host.open(BOOKS)
  await draftSpec(parent)
  await parent.subagent(async (child) => {
    await denied(child.write(SOURCE, '# early'), /is in READ_SPEC/)
    assert.match((await advance(child, 'ARCHITECTURE')).text, /subagent cannot reach the person/)
  })
  assert.equal(phaseOnDisk(parent), 'READ_SPEC')

  await waive(parent)
  await parent.subagent((child) => ok(child.write(SOURCE, '# waived')))
  assert.match(
    onDisk(parent, `specs/${SPEC}/kb.json`),
    /Under a waiver: edit of addons\/books\/models\.py/,
  )
})

test("a subagent cannot move its parent's spec", async () => {
  const parent = await host.open(BOOKS)
  await startWriting(parent)
  await parent.subagent(async (child) => {
    await ok(child.write(SOURCE, '# child'))
    await phase(child, 'init', { spec_id: '002-loans' })
  })
  await ok(parent.write(SOURCE, '# parent'))
})

test(
  "a subagent works on its parent's instance, and cannot choose another",
  { skip },
  async (t) => {
    const { first, second, proxies } = await twoInstances(t)
    await useInstance(first, 'new')
    await useInstance(second, 'old')
    await first.subagent(async (child) => {
      await useInstance(child, 'old')
      assert.match((await child.call('odoo_connect')).value.serverVersion, /^19/)
    })
    assert.equal(proxies.old.connections, 0)
  },
)

test('two host processes that write one logbook lose no entry', async (t) => {
  const headless = await hostForTest(t, { profile: 'headless' })
  const { project } = await host.open(BOOKS)
  const agents = [await headless.conversation(project), await headless.conversation(project)]
  await startWriting(agents[0])
  const causes = agents.map((_, who) =>
    Array.from({ length: 10 }, (_, index) => `Cause ${index} of process ${who}.`),
  )
  await Promise.all(
    agents.map(async (agent, who) => {
      for (const detail of causes[who]) await ok(phase(agent, 'diagnose', { detail }))
    }),
  )
  const logged = jsonOnDisk(agents[0], `specs/${SPEC}/kb.json`).filter(
    ({ kind }) => kind === 'diagnosis',
  )
  assert.deepEqual(logged.map(({ summary }) => summary).toSorted(), causes.flat().toSorted())
})

test('the delegation choice survives later set-up', async () => {
  const agent = await host.open()
  await agent.call('odoo_setup', { mode: 'autonomy', decision: 'autonomous' }, APPROVE)
  await agent.call('odoo_setup', {
    mode: 'interactive',
    scope: 'project',
    url: 'http://localhost:8069',
    db: 'books',
    username: 'admin',
  })
  await agent.call('odoo_setup', { mode: 'instance', instance: 'add', name: 'qa' })
  assert.equal(jsonOnDisk(agent, '.sdd/setup-state.json').autonomy, 'autonomous')
  assert.match((await agent.call('odoo_setup', { mode: 'check' })).text, /Delegation: autonomous/)
})
