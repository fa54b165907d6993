// What the tools say of real Odoo is so: after a later change, a lost answer or a busy server.
// Odoo is read without the plugin.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { NEWEST, addonOf, directChat, faults, makeProject, writeFiles } from '../support/index.mjs'
import {
  applied,
  approved,
  batch,
  byCode,
  configurer,
  consultant,
  create,
  functional,
  is,
  op,
} from './batches.mjs'
import { ALL, SETTINGS, changed, execute, probeForFile, undo, wipe } from './probe.mjs'
import {
  REJECT,
  SPEC,
  advance,
  checkpoint,
  forEachVersion,
  grant,
  jsonOnDisk,
  moduleFiles,
  ok,
  onDisk,
  onModule,
  phase,
  proxyFor,
  serve,
  startWriting,
  stateInOdoo,
  uniqueName,
  waive,
  xmlOf,
} from './steps.mjs'

const addon = await addonOf()
const labs = await forEachVersion(probeForFile)

const rename = (name, more) =>
  op('write', 'probe.tag', { ...byCode('g'), values: { name }, ...more })
const statusOf = (agent, criterion) =>
  onDisk(agent, `specs/${SPEC}/test-plan.md`).match(`${criterion} .*\\| (.*) \\|`)[1]

async function tagNames(server) {
  const tags = await server.execute('probe.tag', 'search_read', [[]], { fields: ['name'], ...ALL })
  return tags.map(({ name }) => name)
}

async function onlyTag(server) {
  await wipe(server)
  return server.execute('probe.tag', 'create', [{ code: 'g', name: 'Old' }])
}

async function developer(server, files, settings = SETTINGS) {
  const project = makeProject({ '.sdd/.env': server.envFile({ secret: 'apiKey' }), ...files })
  const agent = directChat({ addon, project, settings })
  await grant(agent)
  return agent
}

/** Plans batch `b`, which imports these columns of `tags.csv`. */
async function planImport(agent, names) {
  const use = (step, more) =>
    agent.call('odoo_import', { use: step, spec_id: SPEC, batch_id: 'b', ...more })
  const file = { file_path: 'tags.csv', model: 'probe.tag', confirm_destructive: true }
  await is('prepared', use('prepare', file))
  await is('mapped', use('map', { columns: names.map((name) => ({ column: name, field: name })) }))
  await is('planned', use('plan'))
}

/** Holds the lock that a running scheduled action holds. `ended` is when it lets go. */
async function holdCronLock(server, seconds) {
  const [model] = await server.execute('ir.model', 'search', [[['model', '=', 'ir.cron']]])
  const code = `env.cr.execute("SELECT id FROM ir_cron FOR UPDATE; SELECT pg_sleep(${seconds})")`
  const action = await server.execute('ir.actions.server', 'create', [
    { name: 'Slow', model_id: model, state: 'code', code },
  ])
  const ended = server.execute('ir.actions.server', 'run', [[action]])
  await sleep(500)
  return { ended }
}

for (const [version, { server, skip }] of Object.entries(labs)) {
  const check = (name, body) => test(`Odoo ${version}: ${name}`, { skip }, body)

  check('a batch that the person rejected last deletes nothing', async () => {
    await onlyTag(server)
    const agent = await consultant(addon, server)
    await approved(agent, batch([op('unlink', 'probe.tag', byCode('g'))]))
    await functional(agent, 'approve', {}, REJECT)
    assert.notEqual((await functional(agent, 'apply')).value.status, 'applied')
    assert.deepEqual(await tagNames(server), ['Old'])
  })

  check('a waiver does not cover archiving 200 contacts', async () => {
    const values = Array.from({ length: 200 }, (_, n) => ({ name: `Bulk ${n}` }))
    const ids = await server.execute('res.partner', 'create', [values])
    const agent = await developer(server)
    await waive(agent)
    await checkpoint(agent)
    const { prompts } = await execute(agent, 'res.partner', 'action_archive', { ids }, REJECT)
    assert.match(prompts[0].text, /waiver covers 20 records, and this call would make it 200/)
    assert.equal(await server.execute('res.partner', 'search_count', [[['id', 'in', ids]]]), 200)
  })

  check('what a later batch overwrote is not proven, nor can a weaker check prove it', async () => {
    await onlyTag(server)
    const agent = await configurer(addon, server)
    await applied(agent, batch([rename('Gold')], { acceptance: ['AC1'] }))
    await is('verified', functional(agent, 'verify'))
    assert.match(statusOf(agent, 'AC1'), /^pass/)

    await applied(agent, batch([rename('Silver')], { id: 'later' }))
    await ok(advance(agent, 'VERIFY'))
    assert.equal((await phase(agent, 'succeed')).value.ok, false)
    await is('blocked', functional(agent, 'verify'), /Batch b: FAILS.*batch later has set another/)

    const postcondition = { domain: [], expect: 'exists' }
    const weaker = { domain: [], postcondition, criteria: ['AC1'] }
    const { text } = await execute(agent, 'probe.tag', 'search_count', weaker)
    assert.match(text, /another check cannot take its place/)
    assert.equal((await phase(agent, 'succeed')).value.ok, false)
    assert.match(statusOf(agent, 'AC1'), /^fail/)
  })

  check('verify names a group that a user has gained since', async () => {
    const agent = await consultant(addon, server)
    const groups = version >= 19 ? 'group_ids' : 'groups_id'
    const values = { name: 'Luis', login: 'luis', [groups]: [[4, { $ref: 'base.group_user' }]] }
    await applied(
      agent,
      batch([op('create', 'res.users', { values, identity: [{ field: 'login' }] })]),
    )
    await is('verified', functional(agent, 'verify'))

    const group = await server.execute('res.groups', 'create', [{ name: 'Payroll' }])
    const luis = await server.execute('res.users', 'search', [[['login', '=', 'luis']]])
    await server.execute('res.users', 'write', [luis, { [groups]: [[4, group]] }])
    await is('blocked', functional(agent, 'verify'), /has gained rights.*Payroll/)
  })

  check('a parameter that would do nothing stops the call', async () => {
    const id = await onlyTag(server)
    const agent = await consultant(addon, server, { files: { 'tags.csv': 'code\nnew\n' } })
    const limited = await execute(agent, 'probe.tag', 'unlink', { ids: [id], limit: 1 })
    assert.match(limited.text, /DENIED.*limit/)

    await planImport(agent, ['code'])
    const [planned] = jsonOnDisk(agent, `.sdd/functional/${SPEC}/plan.json`).batches
    planned.operations[0].import.dryRun = true
    const { text } = await functional(agent, 'plan', { batch: planned, environment: 'dev' })
    assert.match(text, /dryRun/)
    assert.deepEqual(await tagNames(server), ['Old'])
  })

  check('an export makes no XML id, and an empty list of ids is passed on', async () => {
    const id = await onlyTag(server)
    const agent = await consultant(addon, server)
    const exported = await execute(agent, 'probe.tag', 'export_data', { ids: [id], args: [['id']] })
    assert.match(exported.text, /DENIED/)
    const domain = [['module', '=', '__export__']]
    assert.equal(await server.execute('ir.model.data', 'search_count', [domain]), 0)

    const args =
      version >= 17
        ? [{ size: 4 }, ['size'], { size: {}, doubled: {} }]
        : [{ size: 4, doubled: 0 }, 'size', { size: '1', doubled: '' }]
    const { value } = await changed(execute(agent, 'probe.item', 'onchange', { ids: [], args }))
    assert.equal(value.doubled, 8)
  })

  check('a write whose postcondition got no answer is not called failed', async (t) => {
    await onlyTag(server)
    const proxy = await proxyFor(t, server)
    const agent = await consultant(addon, server, { url: proxy.url })
    const postcondition = { domain: [['name', '=', 'Gold']], expect: 'exists' }
    await approved(agent, batch([rename('Gold', { postcondition })]))
    const isCount = ({ path, body }) => /search_count/.test(path + body) && body.includes('Gold')
    const wasWritten = () => proxy.requestsMatching(/\/write$|"write"/).length > 0
    proxy.on((request) => isCount(request) && wasWritten(), faults.badGateway())

    const { text } = await is('stopped', functional(agent, 'apply'))
    assert.doesNotMatch(text, /failed/i)
    assert.deepEqual(await tagNames(server), ['Gold'])
    proxy.clearRules()
    await is('idle', functional(agent, 'reconcile'))
    await is('verified', functional(agent, 'verify'))
  })

  check('an undo batch whose answer is lost is not called failed', async (t) => {
    await onlyTag(server)
    const proxy = await proxyFor(t, server)
    const agent = await consultant(addon, server, { url: proxy.url })
    await applied(agent, batch([create('probe.tag', { code: 'n', name: 'New' })]))
    const compensation = { batch_id: 'undo' }
    await is('planned', functional(agent, 'compensate', compensation))
    await is('approved', functional(agent, 'approve', compensation))
    proxy.on(/\/unlink$|"unlink"/, faults.dropAnswer())

    const { text } = await is('stopped', functional(agent, 'apply', compensation))
    assert.doesNotMatch(text, /failed/i)
    assert.deepEqual(await tagNames(server), ['Old'])
  })

  check('a scheduled action in the way of an install is no failure of the module', async () => {
    const name = uniqueName()
    const agent = await developer(server)
    await startWriting(agent, { layers: ['server'] })
    writeFiles(agent.project, moduleFiles(name))
    serve(server, agent, name)
    await server.execute('ir.module.module', 'update_list', [])
    const { ended } = await holdCronLock(server, 18)

    const { text } = await onModule(agent, 'install', name, ['AC1'])
    assert.match(text, /BUSY/)
    assert.equal(statusOf(agent, 'AC1'), 'pending')

    // This one waits for the lock.
    await ok(onModule(agent, 'install', name, ['AC1']))
    await ended
    assert.equal(await stateInOdoo(server, name), 'installed')
  })

  check("undo does not take the plugin's own upgrade for someone's edit", async () => {
    const name = uniqueName()
    const model = `x.${name}`
    const agent = await developer(server, moduleFiles(name), { executeAllowlist: [model] })
    serve(server, agent, name)
    await waive(agent)
    await checkpoint(agent)
    await ok(onModule(agent, 'install', name))
    const start = await checkpoint(agent)
    const ids = await server.execute(model, 'search', [[]])
    await changed(execute(agent, model, 'write', { ids, values: { name: 'Emma' } }))
    writeFiles(agent.project, { [`addons/${name}/data.xml`]: xmlOf(name, 'Ulysses') })
    await ok(onModule(agent, 'upgrade', name))

    const { text, value } = await undo(agent, start)
    assert.deepEqual(value.notRestored, [], text)
    assert.equal((await server.execute(model, 'read', [ids, ['name']]))[0].name, 'Dune')
  })
}

const { server, skip } = labs[NEWEST]

test('a float that Odoo computes to another value is not read back as done', { skip }, async () => {
  const agent = await consultant(addon, server)
  const values = {
    name: '2026-01-01',
    currency_id: { $ref: 'base.CHF' },
    rate: 0.9,
    company_rate: 1.35,
  }
  const rate = op('create', 'res.currency.rate', { values, identity: [{ field: 'name' }] })
  await approved(agent, batch([rate]))
  await is('stopped', functional(agent, 'apply'), /does not hold what was asked/)
  await is('blocked', functional(agent, 'verify'))
})

/** A spec whose batch `b` has named the tag Gold, for AC1, and is verified. */
async function afterGold() {
  const id = await onlyTag(server)
  const agent = await configurer(addon, server)
  await applied(agent, batch([rename('Gold')], { acceptance: ['AC1'] }))
  await is('verified', functional(agent, 'verify'))
  await ok(advance(agent, 'VERIFY'))
  return { agent, id }
}

test("a later batch that takes a criterion over needs the person's word", { skip }, async () => {
  const { agent } = await afterGold()
  await applied(agent, batch([rename('Silver')], { id: 'later', acceptance: ['AC1'] }))
  await is('verified', functional(agent, 'verify'))
  const { text } = await phase(agent, 'status')
  assert.match(text, /AC1.*first applied for it is gone: batch later has set another name/)
})

test("the agent's own write or undo ends the proof of a batch", { skip }, async () => {
  const { agent, id } = await afterGold()
  await ok(phase(agent, 'succeed'))
  await changed(execute(agent, 'probe.tag', 'write', { ids: [id], values: { name: 'Silver' } }))
  assert.match((await phase(agent, 'status')).text, /AC1.*STALE: the agent has changed Odoo/)

  await ok(undo(agent, jsonOnDisk(agent, `specs/${SPEC}/state.json`).baseCheckpoint.id))
  assert.equal(statusOf(agent, 'AC1'), 'pending (undone)')
})

test('an imported value that a later batch overwrote does not hold', { skip }, async () => {
  await wipe(server)
  const agent = await consultant(addon, server, { files: { 'tags.csv': 'code,name\ng,New\n' } })
  await planImport(agent, ['code', 'name'])
  await is('approved', functional(agent, 'approve'))
  await is('applied', functional(agent, 'apply'))
  await applied(agent, batch([rename('Other')], { id: 'later' }))
  assert.match((await functional(agent, 'verify')).text, /batch later has set another name/)
})

test('a search for names is a read', { skip }, async () => {
  await onlyTag(server)
  const agent = await developer(server)
  const call =
    NEWEST >= 19
      ? { method: 'web_name_search', args: ['Old', { display_name: {} }] }
      : { method: 'name_search', args: ['Old'] }
  const [found] = await changed(agent.call('odoo_execute', { model: 'probe.tag', ...call }))
  assert.equal(found.display_name ?? found[1], 'Old')
})
