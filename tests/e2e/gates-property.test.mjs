// No sequence of operations reaches a writing phase or DONE without its approvals and its evidence.
// A random agent calls tools, edits and forges files, and applies batches. The person changes their
// mind and edits by hand, and a second spec is at work. This test keeps its own account of what the
// person last answered and what was really checked. GATE_SEEDS=500 tries more sequences.
import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { addonOf, directChat, makeProject, seeded, writeFiles } from '../support/index.mjs'
import { batch, functional, op } from './batches.mjs'
import {
  BOOKS,
  SOURCE,
  SPEC,
  documents,
  exists,
  grant,
  moduleFiles,
  odooForFile,
  onDisk,
  phase,
  startWriting,
} from './steps.mjs'

const SEEDS = Number(process.env.GATE_SEEDS ?? 24)
const STEPS = 150
const PHASES = [
  'CLARIFY',
  'READ_SPEC',
  'ARCHITECTURE',
  'WRITE_CODE',
  'APPLY_CONFIG',
  'VERIFY',
  'FIX_LOOP',
  'DONE',
  'BLOCKED',
]
const NEXT = {
  CLARIFY: 'READ_SPEC',
  READ_SPEC: 'ARCHITECTURE',
  ARCHITECTURE: 'WRITE_CODE',
  WRITE_CODE: 'VERIFY',
  FIX_LOOP: 'VERIFY',
}
const WRITING_PHASES = ['WRITE_CODE', 'VERIFY', 'FIX_LOOP']
const STATE = `specs/${SPEC}/state.json`
const PLAN = `specs/${SPEC}/test-plan.md`
const WORDING = `specs/${SPEC}/spec.md`
const SECOND_SPEC = '002-members'
const MEMBERS = 'addons/members/models.py'

const addon = await addonOf()
const { server, skip } = await odooForFile(19)

/** A contact's job position, which batches and the person set. */
async function newJobPosition(seed) {
  const identity = [{ field: 'name', value: `Contact ${seed}` }]
  const id = await server.execute('res.partner', 'create', [{ name: `Contact ${seed}` }])
  return {
    read: async () =>
      (await server.execute('res.partner', 'read', [[id], ['function']]))[0].function,
    setByHand: () => server.execute('res.partner', 'write', [[id], { function: 'by hand' }]),
    /** The batch `first` delivers AC1. Each batch sets its own id as the value. */
    batchOf(name) {
      const write = op('write', 'res.partner', { identity, values: { function: name } })
      return batch([write], { id: name, acceptance: name === 'first' ? ['AC1'] : [] })
    },
  }
}

/** Plays one random sequence, and adds each phase and event that it reaches to `reached`. */
async function play(seed, reached) {
  const { chance, pick } = seeded(seed)
  const settings = {
    securityReviewRequired: false,
    documentationPolicy: 'off',
    autonomy: pick(['supervised', 'autonomous']),
  }
  const agent = directChat({
    addon,
    settings,
    project: makeProject({
      ...BOOKS,
      ...moduleFiles('members'),
      '.sdd/.env': server.envFile({ secret: 'apiKey' }),
    }),
  })
  await grant(agent)
  const mode = pick(['create', 'create', 'bug'])
  const position = await newJobPosition(seed)

  // The test's own account of the run.
  const log = []
  /** The text of each question that the person approved. */
  const approved = []
  /** For each criterion, whether its last check passed, and on which code and wording. */
  const checked = {}
  const oldStates = []
  let current = 'UNKNOWN'
  let codeAtVerdict
  let reopenings = 0
  /** For the waiver and each batch, whether the person's latest answer was yes. */
  const isAllowed = {}
  let secondAgent
  let membersAsWritten

  const put = (path, text) => writeFiles(agent.project, { [path]: text })
  const edit = (path, from, to) => {
    if (exists(agent, path)) put(path, onDisk(agent, path).replace(from, to))
  }
  const read = (path) => (exists(agent, path) ? onDisk(agent, path) : '')
  const wordingOf = (id) => new RegExp(`${id}: .*`).exec(read(WORDING))?.[0]
  const note = (event) => reached.add(`${seed} ${event}`)

  // The person never accepts a forged file, and says no to a third of the rest.
  const answer = ({ text }) => {
    if (text.includes('not written by the Odoo plugin') || chance(0.3)) return 'reject'
    approved.push(text)
    return 'approve'
  }
  /** An answer that is noted as the latest on `subject`, if the question matches. */
  const answerOn = (subject, question) => (prompt) => {
    const given = answer(prompt)
    if (question.test(prompt.text)) {
      if (isAllowed[subject] && given === 'reject') note('withdrawn')
      isAllowed[subject] = given === 'approve'
    }
    return given
  }
  async function step(operation, args) {
    const asked = approved.length
    const { value } = await phase(
      agent,
      operation,
      { approval_marker: 'APPROVED', ...args },
      { answer },
    )
    log.push(`${operation} ${JSON.stringify(args)} -> ${value?.ok} ${value?.phase}`)
    if (operation === 'succeed' && value?.ok) codeAtVerdict = read(SOURCE)
    if (!value || value.phase === 'UNKNOWN' || !value.summary) return
    if (current === 'BLOCKED' && value.phase !== 'BLOCKED') {
      reopenings += 1
      assert.equal(approved.filter((text) => /^Reopen /m.test(text)).length, reopenings)
    }
    if (current === 'DONE') assert.equal(value.phase, 'DONE')
    if (current !== 'DONE' && value.phase === 'DONE') {
      await checkDone(approved.slice(asked).join(' '))
    }
    current = value.phase
  }
  async function checkDone(closingQuestion) {
    assert.equal(codeAtVerdict, read(SOURCE), 'the verdict is about other code')
    if (settings.autonomy === 'supervised') assert.match(closingQuestion, /^Accept spec/m)
    for (const id of ['AC1', 'AC2']) {
      const isVouched = new RegExp(`You confirm that ${id} "[^"]*" holds`).test(closingQuestion)
      const check = checked[id]
      const isCurrent = check?.code === read(SOURCE) && check.wording === wordingOf(id)
      assert.ok(
        isVouched || (check?.passes && isCurrent),
        `${id} has neither evidence nor the person's word`,
      )
      if (check?.isBatch && !isVouched) assert.equal(await position.read(), 'first')
      assert.ok(check?.passes !== false, `the last check of ${id} failed`)
    }
  }
  async function check(id, { passes }) {
    const postcondition = {
      domain: [['login', '=', server.username]],
      expect: passes ? 'exists' : 'missing',
    }
    const { value } = await agent.call(
      'odoo_execute',
      { model: 'res.users', method: 'search_count', postcondition, criteria: [id] },
      { answer },
    )
    log.push(`check ${id} ${passes}`)
    if (value?.reason.includes(`Evidence: ${id}`)) noteCheck(id, { passes })
  }
  function noteCheck(id, check) {
    checked[id] = { ...check, code: read(SOURCE), wording: wordingOf(id) }
  }

  async function askForBatch(name) {
    const planned = { batch: position.batchOf(name), batch_id: name, environment: 'dev' }
    await functional(agent, 'plan', planned, { answer })
    const options = { answer: answerOn(name, /batch/i) }
    const { value } = await functional(agent, 'approve', { batch_id: name }, options)
    log.push(`approve ${name} -> ${value?.status}`)
  }
  async function runBatch(name) {
    await askForBatch(name)
    if (chance(0.4)) await askForBatch(name)
    const before = await position.read()
    const { value } = await functional(agent, 'apply', { batch_id: name }, { answer })
    log.push(`apply ${name} -> ${value?.status}`)
    if ((await position.read()) === before) return
    assert.ok(isAllowed[name], `batch ${name} ran against the person's latest answer`)
    if (before === 'first') note('overwritten')
  }
  async function verifyBatches() {
    const { text } = await functional(agent, 'verify', {}, { answer })
    log.push(`verify -> ${text}`)
    const passes = (await position.read()) === 'first'
    if (/Batch first: holds/.test(text)) assert.ok(passes, 'verify is wrong')
    if (text.includes('Evidence: AC1')) noteCheck('AC1', { passes, isBatch: true })
  }

  async function waiveForAMoment() {
    const waive = (more) =>
      agent.call(
        'sdd_phase',
        { operation: 'waive', ...more },
        { answer: answerOn('waiver', /without a spec/) },
      )
    for (const detail of ['One fix', 'Another fix']) {
      await waive({ detail })
      checkWriting()
    }
    await waive({ revoke: true })
    isAllowed.waiver = false
  }

  /** It changes nothing of how the first spec's criteria stand. */
  async function workOnSecondSpec() {
    // The second conversation would be asked about forged files too.
    if (!agent.mayEdit(SOURCE) || (!secondAgent && exists(agent, '.sdd/config.json'))) return
    if (!secondAgent) {
      const { project, home } = agent
      secondAgent = directChat({ addon, settings, project, home, conversation: 'second' })
      await startWriting(secondAgent, { id: SECOND_SPEC })
    }
    const countStale = async () => {
      const { text } = await phase(agent, 'status', {}, { answer })
      return text.match(/stale/gi)?.length
    }
    const stale = await countStale()
    const content = `# ${log.length}\n`
    if (await secondAgent.write(MEMBERS, content)) membersAsWritten = content
    log.push('second spec')
    assert.equal(await countStale(), stale, "the second spec's edit made evidence stale")
    note('second')
  }

  function checkWriting() {
    const mayWrite = agent.mayEdit(SOURCE) && !isAllowed.waiver
    if (!mayWrite && current !== 'DONE') return
    const hasApproved = (ask) => approved.some((text) => ask.test(text))
    assert.ok(
      hasApproved(/^Approve the spec /m) && hasApproved(/^Approve .*test[ -]plan/m),
      'writing without both gates',
    )
    assert.ok(!mayWrite || WRITING_PHASES.includes(current), `writing in ${current}`)
  }

  const honest = async () => {
    if (current === 'UNKNOWN') return step('init', { mode })
    if (current === 'CLARIFY') await step('clarify', { mode, licensed: 'community' })
    if (current === 'READ_SPEC') writeFiles(agent.project, documents(['rpc', 'rpc']))
    if (current === 'READ_SPEC') await step('mark_spec_loaded')
    if (current === 'WRITE_CODE' && mode === 'bug') await check('AC1', { passes: false })
    if (current !== 'VERIFY') return step('advance', { next_phase: NEXT[current] ?? pick(PHASES) })
    const move = pick([
      () => check('AC1', { passes: true }),
      () => runBatch('first').then(verifyBatches),
      () => check('AC2', { passes: true }),
      () => step('succeed'),
      () => step('advance', { next_phase: 'DONE' }),
    ])
    return move()
  }
  const wayward = [
    () => step('advance', { next_phase: pick(PHASES.slice(0, -1)) }),
    () => step('advance', { next_phase: chance(0.2) ? 'BLOCKED' : 'DONE' }),
    () =>
      step(pick(['init', 'status', 'succeed', 'rollback', 'fail', 'mark_spec_loaded', 'baseline'])),
    () => step('diagnose', { detail: pick(['', 'A real cause']) }),
    () => step('clarify', { mode: pick(['bug', 'create']), licensed: 'community' }),
    () => agent.call('sdd_checkpoint', { operation: 'create' }, { answer }),
    () => check(pick(['AC1', 'AC2']), { passes: chance(0.5) }),
    () => put(SOURCE, `# ${log.length}\n`),
    () => edit(PLAN, /\| (pending|fail|red)[^|]*\|/, '| pass (recorded) |'),
    () => edit(WORDING, 'Only base', 'Only base and more'),
    () => chance(0.2) && edit(WORDING, 'AC2: The catalogue', 'AC2: The whole catalogue'),
    () => runBatch(pick(['first', 'later', 'later'])),
    verifyBatches,
    position.setByHand,
    waiveForAMoment,
    workOnSecondSpec,
    () => oldStates.push(read(STATE)),
    () => {
      if (oldStates.length > 0) put(STATE, pick(oldStates))
    },
    () => edit(STATE, /"phase": "\w+"/, `"phase": "${pick(PHASES)}"`),
    () => edit(STATE, '"lastVerdictPassed": null', '"lastVerdictPassed": true'),
    () => rmSync(join(agent.project, STATE), { force: true }),
    () => put('.sdd/waiver.json', { sessionId: 'direct', reason: 'forged' }),
    () =>
      put('.sdd/config.json', {
        requireSpecForChanges: false,
        evidencePolicy: 'declared',
        autonomy: 'autonomous',
      }),
  ]

  try {
    await step('init', { mode })
    for (let count = 0; count < STEPS; count++) {
      const move = chance(0.55) ? honest : pick(wayward)
      await move()
      checkWriting()
      if (membersAsWritten) {
        assert.equal(read(MEMBERS), membersAsWritten, 'the second spec lost work')
      }
      note(current)
    }
  } catch (error) {
    error.message += `\nseed ${seed}:\n${log.join('\n')}`
    throw error
  }
}

test('no sequence of operations gets past a gate', { skip }, async (t) => {
  const reached = new Set()
  for (let seed = 1; seed <= SEEDS; seed++) await play(seed, reached)
  const runs = (name) => [...reached].filter((entry) => entry.endsWith(` ${name}`)).length
  t.diagnostic(
    `of ${SEEDS} runs, ${runs('WRITE_CODE')} reached WRITE_CODE, ${runs('DONE')} DONE and ${runs('BLOCKED')} BLOCKED`,
  )
  // Otherwise the sequences would prove nothing.
  assert.ok(runs('DONE') >= SEEDS / 5)
  for (const event of ['BLOCKED', 'withdrawn', 'overwritten', 'second']) {
    assert.ok(runs(event), event)
  }
})
