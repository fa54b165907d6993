// Batches on real Odoo: the diff, its approval, one transaction, and undo. Odoo is read without the
// plugin.
import assert from 'node:assert/strict'
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import {
  NEWEST,
  addonOf,
  addonWithFaults,
  callOf,
  faults,
  makeProject,
  writeFiles,
} from '../support/index.mjs'
import {
  applied,
  approved,
  batch,
  byCode,
  compensated,
  consultant,
  create,
  functional,
  functionalArguments,
  is,
  op,
  plan,
  temporaryActions,
} from './batches.mjs'
import { ALL, contents, execute, probeForFile, readyToChange, undo, wipe } from './probe.mjs'
import {
  APPROVE,
  SPEC,
  checkpoint,
  denied,
  filesUnder,
  forEachVersion,
  grant,
  hostForTest,
  jsonOnDisk,
  onDisk,
  proxyFor,
} from './steps.mjs'

const addon = await addonOf()
const faulty = await addonWithFaults()
const labs = await forEachVersion(probeForFile)
/** Every how many durable steps the process is killed. */
const STRIDE = Number(process.env.ODOO_SDD_TEST_STRIDE ?? 13)

const inState = (code, state) => ({
  domain: [
    ['code', '=', code],
    ['state', '=', state],
  ],
  expect: 'exists',
})
const send = (code) =>
  op('action_send', 'probe.item', {
    kind: 'method',
    ...byCode(code),
    precondition: inState(code, 'draft'),
    postcondition: inState(code, 'sent'),
  })

const CHANGES = [
  create('probe.tag', { code: 'vip', name: 'VIP' }, { label: 'vip', xmlId: 'setup.vip' }),
  create('probe.item', [
    {
      code: 'a',
      size: 2,
      page: 'Hello',
      tag_ids: [[4, { $op: 'vip' }]],
      line_ids: [[0, 0, { code: 'a1', size: 1 }]],
    },
    {
      code: 'b',
      day: '2026-03-04',
      parent_id: { $find: 'probe.item', domain: [['code', '=', 'old']] },
    },
  ]),
  op('write', 'probe.item', {
    ...byCode('old'),
    values: {
      name: 'Renamed',
      tag_ids: [[4, { $ref: 'setup.vip' }]],
      line_ids: [[0, 0, { code: 'o2' }]],
    },
  }),
  op('unlink', 'probe.note', byCode('stale')),
]

for (const [version, { server, skip }] of Object.entries(labs)) {
  const count = (model, domain = []) => server.execute(model, 'search_count', [domain], ALL)
  const one = async (model, domain, fields) =>
    (await server.execute(model, 'search_read', [domain], { fields, ...ALL }))[0]
  const item = (code) => one('probe.item', [['code', '=', code]])

  async function seed() {
    await wipe(server)
    await server.execute('probe.item', 'create', [
      { code: 'old', name: 'Old', line_ids: [[0, 0, { code: 'o1' }]] },
    ])
    await server.execute('probe.note', 'create', [{ code: 'stale' }])
  }

  /** The records before and after CHANGES. */
  let states
  async function expected() {
    await seed()
    if (states) return states
    const start = await contents(server)
    await applied(await consultant(addon, server), batch(CHANGES))
    states = { start, end: await contents(server) }
    await seed()
    return states
  }

  for (const atomic of [false, true]) {
    const how = `Odoo ${version}, ${atomic ? 'atomic' : 'one by one'}`

    test(
      `${how}: the approved diff is applied once, verified, and taken back`,
      { skip },
      async () => {
        const { start } = await expected()
        const agent = await consultant(addon, server)
        const question = await approved(agent, batch(CHANGES, { atomic }))
        const file = /All of it is in (\S+)\.$/.exec(question)
        const shown = file ? onDisk(agent, file[1]) : question
        assert.match(shown, /3 to create, 1 to change, 1 to delete/)
        assert.match(shown, /\| Name \(name\) \| Old \| Renamed \|/)
        assert.equal(/temporary server action.*rollback does not take back/.test(question), atomic)
        assert.deepEqual(await contents(server), start)

        await is('needs-confirmation', functional(agent, 'apply', { confirm_destructive: false }))
        await is('applied', functional(agent, 'apply'))
        const a = await item('a')
        const old = await item('old')
        const tag = await one('probe.tag', [])
        assert.deepEqual(
          [a.doubled, a.tag_ids, a.line_ids.length, old.name, old.tag_ids, old.line_ids.length],
          [4, [tag.id], 1, 'Renamed', [tag.id], 2],
        )
        assert.deepEqual(
          [
            (await item('b')).parent_id[0],
            await count('probe.note'),
            await temporaryActions(server),
          ],
          [old.id, 0, 0],
        )
        assert.equal((await one('ir.model.data', [['module', '=', 'setup']])).res_id, tag.id)

        const end = await contents(server)
        await is('applied', functional(agent, 'apply'), /already so, and nothing was sent/)
        assert.equal(await applied(agent, batch(CHANGES, { atomic })), undefined)
        assert.deepEqual(await contents(server), end)
        await is('verified', functional(agent, 'verify'))
        await server.execute('probe.item', 'write', [[a.id], { size: 9 }])
        await is('blocked', functional(agent, 'verify'), /Size \(size\) from 9 to 2/)
        await server.execute('probe.item', 'write', [[a.id], { size: 2 }])

        await compensated(agent)
        assert.deepEqual(await contents(server), start)
        assert.equal(await count('ir.model.data', [['module', '=', 'setup']]), 0)
        await is('nothing-to-compensate', functional(agent, 'compensate', { batch_id: 'undo' }))
      },
    )

    /**
     * Reconciles and resumes. Where the plugin cannot know, the person says what Odoo shows: that
     * it did not run.
     */
    async function recover(agent) {
      const { value, text } = await functional(agent, 'reconcile')
      if (value.status === 'blocked') {
        assert.match(text, /undecidable: Odoo shows no trace/)
        await is('needs-reconcile', functional(agent, 'apply'))
        await is(
          'idle',
          functional(agent, 'reconcile', { decision: 'failed', resolution: 'It is not there.' }),
        )
      } else {
        assert.match(value.status, /^(idle|nothing-to-reconcile)$/, text)
      }
      await is('applied', functional(agent, 'apply'))
      assert.equal(await temporaryActions(server), 0)
      return value.status
    }

    test(
      `${how}: with each change's answer lost in turn, each record ends up there once`,
      { skip },
      async (t) => {
        const proxy = await proxyFor(t, server)
        const isChange = ({ path, body }) =>
          /\/(create|write|unlink|run)$/.test(path) || /,"(create|write|unlink|run)",/.test(body)
        let lost = 0
        for (; ; lost += 1) {
          const { start, end } = await expected()
          const agent = await consultant(addon, server, { url: proxy.url })
          await approved(agent, batch(CHANGES, { atomic }))
          let seen = 0
          const isLostChange = (request) => {
            if (!isChange(request)) return false
            const index = seen
            seen += 1
            return index === lost
          }
          proxy.on(isLostChange, faults.dropAnswer())
          await functional(agent, 'apply')
          proxy.clearRules()
          if (seen <= lost) break
          assert.notEqual(await recover(agent), 'blocked', `answer ${lost}`)
          assert.deepEqual(await contents(server), end, `answer ${lost}`)
          await compensated(agent)
          assert.deepEqual(await contents(server), start, `answer ${lost}`)
        }
        assert.equal(lost, atomic ? 3 : 5)
      },
    )

    test(
      `${how}: with the process killed at any step, each record ends up there once`,
      { skip },
      async (t) => {
        const outcomes = {}
        let step = 1
        for (; ; step += STRIDE) {
          const { start, end } = await expected()
          const agent = await consultant(addon, server)
          await approved(agent, batch(CHANGES, { atomic }))
          if (!agent.crashDuring(faulty, step, 'odoo_functional', functionalArguments('apply'))) {
            break
          }
          const outcome = await recover(agent)
          outcomes[outcome] = (outcomes[outcome] ?? 0) + 1
          assert.deepEqual(await contents(server), end, `step ${step}`)
          await compensated(agent)
          assert.deepEqual(await contents(server), start, `step ${step}`)
        }
        t.diagnostic(JSON.stringify(outcomes))
        assert.ok(outcomes.idle > 1, `only ${step} steps were reached`)
      },
    )
  }

  test(
    `Odoo ${version}: a failure at the last step leaves nothing of an atomic batch, and no rehearsal leaves anything`,
    { skip },
    async () => {
      const { start } = await expected()
      const agent = await consultant(addon, server)
      const failing = [...CHANGES, send('a'), create('probe.line', { code: 'orphan' })]
      await is('planned', plan(agent, batch([...CHANGES, send('a')])))
      const { prompts } = await is('rehearsed', functional(agent, 'rehearse'))
      assert.match(prompts[0].text, /^Rehearse .*rolled back at its end/ms)
      await approved(agent, batch(failing, { atomic: true }))
      await is('stopped', functional(agent, 'rehearse'), /Operation 5 .*item_id/s)
      await is('stopped', functional(agent, 'apply'), /Operation 5 .*rolled back/s)
      await is('not-approved', functional(agent, 'apply'))
      assert.deepEqual([await contents(server), await temporaryActions(server)], [start, 0])
      await is('nothing-to-compensate', functional(agent, 'compensate', { batch_id: 'undo' }))

      const unmet = { ...send('a'), postcondition: inState('a', 'locked') }
      await approved(agent, batch([...CHANGES, unmet], { atomic: true }))
      await is('stopped', functional(agent, 'apply'), /Operation 4 .*postcondition fails/)
      assert.deepEqual(await contents(server), start)

      await approved(
        agent,
        batch([...CHANGES, { ...send('a'), method: 'action_commit' }], { atomic: true }),
      )
      for (const operation of ['rehearse', 'apply']) {
        await is('stopped', functional(agent, operation), /Operation 4 .*tried to commit/)
      }
      assert.deepEqual([await contents(server), await temporaryActions(server)], [start, 0])

      // One by one, what came before the failure stays, and the corrected batch does only the rest.
      await approved(agent, batch(failing))
      await is('stopped', functional(agent, 'apply'), /Operation 5/)
      assert.equal((await item('a')).state, 'sent')
      failing[5] = create('probe.line', {
        code: 'orphan',
        item_id: { $find: 'probe.item', domain: [['code', '=', 'b']] },
      })
      assert.match(await applied(agent, batch(failing)), /1 to create, 5 already so/)
      assert.deepEqual([await count('probe.item'), await count('probe.line')], [3, 4])
    },
  )

  test(
    `Odoo ${version}: an approval is void once the spec, design, batch, records or target change`,
    { skip },
    async (t) => {
      const proxy = await proxyFor(t, server)
      const changes = {
        'spec.md changed': (agent) =>
          writeFiles(agent.project, { [`specs/${SPEC}/spec.md`]: 'Other' }),
        'architecture.md changed': (agent) =>
          writeFiles(agent.project, { [`specs/${SPEC}/architecture.md`]: 'Other' }),
        'the batch changed': (agent) => plan(agent, batch(CHANGES.slice(0, 3))),
        'have changed since the person saw': async () =>
          server.execute('probe.item', 'write', [[(await item('old')).id], { name: 'Theirs' }]),
        'no unused approval': (agent) => {
          writeFiles(agent.project, { '.sdd/.env': server.envFile({ url: proxy.url }) })
          return grant(agent)
        },
      }
      for (const [reason, change] of Object.entries(changes)) {
        await seed()
        const agent = await consultant(addon, server)
        await approved(agent, batch(CHANGES))
        await change(agent)
        await is('not-approved', functional(agent, 'apply'), new RegExp(reason))
        assert.equal(await count('probe.tag'), 0)
      }
      const agent = await consultant(addon, server)
      await approved(agent, batch(CHANGES))
      await is(
        'planned',
        plan(agent, batch([create('probe.tag', { code: 'other' })], { id: 'other' })),
      )
      await is(
        'not-approved',
        functional(agent, 'approve', { batch_id: 'other' }, { answer: 'reject' }),
      )
      await is('not-approved', functional(agent, 'apply', { batch_id: 'other' }))
      await is('applied', functional(agent, 'apply'))
    },
  )

  test(
    `Odoo ${version}: a company, a user and settings are set up, and taken back`,
    { skip },
    async () => {
      await applied(
        await consultant(addon, server),
        batch([op('install', 'ir.module.module', { xmlId: 'base.module_base_setup' })]),
      )
      const agent = await consultant(addon, server)
      const groups = version >= 19 ? 'group_ids' : 'groups_id'
      const look = async () => [
        await count('res.company'),
        await count('res.partner'),
        await count('res.users'),
        await one('res.company', [['id', '=', 1]], ['report_footer']),
      ]
      const start = await look()
      const user = {
        name: 'Ann',
        login: 'ann',
        password: 'open-sesame-9',
        company_id: { $op: 0 },
        company_ids: [[6, 0, [{ $op: 0 }]]],
        [groups]: [[6, 0, [{ $ref: 'base.group_user' }]]],
      }
      const setup = [
        op('create', 'res.company', { values: { name: 'Third' }, identity: [{ field: 'name' }] }),
        op('create', 'res.users', { values: user, identity: [{ field: 'login' }] }),
        op('execute', 'res.config.settings', { values: { report_footer: 'Thanks' } }),
      ]
      const question = await applied(agent, batch(setup, { atomic: true }))
      assert.equal(
        (await one('res.users', [['login', '=', 'ann']], ['company_id'])).company_id[1],
        'Third',
      )
      assert.match((await look())[3].report_footer, /Thanks/)
      assert.equal(await applied(agent, batch(setup)), undefined)
      const kept = filesUnder(agent.project)
        .filter((path) => !/plan\.json|\.store/.test(path))
        .map((path) => readFileSync(join(agent.project, path), 'utf8'))
      assert.doesNotMatch(question + kept.join(), /open-sesame/)

      await compensated(agent)
      assert.deepEqual(await look(), start)
    },
  )

  test(
    `Odoo ${version}: without an administrator's rights an atomic batch is refused, and another runs`,
    { skip },
    async () => {
      await server.execute('res.users', 'create', [
        { name: 'Clerk', login: 'clerk', password: 'only-a-clerk-7' },
      ])
      const envFile = server
        .envFile()
        .replace(/USERNAME=.*/, 'USERNAME=clerk')
        .replace(/PASSWORD=.*/, 'PASSWORD=only-a-clerk-7')
      const clerk = await consultant(addon, server, { envFile })
      const hers = batch([create('probe.item', { code: 'hers' })], {
        companies: [{ $ref: 'base.main_company' }],
      })
      await is('planned', plan(clerk, { ...hers, atomic: true }))
      await is('not-approved', functional(clerk, 'approve'), /Administration \/ Settings/)
      assert.equal(await item('hers'), undefined)
      await applied(clerk, hers)
      assert.ok(await item('hers'))
    },
  )
}

const { server, skip } = labs[NEWEST]
const tags = () => server.execute('probe.tag', 'search_count', [[]])
const TAGS = ['x', 'y', 'z'].map((code) => create('probe.tag', { code }))

test(
  'the environment is declared and must match, and production needs a backup',
  { skip },
  async () => {
    await wipe(server)
    const undeclared = await consultant(addon, server, { environment: null })
    await is('no-plan', functional(undeclared, 'approve'))
    await is('planned', plan(undeclared, batch(TAGS)))
    await is('needs-environment', functional(undeclared, 'approve'), /NEEDS_ENVIRONMENT/)

    const agent = await consultant(addon, server, { environment: 'production' })
    await is('planned', plan(agent, batch(TAGS), 'staging'))
    await is('environment-mismatch', functional(agent, 'approve'))
    await is('planned', plan(agent, batch(TAGS), 'production'))
    await is('needs-backup', functional(agent, 'approve'))
    assert.match(
      await applied(agent, batch(TAGS, { backupReference: 'dump of today' }), 'production'),
      /^⚠ This is PRODUCTION.*dump of today/s,
    )
    assert.equal(await tags(), 3)
  },
)

test('a batch stays inside its companies, and within what it expects', { skip }, async () => {
  const agent = await consultant(addon, server)
  const refusals = [
    [
      op('create', 'res.partner', {
        values: { name: 'X', company_id: server.companies[1] },
        identity: [{ field: 'name' }],
      }),
      /not in the batch's companies/,
    ],
    [
      op('write', 'res.company', { args: [[server.companies[1]], { phone: '1' }] }),
      /not in the batch's companies/,
    ],
    [
      op('write', 'res.company', {
        args: [[1], { phone: '1' }],
        expect: { kind: 'updated', count: 2 },
      }),
      /expect.count is 2/,
    ],
    [create('probe.tag', { code: 'q' }, { xmlId: 'base.mine' }), /base is a module/],
    [create('probe.tag', { code: 'q', nmae: 'Q' }), /Did you mean "name"/],
  ]
  for (const [operation, reason] of refusals) {
    await is('planned', plan(agent, batch([operation])), reason)
    assert.deepEqual((await is('not-approved', functional(agent, 'approve'), reason)).prompts, [])
  }
})

test(
  'lines and values that Odoo keeps in its own form are not made again, also after the batch is edited',
  { skip },
  async () => {
    const agent = await consultant(addon, server)
    const kids = [
      [0, 0, { name: 'Kid 1', website: 'kid.example' }],
      [0, 0, { name: 'Kid 2', comment: 'Hello' }],
    ]
    const parent = op('create', 'res.partner', {
      values: { name: 'Kid 0', website: 'parent.example', child_ids: kids },
      identity: [{ field: 'website' }],
    })
    await approved(agent, batch([parent]))
    await is(
      'applied',
      functional(agent, 'apply'),
      /website as "http:\/\/parent.example" \(so its identity will not find it/,
    )
    assert.match(
      await applied(agent, batch([create('probe.tag', { code: 'first' }), parent])),
      /1 to create, 1 already so/,
    )
    assert.equal(
      await server.execute('res.partner', 'search_count', [[['name', '=like', 'Kid _']]]),
      3,
    )
  },
)

test(
  'verify fails for a batch that stopped half-way, and a translation does not excuse the source text',
  { skip },
  async () => {
    await wipe(server)
    const agent = await consultant(addon, server)
    await applied(agent, batch([create('probe.tag', { code: 'g', name: 'Gold' })]))
    await applied(
      agent,
      batch([op('write', 'probe.tag', { ...byCode('g'), values: { name: 'Or' } })], {
        id: 'fr',
        context: { lang: 'fr_FR' },
      }),
    )
    await is('verified', functional(agent, 'verify'))
    await server.execute('probe.tag', 'write', [
      await server.execute('probe.tag', 'search', [[]]),
      { name: 'Broken' },
    ])
    await approved(
      agent,
      batch([create('probe.item', { code: 'h' }, { postcondition: inState('h', 'sent') })], {
        id: 'half',
      }),
    )
    await is('stopped', functional(agent, 'apply', { batch_id: 'half' }))
    await is(
      'blocked',
      functional(agent, 'verify'),
      /Batch b: FAILS.*"Broken" to "Gold"[^]*Batch half: FAILS/,
    )
  },
)

test(
  'while a batch runs nothing else may change Odoo, and stop.md halts it between operations',
  { skip },
  async (t) => {
    await wipe(server)
    const proxy = await proxyFor(t, server)
    const agent = await consultant(addon, server, { url: proxy.url })
    const id = await checkpoint(agent)
    await approved(agent, batch(TAGS))
    const meanwhile = async (forward) => {
      await denied(
        execute(agent, 'probe.tag', 'create', { values: { code: 'w' } }),
        /^Blocked: a batch is running/,
      )
      await is('locked', functional(agent, 'apply'))
      await is('running', functional(agent, 'status'))
      writeFiles(agent.project, { [`specs/${SPEC}/stop.md`]: '' })
      return forward()
    }
    proxy.on(callOf('probe.tag', 'create'), meanwhile, { times: 1 })
    await is('stopped', functional(agent, 'apply'), /Operation 1 .*stop\.md/)
    assert.deepEqual([proxy.errors, await tags()], [[], 1])
    rmSync(join(agent.project, 'specs'), { recursive: true })
    await is('applied', functional(agent, 'apply'), /applied before the interruption/)
    assert.equal(await tags(), 3)

    await undo(agent, id)
    assert.equal(await tags(), 0)
    await is('idle', functional(agent, 'status'), /3 undone/)
  },
)

test(
  'in DSH a long batch goes on as a job, and a stopped one is an ordinary result',
  { skip },
  async (t) => {
    await wipe(server)
    const proxy = await proxyFor(t, server)
    const host = await hostForTest(t)
    const agent = await host.conversation(
      makeProject({ '.sdd/.env': server.envFile({ secret: 'apiKey', url: proxy.url }) }),
    )
    await readyToChange(agent)
    const applying = async (operations) => {
      await is('planned', plan(agent, batch(operations)))
      await is('approved', functional(agent, 'approve', {}, APPROVE))
      return functional(agent, 'apply')
    }
    await is('stopped', applying([create('probe.line', { code: 'orphan' })]))
    await is('blocked', functional(agent, 'status'), /1 failed/)

    proxy.on(callOf('probe.tag', 'create'), faults.delay(20_500), { times: 1 })
    const running = await is('running', applying(TAGS))
    const [, job] = /Read job (\S+) with/.exec(running.text)
    const { text } = await agent.call('job_output', { job_id: job, wait: true })
    assert.match(text, /Operation 3 of 3[^]*ran to its end/)
    assert.equal(await tags(), 3)
  },
)

test(
  'a business method with no trace is put to the person, who may say no',
  { skip },
  async (t) => {
    await wipe(server)
    const proxy = await proxyFor(t, server)
    const agent = await consultant(addon, server, { url: proxy.url })
    await approved(agent, batch([create('probe.item', { code: 'm' }), send('m')]))
    const sending = callOf('probe.item', 'action_send')
    proxy.on(sending, faults.html(504), { times: 1 })
    await is('stopped', functional(agent, 'apply'), /OUTCOME UNKNOWN/)
    const decision = { decision: 'failed', resolution: 'Still a draft.' }
    await is(
      'blocked',
      functional(agent, 'reconcile', decision, { answer: 'reject' }),
      /NOT APPROVED/,
    )
    await is('rejected', plan(agent, batch(TAGS)), /reconcile it first/)
    await is('idle', functional(agent, 'reconcile', decision))
    proxy.on(sending, faults.dropAnswer(), { times: 1 })
    await is('stopped', functional(agent, 'apply'))
    await is('idle', functional(agent, 'reconcile'), /applied; Odoo holds/)
    await is('applied', functional(agent, 'apply'))
    assert.equal(proxy.requestsMatching(sending).length, 2)
  },
)

test(
  'an app is installed by a batch of its own, and a discovery batch reads',
  { skip },
  async () => {
    const agent = await consultant(addon, server)
    const install = op('install', 'ir.module.module', {
      identity: [{ field: 'name', value: 'uom' }],
    })
    await is('rejected', plan(agent, batch([install], { atomic: true })), /Split it off/)
    await approved(agent, batch([install]))
    await is('rejected', functional(agent, 'rehearse'), /Split it off/)
    await is('applied', functional(agent, 'apply'))
    assert.equal(
      await server.execute('ir.module.module', 'search_count', [
        [
          ['name', '=', 'uom'],
          ['state', '=', 'installed'],
        ],
      ]),
      1,
    )
    await is('not-undoable', functional(agent, 'compensate', { batch_id: 'undo' }))

    const read = {
      intent: 'Look',
      model: 'ir.config_parameter',
      method: 'search_read',
      args: [[['key', 'in', ['database.secret', 'database.uuid']]], ['value']],
    }
    await is('planned', plan(agent, batch([read], { scope: 'discovery' })))
    await is('not-approved', functional(agent, 'inspect'))
    await is('approved', functional(agent, 'approve'))
    const { text } = await is('applied', functional(agent, 'inspect'))
    const stored = async (key) => server.execute('ir.config_parameter', 'get_param', [key])
    assert.deepEqual(
      [
        text.includes(await stored('database.uuid')),
        text.includes(await stored('database.secret')),
      ],
      [true, false],
    )
  },
)

test(
  "the TypeScript plugin's plan and run open, and its unknown outcome is settled from Odoo",
  { skip },
  async () => {
    await wipe(server)
    await server.execute('probe.tag', 'create', [{ code: 'VIP' }])
    const operation = (code) => ({
      intent: `add ${code}`,
      model: 'probe.tag',
      method: 'create',
      args: [{ code }],
      ...byCode(code),
      recovery: { kind: 'unlink_created' },
    })
    const record = {
      batchId: 'b',
      scope: 'apply',
      index: 0,
      model: 'probe.tag',
      method: 'create',
      intent: 'add VIP',
      state: 'indeterminate',
      evidence: 'theirs',
    }
    const files = {
      [`.sdd/functional/${SPEC}/plan.json`]: JSON.stringify({
        specId: SPEC,
        environment: 'dev',
        batches: [batch([operation('VIP'), operation('New')])],
      }),
      [`.sdd/functional/${SPEC}/run.json`]: JSON.stringify({
        specId: SPEC,
        state: 'blocked',
        batchId: 'b',
        updatedAt: '2026-01-05T10:00:01.000Z',
        ops: [record],
      }),
    }
    const agent = await consultant(addon, server, { files })
    assert.equal((await is('blocked', functional(agent, 'status'))).value.counts.indeterminate, 1)
    await is('idle', functional(agent, 'reconcile'))
    await is('approved', functional(agent, 'approve'), /1 to create, 1 already so/)
    await is('applied', functional(agent, 'apply'))
    assert.equal(await tags(), 2)
    assert.equal(jsonOnDisk(agent, `.sdd/functional/${SPEC}/run.json`).ops[0].evidence, 'theirs')
  },
)
