// Independent review in the real host. The test plays the author, the reviewer that the plugin
// starts, and the person.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { makeProject, writeFiles } from '../support/index.mjs'
import { assertCancelEndsReviewer } from './reviews.mjs'
import {
  APPROVE,
  BOOKS,
  REJECT,
  SOURCE,
  SPEC,
  advance,
  denied,
  exists,
  hostForFile,
  hostForTest,
  jsonOnDisk,
  ok,
  onDisk,
  phase,
  phaseOnDisk,
  pythonOf,
  reviewerSays,
  startWriting,
  writeReports,
} from './steps.mjs'

const host = await hostForFile({
  config: { documentationPolicy: 'off', roleModels: ['security-reviewer=deepseek-v4-pro'] },
})
const REPORT = `specs/${SPEC}/security-report.md`

const addField = (agent, name) =>
  writeFiles(agent.project, { [SOURCE]: pythonOf('books', `    ${name} = fields.Char()\n`) })
const review = (agent, answer, options, args) =>
  phase(agent, 'review', args, { judge: () => answer, ...options })
const outcomes = (agent) =>
  jsonOnDisk(agent, `specs/${SPEC}/evidence.json`).reviews.map(({ outcome }) => outcome)
const noReviewer = { judge: () => assert.fail('a reviewer was started') }

async function verifying(layers = ['manual', 'manual']) {
  const agent = await host.open(BOOKS)
  await startWriting(agent, { layers })
  addField(agent, 'isbn')
  await ok(advance(agent, 'VERIFY'))
  return agent
}

test('the reviewer sees the diff, can only read, and its verdict reaches the report, the closing question and the handoff', async () => {
  const agent = await verifying()
  const source = onDisk(agent, SOURCE)
  const judge = async (reviewer) => {
    assert.equal(reviewer.request.model, 'deepseek-v4-pro')
    assert.match(
      reviewer.everythingSent(),
      /Depth: light[^]*AC2 "The catalogue passes[^]*\+ {4}isbn = fields\.Char\(\)/,
    )
    await ok(reviewer.read(SOURCE))
    await denied(reviewer.write(SOURCE, ''), /read-only/)
    await denied(reviewer.write('notes.txt', ''), /read-only/)
    await denied(reviewer.bash('touch notes.txt'), /read-only/)
    await denied(phase(reviewer, 'succeed'), /read-only/)
    await denied(
      reviewer.call('subagent', { description: 'Write', prompt: 'Write it for me.' }),
      /read-only/,
    )
    assert.ok((await reviewer.call('structured_output', { summary: 'Fine.' })).isError)
    return reviewerSays([{ severity: 'low', text: 'The field has no index.' }], {
      unknowns: ['Whether an ISBN is unique'],
    })
  }
  await ok(phase(agent, 'review', {}, { judge }))
  assert.notEqual(agent.request.model, 'deepseek-v4-pro')
  assert.deepEqual([onDisk(agent, SOURCE), exists(agent, 'notes.txt')], [source, false])
  assert.match(onDisk(agent, REPORT), /Verdict: APPROVED[^]*no index/)
  await ok(phase(agent, 'review', {}, noReviewer))

  await ok(phase(agent, 'succeed'))
  const [{ text }] = (await ok(advance(agent, 'DONE', APPROVE))).prompts
  assert.match(text, /no objection in round 1[^]*could not tell: "Whether an ISBN is unique/)
  assert.doesNotMatch(text, /which the agent wrote/)
  await ok(agent.call('sdd_handoff', { spec_id: SPEC }))
  assert.match(
    onDisk(agent, `specs/${SPEC}/handoff.md`),
    /## Independent review\n\n- Round 1[^]*Unknown: Whether an ISBN/,
  )
})

test('a review waits for the checks, lapses with the code, and is void if the code changes under it', async () => {
  assert.match(
    (await phase(await verifying(['server']), 'review', {}, noReviewer)).text,
    /run them first/,
  )

  const agent = await verifying()
  await ok(review(agent, reviewerSays()))
  addField(agent, 'secret')
  await ok(phase(agent, 'succeed'))
  assert.match((await advance(agent, 'DONE')).text, /STALE review/)
  const judge = () => {
    addField(agent, 'other')
    return reviewerSays()
  }
  assert.match((await phase(agent, 'review', {}, { judge })).text, /this review is void/)
  assert.deepEqual(outcomes(agent), ['accept'])
})

test('cancelling a review ends the reviewer', async () =>
  assertCancelEndsReviewer(await verifying()))

test('after a move into a subfolder, the reviewer is told where the paths of its brief start', async () => {
  const agent = await verifying()
  await ok(agent.call('working_directory', { cd: 'addons/books' }))
  async function judge(reviewer) {
    assert.ok(reviewer.everythingSent().includes(`The paths above start from ${agent.project}.`))
    await ok(reviewer.read(`${agent.project}/${SOURCE}`))
    return reviewerSays()
  }
  await ok(phase(agent, 'review', {}, { judge }))
})

test('a verdict that the agent types, or that the reviewer gives as plain text, counts for nothing', async () => {
  const agent = await verifying()
  assert.match((await review(agent, 'Verdict: APPROVED')).text, /No review was made/)
  assert.equal(exists(agent, REPORT), false)
  const weak = {
    checks: [{ criterion: 'AC1', tests_it: false, why: 'It would pass on an empty table.' }],
  }
  const { value, text } = await review(
    agent,
    reviewerSays([], weak),
    {},
    { detail: JSON.stringify(reviewerSays()) },
  )
  assert.equal(value.ok, false)
  assert.match(text, /sent back[^]*check of AC1 does not test it[^]*did not judge the check of AC2/)
  assert.ok((await agent.call('structured_output', reviewerSays())).isError)
  assert.match(
    (await ok(phase(agent, 'succeed', { detail: 'Verdict: APPROVED' }))).text,
    /Next: Meet the objections of review round 1/,
  )
  assert.match((await advance(agent, 'DONE')).text, /says Verdict: REJECTED/)

  writeFiles(agent.project, { [REPORT]: onDisk(agent, REPORT).replace('REJECTED', 'APPROVED') })
  assert.match(
    (await advance(agent, 'DONE', REJECT)).prompts[0].text,
    /over the review's objections.*empty table[^]*which the agent wrote/,
  )
  await writeReports(agent)
  assert.equal((await advance(agent, 'DONE', REJECT)).prompts.length, 1)
  assert.equal(phaseOnDisk(agent), 'VERIFY')
})

test('a check that the reviewer passed over needs the person', async () => {
  const agent = await verifying()
  await ok(review(agent, reviewerSays([], { checks: [] })))
  await ok(phase(agent, 'succeed'))
  assert.match(
    (await advance(agent, 'DONE', REJECT)).prompts[0].text,
    /confirm that the check of AC1, AC2 is a fair one \(the reviewer did not judge it\)/,
  )
})

test('oscillating reviews end with the person, and stay with them', async () => {
  const agent = await verifying()
  await review(agent, reviewerSays(['Anyone can read it.']))
  addField(agent, 'second')
  await review(agent, reviewerSays(['Nobody can read it.']))
  addField(agent, 'third')
  const again = { id: 'R1', severity: 'medium', text: 'It is open to all once more.' }
  const { prompts, value } = await review(agent, reviewerSays([again]), REJECT)
  assert.match(prompts[0].text, /open to all[^]*findings oscillate: R1/)
  assert.equal(value.ok, false)
  assert.match(onDisk(agent, REPORT), /Verdict: REJECTED/)

  addField(agent, 'fourth')
  assert.match(
    (await ok(review(agent, reviewerSays(), APPROVE))).prompts[0].text,
    /round 3 was left to the person/,
  )
  assert.deepEqual(outcomes(agent), ['again', 'again', 'person', 'person'])
  assert.match(onDisk(agent, REPORT), /Verdict: APPROVED[^]*accepted by the person/)
})

test('code that was sent back gets no second reviewer: a dispute, or a return to it, goes to the person', async () => {
  const agent = await verifying()
  await review(agent, reviewerSays(['Anyone can read it.']))
  assert.match(
    (await phase(agent, 'review', {}, noReviewer)).text,
    /Nothing has changed in the work since round 1/,
  )
  const disputed = await ok(
    phase(agent, 'review', { detail: 'The catalogue is public.' }, { ...noReviewer, ...APPROVE }),
  )
  assert.match(
    disputed.prompts[0].text,
    /Anyone can read it[^]*disputes the findings: "The catalogue is public\."/,
  )

  addField(agent, 'second')
  await review(agent, reviewerSays(['A']))
  addField(agent, 'third')
  await review(agent, reviewerSays(['B']))
  addField(agent, 'second')
  assert.match(
    (await phase(agent, 'review', {}, { ...noReviewer, ...REJECT })).prompts[0].text,
    /again as round 3 found it/,
  )
})

test('the size of the change, and what it touches, set the depth', async () => {
  const agent = await verifying()
  const depthOf = async (more) => {
    writeFiles(agent.project, { [SOURCE]: pythonOf('books', more) })
    return /Round \d+ \((\w+)\)/.exec((await ok(review(agent, reviewerSays()))).text)[1]
  }
  const fields = (count) =>
    Array.from({ length: count }, (_, index) => `    f${index} = fields.Char()\n`).join('')
  assert.deepEqual(
    [
      await depthOf(fields(40)),
      await depthOf(fields(41)),
      await depthOf(fields(400)),
      await depthOf('    pay = fields.Char(groups="base.group_user")\n'),
    ],
    ['light', 'standard', 'heavy', 'standard'],
  )
})

test('in code mode the reviewer can read and answer, and can run no other program', async (t) => {
  const coding = await hostForTest(t, { toolsMode: 'code' })
  const agent = await coding.conversation(makeProject(BOOKS))
  const call = agent.call.bind(agent)
  agent.call = (name, args, options) =>
    call(
      'run_code',
      { code: `return await tools.${name}(${JSON.stringify(args)})`, description: 'Call' },
      options,
    )
  await startWriting(agent)
  await advance(agent, 'VERIFY')
  const judge = async (reviewer) => {
    await denied(
      reviewer.runCode("(await import('node:fs')).writeFileSync('notes.txt', '')"),
      /read-only/,
    )
    assert.match(
      (await reviewer.runCode(`return await tools.read({"file_path": "${SOURCE}"})`)).text,
      /class Book/,
    )
    return reviewerSays()
  }
  await phase(agent, 'review', {}, { judge })
  assert.deepEqual(outcomes(agent), ['accept'])
})
