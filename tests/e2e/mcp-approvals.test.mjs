// Only the person approves: in a client's form, or at their own terminal.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { describe, test } from 'node:test'
import { makeProject } from '../support/index.mjs'
import { close, listen } from '../support/loopback.mjs'
import { PROTOCOLS } from '../support/mcp.mjs'
import { newPerson, newsOf, openChat, startBug, until } from './mcp.mjs'
import {
  APPROVE,
  SPEC,
  auditLog,
  exists,
  grant,
  jsonOnDisk,
  ok,
  onDisk,
  phase,
  phaseOnDisk,
} from './steps.mjs'

function assertNothingIsOpen(agent) {
  assert.ok(['READ_SPEC', 'BLOCKED'].includes(phaseOnDisk(agent)), phaseOnDisk(agent))
  assert.equal(jsonOnDisk(agent, `specs/${SPEC}/state.json`).baseCheckpoint, undefined)
}

async function beAutonomous(agent) {
  await ok(agent.call('odoo_config', { mode: 'set', promptTimeoutSeconds: 1 }, APPROVE))
  await ok(agent.call('odoo_setup', { mode: 'autonomy', decision: 'autonomous' }, APPROVE))
}

for (const protocol of Object.keys(PROTOCOLS)) {
  describe(`a form in MCP ${protocol}`, () => {
    test('opens the work only with an accepted yes', async (t) => {
      const agent = await openChat(t, { protocol })
      for (const [answer, told] of [
        [{ action: 'decline' }, /said no/],
        [{ action: 'accept', content: { answer: 'No' } }, /said no/],
        [{ action: 'accept', content: {} }, /said no/],
        [{ action: 'accept', content: { answer: true } }, /said no/],
        [{ action: 'decline', content: { answer: 'Yes' } }, /said no/],
        [{ action: 'cancel', content: { answer: 'Yes' } }, /cancelled before the person decided/],
      ]) {
        const { text, prompts } = await startBug(agent, { answer })
        assert.match(text, told)
        assert.equal(prompts.length, 1)
        assertNothingIsOpen(agent)
      }
      await ok(startBug(agent, APPROVE))
      assert.equal(phaseOnDisk(agent), 'WRITE_CODE')
    })

    test('starts with the ask, the count of its warnings and the file that has it all', async (t) => {
      const agent = await openChat(t, { protocol })
      const acceptance = [{ text: 'Every user may delete a book', layer: 'manual' }]
      const { prompts } = await startBug(agent, {}, { acceptance })
      const [ask, pointer, risk] = prompts[0].text.split('\n')
      assert.match(ask, /001-books.*\?$/)
      assert.match(risk, /^⚠.*Every user may delete a book/)
      const [, file] = /^⚠ It has 1 warning\. Read all of it in (\S+)$/.exec(pointer)
      assert.match(onDisk(agent, file), /Every user may delete[^]*It should cost 2/)

      const { properties, required } = prompts[0].form
      assert.deepEqual([required, properties.answer.enum], [['answer'], ['No', 'Yes']])
      assert.equal(properties.answer.default, undefined)
    })

    test('that nobody answers parks an autonomous run, and a late yes opens nothing', async (t) => {
      const agent = await openChat(t, { protocol })
      await beAutonomous(agent)
      const answer = async () => {
        await until(() => phaseOnDisk(agent) === 'BLOCKED')
        return 'approve'
      }
      const { text } = await startBug(agent, { answer })
      assert.match(text, /nobody answered in time[^]*parked at BLOCKED/)
      assertNothingIsOpen(agent)
    })
  })
}

test('a cancelled call withdraws its form, and the next result says how it ended', async (t) => {
  const agent = await openChat(t)
  const cancel = new AbortController()
  let withdrawn
  const answer = ({ signal }) => {
    withdrawn = once(signal, 'abort')
    cancel.abort()
    return withdrawn.then(() => 'approve')
  }
  await assert.rejects(startBug(agent, { answer, signal: cancel.signal }))
  await withdrawn
  const { value } = await newsOf(agent)
  assert.match(value.serverNotes[0], /call of sdd_phase was cancelled[^]*NOT APPROVED/)
  assertNothingIsOpen(agent)
})

for (const way of ['end of input', 'SIGINT', 'SIGTERM']) {
  test(`at ${way}, a call that waits for Odoo is cancelled and logged`, async (t) => {
    const silent = createServer()
    const envFile = `ODOO_URL=${await listen(silent)}\nODOO_DB=d\nODOO_USERNAME=u\nODOO_PASSWORD=p\n`
    t.after(() => close(silent))
    const agent = await openChat(t, { files: { '.sdd/.env': envFile } })
    await grant(agent)
    const connecting = agent.call('odoo_connect').catch(() => {})
    await once(silent, 'request')
    if (way.startsWith('SIG')) process.kill(agent.pid, way)
    else await agent.close()
    const logged = () => auditLog(agent).find(({ op }) => op === 'odoo_connect')
    await until(logged)
    assert.match(logged().reason, /cancelled/)
    await agent.close()
    await connecting
  })
}

test('the question for autonomous mode promises no proxy', async (t) => {
  const agent = await openChat(t)
  const choice = { mode: 'autonomy', decision: 'autonomous' }
  const { text, prompts } = await agent.call('odoo_setup', choice, APPROVE)
  assert.doesNotMatch(prompts[0].text, /in your place/)
  for (const said of [text, prompts[0].text]) assert.match(said, /: the spec, the design, grants/)
})

test('in MCP 2026-07-28, a yes counts only for the call that has asked, and only once', async (t) => {
  const agent = await openChat(t, { protocol: '2026-07-28', capabilities: { elicitation: {} } })
  const waive = (detail) => ({ name: 'sdd_phase', arguments: { operation: 'waive', detail } })
  const send = (params) => agent.client.callTool(params, { allowInputRequired: true })
  const inputResponses = { input: { action: 'accept', content: { answer: 'Yes' } } }
  const { requestState } = await send(waive('A typo'))
  const isRefused = async (params) => {
    const { content } = await send({ ...params, inputResponses })
    assert.match(content[0].text, /a question that has ended/)
  }

  await isRefused({ ...waive('A typo'), requestState: 'guessed' })
  await isRefused({ ...waive('Everything'), requestState })
  assert.ok((await send({ ...waive('Unasked'), inputResponses })).inputRequests)
  assert.ok(!exists(agent, '.sdd/waiver.json'))

  await send({ ...waive('A typo'), requestState, inputResponses })
  assert.equal(jsonOnDisk(agent, '.sdd/waiver.json').reason, 'A typo')
  await isRefused({ ...waive('A typo'), requestState })
})

test('a form is in the language of the person', async (t) => {
  const agent = await openChat(t, { person: newPerson({ env: { LANG: 'es_ES.UTF-8' } }) })
  const { prompts } = await ok(
    startBug(agent, { answer: { action: 'accept', content: { answer: 'Sí' } } }),
  )
  assert.match(prompts[0].text, /^¿.*\nLéalo entero/)
})

describe('the terminal', () => {
  const WAITING = /^WAITING FOR THE PERSON.*odoo-sdd approve/
  const approve = (agent, line, more) =>
    agent.person.type(agent.project, ['approve'], { answer: () => line, ...more })

  async function waiting(t, options = { capabilities: {} }, script) {
    const agent = await openChat(t, options)
    assert.match((await startBug(agent, script)).text, WAITING)
    return agent
  }

  test('shows the question, and the repeated call gives the result', async (t) => {
    const agent = await waiting(t)
    const lines = ['maybe', 'Yes']
    const { shown } = await approve(agent, '', { answer: () => lines.shift() })
    assert.match(shown, /A late book costs 2[^]*maybe[^]*You have approved it/)

    const { text } = await ok(startBug(agent))
    assert.match(text, /to WRITE_CODE/)
    assert.equal(phaseOnDisk(agent), 'WRITE_CODE')
    assert.match((await approve(agent, 'yes')).shown, /No question is waiting/)
  })

  test('takes a no, of which any later call tells', async (t) => {
    const agent = await waiting(t, { args: ['--ask', 'terminal'], protocol: '2026-07-28' })
    assert.match((await approve(agent, 'no')).shown, /You have rejected it/)
    assert.match((await newsOf(agent)).text, /had waited for an answer[^]*the person said no/)
    assertNothingIsOpen(agent)

    assert.match((await startBug(agent)).text, /the person said no[^]*Nothing has run now/)
    assert.match((await startBug(agent)).text, WAITING)
  })

  test('gets only the last draft, and each status says that it waits', async (t) => {
    const agent = await waiting(t)
    await startBug(agent, {}, { detail: 'It should cost 3.' })
    assert.match((await phase(agent, 'status')).text, /sdd_phase still waits for the person/)
    assert.match(agent.person.run(agent.project, ['status']).stdout, /^A question waits/)
    const { shown } = await approve(agent, 'yes')
    assert.match(shown, /It should cost 3[^]*Tell the agent to go on\.\n$/)
  })

  test('stops a server that has had no call yet, and nothing in a folder without work', async (t) => {
    const agent = await openChat(t, { capabilities: {} })
    const stopIn = (folder) => agent.person.run(folder, ['stop'])
    await until(() => stopIn(`${agent.project}/addons/books`).status === 0)
    assert.match((await phase(agent, 'init')).text, /The person has stopped the run/)

    const project = makeProject()
    assert.match(stopIn(project).stderr, /Nothing was stopped/)
    assert.ok(!exists({ project }, '.sdd'))
  })

  test('takes no answer while the work is stopped', async (t) => {
    const agent = await waiting(t)
    agent.person.run(agent.project, ['stop'])
    assert.match((await approve(agent, 'yes')).shown, /^STOPPED/)
    assert.match((await phase(agent, 'status')).text, /The person has stopped the run/)
    assertNothingIsOpen(agent)
  })

  test('gets the question if the client fails to show its form', async (t) => {
    const agent = await waiting(t, {}, { answer: () => Promise.reject(new Error('No forms here')) })
    await approve(agent, 'yes')
    await ok(startBug(agent))
    assert.equal(phaseOnDisk(agent), 'WRITE_CODE')
  })

  test("is no pipe, no agent's terminal, and not that of another project", async (t) => {
    const agent = await waiting(t)
    const piped = agent.person.run(agent.project, ['approve'], { input: 'yes\n' })
    assert.equal(piped.status, 2)
    assert.match(piped.stderr, /not their terminal/)
    assert.equal((await approve(agent, 'yes', { env: { CODEX_THREAD_ID: '1' } })).status, 2)
    const elsewhere = await approve({ ...agent, project: makeProject() }, 'yes')
    assert.ok(elsewhere.shown.includes(`but one is in ${agent.project}`))
    assert.match((await approve(agent, '\u0004')).shown, /still waits/)
    assertNothingIsOpen(agent)
  })

  test('says so if the server has ended before the answer', async (t) => {
    const agent = await waiting(t)
    const { shown } = await approve(agent, '', { answer: () => agent.close().then(() => 'yes') })
    assert.match(shown, /your answer does not count/)
    assertNothingIsOpen(agent)
  })

  test('shows the status, and stops the work until the person releases it', async (t) => {
    const agent = await openChat(t, { session: 'first' })
    await ok(startBug(agent, APPROVE))
    const { person } = agent
    const inModule = `${agent.project}/addons/books`
    assert.match(person.run(inModule, ['status']).stdout, /Spec 001-books is in WRITE_CODE/)

    assert.match(
      person.run(inModule, ['stop', 'wrong', 'database']).stdout,
      /odoo-sdd stop release/,
    )
    assert.match(onDisk(agent, '.sdd/stop.md'), /wrong database/)
    assert.match((await phase(agent, 'status')).text, /The person has stopped the run/)
    assert.match(agent.denial('Bash', { command: 'ls' }), /The person has stopped the run/)
    assert.match(agent.denial('mcp__other__odoo_execute', {}), /The person has stopped the run/)

    assert.equal(person.run(inModule, ['stop', 'resume']).status, 2)
    assert.ok(exists(agent, '.sdd/stop.md'))
    assert.match((await person.type(inModule, ['stop', 'release'])).shown, /Released/)
    await ok(phase(agent, 'status'))
  })
})
