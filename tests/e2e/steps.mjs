// What the end-to-end tests share: a host for each file, small modules and specs, and the steps of
// a run.
import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { after, afterEach } from 'node:test'
import {
  NEWEST,
  VERSIONS,
  makeProject,
  odoo,
  skipWithoutOdoo,
  startFaultProxy,
  startHost,
  writeFiles,
} from '../support/index.mjs'

export const APPROVE = { answer: 'approve' }
export const REJECT = { answer: 'reject' }
export const PROXY_APPROVES = {
  judge: () => ({ decision: 'approve', reason: 'It is what was asked for.' }),
}
export const SPEC = '001-books'
export const NEEDS_SPEC = /Change blocked by policy:/

/**
 * A host that lasts for the whole file. A prompt that no step expected fails the test that caused
 * it.
 */
export async function hostForFile(options) {
  const host = await startHost(options)
  after(() => host.stop())
  afterEach(() =>
    assert.deepEqual(host.unexpectedPrompts.splice(0), [], 'the person was asked needlessly'),
  )
  return { ...host, open: (files) => host.conversation(makeProject(files)) }
}

export async function hostForTest(t, options) {
  const host = await startHost(options)
  t.after(() => host.stop())
  return host
}

/**
 * What DSH prints when it starts, in a profile where the plugin cannot load. DSH 0.2 goes on
 * without the plugin.
 */
export async function outputWithoutPlugin(options) {
  const host = await startHost(options)
  try {
    const agent = await host.conversation(makeProject())
    const { text } = await agent.call('odoo_config', { mode: 'read' })
    assert.match(text, /unknown tool/i)
  } finally {
    await host.stop()
  }
  return host.output()
}

/** `{ server, skip }`, where `skip` is the option for the tests that use the server. */
export async function odooForFile(version, { template, ...needs } = {}) {
  const skip = skipWithoutOdoo(version, { needsReset: Boolean(template), ...needs })
  const server = skip ? undefined : await odoo(version, { template })
  return { skip, server }
}

/** What `start(version)` gives for each version that the suite for any server runs on. */
export async function forEachVersion(start) {
  const started = {}
  for (const version of VERSIONS) started[version] = await start(version)
  return started
}

export async function proxyFor(t, server) {
  const proxy = await startFaultProxy(server.url)
  t.after(() => proxy.stop())
  return proxy
}

// The disk, as the person sees it.

export const onDisk = ({ project }, path) => readFileSync(join(project, path), 'utf8')
export const jsonOnDisk = (agent, path) => JSON.parse(onDisk(agent, path))
export const exists = ({ project }, path) => existsSync(join(project, path))
export const phaseOnDisk = (agent, id = SPEC) => jsonOnDisk(agent, `specs/${id}/state.json`).phase
export const auditLog = (agent) =>
  onDisk(agent, '.sdd/audit.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

export { filesUnder } from '../support/folders.mjs'

// Modules.

/** Odoo imports a module once for each process, so no two tests may share a name. */
export const uniqueName = () => `books_${randomBytes(4).toString('hex')}`

export const pythonOf = (name, more = '') => `from odoo import fields, models


class Book(models.Model):
    _name = "x.${name}"
    _description = "Book"

    name = fields.Char()
${more}`

export const xmlOf = (name, title, field = 'name') => `<odoo>
    <record id="first" model="x.${name}">
        <field name="${field}">${title}</field>
    </record>
</odoo>
`

/** The menu Library, which opens the module's books. */
export const menuOf = (name) => `<odoo>
    <record id="books" model="ir.actions.act_window">
        <field name="name">Books</field>
        <field name="res_model">x.${name}</field>
    </record>
    <menuitem id="menu" name="Library" action="books"/>
</odoo>
`

export const accessOf = (name, group = 'base.group_user') =>
  `id,name,model_id:id,group_id:id,perm_read,perm_write,perm_create,perm_unlink
access_book,book,model_x_${name},${group},1,1,1,1
`

/** A module with the model `x.<name>` and one record of it, "Dune". */
export function moduleFiles(name, changes = {}) {
  const files = {
    '__manifest__.py': `{"name": "Books", "version": "${NEWEST}.0.1.0.0", "license": "LGPL-3", "depends": ["base"], "data": ["ir.model.access.csv", "data.xml"]}\n`,
    '__init__.py': 'from . import models\n',
    'models.py': pythonOf(name),
    'ir.model.access.csv': accessOf(name),
    'data.xml': xmlOf(name, 'Dune'),
    'readme/DESCRIPTION.md': 'Books.\n',
    'readme/CONTRIBUTORS.md': '- Probe\n',
    ...changes,
  }
  return Object.fromEntries(
    Object.entries(files).map(([path, text]) => [`addons/${name}/${path}`, text]),
  )
}

/** Makes a folder an Odoo project, with no server. */
export const BOOKS = moduleFiles('books')
export const SOURCE = 'addons/books/models.py'

/** Puts a module of the project on the server's addons path. */
export function serve(server, { project }, name) {
  const link = join(server.addons, name)
  if (!existsSync(link)) symlinkSync(join(project, 'addons', name), link)
  server.deploy()
}

export async function stateInOdoo(server, name) {
  const [module] = await server.execute(
    'ir.module.module',
    'search_read',
    [[['name', '=', name]]],
    { fields: ['state'] },
  )
  return module?.state
}

export async function titlesInOdoo(server, name) {
  const books = await server.execute(`x.${name}`, 'search_read', [[]], { fields: ['name'] })
  return books.map((book) => book.name)
}

// Specs.

const ARCHITECTURE = `## Models
One model of books, with a name.

## Views
form + list.

## Security
The group of internal users may read, write and create, by ir.model.access. No record rules.

## Manifest
Depends on base.

## Documentation
In English, with no extra fragments. The audience is librarians.
`

/** A spec's three documents, with one criterion for each layer given. */
export function documents(layers, id = SPEC) {
  const lines = (line) => layers.map((layer, index) => line(`AC${index + 1}`, layer)).join('\n')
  return {
    [`specs/${id}/spec.md`]: `## Context
The library keeps its books on paper.

## Acceptance Criteria
${lines((criterion, layer) => `- [ ] ${criterion}: The catalogue passes its ${layer} check`)}

## Constraints
- Only base is needed

## Target Odoo Version
${NEWEST}.0 Community
`,
    [`specs/${id}/architecture.md`]: ARCHITECTURE,
    [`specs/${id}/test-plan.md`]: `| AC | Scenario | Layer | Status |
|---|---|---|---|
${lines((criterion, layer) => `| ${criterion} | Look at the catalogue | ${layer} | pending |`)}
`,
  }
}

// Steps. Those that only set a scene assert that they worked.

/** Asserts that a call neither failed nor was refused, and gives its result. */
export async function ok(call) {
  const result = await call
  const wasRefused = result.value?.ok === false || result.value?.success === false
  assert.ok(!result.isError && !wasRefused, result.text)
  return result
}

/** A call that the host's guard must deny. */
export async function denied(call, reason) {
  const result = await call
  assert.ok(result.isError, `it was allowed: ${result.text}`)
  assert.match(result.text, reason)
}

export const phase = (agent, operation, args, options) =>
  agent.call('sdd_phase', { operation, spec_id: SPEC, ...args }, options)
export const advance = (agent, to, options, id = SPEC) =>
  phase(agent, 'advance', { next_phase: to, spec_id: id }, options)
export const waive = (agent) =>
  ok(agent.call('sdd_phase', { operation: 'waive', detail: 'A small fix' }, APPROVE))
export const useInstance = (agent, name) =>
  agent.call('odoo_setup', { mode: 'instance', instance: 'use', name })
export const onModule = (agent, operation, name, criteria, options) =>
  agent.call('odoo_module', { operation, modules: [name], criteria }, options)

/** Takes a checkpoint, and gives its id. */
export async function checkpoint(agent, args) {
  const { value } = await ok(agent.call('sdd_checkpoint', { operation: 'create', ...args }))
  return value.activeCheckpoint
}

export async function grant(agent, name) {
  const { value, text } = await agent.call('odoo_setup', { mode: 'authorize', name }, APPROVE)
  assert.equal(value.status, 'authorized', text)
}

/** A conversation in a new project whose target is granted. */
export async function granted(host, envFile, files) {
  const agent = await host.conversation(makeProject({ '.sdd/.env': envFile, ...files }))
  await grant(agent)
  return agent
}

/** Leaves a written spec in front of its first gate. */
export async function draftSpec(agent, { id = SPEC, mode = 'create', layers = ['manual'] } = {}) {
  await ok(phase(agent, 'init', { spec_id: id, mode }))
  await ok(phase(agent, 'clarify', { spec_id: id, mode, licensed: 'community' }))
  await ok(advance(agent, 'READ_SPEC', {}, id))
  writeFiles(agent.project, documents(layers, id))
  await ok(phase(agent, 'mark_spec_loaded', { spec_id: id }))
}

/** Takes a new spec to WRITE_CODE, and gives the prompts that it cost. */
export async function startWriting(agent, spec = {}) {
  await draftSpec(agent, spec)
  const whoever = { ...APPROVE, ...PROXY_APPROVES }
  const first = await ok(advance(agent, 'ARCHITECTURE', whoever, spec.id))
  const second = await ok(advance(agent, 'WRITE_CODE', whoever, spec.id))
  return [...first.prompts, ...second.prompts]
}

export async function writeAll(agent, files) {
  for (const [path, text] of Object.entries(files)) await ok(agent.write(path, text))
}

export function writeReports(agent) {
  const report = 'Nothing was found.\n\nVerdict: APPROVED\n'
  return writeAll(agent, { [`specs/${SPEC}/security-report.md`]: report })
}

/** A reviewer's answer that finds every check sound. Each risk is its text, or the whole of it. */
export const reviewerSays = (risks = [], more = {}) => ({
  summary: 'A catalogue of books.',
  risks: risks.map((risk) =>
    typeof risk === 'string' ? { severity: 'high', file: SOURCE, line: 5, text: risk } : risk,
  ),
  checks: ['AC1', 'AC2'].map((criterion) => ({ criterion, tests_it: true, why: 'It reads Odoo.' })),
  unknowns: [],
  ...more,
})

/** Records, as a criterion's evidence, whether Odoo has a book of this title. */
export function checkTitle(agent, name, title, criterion) {
  const postcondition = { domain: [['name', '=', title]], expect: 'exists' }
  return agent.call('odoo_execute', {
    model: `x.${name}`,
    method: 'search_count',
    postcondition,
    criteria: [criterion],
  })
}

/**
 * Takes a new module from nothing to a PASSED verdict, with AC1 (server) and AC2 (rpc) recorded.
 * Gives its name.
 */
export async function reachVerdict(agent, server) {
  const name = uniqueName()
  await startWriting(agent, { layers: ['server', 'rpc'] })
  await writeAll(agent, moduleFiles(name))
  serve(server, agent, name)
  await ok(advance(agent, 'VERIFY'))
  await ok(onModule(agent, 'install', name, ['AC1']))
  await checkTitle(agent, name, 'Dune', 'AC2')
  await ok(phase(agent, 'succeed'))
  await writeReports(agent)
  return name
}
