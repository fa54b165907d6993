// Random changes, undone, leave Odoo as it was. UNDO_SEEDS=50 tries more sequences.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { NEWEST, VERSIONS, addonOf, directChat, makeProject, seeded } from '../support/index.mjs'
import {
  ALL,
  LANGUAGES,
  MODELS,
  SETTINGS,
  changed,
  contents,
  execute,
  probeForFile,
  readyToChange,
  undo,
  wipe,
} from './probe.mjs'
import { checkpoint, forEachVersion } from './steps.mjs'

const SEEDS = Number(process.env.UNDO_SEEDS ?? 2)
const addon = await addonOf()
const servers = await forEachVersion(probeForFile)

/** Makes random calls that fit the probe records that exist. */
function probeGenerator(server, random) {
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

const PARTNER = 'res.partner'
const PLAIN_FIELDS = ['name', 'is_company', 'type', 'active', 'street', 'city', 'country_id', 'vat']

/** The partners that a test made. Only those have a `ref`. */
function readPartners(server) {
  const fields = ['ref', 'parent_id', ...PLAIN_FIELDS]
  return server.execute(PARTNER, 'search_read', [[['ref', '!=', false]]], {
    fields,
    order: 'id',
    ...ALL,
  })
}

async function wipePartners(server) {
  const ids = (await readPartners(server)).map(({ id }) => id)
  await server.execute(PARTNER, 'unlink', [ids])
}

/** Each partner by its `ref`, with its parent's `ref` in place of the id. */
async function partnerContents(server) {
  const rows = await readPartners(server)
  const refsById = new Map(rows.map(({ id, ref }) => [id, ref]))
  const all = {}
  for (const row of rows) {
    assert.ok(!(row.ref in all), `${row.ref} exists twice`)
    all[row.ref] = Object.fromEntries(PLAIN_FIELDS.map((name) => [name, row[name]]))
    all[row.ref].parent = row.parent_id && refsById.get(row.parent_id[0])
  }
  return all
}

const threeCountries = (server) =>
  server.execute('res.country', 'search', [[['code', 'in', ['BE', 'ES', 'NL']]]])

/**
 * Makes random calls on companies and their contacts. Odoo copies a company's address and VAT
 * number to its contacts. Odoo 19 also copies them from a contact to its company.
 *
 * Contacts have no children, and no street is cleared.
 */
async function partnerGenerator(server, { below, chance, pick }) {
  const countries = await threeCountries(server)
  let serial = 0
  function identity() {
    serial += 1
    return { ref: `p${serial}`, name: `Partner ${serial}` }
  }
  const orNothing = (value) => (chance(0.2) ? false : value)
  const street = () => `Street ${below(100)}`
  const makers = {
    street,
    city: () => orNothing(`City ${below(100)}`),
    country_id: () => orNothing(pick(countries)),
    vat: () => orNothing(`VAT${below(100)}`),
  }
  /** Values for one or more of the fields that Odoo copies. */
  function copied() {
    const names = Object.keys(makers)
    const chosen = [pick(names), ...names.filter(() => chance(0.3))]
    return Object.fromEntries(chosen.map((name) => [name, makers[name]()]))
  }
  const addressOrNone = () => (chance(0.7) ? { street: street(), ...copied() } : {})
  // Only the type `contact` shares its company's address.
  const type = () => pick(['contact', 'contact', 'invoice'])
  const newContact = () => ({ ...identity(), type: type(), ...addressOrNone() })

  return async function next({ grows }) {
    const rows = await readPartners(server)
    const companies = rows.filter((row) => row.is_company)
    const contacts = rows.filter((row) => !row.is_company)
    const company = pick(companies)
    const contact = pick(contacts)
    const child = pick(contacts.filter(({ parent_id }) => company && parent_id[0] === company.id))
    const someIds = (partners) => partners.filter(() => chance(0.4)).map(({ id }) => id)

    function childCommand() {
      const choices = [[0, 0, newContact()]]
      if (contact) choices.push([4, contact.id])
      if (child) choices.push([1, child.id, copied()])
      if (child && !grows) {
        choices.push([2, child.id], [3, child.id], [5], [6, 0, someIds(contacts)])
      }
      return pick(choices)
    }

    // Each of these makes one call.
    const create = (values) => ({ model: PARTNER, method: 'create', args: { values } })
    const write = (ids, values) => ({ model: PARTNER, method: 'write', args: { ids, values } })
    const createCompany = () => {
      const children = Array.from({ length: 1 + below(2) }, () => [0, 0, newContact()])
      return create({ ...identity(), is_company: true, ...addressOrNone(), child_ids: children })
    }
    const createContact = () => create({ ...newContact(), parent_id: orNothing(company.id) })
    const writeCompany = () => write([company.id], copied())
    const writeChildren = () => {
      const values = chance(0.5) ? copied() : {}
      return write([company.id], { ...values, child_ids: [childCommand()] })
    }
    const writeContact = () => write([contact.id], copied())
    const writeSeveral = () => write([...new Set([contact.id, ...someIds(rows)])], copied())
    const moveContact = () => write([contact.id], { parent_id: orNothing(company.id) })
    const changeType = () => write([contact.id], { type: type() })
    const deleteAny = () => ({ model: PARTNER, method: 'unlink', args: { ids: [pick(rows).id] } })

    if (companies.length < 2) return createCompany()
    // A call that is listed several times is picked that much more often.
    const choices = [createCompany, createContact, writeCompany, writeChildren, writeChildren]
    if (contact) choices.push(writeContact, writeSeveral, moveContact, changeType)
    if (!grows) choices.push(deleteAny)
    const makeCall = pick(choices)
    return makeCall()
  }
}

/** The records that a sequence works on. `firstCalls` make its start, and `calls` are undone. */
const SUBJECTS = {
  'probe record': { generator: probeGenerator, wipe, contents, firstCalls: 20, calls: 14 },
  'company and contact': {
    generator: partnerGenerator,
    wipe: wipePartners,
    contents: partnerContents,
    firstCalls: 6,
    calls: 10,
  },
}

async function callWithoutPlugin(server, { model, method, args }) {
  const positional = method === 'create' ? [args.values] : [args.ids, args.values]
  // Odoo refuses some random calls, such as one that links a tag and deletes it.
  await server
    .execute(model, method, positional, { context: args.context })
    .catch((error) => assert.ok(error.cause, error))
}

function chatOn(server, secret) {
  const project = makeProject({ '.sdd/.env': server.envFile({ secret }) })
  return directChat({ addon, settings: SETTINGS, project })
}

function trace(calls, undone) {
  const shorten = (_, part) => (typeof part === 'string' ? part.slice(0, 600) : part)
  console.log(JSON.stringify(calls, shorten), undone.text)
}

/** Nobody else changes Odoo in these tests, so undo has nothing to leave and nobody to blame. */
function assertAllUndone({ value, text }) {
  assert.deepEqual([value.ok, value.notRestored], [true, []], text)
  assert.doesNotMatch(text, /someone|changed since/i)
}

async function changeAtRandomAndUndo(subject, server, secret, seed) {
  await subject.wipe(server)
  const random = seeded(seed)
  const next = await subject.generator(server, random)
  for (let count = 0; count < subject.firstCalls; count++) {
    await callWithoutPlugin(server, await next({ grows: true }))
  }
  const start = await subject.contents(server)
  const agent = chatOn(server, secret)
  const id = await readyToChange(agent)

  const calls = []
  while (calls.filter(({ reason }) => / OK/.test(reason)).length < subject.calls) {
    const call = await next({ grows: false })
    const { value } = await execute(agent, call.model, call.method, call.args)
    assert.match(value.reason, / OK|^SERVER ERROR/, JSON.stringify(call))
    calls.push({ ...call, reason: value.reason })
    if (random.chance(0.1)) await checkpoint(agent)
  }
  assert.notDeepEqual(await subject.contents(server), start)

  const undone = await undo(agent, id)
  if (process.env.UNDO_TRACE) trace(calls, undone)
  const end = await subject.contents(server)
  if (server.version >= 19) await excuseNamedContacts(server, undone.value, start, end)
  assertAllUndone(undone)
  assert.deepEqual(end, start)
}

/**
 * Odoo 19 can leave a contact with an address of its own, which no write gives back without
 * changing the company. Undo must name each such field, and no other. They are taken out of its
 * `result`, and get their `start` value in `end`.
 */
async function excuseNamedContacts(server, result, start, end) {
  const SHARED = /^res\.partner (\d+): (.*) is not the old value, because Odoo keeps it the same/
  for (const line of result.notRestored.filter((text) => SHARED.test(text))) {
    const [, id, names] = SHARED.exec(line)
    const [{ ref }] = await server.execute(PARTNER, 'read', [[Number(id)], ['ref']])
    const company = start[start[ref].parent]
    for (const name of names.split(', ')) {
      assert.notDeepEqual(start[ref][name], company[name], line)
      assert.notDeepEqual(end[ref][name], start[ref][name], line)
      end[ref][name] = start[ref][name]
    }
  }
  result.notRestored = result.notRestored.filter((text) => !SHARED.test(text))
}

for (const [version, secret] of [[NEWEST, 'apiKey'], ...VERSIONS.map((one) => [one, 'password'])]) {
  const { server, skip } = servers[version]
  const offset = { apiKey: 1000, password: 2000 }[secret] * version
  for (const [name, subject] of Object.entries(SUBJECTS)) {
    for (let seed = offset; seed < offset + SEEDS; seed++) {
      test(
        `Odoo ${version} by ${secret}, seed ${seed}: undo returns every ${name} to its start`,
        { skip },
        () => changeAtRandomAndUndo(subject, server, secret, seed),
      )
    }
  }
}

/**
 * Makes a company with an address and a contact, and a company with neither. Gives their ids, and
 * that of another country.
 */
async function twoCompanies(server) {
  const [country, otherCountry] = await threeCountries(server)
  const create = (name, values) =>
    server.execute(PARTNER, 'create', [{ ref: name, name, ...values }])
  const address = { street: 'Main St 1', country_id: country }
  const bakery = await create('Bakery', { is_company: true, vat: 'VAT1', ...address })
  const blank = await create('Blank', { is_company: true })
  const baker = await create('Baker', { parent_id: bakery })
  // On Odoo 14 this street is the contact's own. Odoo 19 copies it to the company.
  await server.execute(PARTNER, 'write', [[baker], { street: 'Side St 2' }])
  return { bakery, blank, baker, otherCountry }
}

const ANN = { ref: 'Ann', name: 'Ann' }

/** Calls, each as `[method, args]`, after which Odoo copies values that undo must account for. */
const COPYING_CALLS = {
  "one write that sets a company's country and adds a contact": ({ bakery, otherCountry }) => [
    'write',
    { ids: [bakery], values: { country_id: otherCountry, child_ids: [[0, 0, ANN]] } },
  ],
  "a company's new street, which replaces that of its contact": ({ bakery }) => [
    'write',
    { ids: [bakery], values: { street: 'New St 3' } },
  ],
  'a first contact, whose street goes to its company': ({ blank }) => [
    'create',
    { values: { ...ANN, parent_id: blank, street: 'New St 3' } },
  ],
  "a contact's move to a company without an address": ({ baker, blank }) => [
    'write',
    { ids: [baker], values: { parent_id: blank } },
  ],
  'the deletion of a company that has a contact': ({ bakery }) => ['unlink', { ids: [bakery] }],
}

for (const [version, { server, skip }] of Object.entries(servers)) {
  for (const [name, makeCall] of Object.entries(COPYING_CALLS)) {
    test(`Odoo ${version}: undo takes back ${name}`, { skip }, async () => {
      await wipePartners(server)
      const [method, args] = makeCall(await twoCompanies(server))
      const start = await partnerContents(server)
      const agent = chatOn(server, 'password')
      const id = await readyToChange(agent)
      await changed(execute(agent, PARTNER, method, args))

      assertAllUndone(await undo(agent, id))
      assert.deepEqual(await partnerContents(server), start)
    })
  }
}
