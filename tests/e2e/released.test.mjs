// What each release stored must open whole in this one. tests/released/write-project.mjs made these
// projects.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { REPOSITORY } from '../../scripts/lib/run.mjs'
import { addonOf, directChat, makeProject, writeFiles } from '../support/index.mjs'
import { functional } from './batches.mjs'
import { SPEC, filesUnder, ok, onDisk, phase } from './steps.mjs'

const addon = await addonOf()
const RELEASED = join(REPOSITORY, 'tests/released')

function unpack(name, { withTrust }) {
  const agent = directChat({ addon, project: makeProject() })
  const { files, trust } = JSON.parse(
    readFileSync(join(RELEASED, name), 'utf8').replaceAll('<project>', agent.project),
  )
  for (const [path, content] of Object.entries(files)) {
    writeFiles(agent.project, {
      [path]: content.base64 ? Buffer.from(content.base64, 'base64') : content,
    })
  }
  if (withTrust) {
    for (const record of trust) {
      const digest = createHash('sha256').update(record.path).digest('hex')
      writeFiles(agent.home, { [`state/dsh-odoo-sdd/trust/${digest}.json`]: record })
    }
  }
  return agent
}

const names = filesUnder(RELEASED).filter((name) => name.startsWith('project-'))
assert.ok(names.includes('project-0.1.0.json'))

for (const name of names) {
  for (const withTrust of [true, false]) {
    test(`${name} opens whole, ${withTrust ? 'with no question' : 'on another computer after one question'}`, async () => {
      const agent = unpack(name, { withTrust })
      const { text, prompts } = await ok(phase(agent, 'status'))
      assert.equal(prompts.length, withTrust ? 0 : 1)
      assert.match(
        text,
        /phase: VERIFY[^]*verdict: PASSED[^]*Books need no state[^]*changed modules: books\nreview: Round 1 .*no objection\nproven: AC1, AC2/,
      )
      assert.doesNotMatch(text, /RECOVERED|DRIFT|STALE/)
      const { config } = (await agent.call('odoo_config', { mode: 'read' })).value
      assert.deepEqual([config.executeAllowlist, config.maxReviewRounds], [['res.partner'], 2])
      assert.match((await functional(agent, 'status')).text, /\bb\b.*applied/)

      await ok(agent.call('sdd_handoff', { spec_id: SPEC }))
      assert.match(
        onDisk(agent, `specs/${SPEC}/handoff.md`),
        /Unknown: Who lends books[^]*## Data changes\s+- .*res\.partner\b.*\n- .*res\.partner\.category/,
      )
      await ok(phase(agent, 'rollback'))
      assert.equal(onDisk(agent, 'addons/books/__init__.py'), 'from . import models\n')
    })
  }
}
