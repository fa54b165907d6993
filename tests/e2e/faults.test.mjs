// Promises 6 and 7: whatever goes wrong gives a clear result, and the host lives.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { afterEach, test } from 'node:test'
import {
  faults,
  makeProject,
  pluginWithFaults,
  pluginWithoutAddon,
  writeFiles,
} from '../support/index.mjs'
import {
  BOOKS,
  SOURCE,
  SPEC,
  advance,
  checkpoint,
  denied,
  draftSpec,
  exists,
  filesUnder,
  granted,
  hostForFile,
  hostForTest,
  moduleFiles,
  odooForFile,
  ok,
  onDisk,
  onModule,
  outputWithoutPlugin,
  phase,
  phaseOnDisk,
  proxyFor,
  serve,
  startWriting,
  uniqueName,
  waive,
} from './steps.mjs'

const host = await hostForFile()
const { server, skip } = await odooForFile(19)
afterEach(() => assert.ok(host.isAlive(), host.output()))

const COUNT_USERS = { model: 'res.users', method: 'search_count' }

test('wrong arguments are named, and nothing is done', async () => {
  const agent = await host.open()
  for (const [tool, args, named] of [
    ['sdd_phase', {}, /operation/],
    ['sdd_phase', { operation: 'begin', spec_id: SPEC }, /operation.*init/s],
    ['sdd_phase', { operation: 'init', specId: SPEC }, /specId.*spec_id/s],
    ['sdd_phase', { operation: 'init' }, /spec_id/],
    ['sdd_phase', { operation: 'init', spec_id: '../outside' }, /spec id/i],
    ['sdd_phase', { operation: 'status', spec_id: 'half \ud83d' }, /no spec/i],
    ['sdd_checkpoint', { operation: 'create', dirs: ['../outside'] }, /outside/],
    ['sdd_checkpoint', { operation: 'restore', checkpoint_id: '../outside' }, /checkpoint/],
    ['odoo_module', { operation: 'info', modules: 'base' }, /modules/],
    [
      'odoo_execute',
      { ...COUNT_USERS, postcondition: { domain: [], expects: 'exists' } },
      /expect/,
    ],
    ['odoo_config', { mode: 'set', maxCheckpoint: 3 }, /maxCheckpoints/],
    ['odoo_errors', { limit: -1 }, /limit/],
  ]) {
    const { text, isError, value } = await agent.call(tool, args)
    assert.ok(isError || value.ok === false, text)
    assert.match(text, named)
    assert.deepEqual(filesUnder(agent.project), [], JSON.stringify(args))
  }
})

for (const file of ['state.json', 'kb.json']) {
  test(`a corrupt ${file} is set aside and reported, and the run goes on`, async () => {
    const agent = await host.open(BOOKS)
    await startWriting(agent)
    const path = `specs/${SPEC}/${file}`
    const torn = '{"version": 1, "pha'
    const whole = onDisk(agent, path)
    writeFiles(agent.project, { [path]: torn })

    assert.match((await ok(phase(agent, 'status'))).text, /RECOVERED FROM CORRUPTION/)
    const kept = filesUnder(agent.project).filter((name) => name.startsWith(`${path}.corrupt-`))
    assert.deepEqual(
      kept.map((name) => onDisk(agent, name)),
      [torn],
    )
    assert.equal(onDisk(agent, path), whole)
    await ok(agent.write(SOURCE, '# goes on'))
  })
}

test('corrupt files under .sdd grant nothing and lock nobody out', async () => {
  const names = [
    'grants',
    'config',
    'waiver',
    'active',
    'setup-state',
    'session',
    'instances/active',
    'checkpoints/x/manifest',
  ]
  const agent = await host.open({
    ...BOOKS,
    ...Object.fromEntries(names.map((name) => [`.sdd/${name}.json`, Buffer.from([0xff, 0, 0x7b])])),
  })
  await denied(agent.write(SOURCE, '# early'), /Change blocked by policy/)
  assert.match((await agent.call('odoo_config', { mode: 'read' })).text, /config\.json/)
  await startWriting(agent)
  await ok(agent.write(SOURCE, '# goes on'))
})

test('a dead server is unreachable, not indeterminate', { skip }, async (t) => {
  const proxy = await proxyFor(t, server)
  const agent = await granted(host, server.envFile({ url: proxy.url }))
  await waive(agent)
  await checkpoint(agent)
  assert.equal((await agent.call('odoo_connect')).value.connected, true)
  await proxy.stop()

  for (const [tool, args] of [
    ['odoo_connect'],
    ['odoo_execute', COUNT_USERS],
    ['odoo_errors'],
    ['odoo_session'],
  ]) {
    assert.match((await agent.call(tool, args)).text, /Instance unreachable.*start Odoo/, tool)
  }
  assert.match((await onModule(agent, 'upgrade', 'base')).text, /Instance unreachable.*not started/)
})

for (const secret of ['apiKey', 'password']) {
  test(`an HTML answer is called one, and proves no criterion (${secret})`, { skip }, async (t) => {
    const proxy = await proxyFor(t, server)
    const agent = await granted(host, server.envFile({ url: proxy.url, secret }))
    await startWriting(agent, { layers: ['rpc'] })
    proxy.on('', faults.html())
    assert.match((await agent.call('odoo_connect')).text, /HTML page titled "Sign in".*ODOO_URL/)

    proxy.clearRules()
    proxy.on('nobody', faults.html())
    const postcondition = { domain: [['login', '=', 'nobody']], expect: 'missing' }
    assert.match(
      (await agent.call('odoo_execute', { ...COUNT_USERS, postcondition, criteria: ['AC1'] })).text,
      /could not be checked.*HTML/,
    )
    assert.match(onDisk(agent, `specs/${SPEC}/test-plan.md`), /pending/)
  })
}

test(
  'a hung call holds up no other conversation, and cancelling it says that the outcome is unknown',
  { skip },
  async (t) => {
    const proxy = await proxyFor(t, server)
    const name = uniqueName()
    const agent = await granted(host, server.envFile({ url: proxy.url }), moduleFiles(name))
    serve(server, agent, name)
    await waive(agent)
    await checkpoint(agent)
    proxy.on('button_immediate_install', faults.hang())
    const sent = proxy.nextRequest('button_immediate_install')
    const install = onModule(agent, 'install', name)
    await sent

    const other = await host.conversation(agent.project)
    assert.equal((await other.call('odoo_connect')).value.connected, true)
    await agent.cancel()
    assert.match((await install).text, /cancelled.*INDETERMINATE/s)
    assert.match((await onModule(agent, 'info', name)).text, /uninstalled/)
    assert.equal(proxy.requestsMatching('button_immediate_install').length, 1)
  },
)

test('a call that is cancelled at a prompt approves nothing', async () => {
  const agent = await host.open(BOOKS)
  await draftSpec(agent)
  const { text } = await advance(agent, 'ARCHITECTURE', {
    answer: () => agent.cancel().then(() => 'none'),
  })
  assert.match(text, /cancelled/)
  assert.equal(phaseOnDisk(agent), 'READ_SPEC')
})

test('a panic in a tool or in the guard is one failed call', async (t) => {
  const faulty = await hostForTest(t, { tarball: await pluginWithFaults() })
  const agent = await faulty.conversation(makeProject())
  await denied(phase(agent, 'init', { __panic: true }), /bug in the plugin.*check the state/)
  await denied(
    agent.call('write', { file_path: 'a.txt', content: '', __panic_guard: true }),
    /Mutation blocked:.*guard failed/,
  )
  assert.deepEqual([exists(agent, 'specs'), exists(agent, 'a.txt')], [false, false])

  await ok(phase(agent, 'init'))
  assert.ok(exists(agent, `specs/${SPEC}/spec.md`))
  assert.ok(faulty.isAlive())
})

test('a missing native addon is a clear error', async () => {
  const output = await outputWithoutPlugin({ tarball: await pluginWithoutAddon() })
  assert.match(output, /dsh-odoo-sdd-rs has no native addon.*npm pack.*remove dsh-odoo-sdd-rs/)
})

test('in a folder with no Odoo work, nothing is created and nothing is denied', async (t) => {
  const fresh = await hostForTest(t)
  const files = {
    '.env': 'DATABASE_PASSWORD=not-for-odoo\n',
    '.sdd/notes.md': 'Of another tool.',
    'specs/a/state.json': '{}',
    'src/app.py': '',
  }
  const agent = await fresh.conversation(makeProject(files))

  assert.match((await ok(agent.read('.env'))).text, /not-for-odoo/)
  for (const path of Object.keys(files)) await ok(agent.write(path, 'changed'))
  await ok(agent.call('grep', { pattern: 'changed', include: '*.env' }))
  await ok(agent.bash('cat .env && rm -r specs && echo more >> .sdd/notes.md'))
  await agent.subagent((child) => ok(child.write('src/app.py', 'by a subagent')))
  await agent.call('sdd_checkpoint', { operation: 'list' })
  await phase(agent, 'status')
  await ok(agent.write('src/app.py', 'still free'))
  await agent.call('odoo_setup', { mode: 'check' })
  await agent.call('odoo_config', { mode: 'read' })
  await fresh.stop()

  assert.deepEqual(filesUnder(agent.project), ['.env', '.sdd/notes.md', 'src/app.py'])
  assert.deepEqual(
    filesUnder(fresh.home.env.XDG_STATE_HOME).filter((path) => path.includes('odoo')),
    [],
  )
  assert.deepEqual(filesUnder(join(fresh.home.env.XDG_CONFIG_HOME, 'dsh-odoo-sdd')), [])
})
