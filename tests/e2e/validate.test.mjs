// odoo_validate beside real Odoo's own verdicts, and both checks on Odoo's own addons.
import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { REPOSITORY } from '../../scripts/lib/run.mjs'
import corpus from '../install/cases/corpus.mjs'
import { CASES, writeCase } from '../install/index.mjs'
import {
  addonOf,
  directChat,
  odooSource,
  scratchFolder,
  skipWithoutOdoo,
  verdicts,
  writeFiles,
} from '../support/index.mjs'
import { granted, hostForFile, odooForFile } from './steps.mjs'

const addon = await addonOf()
const host = await hostForFile()
// Before any test starts, since a reset drops the databases on which Odoo gives its verdicts.
const labs = [
  [19, await odooForFile(19)],
  [14, await odooForFile(14)],
]
const needsLab = { skip: skipWithoutOdoo(19, { needsLab: true }) }
const RULES_PAGE = readFileSync(join(REPOSITORY, 'docs/rules.md'), 'utf8')

/** Only the server knows which Python packages it has. */
const NOT_IN_SOURCE = ['manifest_python_dependency']

const errors = (findings) => findings.filter(({ severity }) => severity === 'ERROR')
const refusals = (findings) => errors(findings).filter(({ rule }) => rule !== 'no-access-rights')
const namesIt = (findings, { names }) =>
  findings.some(({ file, message, hint }) => `${file} ${message} ${hint}`.includes(names))
const casesOf = (version) => CASES.filter((one) => (one.version ?? 19) === version)
/** Asking Odoo 19 about every case takes a quarter of an hour. */
const sampleOf = (version) =>
  casesOf(version).filter(
    (one, at) => process.env.ALL_CASES || version === 14 || corpus.includes(one) || at % 4 === 0,
  )

function written(version, edits, project = scratchFolder('case')) {
  writeCase(project, version, edits)
  return project
}

/** Gives a function that checks a folder against that version's source, and gives the findings. */
async function withSource(version) {
  const project = scratchFolder('project')
  const chat = directChat({
    addon,
    project,
    settings: { communityRepoPath: await odooSource(version) },
  })
  return async (dir, tool = 'odoo_validate') => {
    const { value } = await chat.call(tool, { module_dir: dir })
    return value.findings
  }
}

describe('with the source', needsLab, () => {
  const fired = new Set()

  for (const version of [19, 14]) {
    test(`Odoo ${version} refuses each fault and installs each near miss`, async () => {
      const runs = []
      for (const { name, fault, nearMiss, installs = false } of sampleOf(version)) {
        if (fault) runs.push({ name: `${name}: fault`, edits: fault, installs })
        if (nearMiss) runs.push({ name: `${name}: near miss`, edits: nearMiss, installs: true })
      }
      const jobs = runs.map(({ edits }) => ({ addons: written(version, edits), module: 'probe' }))
      const answers = await verdicts(version, jobs, { workers: 2 })
      const unexpected = runs.filter(({ installs }, at) => answers[at].installs !== installs)
      assert.deepEqual(
        unexpected.map(({ name }) => name),
        [],
      )
    })

    test(`on Odoo ${version} each fault gets an ERROR that names it, and no near miss gets one`, async () => {
      const validate = await withSource(version)
      const check = (edits) => validate(join(written(version, edits), 'probe'))
      // The probe shows a contact's books to every employee, and only its own group may read them.
      const isOfProbe = ({ rule }) => rule === 'shown-without-rights'
      assert.deepEqual((await check([])).map(isOfProbe), [true])
      for (const one of casesOf(version)) {
        const findings = (await check(one.fault)).filter((finding) => !isOfProbe(finding))
        if (one.installs) assert.deepEqual(refusals(findings), [], one.name)
        else assert.deepEqual(refusals(await check(one.nearMiss)), [], one.name)
        const telling =
          one.installs || NOT_IN_SOURCE.includes(one.name) ? findings : refusals(findings)
        assert.ok(namesIt(telling, one), `${one.name}: ${JSON.stringify(findings)}`)
        for (const { rule } of refusals(findings)) fired.add(rule)
      }
    })

    test(`the table of changes agrees with Odoo ${version} on which models, fields and names exist`, async () => {
      const source = await odooSource(version)
      const depends = ['sale_stock', 'purchase', 'hr_contract', 'hr'].filter((name) =>
        existsSync(join(source, 'addons', name)),
      )
      const rows = [...RULES_PAGE.matchAll(/^\| (model|field|name) \| (.*?) \|.*\| (.*) \|$/gm)]
      const uses = rows.flatMap(([, kind, names, lacking]) =>
        names.match(/[\w.]+/g).map((name) => ({ kind, name, exists: !lacking.includes(version) })),
      )
      const code = ({ kind, name }) => {
        const [, model, field] = /(.*)\.(\w+)$/.exec(name)
        if (kind === 'field') {
          return `from odoo import models\nclass A(models.Model):\n    _inherit = '${model}'\n    _rec_name = '${field}'\n`
        }
        return kind === 'name'
          ? `from ${model} import ${field}\n`
          : `def use(env):\n    return env['${name}']\n`
      }
      // ai.topic is in Enterprise, and what a request has cannot be imported.
      const known = uses.filter(({ name }) => !/^(ai\.topic|odoo\.http\.request\.)/.test(name))
      const project = scratchFolder('table')
      writeFiles(join(project, 'probe'), {
        '__manifest__.py': JSON.stringify({ name: 'Probe', depends }),
        '__init__.py': known.map((_, at) => `from . import use_${at}\n`).join(''),
        ...Object.fromEntries(known.map((use, at) => [`use_${at}.py`, code(use)])),
      })
      const validate = await withSource(version)
      const findings = await validate(join(project, 'probe'))
      const lacking = new Set(findings.map(({ file }) => file))
      assert.ok(known.length > 60)
      assert.deepEqual(
        known.filter(({ exists }, at) => exists === lacking.has(`use_${at}.py`)),
        [],
      )
    })

    test(`of Odoo ${version}'s own addons only those get an ERROR that are not installable`, async () => {
      const addons = join(await odooSource(version), 'addons')
      const validate = await withSource(version)
      const findings = await validate(addons)
      const isSwitchedOff = ({ file }) =>
        /installable['"]: False/.test(
          readFileSync(join(addons, file.split('/')[0], '__manifest__.py'), 'utf8'),
        )
      assert.deepEqual(
        errors(findings).filter((finding) => !isSwitchedOff(finding)),
        [],
      )
      assert.deepEqual(
        findings.filter(({ rule }) => rule === 'check-failed'),
        [],
      )
    })
  }

  test('each rule that says "will not install" has such a fault', () => {
    const section = RULES_PAGE.split('## `odoo_security_scan`')[0]
    const rules = [...section.matchAll(/^\| `([\w-]+)` \| ERROR/gm)].map(([, id]) => id)
    assert.deepEqual(
      rules.filter((id) => !fired.has(id)),
      ['no-access-rights'],
    )
  })

  test("the scan gives an ERROR to at most 3% of Odoo 19's 632 addons", async () => {
    const check = await withSource(19)
    const addons = join(await odooSource(19), 'addons')
    const findings = await check(addons, 'odoo_security_scan')
    const modules = new Set(errors(findings).map(({ file }) => file.split('/')[0]))
    assert.ok(modules.size > 0 && modules.size <= 632 * 0.03, [...modules].join(' '))
    assert.deepEqual(
      findings.filter(({ rule }) => rule === 'check-failed'),
      [],
    )
  })
})

for (const [version, { server, skip }] of labs) {
  test(
    `with only an instance of Odoo ${version}, most faults get an ERROR and no near miss does`,
    { skip },
    async (t) => {
      const agent = await granted(host, server.envFile({ secret: 'apiKey' }))
      const check = async (edits) => {
        const { value } = await agent.call('odoo_validate', {
          module_dir: join(written(version, edits), 'probe'),
        })
        return value.findings
      }
      assert.deepEqual(await check([]), [])
      const refused = sampleOf(version).filter(({ installs }) => !installs)
      const missed = []
      for (const one of refused) {
        if (!namesIt(refusals(await check(one.fault)), one)) missed.push(one)
        assert.deepEqual(refusals(await check(one.nearMiss)), [], one.name)
      }
      t.diagnostic(
        `${refused.length - missed.length} of ${refused.length}; missed: ${missed.map(({ name }) => name).join(' ')}`,
      )
      assert.ok(missed.length <= refused.length * 0.1)
      assert.ok(missed.filter((one) => corpus.includes(one)).length <= 4)
    },
  )
}
