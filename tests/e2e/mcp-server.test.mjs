// What `odoo-sdd mcp` offers, and which folder it works in.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import Ajv from 'ajv/dist/2020.js'
import { REPOSITORY } from '../../scripts/lib/run.mjs'
import { installInspector } from '../support/host/releases.mjs'
import { makeProject, scratchFolder, writeFiles } from '../support/index.mjs'
import { McpChat, PROTOCOLS } from '../support/mcp.mjs'
import { newPerson, openChat } from './mcp.mjs'
import {
  APPROVE,
  BOOKS,
  SOURCE,
  SPEC,
  advance,
  exists,
  filesUnder,
  ok,
  phase,
  phaseOnDisk,
  startWriting,
  writeReports,
} from './steps.mjs'

const hasSpec = (project) => exists({ project }, `specs/${SPEC}/spec.md`)

for (const protocol of Object.keys(PROTOCOLS)) {
  describe(`MCP ${protocol}`, () => {
    test('the 17 tools have titles, annotations and strict schemas', async (t) => {
      const { tools } = await openChat(t, { protocol })
      assert.equal(tools.length, 17)
      const ajv = new Ajv({ strict: true })
      for (const { name, title, inputSchema, outputSchema } of tools) {
        assert.ok(title, name)
        ajv.compile(inputSchema)
        ajv.compile(outputSchema)
      }
      const named = (isWanted) =>
        tools.filter(({ annotations }) => isWanted(annotations)).map(({ name }) => name)
      assert.deepEqual(
        named((hints) => hints.readOnlyHint),
        ['odoo_connect', 'odoo_errors'],
      )
      assert.equal(named((hints) => hints.destructiveHint).length, 12)

      const fits = ajv.compile(tools.find(({ name }) => name === 'odoo_execute').inputSchema)
      const write = {
        model: 'res.partner',
        method: 'write',
        domain: ['|', ['id', '=', 1]],
        values: { name: 'A' },
      }
      assert.ok(fits(write))
      assert.ok(!fits({ ...write, model: undefined }))
    })

    test('the skills are prompts, and each page that they name is a resource', async (t) => {
      const { client } = await openChat(t, { protocol })
      const shipped = filesUnder(join(REPOSITORY, 'resources')).filter((path) =>
        /^(skills|roles|references)\//.test(path),
      )
      const { resources } = await client.listResources()
      assert.deepEqual(resources.map(({ name }) => name).toSorted(), shipped)
      for (const { uri, name } of resources) {
        const { contents } = await client.readResource({ uri })
        assert.equal(contents[0].text, readFileSync(join(REPOSITORY, 'resources', name), 'utf8'))
      }
      for (const [uri] of client.getInstructions().matchAll(/odoo-sdd:\/\/[^`]+/g)) {
        assert.ok(
          resources.some((resource) => resource.uri === uri),
          uri,
        )
      }
      await assert.rejects(client.readResource({ uri: 'odoo-sdd://roles/qa' }), /roles\/qa\.md/)

      const { prompts } = await client.listPrompts()
      assert.deepEqual(
        prompts.map(({ name }) => name),
        ['odoo-sdd-workflow', 'odoo-functional-sdd'],
      )
      const { messages } = await client.getPrompt({ name: 'odoo-sdd-workflow' })
      assert.match(messages[0].content.text, /^# Odoo: from spec to DONE[^]*odoo-sdd:\/\/roles/)
    })

    test('the project is the root, and wrong calls are errors that say why', async (t) => {
      const agent = await openChat(t, { protocol })
      await ok(phase(agent, 'init'))
      assert.ok(hasSpec(agent.project))

      const wrong = await agent.call('sdd_phase', { operation: 'status', specid: SPEC })
      assert.ok(wrong.isError)
      assert.match(wrong.text, /Wrong arguments for sdd_phase.*spec_id/)
      await assert.rejects(agent.call('odoo_shell'), /no tool "odoo_shell"/)
    })
  })
}

describe('the project', () => {
  test('follows the roots, and among several it is the one where the server was started', async (t) => {
    const [first, second] = [makeProject(), scratchFolder('año 100%')]
    const agent = await McpChat.open(t, newPerson(), first, { cwd: second })
    await ok(phase(agent, 'init'))
    assert.deepEqual([first, second].map(hasSpec), [true, false])

    agent.roots = [first, second]
    await agent.client.sendRootsListChanged()
    await ok(phase(agent, 'init'))
    assert.ok(hasSpec(second))
  })

  test('without roots is the working folder, or the project around it', async (t) => {
    const first = await openChat(t, { capabilities: {} })
    await ok(phase(first, 'init'))
    const cwd = join(first.project, 'addons', 'books')
    const second = await McpChat.open(t, first.person, first.project, { capabilities: {}, cwd })
    const { text } = await ok(phase(second, 'init', { spec_id: 'second' }))
    assert.ok(exists(first, 'specs/second/spec.md'))
    assert.ok(text.endsWith(`The paths of these tools start from ${first.project}.`))
  })

  test('is the one around the root, unless that is a git checkout of its own', async (t) => {
    const outer = await openChat(t, { files: { 'customer/.git/HEAD': '' } })
    await ok(phase(outer, 'init'))
    for (const folder of ['addons', 'customer']) {
      const inner = await McpChat.open(t, outer.person, join(outer.project, folder))
      await ok(phase(inner, 'init', { spec_id: folder }))
    }
    assert.ok(exists(outer, 'specs/addons/spec.md'))
    assert.ok(exists(outer, 'customer/specs/customer/spec.md'))
  })

  test('is never the home folder, and --project names it', async (t) => {
    const person = newPerson()
    const project = makeProject()
    const inHome = { capabilities: {}, cwd: person.home }
    const lost = await phase(await McpChat.open(t, person, project, inHome), 'init')
    assert.match(lost.text, /does not know the project.*--project FOLDER/)
    assert.deepEqual(filesUnder(person.home), [])

    const args = ['--project', project]
    await ok(phase(await McpChat.open(t, person, project, { ...inHome, args }), 'init'))
    assert.ok(hasSpec(project))
  })
})

test('with --text-only, a result has no structure', async (t) => {
  const agent = await openChat(t, { args: ['--text-only'] })
  assert.ok(agent.tools.every(({ outputSchema }) => !outputSchema))
  const { text, value } = await phase(agent, 'init')
  assert.match(text, /spec\.md/)
  assert.equal(value, undefined)
})

test('the doctor says what this client lacks, also at the terminal', async (t) => {
  const agent = await openChat(t, { capabilities: {} })
  const atTerminal = () => agent.person.run(agent.project, ['doctor']).stdout
  assert.match(atTerminal(), /No MCP client has called/)
  const { text } = await agent.call('odoo_setup', { mode: 'doctor' })
  for (const said of [text, atTerminal()]) {
    assert.match(
      said,
      /OK Approvals: .*odoo-sdd approve\.\nLIMITED Guard: No hook guards.*\nLIMITED Review:/,
    )
  }

  const equipped = await McpChat.open(t, agent.person, agent.project, { session: 'first' })
  await equipped.call('odoo_setup', { mode: 'doctor' })
  assert.match(atTerminal(), /OK Approvals: The client shows.*\nOK Guard:.*\nOK Review:/)
})

test("with no answer from a reviewer, DONE needs the agent's report and the person's yes", async (t) => {
  for (const [capabilities, why] of [
    [{ elicitation: {} }, /has no sampling/],
    [{ elicitation: {}, sampling: {} }, /did not answer with one JSON object/],
  ]) {
    const agent = await openChat(t, { capabilities })
    await ok(agent.call('odoo_config', { mode: 'set', documentationPolicy: 'optional' }, APPROVE))
    await startWriting(agent)
    await agent.edit(SOURCE, 'Book', 'Volume')
    await ok(advance(agent, 'VERIFY'))
    const { text } = await phase(agent, 'review', {}, { judge: () => 'It looks fine.' })
    assert.match(text, why)
    assert.match(text, /write security-report\.md yourself/)

    await ok(phase(agent, 'succeed'))
    assert.deepEqual((await advance(agent, 'DONE', APPROVE)).prompts, [])
    await writeReports(agent)
    assert.match((await advance(agent, 'DONE')).prompts[0].text, /⚠.*security-report\.md/)
    assert.equal(phaseOnDisk(agent), 'VERIFY')
    await ok(advance(agent, 'DONE', APPROVE))
    assert.equal(phaseOnDisk(agent), 'DONE')
  }
})

test('the MCP Inspector lists the tools, and calls them', async () => {
  const inspector = await installInspector()
  const project = makeProject(BOOKS)
  writeFiles(project, { 'addons/books/data.xml': '<odoo><record>' })
  const { env } = newPerson()
  const inspect = (...args) =>
    JSON.parse(
      execFileSync(inspector, ['--cli', 'odoo-sdd', 'mcp', '--method', ...args], {
        cwd: project,
        env,
      }),
    )

  assert.equal(inspect('tools/list').tools.length, 17)
  const call = (tool, ...args) => inspect('tools/call', '--tool-name', tool, '--tool-arg', ...args)
  const { findings } = call('odoo_validate', 'module_dir=addons/books').structuredContent
  assert.ok(
    findings.some(({ severity, file }) => severity === 'ERROR' && file.endsWith('data.xml')),
  )
  call('sdd_phase', 'operation=init', `spec_id=${SPEC}`)
  assert.ok(hasSpec(project))
})
