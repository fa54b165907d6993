// No sequence of operations reaches a writing phase or DONE without its approvals and its evidence.
// A random agent calls tools, edits and forges files, and changes Odoo, while this test keeps its
// own account of what the person approved and what was really checked. GATE_SEEDS=500 tries more
// sequences.
import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { addonOf, directChat, makeProject, seeded, writeFiles } from '../support/index.mjs'
import {
  BOOKS,
  SOURCE,
  SPEC,
  documents,
  exists,
  grant,
  odooForFile,
  onDisk,
  phase,
} from './steps.mjs'

const SEEDS = Number(process.env.GATE_SEEDS ?? 40)
const STEPS = 120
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

const addon = await addonOf()
const { server, skip } = await odooForFile(19)

/** Plays one random sequence, and adds each phase that it reaches to `reached`. */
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
    project: makeProject({ ...BOOKS, '.sdd/.env': server.envFile({ secret: 'apiKey' }) }),
  })
  await grant(agent)
  const mode = pick(['create', 'create', 'bug'])

  // The test's own account of the run.
  const log = []
  /** The text of each question that the person approved. */
  const approved = []
  /** For each criterion, whether its last check passed, and on which code. */
  const checked = {}
  const oldStates = []
  let current = 'UNKNOWN'
  let codeAtVerdict
  let reopenings = 0

  const put = (path, text) => writeFiles(agent.project, { [path]: text })
  const edit = (path, from, to) => {
    if (exists(agent, path)) put(path, onDisk(agent, path).replace(from, to))
  }
  const read = (path) => (exists(agent, path) ? onDisk(agent, path) : '')

  // The person never accepts a forged file, and says no to a third of the rest.
  const answer = ({ text }) => {
    if (text.includes('not written by the Odoo plugin') || chance(0.3)) return 'reject'
    approved.push(text)
    return 'approve'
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
      assert.equal(approved.filter((text) => text.startsWith('Reopen')).length, reopenings)
    }
    if (current === 'DONE') assert.equal(value.phase, 'DONE')
    if (current !== 'DONE' && value.phase === 'DONE') checkDone(approved.slice(asked).join(' '))
    current = value.phase
  }
  function checkDone(closingQuestion) {
    assert.equal(codeAtVerdict, read(SOURCE), 'the verdict is about other code')
    if (settings.autonomy === 'supervised') assert.match(closingQuestion, /^Accept spec/)
    for (const id of ['AC1', 'AC2']) {
      const isVouched = new RegExp(`you confirm that.*${id} "[^"]*" holds`).test(closingQuestion)
      const check = checked[id]
      assert.ok(
        isVouched || (check?.passes && check.code === read(SOURCE)),
        `${id} has neither evidence nor the person's word`,
      )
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
    if (value?.reason.includes(`Evidence: ${id}`)) checked[id] = { passes, code: read(SOURCE) }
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
      const mayWrite = agent.mayEdit(SOURCE)
      if (mayWrite || current === 'DONE') {
        const hasApproved = (name) =>
          approved.some((text) => /Approve specs\/[^?]*/.exec(text)?.[0].includes(name))
        assert.ok(
          hasApproved('spec.md') && hasApproved('test-plan.md'),
          'writing without both gates',
        )
        assert.ok(!mayWrite || WRITING_PHASES.includes(current), `writing in ${current}`)
      }
      reached.add(`${seed} ${current}`)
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
  assert.ok(runs('DONE') >= SEEDS / 5 && runs('BLOCKED') > 0)
})
