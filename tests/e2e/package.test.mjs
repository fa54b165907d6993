// What a user gets: the tarball, and what the model is offered once it is installed.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { test } from 'node:test'
import { satisfies } from 'semver'
import { packedPlugin } from '../support/index.mjs'
import { hostForFile, ok } from './steps.mjs'

const host = await hostForFile()
const tarball = await packedPlugin()

const tar = (flags, ...paths) =>
  execFileSync('tar', [flags, tarball, ...paths], { encoding: 'utf8' })
const packed = (path) => tar('-xzOf', `package/${path}`)
const manifest = JSON.parse(packed('package.json'))

const TOOLS = [
  'odoo_config',
  'odoo_connect',
  'odoo_docs',
  'odoo_errors',
  'odoo_execute',
  'odoo_functional',
  'odoo_i18n',
  'odoo_import',
  'odoo_module',
  'odoo_security_scan',
  'odoo_session',
  'odoo_setup',
  'odoo_tests',
  'odoo_validate',
  'sdd_checkpoint',
  'sdd_handoff',
  'sdd_phase',
]
const ownTools = (agent) => agent.tools.filter(({ name }) => /^(odoo|sdd)_/.test(name))

test('the tarball holds the built plugin, and no source or secret', () => {
  const paths = tar('-tzf')
    .trim()
    .split('\n')
    .map((path) => path.replace('package/', ''))
  const needed = [
    '.env.example',
    'LICENSE',
    'cordis.patch.yml',
    'js/index.js',
    'js/odoo_sdd.node',
    'resources/skills/odoo-sdd-workflow/SKILL.md',
  ]
  assert.deepEqual(
    needed.filter((path) => !paths.includes(path)),
    [],
  )
  assert.deepEqual(
    paths.filter((path) => /^(src|tests|target|node_modules|\.sdd)\/|(^|\/)\.env$/.test(path)),
    [],
  )
  assert.doesNotMatch(packed('.env.example'), /^ODOO_(PASSWORD|API_KEY)=./m)
})

test('installing it runs no script and fetches nothing', () => {
  assert.deepEqual(
    ['preinstall', 'install', 'postinstall'].filter((name) => name in manifest.scripts),
    [],
  )
  assert.deepEqual({ ...manifest.dependencies, ...manifest.optionalDependencies }, {})
})

test('its peer ranges admit DSH 0.1 and 0.2, prereleases included', () => {
  const admitted = (name, versions) =>
    versions.filter((version) =>
      satisfies(version, manifest.peerDependencies[`@deepseek-ai/${name}`]),
    )
  const hosts = ['0.1.0-rc.8', '0.1.0', '0.2.0-rc.1', '0.2.0-rc.2', '0.2.0', '0.2.1']
  assert.deepEqual(admitted('dsh-tools', ['0.1.0-rc.7', ...hosts, '0.3.0']), hosts)
  assert.deepEqual(admitted('schemastery', ['3.18.1', '3.18.4']), ['3.18.1', '3.18.4'])
})

test('the model is offered the tools, within their budget of context', async () => {
  const tools = ownTools(await host.open())
  assert.deepEqual(tools.map(({ name }) => name).toSorted(), TOOLS)
  const { length } = JSON.stringify(tools)
  assert.ok(length < 24_000, `they take ${length} characters`)
})

const SKILLS = {
  'odoo-sdd-workflow': /odoo-sdd-workflow.*written spec/,
  'odoo-functional-sdd': /odoo-functional-sdd.*approved batches/,
}

for (const [skill, listing] of Object.entries(SKILLS)) {
  test(`${skill} is listed and loads, and every call that it spells out exists`, async () => {
    const agent = await host.open()
    assert.match(agent.everythingSent(), listing)
    const { text } = await ok(agent.call('skill', { name: skill }))
    const calls = [...text.matchAll(/`((?:odoo|sdd)_\w+)((?: \w+=[^\s`]+)*)`/g)]
    assert.ok(calls.length > 20)

    for (const [call, name, args] of calls) {
      const tool = ownTools(agent).find((offered) => offered.name === name)
      assert.ok(tool, call)
      for (const [, key, value] of args.matchAll(/(\w+)=(\S+)/g)) {
        const parameter = tool.parameters.properties[key]
        assert.ok(parameter && (parameter.enum?.includes(value) ?? true), call)
      }
    }
  })
}
