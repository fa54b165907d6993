// Promise 2: DONE means proven.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { installByHand } from './companion.mjs'
import {
  APPROVE,
  NEEDS_SPEC,
  REJECT,
  SPEC,
  advance,
  checkTitle,
  denied,
  granted,
  hostForFile,
  moduleFiles,
  odooForFile,
  ok,
  onDisk,
  onModule,
  phase,
  phaseOnDisk,
  proxyFor,
  pythonOf,
  reachVerdict,
  serve,
  startWriting,
  titlesInOdoo,
  uniqueName,
  writeAll,
  writeReports,
  xmlOf,
} from './steps.mjs'

const host = await hostForFile()
const { server, skip } = await odooForFile(19)

const PLAN = `specs/${SPEC}/test-plan.md`
const ANY_USER = {
  model: 'res.users',
  method: 'search_count',
  postcondition: { domain: [], expect: 'exists' },
  criteria: ['AC1'],
}

/** A project in which DONE asks the person only for what the plugin has not proven. */
async function autonomous(envFile = server.envFile()) {
  const agent = await granted(host, envFile)
  const settings = {
    autonomy: 'autonomous',
    securityReviewRequired: false,
    documentationPolicy: 'off',
  }
  await ok(agent.call('odoo_config', { mode: 'set', ...settings }, APPROVE))
  return agent
}

async function verifying(agent, layers) {
  await startWriting(agent, { layers })
  await ok(advance(agent, 'VERIFY'))
}

test(
  'a proven run ends on one prompt, is handed off, and closes the source again',
  { skip },
  async () => {
    const agent = await granted(host, server.envFile({ secret: 'apiKey' }))
    const name = await reachVerdict(agent, server)
    assert.equal(onDisk(agent, PLAN).match(/\| pass \(recorded\)/g).length, 2)
    await advance(agent, 'DONE', REJECT)
    assert.equal(phaseOnDisk(agent), 'VERIFY')

    const { prompts } = await ok(advance(agent, 'DONE', APPROVE))
    assert.equal(prompts.length, 1)
    assert.match(prompts[0].text, new RegExp(`AC1 .*Odoo installs ${name}.*\\n• AC2 .*Dune`))
    await ok(agent.call('sdd_handoff', { spec_id: SPEC, summary: 'Books are catalogued.' }))
    assert.match(onDisk(agent, `specs/${SPEC}/handoff.md`), /Books are catalogued[^]*AC2.*Dune/)
    assert.deepEqual(await titlesInOdoo(server, name), ['Dune'])

    await phase(agent, 'rollback')
    assert.equal(phaseOnDisk(agent), 'DONE')
    await denied(agent.write(`addons/${name}/data.xml`, ''), NEEDS_SPEC)
  },
)

test("a typed pass is worth only the person's word, in autonomous mode too", { skip }, async () => {
  const agent = await autonomous()
  await verifying(agent, ['rpc'])
  assert.match((await phase(agent, 'succeed')).text, /REFUSED[^]*AC1.*postcondition/)
  await ok(agent.edit(PLAN, 'pending', 'pass (recorded)'))
  await ok(phase(agent, 'succeed'))
  const { prompts } = await advance(agent, 'DONE', REJECT)
  assert.match(prompts[0].text, /AC1.*the plugin saw no check/)
  assert.equal(phaseOnDisk(agent), 'VERIFY')
})

test(
  'a check that failed cannot be typed over, and one of another layer closes nothing',
  { skip },
  async () => {
    const agent = await autonomous()
    await verifying(agent, ['rpc', 'server'])
    await agent.call('odoo_execute', {
      ...ANY_USER,
      postcondition: { domain: [], expect: 'missing' },
    })
    await ok(agent.edit(PLAN, 'fail (recorded)', 'pass'))
    assert.equal(
      (await agent.call('odoo_execute', { ...ANY_USER, criteria: ['AC2'] })).value.denied,
      true,
    )
    await onModule(agent, 'install', 'base', ['AC2'])
    assert.match(
      (await phase(agent, 'succeed')).text,
      /REFUSED[^]*AC1: its check failed[^]*AC2: its status reads "pending"/,
    )
  },
)

test('a weaker check in the place of a failed one is put to the person', { skip }, async () => {
  const agent = await autonomous()
  await verifying(agent, ['rpc'])
  await agent.call('odoo_execute', {
    ...ANY_USER,
    postcondition: { domain: [['login', '=', 'nobody']], expect: 'exists' },
  })
  await agent.call('odoo_execute', ANY_USER)
  await ok(phase(agent, 'succeed'))
  await advance(agent, 'DONE', REJECT)
  assert.equal(phaseOnDisk(agent), 'VERIFY')
})

test(
  'code that a shell edits after the verdict voids it, until it is upgraded and checked again',
  { skip },
  async () => {
    const agent = await autonomous()
    const name = await reachVerdict(agent, server)
    await ok(agent.bash(`echo '<!-- later -->' >> addons/${name}/data.xml`))
    assert.match((await advance(agent, 'DONE')).text, /STALE/)
    assert.match((await phase(agent, 'succeed')).text, /REFUSED[^]*AC1: STALE[^]*AC2: STALE/)
    assert.match((await checkTitle(agent, name, 'Dune', 'AC2')).text, /not installed or upgraded/)
    assert.equal(phaseOnDisk(agent), 'VERIFY')

    server.deploy()
    await ok(onModule(agent, 'upgrade', name, ['AC1']))
    await checkTitle(agent, name, 'Dune', 'AC2')
    await ok(phase(agent, 'succeed'))
    await ok(advance(agent, 'DONE'))
    assert.equal(phaseOnDisk(agent), 'DONE')
  },
)

test('DONE asks Odoo again, and withdraws a verdict that no longer holds', { skip }, async () => {
  const agent = await autonomous()
  const name = await reachVerdict(agent, server)
  await server.execute(`x.${name}`, 'write', [
    await server.execute(`x.${name}`, 'search', [[]]),
    { name: 'Emma' },
  ])
  assert.match((await advance(agent, 'DONE')).text, /AC2: it is no longer true/)
  assert.equal(phaseOnDisk(agent), 'VERIFY')
  assert.match(onDisk(agent, `specs/${SPEC}/verify-verdict.txt`), /^FAILED/)
})

test('DONE waits for a server that cannot be asked again', { skip }, async (t) => {
  const proxy = await proxyFor(t, server)
  const agent = await autonomous(server.envFile({ url: proxy.url }))
  await verifying(agent, ['rpc'])
  await agent.call('odoo_execute', ANY_USER)
  await ok(phase(agent, 'succeed'))
  await proxy.stop()
  assert.match((await advance(agent, 'DONE')).text, /AC1 could not run/)
  assert.equal(phaseOnDisk(agent), 'VERIFY')
})

test('evidence on Python that Odoo may not have read needs the person', { skip }, async () => {
  const agent = await autonomous()
  const name = uniqueName()
  await startWriting(agent, { layers: ['rpc'] })
  await writeAll(agent, moduleFiles(name))
  serve(server, agent, name)
  await ok(advance(agent, 'VERIFY'))
  await ok(onModule(agent, 'install', name))
  await ok(agent.write(`addons/${name}/models.py`, pythonOf(name, '    # Later.\n')))
  await checkTitle(agent, name, 'Dune', 'AC1')
  await ok(phase(agent, 'succeed'))

  assert.match((await advance(agent, 'DONE')).text, /FAILED: .*whether Odoo runs this code/)
  const { prompts } = await advance(agent, 'DONE', REJECT)
  assert.match(prompts[0].text, /You confirm.*AC1.*after its last change/)
  assert.equal(phaseOnDisk(agent), 'VERIFY')
})

test('a bug fix costs two prompts, and its check is seen to fail first', { skip }, async () => {
  const name = uniqueName()
  const earlier = await granted(
    host,
    server.envFile(),
    moduleFiles(name, { 'data.xml': xmlOf(name, 'Dnue') }),
  )
  serve(server, earlier, name)
  await installByHand(server, name)

  const agent = await host.conversation(earlier.project)
  const opening = await startWriting(agent, { mode: 'bug', layers: ['rpc'] })
  assert.match((await advance(agent, 'VERIFY')).text, /No RED evidence/)
  assert.match((await checkTitle(agent, name, 'Dune', 'AC1')).text, /^POSTCONDITION NOT MET/)
  await ok(agent.edit(`addons/${name}/data.xml`, 'Dnue', 'Dune'))
  server.deploy()
  assert.doesNotMatch((await ok(onModule(agent, 'upgrade', name))).text, /RESTART NEEDED/)
  await ok(advance(agent, 'VERIFY'))
  await checkTitle(agent, name, 'Dune', 'AC1')
  await ok(phase(agent, 'succeed'))
  await writeReports(agent)
  await ok(
    agent.write(
      `addons/${name}/readme/newsfragments/+title.bugfix`,
      'The first title is spelt right.\n',
    ),
  )
  const closing = (await ok(advance(agent, 'DONE', APPROVE))).prompts

  assert.deepEqual([opening.length, closing.length], [1, 1])
  assert.equal(phaseOnDisk(agent), 'DONE')
  assert.match(onDisk(agent, PLAN), /failed first/)
  assert.deepEqual(await titlesInOdoo(server, name), ['Dune'])
})
