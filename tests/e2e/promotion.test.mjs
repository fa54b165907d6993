// A set-up that is corrected, finished on one database, and repeated on another.
import assert from 'node:assert/strict'
import { before, describe, test } from 'node:test'
import { addonOf, writeFiles } from '../support/index.mjs'
import { callService, rpcClient } from '../support/odoo/rpc.mjs'
import {
  applied,
  batch,
  compensated,
  configurer,
  consultant,
  functional,
  is,
  op,
  plan,
} from './batches.mjs'
import { load } from './imports.mjs'
import { salesForFile, stored } from './sales.mjs'
import { APPROVE, REJECT, SPEC, advance, grant, ok, onDisk, phase, useInstance } from './steps.mjs'

const addon = await addonOf()
const { server, skip } = await salesForFile(19)

const rule = (percent_price, more) => [
  0,
  0,
  { compute_price: 'percentage', percent_price, ...more },
]
const pricelist = (name, item_ids, more) =>
  op('create', 'product.pricelist', { xmlId: `setup.${name}`, values: { name, item_ids, ...more } })
const rulesOf = (where, name) =>
  stored(
    where,
    'product.pricelist.item',
    [['pricelist_id.name', '=', name]],
    ['percent_price', 'min_quantity'],
  )

/** Moves the conversation to the copy of the database, and gives a way to read that. */
async function moveToLive(agent, environment) {
  const db = `${server.db}_live`
  const envFile = server.envFile({ secret: 'apiKey', environment })
  writeFiles(agent.project, {
    '.sdd/instances/live.env': envFile.replace(`DB=${server.db}`, `DB=${db}`),
  })
  await grant(agent, 'live')
  await useInstance(agent, 'live')
  return { execute: rpcClient({ ...server, db }) }
}

describe('a set-up', { skip }, () => {
  before(() =>
    callService(server.url, 'db', 'duplicate_database', [
      server.masterPassword,
      server.db,
      `${server.db}_live`,
    ]),
  )

  test('that is planned again corrects its own lines, and no others', async () => {
    const agent = await consultant(addon, server)
    const apply = (...rules) => applied(agent, batch([pricelist('shops', rules)], { atomic: true }))
    await apply(rule(10, { min_quantity: 12 }), rule(5, { min_quantity: 6 }))
    const [[id]] = await stored(server, 'product.pricelist', [['name', '=', 'shops']], ['id'])
    await server.execute('product.pricelist', 'write', [[id], { item_ids: [rule(50)] }])

    assert.match(
      await apply(rule(12, { min_quantity: 12 }), rule(5, { min_quantity: 6 })),
      /Pricelist Rules \(change .*Percentage Price 12/,
    )
    assert.deepEqual(await rulesOf(server, 'shops'), [
      [12, 12],
      [5, 6],
      [50, 0],
    ])
    await apply(rule(15))
    assert.deepEqual(await rulesOf(server, 'shops'), [
      [50, 0],
      [15, 0],
    ])
    await is('verified', functional(agent, 'verify'))
    await server.execute('product.pricelist.item', 'unlink', [
      await server.execute('product.pricelist.item', 'search', [[['percent_price', '=', 50]]]),
    ])
    await compensated(agent)
    assert.deepEqual(await rulesOf(server, 'shops'), [])
  })

  test('corrects a line also where another operation adds one', async () => {
    const agent = await consultant(addon, server)
    const more = op('write', 'product.pricelist', {
      xmlId: 'setup.bars',
      values: { item_ids: [rule(20)] },
    })
    for (const percent of [10, 12]) {
      await applied(agent, batch([pricelist('bars', [rule(percent)]), more]))
    }
    assert.deepEqual(await rulesOf(server, 'bars'), [
      [12, 0],
      [20, 0],
    ])
  })

  test('goes to production after DONE, once', async () => {
    const agent = await configurer(addon, server)
    writeFiles(agent.project, { 'c.csv': 'Ref,Name,Tags\nK1,Kiosk,Shop\n' })
    const tag = (name) =>
      op('create', 'res.partner.category', { xmlId: 'setup.shop', values: { name } })
    const rename = op('write', 'res.partner', {
      identity: [{ field: 'ref', value: 'K1' }],
      values: { name: 'Corner kiosk' },
    })
    const step = (id, operation) => applied(agent, batch([operation], { id, acceptance: ['AC1'] }))
    await step('tag', tag('Shop'))
    await step('list', pricelist('trade', [rule(10)], { currency_id: { $ref: 'base.CHF' } }))
    const columns = { Ref: 'ref', Name: 'name', Tags: 'category_id' }
    await load(agent, 'file', {
      file: 'c.csv',
      model: 'res.partner',
      columns,
      key: ['ref'],
      batch: { dataKind: 'real' },
    })
    await step('rename', rename)
    await step(
      'company',
      op('write', 'res.company', { xmlId: 'base.main_company', values: { name: 'Ebro' } }),
    )
    await is('planned', plan(agent, batch([tag('Abandoned')], { id: 'idea', acceptance: ['AC1'] })))
    await ok(advance(agent, 'VERIFY'))
    await is('verified', functional(agent, 'verify'), /AC1 waits for batch idea/)
    await is('dropped', functional(agent, 'drop', { batch_id: 'idea' }))
    await is('verified', functional(agent, 'verify'), /AC1 recorded as passed/)
    await ok(phase(agent, 'succeed'))
    for (const [name, status, verdict] of [
      ['Renamed', 'drifted', 'STALE'],
      ['Ebro', 'same', 'PASSED'],
    ]) {
      await server.execute('res.company', 'write', [[1], { name }])
      await is(status, functional(agent, 'compare', { batch_id: 'company' }))
      assert.equal((await agent.panel()).spec.verdict, verdict)
    }
    await ok(agent.call('sdd_handoff', { spec_id: SPEC }))
    const { prompts } = await ok(advance(agent, 'DONE', APPROVE))
    assert.match(
      prompts[0].text,
      /Before go-live: .*pricelist "trade" is in CHF, and the company "Ebro" counts in USD/,
    )

    const live = await moveToLive(agent, 'production')
    const all = (operation, more, script) =>
      functional(agent, operation, { batch_id: undefined, ...more }, script)
    const promote = (script) => all('promote', { backup_reference: 'Dump of Monday' }, script)
    await is('needs-backup', all('promote'))
    await is('not-approved', promote(REJECT))
    await is('drifted', all('compare'), /Batch tag DIFFERS\.\n- Create res\.partner\.category/)
    assert.deepEqual(await rulesOf(live, 'trade'), [])

    const first = await is('promoted', promote(), /verified there/)
    assert.equal(
      first.prompts.filter(({ text }) => /^⚠ This is PRODUCTION.*_live.*Dump of Monday/s.test(text))
        .length,
      5,
    )
    const kiosks = () =>
      stored(live, 'res.partner', [['category_id.name', '=', 'Shop']], ['name', 'write_date'])
    const promoted = await kiosks()
    assert.deepEqual(
      [promoted.length, promoted[0][0], await rulesOf(live, 'trade')],
      [1, 'Corner kiosk', [[10, 0]]],
    )
    assert.deepEqual((await is('promoted', promote(), /already so/)).prompts, [])
    assert.deepEqual(await kiosks(), promoted)
    await is('same', all('compare'))
    const inPanel = async () => {
      const { batches, verifications } = (await agent.panel()).spec.configuration
      const { targets } = batches.find(({ id }) => id === 'company')
      const { holds, isCurrent } = verifications.find(({ isPromotion }) => isPromotion)
      const states = targets.map(({ place, state }) => `${place.environment} ${state}`)
      return { states, holds, isCurrent }
    }
    assert.deepEqual(await inPanel(), {
      states: ['dev verified', 'production verified'],
      holds: true,
      isCurrent: true,
    })

    await live.execute('res.company', 'write', [[1], { name: 'Other' }])
    await is('drifted', all('compare'), /Batch company DIFFERS.*\n.*from "Other" to "Ebro"/)
    assert.deepEqual(await inPanel(), {
      states: ['dev verified', 'production drifted'],
      holds: true,
      isCurrent: false,
    })
    await ok(agent.call('sdd_handoff', { spec_id: SPEC }))
    assert.match(
      onDisk(agent, `specs/${SPEC}/functional-runbook.md`),
      /Read back from \S+ db=\w+_live/,
    )
  })

  test('that was corrected after a later batch ends the same elsewhere', async () => {
    const agent = await consultant(addon, server)
    const town = (id, city) =>
      applied(
        agent,
        batch([op('write', 'res.partner', { xmlId: 'base.main_partner', values: { city } })], {
          id,
        }),
      )
    await town('a', 'One')
    await town('b', 'Two')
    await town('a', 'Three')
    const live = await moveToLive(agent)
    await is('promoted', functional(agent, 'promote', { batch_id: 'a,b' }))
    assert.deepEqual(await stored(live, 'res.partner', [['id', '=', 1]], ['city']), [['Three']])
    assert.deepEqual(
      (await is('promoted', functional(agent, 'promote', { batch_id: 'a,b' }))).prompts,
      [],
    )
  })

  test('that names records by their ids stays where it is', async () => {
    const agent = await consultant(addon, server)
    const inValues = op('create', 'res.partner', {
      xmlId: 'setup.by_id',
      values: { name: 'By id', country_id: 68 },
    })
    const inIdentity = op('write', 'res.partner', {
      identity: [{ field: 'id', value: 3 }],
      values: { city: 'Zug' },
    })
    await applied(agent, batch([inValues]))
    await applied(agent, batch([inIdentity], { id: 'c' }))
    await moveToLive(agent)
    for (const [batch_id, place] of Object.entries({
      b: /an id in country_id/,
      c: /an id in an identity/,
    })) {
      const { prompts } = await is('rejected', functional(agent, 'promote', { batch_id }), place)
      assert.deepEqual(prompts, [])
    }
  })
})
