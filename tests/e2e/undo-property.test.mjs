// Random changes, undone, leave Odoo as it was. UNDO_SEEDS=50 tries more sequences.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { addonOf, directChat, makeProject, seeded } from '../support/index.mjs'
import {
  ALL,
  LANGUAGES,
  MODELS,
  SETTINGS,
  contents,
  execute,
  probeForFile,
  readyToChange,
  undo,
  wipe,
} from './probe.mjs'
import { checkpoint } from './steps.mjs'

const SEEDS = Number(process.env.UNDO_SEEDS ?? 3)
const CALLS = 14
const addon = await addonOf()
const servers = { 19: await probeForFile(19), 14: await probeForFile(14) }

/** Makes random calls that fit the records that exist. */
function generator(server, random) {
  const { below, chance, pick } = random
  let serial = 0
  let ids
  function code() {
    const next = `r${serial}`
    serial += 1
    return next
  }
  const word = () => pick(['admin', 'año', '销售', 'a "b"', 'x']) + below(100)
  const orNothing = (value) => (chance(0.2) ? false : (value ?? false))
  const some = (model) => ids[model].filter(() => chance(0.4))
  const bytes = () => Buffer.from(word().repeat(1 + below(400))).toString('base64')
  /** Values for some of the fields. Each maker gives a random value for its field. */
  function subset(makers) {
    const chosen = Object.entries(makers).filter(() => chance(0.3))
    return Object.fromEntries(chosen.map(([name, make]) => [name, make()]))
  }

  const tag = () => subset({ name: word, active: () => chance(0.5) })
  const line = () =>
    subset({
      size: () => below(9),
      active: () => chance(0.7),
      tag_id: () => orNothing(pick(ids['probe.tag'])),
    })
  /** Commands for an x2many field that links to `model`, and now has these `members`. */
  const commands = (model, values, members) => {
    const member = pick(members)
    const other = pick(ids[model])
    const choices = [
      [
        [0, 0, { code: code(), ...values() }],
        [0, 0, { code: code() }],
      ],
      [[6, 0, some(model)]],
      [[5]],
    ]
    if (other) choices.push([[4, other]])
    if (member) {
      choices.push(
        [[1, member, values()]],
        [
          [2, member],
          [0, 0, { code: code() }],
        ],
        [[3, member]],
      )
    }
    return pick(choices)
  }
  const scalars = {
    name: () => orNothing(word()),
    page: () => orNothing(`<p>${word()}</p><p>Second paragraph</p>`),
    remark: () => orNothing(word()),
    amount: () => below(10_000) / 100,
    size: () => below(50),
    state: () => orNothing(pick(['draft', 'sent'])),
    day: () => orNothing(`2026-0${1 + below(9)}-15`),
    moment: () => orNothing(`2026-03-15 1${below(10)}:30:00`),
    active: () => chance(0.6),
    account: () => orNothing(word()),
    scan: () => orNothing(bytes()),
    blob: () => orNothing(bytes()),
    api_token: word,
    parent_id: () => orNothing(pick(ids['probe.item'])),
  }
  const item = (own = {}) =>
    subset({
      ...scalars,
      tag_ids: () => commands('probe.tag', tag, own.tag_ids ?? []),
      line_ids: () => commands('probe.line', line, own.line_ids ?? []),
      note_ids: () => commands('probe.note', () => ({}), own.note_ids ?? []),
    })

  return async function next({ grows }) {
    ids = Object.fromEntries(
      await Promise.all(
        MODELS.map(async (model) => [model, await server.execute(model, 'search', [[]], ALL)]),
      ),
    )
    const context = { lang: pick(LANGUAGES), allowed_company_ids: [pick(server.companies)] }
    const id = pick(ids['probe.item'])
    const tagId = pick(ids['probe.tag'])
    const lineId = pick(ids['probe.line'])
    const [own] = id
      ? await server.execute('probe.item', 'read', [[id], ['tag_ids', 'line_ids', 'note_ids']], ALL)
      : []
    const doomed = pick(MODELS)

    // Each of these makes one call, as `[model, method, args]`.
    const createItem = () => ['probe.item', 'create', { values: { code: code(), ...item() } }]
    const createTwoItems = () => {
      const values = [
        { code: code(), ...subset(scalars) },
        { code: code(), ...item() },
      ]
      return ['probe.item', 'create', { values }]
    }
    const createTag = () => ['probe.tag', 'create', { values: { code: code(), ...tag() } }]
    const writeItem = () => {
      const values = { size: below(50), ...item(own) }
      return ['probe.item', 'write', { ids: [id], values }]
    }
    const writeSeveralItems = () => {
      const several = [...new Set([id, ...some('probe.item')])]
      const values = { name: word(), ...subset(scalars) }
      return ['probe.item', 'write', { ids: several, values }]
    }
    const writeTag = () => {
      const values = { name: word(), ...tag() }
      return ['probe.tag', 'write', { ids: [tagId], values }]
    }
    const writeLine = () => {
      const values = { item_id: id, ...line() }
      return ['probe.line', 'write', { ids: [lineId], values }]
    }
    const deleteItem = () => ['probe.item', 'unlink', { ids: [id] }]
    const deleteAny = () => [doomed, 'unlink', { ids: [pick(ids[doomed])] }]

    // A call that is listed several times is picked that much more often.
    const choices = [createItem, createTwoItems, createTag]
    if (id) choices.push(writeItem, writeItem, writeItem, writeItem, writeSeveralItems)
    if (tagId) choices.push(writeTag)
    if (lineId) choices.push(writeLine)
    if (id && !grows) choices.push(deleteItem)
    if (ids[doomed].length > 0 && !grows) choices.push(deleteAny, deleteAny)
    const makeCall = pick(choices)
    const [model, method, args] = makeCall()
    return { model, method, args: { ...args, context } }
  }
}

for (const [version, secret] of [
  [19, 'apiKey'],
  [19, 'password'],
  [14, 'password'],
]) {
  const { server, skip } = servers[version]
  const offset = { apiKey: 1000, password: 2000 }[secret] * version
  for (let seed = offset; seed < offset + SEEDS; seed++) {
    test(
      `Odoo ${version} by ${secret}, seed ${seed}: undo returns every record to its start`,
      { skip },
      async () => {
        await wipe(server)
        const random = seeded(seed)
        const next = generator(server, random)
        for (let count = 0; count < 20; count++) {
          const { model, method, args } = await next({ grows: true })
          const positional = method === 'create' ? [args.values] : [args.ids, args.values]
          // Odoo refuses some random calls, such as one that links a tag and deletes it.
          await server
            .execute(model, method, positional, { context: args.context })
            .catch((error) => assert.ok(error.cause, error))
        }
        const start = await contents(server)
        const agent = directChat({
          addon,
          settings: SETTINGS,
          project: makeProject({ '.sdd/.env': server.envFile({ secret }) }),
        })
        const id = await readyToChange(agent)

        const calls = []
        while (calls.filter(({ reason }) => / OK/.test(reason)).length < CALLS) {
          const call = await next({ grows: false })
          const { value } = await execute(agent, call.model, call.method, call.args)
          assert.match(value.reason, / OK|^SERVER ERROR/, JSON.stringify(call))
          calls.push({ ...call, reason: value.reason })
          if (random.chance(0.1)) await checkpoint(agent)
        }
        assert.notDeepEqual(await contents(server), start)

        const undone = await undo(agent, id)
        if (process.env.UNDO_TRACE) {
          console.log(
            JSON.stringify(calls, (_, part) =>
              part?.length > 600 && !Array.isArray(part) ? part.slice(0, 600) : part,
            ),
            undone.text,
          )
        }
        assert.deepEqual([undone.value.ok, undone.value.notRestored], [true, []], undone.text)
        assert.deepEqual(await contents(server), start)
      },
    )
  }
}
