// `odoo-sdd` as a user gets it: from the tarball, installed by npm outside the checkout, with no DSH.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { fileURLToPath } from 'node:url'
import addFormats from 'ajv-formats'
import Ajv from 'ajv/dist/2020.js'
import { REPOSITORY } from '../../scripts/lib/run.mjs'
import corpus from '../install/cases/corpus.mjs'
import { writeCase } from '../install/index.mjs'
import { digestOf } from '../support/folders.mjs'
import {
  addonOf,
  directChat,
  odooSource,
  scratchFolder,
  skipWithoutOdoo,
} from '../support/index.mjs'
import { installCommand, packedPlugin, pluginWithoutAddon } from '../support/tarball.mjs'

const SARIF_SCHEMA = 'node_modules/@microsoft/sarif-multitool-ts/assets/sarif-2.1.0.schema.json'

/** Gives a function that runs the installed command in a folder. */
async function install(tarball) {
  const command = await installCommand(tarball)
  const env = { ...process.env, ODOO_SDD_SOURCE: undefined, CLICOLOR_FORCE: undefined }
  return (cwd, ...args) => spawnSync(command, args, { cwd, env, encoding: 'utf8' })
}

const odooSdd = await install(await packedPlugin())

function sarifProblems(log) {
  const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }))
  const isValid = ajv.compile(JSON.parse(readFileSync(join(REPOSITORY, SARIF_SCHEMA), 'utf8')))
  return isValid(log) ? [] : isValid.errors
}

function projectWith(edits) {
  const project = scratchFolder('my project')
  writeCase(project, 19, edits)
  return project
}

describe("with Odoo 19's source", { skip: skipWithoutOdoo(19, { needsLab: true }) }, () => {
  test('a sound module passes, and nothing is written', async () => {
    const project = projectWith([])
    const before = digestOf([project])
    const { status, stdout } = odooSdd(project, 'check', '--odoo', await odooSource(19))
    assert.equal(status, 0, stdout)
    assert.match(stdout, /Found 0 ERROR.*\nChecked for Odoo 19, as the source says, and with Odoo/)
    assert.equal(digestOf([project]), before)
  })

  test('a module that Odoo refuses fails, with the findings of the two tools', async () => {
    const source = await odooSource(19)
    const addon = await addonOf()
    const sorted = (findings) => findings.map((finding) => JSON.stringify(finding)).toSorted()
    const withoutInfo = (findings) => findings.filter(({ severity }) => severity !== 'INFO')
    const refused = corpus.filter(({ installs, version }) => !installs && !version)
    for (const { name, fault } of refused.filter((_, at) => at % 3 === 0)) {
      const project = projectWith(fault)
      const ran = odooSdd(project, 'check', '.', '--odoo', source, '--format', 'json')
      assert.equal(ran.status, 1, name)

      const chat = directChat({ addon, project, settings: { communityRepoPath: source } })
      const validated = await chat.call('odoo_validate', { module_dir: '.' })
      const scanned = await chat.call('odoo_security_scan', { module_dir: '.' })
      const ofTools = withoutInfo([...validated.value.findings, ...scanned.value.findings])
      const ofCommand = withoutInfo(JSON.parse(ran.stdout).findings)
      assert.deepEqual(sorted(ofCommand), [...new Set(sorted(ofTools))], name)
    }
  })

  test('a source of another version stops the run', async () => {
    const args = ['check', '--odoo', await odooSource(19), '--odoo-version', '17']
    const { status, stderr } = odooSdd(projectWith([]), ...args)
    assert.equal(status, 2)
    assert.match(stderr, /--odoo-version is 17, but the source is Odoo 19/)
  })
})

test('its SARIF passes the schema, and each result leads to a line that exists', () => {
  const flawed = join(REPOSITORY, 'tests/security')
  // From the first folder the paths are relative, and from the second absolute.
  for (const cwd of [flawed, scratchFolder('elsewhere')]) {
    const { status, stdout } = odooSdd(cwd, 'check', flawed, '--format', 'sarif')
    assert.equal(status, 1)
    const log = JSON.parse(stdout)
    assert.deepEqual(sarifProblems(log), [])

    const [{ results, tool, originalUriBaseIds }] = log.runs
    assert.ok(results.length > 50)
    for (const { ruleId, locations } of results) {
      assert.match(tool.driver.rules.find(({ id }) => id === ruleId).help.markdown, /\*\*Fix\*\*/)
      const { artifactLocation, region } = locations[0].physicalLocation
      const base = originalUriBaseIds[artifactLocation.uriBaseId]?.uri
      const source = readFileSync(fileURLToPath(new URL(artifactLocation.uri, base)), 'utf8')
      assert.ok(region.startLine <= source.split('\n').length)
    }

    results[0].level = 'fatal'
    assert.notDeepEqual(sarifProblems(log), [])
  }
})

test('without its addon it says so, and exits with 2', async () => {
  const withoutAddon = await install(await pluginWithoutAddon())
  const { status, stderr } = withoutAddon(projectWith([]), 'check')
  assert.equal(status, 2)
  assert.match(stderr, /^odoo-sdd: dsh-odoo-sdd-rs has no native addon/)
})
