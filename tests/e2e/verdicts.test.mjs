// odoo_validate beside the verdicts of a running server of any version. Each verdict costs a fresh
// database, so the server is asked about a sample, or with ALL_CASES=1 about every module.
import assert from 'node:assert/strict'
import { readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { CASES, canBeWritten, writeCase } from '../install/index.mjs'
import { unlinkModules } from '../support/odoo/odoo.mjs'
import {
  NEWEST,
  USES_LAB,
  VERSIONS,
  addonOf,
  directChat,
  scratchFolder,
  sourceOf,
} from '../support/index.mjs'
import { installByHand } from './companion.mjs'
import { odooForFile, stateInOdoo } from './steps.mjs'

const addon = await addonOf()
/** validate.test.mjs puts many more modules to the lab's Odoo, in a faster way. */
const USUALLY_EVERY = USES_LAB ? 301 : 17
const EVERY = process.env.ALL_CASES ? 1 : USUALLY_EVERY

/** Each module that can be written for the version, and whether Odoo 19 or 14 installs it. */
function modulesFor(version) {
  const modules = CASES.flatMap(({ name, fault, nearMiss, installs = false }) => [
    { name: `${name}: fault`, edits: fault, installsElsewhere: installs },
    { name: `${name}: near miss`, edits: nearMiss, installsElsewhere: true },
  ])
  return modules.filter(({ edits }) => edits && canBeWritten(version, edits))
}

async function installs(server, folder) {
  unlinkModules(server)
  await server.reset()
  for (const name of readdirSync(folder)) symlinkSync(join(folder, name), join(server.addons, name))
  return installByHand(server, 'probe').then(
    async () => (await stateInOdoo(server, 'probe')) === 'installed',
    () => false,
  )
}

for (const version of USES_LAB ? [NEWEST] : VERSIONS) {
  const { server, skip } = await odooForFile(version, { needsReset: true })
  const source = await sourceOf(version)
  const lacksSource = !source && `set ODOO_TEST_${version}_SOURCE`

  test(
    `what Odoo ${version} installs gets no ERROR, and most of what it refuses gets one`,
    { skip: skip || lacksSource },
    async (t) => {
      const settings = { communityRepoPath: source }
      const chat = directChat({ addon, project: scratchFolder('project'), settings })
      const judged = []
      for (const [at, { name, edits, installsElsewhere }] of modulesFor(version).entries()) {
        const isInSample = at % EVERY === 0
        if (USES_LAB && !isInSample) continue
        const folder = scratchFolder('case')
        writeCase(folder, version, edits)
        const { value } = await chat.call('odoo_validate', { module_dir: join(folder, 'probe') })
        const error = value.findings.find(
          ({ severity, rule }) => severity === 'ERROR' && rule !== 'no-access-rights',
        )
        // An ERROR for what another version installs rests on a fact about this version.
        if (isInSample || (error && installsElsewhere)) {
          judged.push({ name, error, isInstalled: await installs(server, folder) })
        }
      }

      const refused = judged.filter(({ isInstalled }) => !isInstalled)
      const missed = refused.filter(({ error }) => !error).map(({ name }) => name)
      t.diagnostic(
        `${judged.length} asked, ${refused.length} refused; missed: ${missed.join(', ')}`,
      )
      assert.deepEqual(
        judged.filter(({ error, isInstalled }) => error && isInstalled),
        [],
      )
      assert.ok(refused.length > 0 && refused.length < judged.length)
      assert.ok(missed.length <= refused.length * 0.2)
    },
  )
}
