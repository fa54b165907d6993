// A project as the TypeScript plugin dsh-odoo-sdd 0.14.0 leaves it, in the middle of a run.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { test } from 'node:test'
import {
  APPROVE,
  BOOKS,
  NEEDS_SPEC,
  REJECT,
  SOURCE,
  SPEC,
  advance,
  denied,
  documents,
  hostForFile,
  jsonOnDisk,
  odooForFile,
  ok,
  onDisk,
  phase,
  phaseOnDisk,
  proxyFor,
  useInstance,
  writeReports,
} from './steps.mjs'

const host = await hostForFile()
const { server, skip } = await odooForFile(19)

const CHECKPOINT = '2026-01-05T09-30-00-000Z-before-change'
const EARLIER = '# as it was before the change\n'
const sha256 = (text) => createHash('sha256').update(text).digest('hex')
const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString()

function oldProject(url) {
  const then = inHours(-1)
  const texts = documents(['rpc'])
  const plan = `specs/${SPEC}/test-plan.md`
  const pointer = { specId: SPEC, phase: 'FIX_LOOP', checkpointId: CHECKPOINT, updatedAt: then }
  const requirement = (line) => ({ fingerprint: sha256(line), firstSeen: then })
  const entries = {
    'REQ-ACCEPTANCE_CRITERIA-01': requirement('- [ ] AC1: The catalogue passes its rpc check'),
    'REQ-CONSTRAINTS-01': requirement('- Only base is needed'),
  }
  const fingerprint = sha256([url, server.db, server.username].join('\0'))
  return {
    ...BOOKS,
    ...texts,
    [plan]: texts[plan].replace('pending', 'pass (order 7)'),
    [`specs/${SPEC}/state.json`]: {
      version: 1,
      specDir: `/another/computer/specs/${SPEC}`,
      phase: 'FIX_LOOP',
      mode: 'create',
      licensed: 'enterprise',
      failureCount: 1,
      iterationsUsed: 2,
      maxIterations: 7,
      maxFailuresBeforeDiagnosis: 3,
      lastVerdictPassed: false,
      diagnosisDone: false,
      specLoaded: true,
      translations: ['es'],
      updatedAt: then,
    },
    [`specs/${SPEC}/kb.json`]: [
      { id: 1, kind: 'decision', phase: 'CLARIFY', summary: 'No loans yet', createdAt: then },
    ],
    [`specs/${SPEC}/verify-verdict.txt`]: `FAILED at ${then}\nThe title is missing.`,
    [`specs/${SPEC}/req-baseline.json`]: JSON.stringify({ version: 1, entries }, null, '\t'),
    '.sdd/config.json': {
      executeAllowlist: ['res.partner'],
      maxCheckpoints: 9,
      licensed: 'community',
    },
    '.sdd/setup-state.json': {
      status: 'needs-secret',
      decidedAt: then,
      scope: 'project',
      autonomy: 'autonomous',
    },
    '.sdd/grants.json': {
      version: 1,
      grants: [{ kind: 'connection', fingerprint, createdAt: then, expiresAt: inHours(11) }],
    },
    '.sdd/instances/qa.env': server.envFile({ url, environment: 'Stage' }),
    '.sdd/instances/live.env': server.envFile({ environment: 'prod' }),
    '.sdd/instances/active.json': { name: 'qa', updatedAt: then },
    '.sdd/instances/active-s1.json': { name: 'qa', updatedAt: then },
    '.sdd/active.json': pointer,
    '.sdd/active/s1.json': pointer,
    '.sdd/waiver.json': { sessionId: 's1', reason: 'typo fix', at: then },
    '.sdd/audit.jsonl': `${JSON.stringify({ ts: then, tool: 'read', op: 'read', args: '{}', outcome: 'ok', ms: 3, source: 'tool', kind: 'tool' })}\n`,
    [`.sdd/checkpoints/${CHECKPOINT}/manifest.json`]: {
      id: CHECKPOINT,
      label: 'before-change',
      createdAt: then,
      phase: 'WRITE_CODE',
      specId: SPEC,
      dirs: ['.'],
      truncated: false,
      files: [
        { path: `./${SOURCE}`, bytes: EARLIER.length },
        { path: `./specs/${SPEC}/kb.json`, bytes: 2 },
      ],
    },
    [`.sdd/checkpoints/${CHECKPOINT}/files/${SOURCE}`]: EARLIER,
    [`.sdd/checkpoints/${CHECKPOINT}/files/specs/${SPEC}/kb.json`]: '[]',
    [`.sdd/checkpoints/${CHECKPOINT}/journal.json`]: [
      {
        ts: then,
        model: 'res.partner',
        method: 'write',
        ids: [7],
        preImage: [{ id: 7, name: 'A' }],
        createdIds: [],
      },
    ],
  }
}

async function accepted() {
  const agent = await host.open(oldProject(server.url))
  await ok(phase(agent, 'status', {}, APPROVE))
  return agent
}

test(
  'it carries no authority until the person accepts it, and a refusal loses no file',
  { skip },
  async (t) => {
    const proxy = await proxyFor(t, server)
    const files = oldProject(proxy.url)
    const agent = await host.open(files)
    await denied(agent.write(SOURCE, '# changed'), NEEDS_SPEC)
    await phase(agent, 'status', {}, REJECT)
    await denied(agent.write(SOURCE, '# changed'), NEEDS_SPEC)
    assert.equal((await useInstance(agent, 'qa')).value.status, 'not-authorized')
    assert.equal(proxy.connections, 0)
    for (const path of [`specs/${SPEC}/state.json`, '.sdd/config.json', '.sdd/grants.json']) {
      assert.deepEqual(jsonOnDisk(agent, path), files[path])
    }
  },
)

test('one approval opens all of it', { skip }, async (t) => {
  const proxy = await proxyFor(t, server)
  const agent = await host.open(oldProject(proxy.url))
  const { text, prompts } = await ok(phase(agent, 'status', {}, APPROVE))
  assert.equal(prompts.length, 1)
  for (const fact of ['executeAllowlist', 'autonomous', proxy.url, 'FIX_LOOP']) {
    assert.ok(prompts[0].text.includes(fact), fact)
  }
  assert.doesNotMatch(prompts[0].text, /DRIFT|REMOVED/)
  for (const fact of [
    'failures: 1/3',
    'iterations: 2/7',
    'verdict: FAILED',
    'translations: es',
    'No loans yet',
    'enterprise',
  ]) {
    assert.ok(text.includes(fact), `${fact} is not in:\n${text}`)
  }

  const { config } = (await agent.call('odoo_config', { mode: 'read' })).value
  assert.deepEqual([config.executeAllowlist, config.maxCheckpoints], [['res.partner'], 9])
  const { instances } = (await agent.call('odoo_setup', { mode: 'instance' })).value
  assert.deepEqual(
    instances.map(({ name, environment, authorized, projectDefault }) => [
      name,
      environment,
      authorized,
      projectDefault,
    ]),
    [
      ['live', 'production', false, false],
      ['qa', 'staging', true, true],
    ],
  )
  await useInstance(agent, 'qa')
  assert.equal((await agent.call('odoo_connect')).value.connected, true)
  await ok(agent.write(SOURCE, '# changed'))
  assert.match(onDisk(agent, '.sdd/audit.jsonl'), /^\{[^\n]*"ms":3,/)
})

test(
  'its checkpoint restores the source and not the logbook, and keeps its journal',
  { skip },
  async () => {
    const agent = await accepted()
    // That plugin did not note who changed a file, so the work may be the person's.
    const { prompts } = await ok(phase(agent, 'rollback', { checkpoint_id: CHECKPOINT }, APPROVE))
    assert.ok(prompts[0].text.includes(SOURCE))
    assert.equal(onDisk(agent, SOURCE), EARLIER)
    assert.match(onDisk(agent, `specs/${SPEC}/kb.json`), /No loans yet/)
    assert.match(
      (await agent.call('sdd_checkpoint', { operation: 'journal', checkpoint_id: CHECKPOINT }))
        .text,
      /res\.partner/,
    )
  },
)

test("its checkpoint serves as the spec's own, in a new conversation too", { skip }, async () => {
  const agent = await accepted()
  assert.equal(
    (await agent.call('sdd_checkpoint', { operation: 'list' })).value.activeCheckpoint,
    CHECKPOINT,
  )
})

test("its run reaches DONE, with the typed pass on the person's word", { skip }, async () => {
  const agent = await accepted()
  await ok(advance(agent, 'VERIFY'))
  await ok(phase(agent, 'succeed'))
  await writeReports(agent)
  assert.match((await ok(advance(agent, 'DONE', APPROVE))).prompts[0].text, /AC1.*order 7/)
  assert.equal(phaseOnDisk(agent), 'DONE')
})
