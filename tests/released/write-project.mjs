// `node tests/released/write-project.mjs` stores a small project as this release writes it, for every later release to open.
// Run it once for each release that changes a format. A stored project is never written again.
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
  await applied(
    agent,
    batch([
      op('create', 'res.partner.category', {
        values: { name: 'Readers' },
        identity: [{ field: 'name', value: 'Readers' }],
      }),
    ]),
  )
  await ok(advance(agent, 'VERIFY'))
  await ok(onModule(agent, 'install', 'books', ['AC1']))
  await checkTitle(agent, 'books', 'Dune', 'AC2')
  await ok(phase(agent, 'note', { kind: 'learning', detail: 'Books need no state.' }))
  await ok(
    phase(
      agent,
      'review',
      {},
      { judge: () => reviewerSays([], { unknowns: ['Who lends books'] }) },
    ),
  )
  await ok(phase(agent, 'succeed'))
  await ok(agent.call('sdd_handoff', { spec_id: SPEC }))
} finally {
  await stopLab()
}

const portable = (text) =>
  text.replaceAll(agent.project, '<project>').replaceAll(server.apiKey, 'not-the-key')
function stored(path) {
  const bytes = readFileSync(join(agent.project, path))
  return bytes.equals(Buffer.from(bytes.toString())) && !bytes.includes(0)
    ? portable(bytes.toString())
    : { base64: bytes.toString('base64') }
}
const records = join(agent.home, 'state/dsh-odoo-sdd/trust')
const project = {
  files: Object.fromEntries(
    filesUnder(agent.project)
      .filter((path) => !/locks\/|__pycache__/.test(path))
      .map((path) => [path, stored(path)]),
  ),
  trust: filesUnder(records).map((name) =>
    JSON.parse(portable(readFileSync(join(records, name), 'utf8'))),
  ),
}
writeFileSync(
  join(REPOSITORY, `tests/released/project-${version}.json`),
  `${JSON.stringify(project, null, 1)}\n`,
  { flag: 'wx' },
)
