// The preview of an upgrade, against what the real upgrade then does. The server is stock Odoo.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { before, describe, test } from 'node:test'
import { addonOf, directChat, makeProject, writeFiles } from '../support/index.mjs'
import { press } from './smoke.mjs'
import { grant, odooForFile, serve } from './steps.mjs'
import { filesOfPair, pairsFor, spelled } from './upgrade-pairs.mjs'

const addon = await addonOf()
const labs = {
  19: await odooForFile(19, { needsLab: true }),
  14: await odooForFile(14, { needsLab: true }),
}

const AUTOMATIC = /^(id|display_name|__last_update|(create|write)_(uid|date))$/

const preview = async (agent, name) =>
  (await agent.call('odoo_module', { operation: 'preview', modules: [`up_${name}`] })).value

const warnings = ({ effects, output }) =>
  (effects ?? assert.fail(output))
    .filter(({ weight }) => weight !== 'note')
    .map(({ weight, kind, subject, rows }) => [weight, kind, subject, rows ?? []].flat().join(' '))
    .toSorted()

async function fill(server, name, { rows = [{}, {}, {}], partners = [], seed = [] }) {
  for (const [index, { tag, ...row }] of rows.entries()) {
    if (tag) {
      const domain = [['name', '=', `${tag} of up.${name}`]]
      ;[row.tag] = await server.execute('res.partner.category', 'search', [domain])
    }
    await server.execute(`up.${name}`, 'create', [{ name: `Thing ${index}`, ...row }])
  }
  for (const [model, values] of JSON.parse(spelled(name, JSON.stringify(seed)))) {
    if (values.action_id) {
      const domain = [['name', '=', `${values.action_id} of up.${name}`]]
      ;[values.action_id] = await server.execute('ir.actions.act_window', 'search', [domain])
    }
    await server.execute(model, 'create', [values])
  }
  for (const partner of partners) {
    await server.execute('res.partner', 'create', [{ name: `of up.${name}`, ...partner }])
  }
}

/** Each record of the pair as Odoo shows it, with one fact for each value and each link. */
async function factsOf(server, name, pair) {
  const facts = new Set()
  const domains = {
    [`up.${name}`]: [],
    // Odoo 14 keeps the filter of a deleted action, and never shows it again.
    'ir.filters': [
      ['model_id', '=', `up.${name}`],
      ['action_id.name', '!=', false],
    ],
    'ir.sequence': [['code', '=', `up.${name}`]],
    'res.partner': [['name', '=', `of up.${name}`]],
    'res.partner.category': [['name', '=like', `% of up.${name}`]],
  }
  for (const [model, domain] of Object.entries(domains)) {
    if (!model.startsWith('up.') && !(pair.xml || pair.partners)) continue
    if (!(await server.execute('ir.model', 'search_count', [[['model', '=', model]]]))) continue
    const fields = await server.execute(model, 'fields_get')
    const isOwn = ([field, { related }]) =>
      model.startsWith('up.')
        ? !AUTOMATIC.test(field) && !related
        : /^(up_|phone$|number_next_actual$)/.test(field)
    const names = Object.entries(fields)
      .filter(isOwn)
      .map(([field]) => field)
    for (const { id, ...row } of await server.execute(model, 'search_read', [domain], {
      fields: ['id', ...names],
    })) {
      facts.add(`${model} ${id}`)
      for (const [field, value] of Object.entries(row)) {
        const { type, selection } = fields[field]
        if (selection && !selection.some(([choice]) => choice === value)) continue
        for (const one of type === 'many2many' ? value : [type === 'many2one' ? value[0] : value]) {
          if (one) facts.add(`${model} ${id} ${field} ${String(one).replace(' 00:00:00', '')}`)
        }
      }
    }
  }
  return facts
}

/** How many records, values and links are gone. A value of a record that is gone is not counted. */
function lostBetween(first, second, moved = {}) {
  const recordOf = (fact) => fact.split(' ').slice(0, 2).join(' ')
  const afterMove = (fact) => fact.replaceAll(/\w+/g, (word) => moved[word] ?? word)
  const lost = [...first].filter((fact) => !second.has(fact) && !second.has(afterMove(fact)))
  return lost.filter((fact) => fact === recordOf(fact) || second.has(recordOf(fact))).length
}

for (const [version, { server, skip }] of Object.entries(labs)) {
  describe(`Odoo ${version}`, { skip }, () => {
    const pairs = Object.entries(pairsFor(Number(version)))
    const fails = ([, { says }]) => says.some((line) => line.startsWith('failure'))
    const modulesOf = (some) => some.map(([name]) => `up_${name}`)
    const seen = Object.fromEntries(pairs.map(([name]) => [name, {}]))

    before(async () => {
      const filesOf = (which) =>
        Object.assign({}, ...pairs.map(([name, pair]) => filesOfPair(name, pair, which)))
      const project = makeProject({
        '.sdd/.env': server.envFile({ secret: 'apiKey' }),
        ...filesOf(0),
      })
      const agent = directChat({ addon, project })
      await grant(agent)
      for (const name of modulesOf(pairs)) serve(server, agent, name)
      await press(server, 'install', modulesOf(pairs))
      for (const [name, pair] of pairs) {
        await fill(server, name, pair)
        seen[name].unchanged = await preview(agent, name)
        for (let drawn = 0; drawn < pair.draws; drawn++) {
          await server.execute('ir.sequence', 'next_by_code', [`up.${name}`])
        }
        seen[name].facts = await factsOf(server, name, pair)
      }

      writeFiles(project, filesOf(1))
      for (const [name, { takesOffer }] of pairs) {
        if (takesOffer) {
          const [{ file, content }] = (await preview(agent, name)).scripts
          writeFiles(project, { [file]: content })
        }
        seen[name].preview = await preview(agent, name)
      }
      await server.restart()
      for (const [name] of pairs) seen[name].afterRestart = await preview(agent, name)

      await press(server, 'upgrade', modulesOf(pairs.filter((entry) => !fails(entry))))
      for (const [name, pair] of pairs.filter((entry) => !fails(entry))) {
        seen[name].factsAfter = await factsOf(server, name, pair)
      }
    })

    for (const [name, pair] of pairs) {
      test(name, async () => {
        const { unchanged, preview, afterRestart, facts, factsAfter } = seen[name]
        assert.deepEqual(warnings(unchanged), [])
        assert.deepEqual(
          warnings(preview),
          pair.says.map((line) => spelled(name, line)),
          preview.output,
        )
        assert.deepEqual(warnings(afterRestart), warnings(preview), afterRestart.output)
        if (fails([name, pair])) {
          await assert.rejects(press(server, 'upgrade', [`up_${name}`]))
          return
        }
        const losses = preview.effects.filter(({ weight }) => weight === 'loss')
        const foretold = losses.reduce((sum, { rows = 1 }) => sum + rows, 0)
        assert.equal(lostBetween(facts, factsAfter, pair.moved), foretold)
        if (pair.logs) assert.match(readFileSync(server.logFile, 'utf8'), pair.logs)
      })
    }

    test('the edit of a noupdate record has indeed not arrived', async () => {
      const [rule] = await server.execute('ir.rule', 'search_read', [[['name', '=', 'Rule']]])
      assert.equal(rule.domain_force, "[('id', '!=', 0)]")
    })
  })
}
