// Loads an addon without DSH and works through it, on systems where the end-to-end harness does not
// run.
//
//   node .github/smoke.mjs <addon>
import assert from 'node:assert/strict'
import { createServer } from 'node:http'
import { resolve } from 'node:path'
import { test } from 'node:test'
import {
  BOOKS,
  SOURCE,
  checkpoint,
  grant,
  moduleFiles,
  ok,
  onDisk,
  phaseOnDisk,
  startWriting,
  xmlOf,
} from '../tests/e2e/steps.mjs'
import { directChat, makeProject, writeFiles } from '../tests/support/index.mjs'
import { close, listen } from '../tests/support/loopback.mjs'

const addon = resolve(process.argv[2])
const open = (files) => directChat({ addon, project: makeProject(files) })

test('source is held back until the spec and the design are approved', async () => {
  const chat = open(BOOKS)
  assert.ok(!chat.mayEdit(SOURCE))
  await startWriting(chat)
  assert.equal(phaseOnDisk(chat), 'WRITE_CODE')
  assert.ok(chat.mayEdit(SOURCE))
  assert.ok(!chat.mayEdit('.sdd/grants.json'))
})

test('a checkpoint brings a file back', async () => {
  const chat = open(BOOKS)
  const id = await checkpoint(chat)
  writeFiles(chat.project, { [SOURCE]: 'spoilt' })
  await ok(
    chat.call('sdd_checkpoint', {
      operation: 'restore',
      checkpoint_id: id,
      confirm_destructive: true,
    }),
  )
  assert.equal(onDisk(chat, SOURCE), BOOKS[SOURCE])
})

test('the checks read Python and XML', async () => {
  const chat = open(moduleFiles('books', { 'data.xml': xmlOf('books', 'Dune', 'nmae') }))
  const { text } = await chat.call('odoo_validate', { module_dir: 'addons/books' })
  assert.match(text, /nmae/)
})

test('a granted call reaches the server', async (t) => {
  let requests = 0
  const server = createServer((_request, response) => {
    requests += 1
    response.writeHead(503).end(String(requests))
  })
  const url = await listen(server)
  t.after(() => close(server))
  const chat = open({
    '.sdd/.env': `ODOO_URL=${url}\nODOO_DB=shop\nODOO_USERNAME=admin\nODOO_PASSWORD=test-only\n`,
  })
  await grant(chat)
  const { text } = await chat.call('odoo_connect', {})
  assert.match(text, /503/)
  assert.ok(requests > 0)
})
