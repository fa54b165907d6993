// Writing, approving and applying batches, for the tests of the functional path.
import assert from 'node:assert/strict'
import { directChat, makeProject, writeFiles } from '../support/index.mjs'
import { SETTINGS, readyToChange } from './probe.mjs'
import { SPEC, advance, documents, draftSpec, grant, ok } from './steps.mjs'

const RECOVERY = {
  create: 'unlink_created',
  write: 'restore_preimage',
  execute: 'restore_preimage',
  unlink: 'restore_preimage',
}

/** One operation of a batch, with the recovery that suits its method. */
export const op = (method, model, more) => ({
  intent: `${method} ${model}`,
  model,
  method,
  recovery: { kind: RECOVERY[method] ?? 'manual', note: 'By hand.' },
  ...more,
})
export const byCode = (value) => ({ identity: [{ field: 'code', value }] })
export const create = (model, values, more) => op('create', model, { values, ...byCode(), ...more })
export const batch = (operations, more) => ({
  id: 'b',
  scope: 'apply',
  title: 'Set up',
  acceptance: [],
  companies: [1],
  operations,
  ...more,
})

/** A conversation that may change the server. `url`, `environment` and `files` are optional. */
export async function consultant(addon, server, { files, envFile, ...where } = {}) {
  const project = makeProject({
    '.sdd/.env': envFile ?? server.envFile({ secret: 'apiKey', ...where }),
    ...files,
  })
  const agent = directChat({
    addon,
    project,
    settings: { methodAllowlist: ['probe.item.action_send', 'probe.item.action_commit'] },
  })
  await readyToChange(agent)
  return agent
}

export const FUNCTIONAL_DESIGN = `## Functional Design
Tags get their names.

## Destination
The test database.

## Operations
Writes to tags.

## Access and Companies
Internal users of the main company; no access changes.

## Validation
The records are read back.

## Risks and Recovery
The journal undoes each write.

## Documentation
A runbook in English, no OCA fragments.
`

/** A conversation whose functional spec is in APPLY_CONFIG, with a criterion for each layer. */
export async function configurer(addon, server, layers = ['rpc']) {
  const project = makeProject({ '.sdd/.env': server.envFile({ secret: 'apiKey' }) })
  const agent = directChat({
    addon,
    project,
    settings: { ...SETTINGS, securityReviewRequired: false },
  })
  await grant(agent)
  await draftSpec(agent, { mode: 'functional', layers })
  const wording = `specs/${SPEC}/spec.md`
  writeFiles(project, {
    [wording]: `${documents(layers)[wording]}\n## Sources and Decisions\nThe librarian.\n`,
    [`specs/${SPEC}/architecture.md`]: FUNCTIONAL_DESIGN,
  })
  await ok(advance(agent, 'ARCHITECTURE'))
  await ok(advance(agent, 'APPLY_CONFIG'))
  return agent
}

export const functionalArguments = (operation, more) => ({
  operation,
  spec_id: SPEC,
  batch_id: 'b',
  confirm_destructive: true,
  ...more,
})
export const functional = (agent, operation, more, options) =>
  agent.call('odoo_functional', functionalArguments(operation, more), options)

/** Asserts the result's status, and optionally its text. */
export async function is(status, call, text = /./) {
  const result = await call
  assert.equal(result.value?.status, status, result.text)
  assert.match(result.text, text)
  return result
}

export const plan = (agent, planned, environment = 'dev') =>
  functional(agent, 'plan', { batch: planned, environment })

/** Gives the question that the person was asked, if any. */
export async function approved(agent, planned, environment) {
  await is('planned', plan(agent, planned, environment))
  const { prompts } = await is('approved', functional(agent, 'approve', { batch_id: planned.id }))
  return prompts[0]?.text
}

/** Plans, approves and applies a batch. Gives the question that the person was asked, if any. */
export async function applied(agent, planned, environment) {
  const question = await approved(agent, planned, environment)
  await is('applied', functional(agent, 'apply', { batch_id: planned.id }))
  return question
}

/** Plans, approves and applies a compensating batch. */
export async function compensated(agent) {
  const undo = { batch_id: 'undo' }
  await is('planned', functional(agent, 'compensate', undo))
  await is('approved', functional(agent, 'approve', undo))
  return is('applied', functional(agent, 'apply', undo))
}

export const temporaryActions = (server) =>
  server.execute('ir.actions.server', 'search_count', [[['name', 'like', 'dsh-odoo-sdd']]])
