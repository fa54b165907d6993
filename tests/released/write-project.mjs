// `node tests/released/write-project.mjs` stores a small project as this release writes it, for
// every later release to open. Run it once for each release that changes a format. A stored project
// is never written again.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { REPOSITORY } from '../../scripts/lib/run.mjs'
import { applied, batch, op } from '../e2e/batches.mjs'
import {
  SPEC,
  advance,
  checkTitle,
  checkpoint,
  filesUnder,
  grant,
  moduleFiles,
  ok,
  onModule,
  phase,
  reviewerSays,
  serve,
  startWriting,
} from '../e2e/steps.mjs'
import { addonOf, directChat, makeProject, odoo, stopLab, writeFiles } from '../support/index.mjs'

const { version } = JSON.parse(readFileSync(join(REPOSITORY, 'package.json'), 'utf8'))
const server = await odoo(19)
const agent = directChat({
  addon: await addonOf(),
  project: makeProject({
    '.sdd/.env': server.envFile({ secret: 'apiKey' }),
    ...moduleFiles('books'),
  }),
})
try {
  await grant(agent)
  await ok(
    agent.call('odoo_config', {
      mode: 'set',
      executeAllowlist: ['res.partner'],
      maxReviewRounds: 2,
    }),
  )
  await startWriting(agent, { layers: ['server', 'rpc'] })
  await checkpoint(agent, { label: 'before' })
  writeFiles(agent.project, { 'addons/books/__init__.py': 'from . import models  # changed\n' })
  serve(server, agent, 'books')
  await agent.call('odoo_execute', {
    model: 'res.partner',
    method: 'create',
    values: { name: 'Ada' },
    confirm_destructive: true,
  })
  const createReaders = op('create', 'res.partner.category', {
    values: { name: 'Readers' },
    identity: [{ field: 'name', value: 'Readers' }],
  })
  await applied(agent, batch([createReaders]))
  await ok(advance(agent, 'VERIFY'))
  await ok(onModule(agent, 'install', 'books', ['AC1']))
  await checkTitle(agent, 'books', 'Dune', 'AC2')
  await ok(phase(agent, 'note', { kind: 'learning', detail: 'Books need no state.' }))
  const judge = () => reviewerSays([], { unknowns: ['Who lends books'] })
  await ok(phase(agent, 'review', {}, { judge }))
  await ok(phase(agent, 'succeed'))
  await ok(agent.call('sdd_handoff', { spec_id: SPEC }))
} finally {
  await stopLab()
}

/** The text without this run's folder and API key. */
const portable = (text) =>
  text.replaceAll(agent.project, '<project>').replaceAll(server.apiKey, 'not-the-key')

/** A file's text, or its bytes in base64 if it is not text. */
function storedForm(path) {
  const bytes = readFileSync(join(agent.project, path))
  const text = bytes.toString()
  const isText = bytes.equals(Buffer.from(text)) && !bytes.includes(0)
  return isText ? portable(text) : { base64: bytes.toString('base64') }
}

const files = {}
for (const path of filesUnder(agent.project)) {
  if (!/locks\/|__pycache__/.test(path)) files[path] = storedForm(path)
}

const trustFolder = join(agent.home, 'state/dsh-odoo-sdd/trust')
const trust = filesUnder(trustFolder).map((name) => {
  const record = readFileSync(join(trustFolder, name), 'utf8')
  return JSON.parse(portable(record))
})

const destination = join(REPOSITORY, `tests/released/project-${version}.json`)
writeFileSync(destination, `${JSON.stringify({ files, trust }, null, 1)}\n`, { flag: 'wx' })
