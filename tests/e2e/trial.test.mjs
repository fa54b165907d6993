// odoo_execute method=try, and reads as another user, on stock Odoo.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { NEWEST, addonOf, directChat, makeProject } from '../support/index.mjs'
import { readyToChange } from './probe.mjs'
import { tableReader } from './smoke.mjs'
import { NEEDS_SPEC, REJECT, denied, forEachVersion, grant, odooForFile } from './steps.mjs'

const addon = await addonOf()
const labs = await forEachVersion((version) => odooForFile(version, { needsReset: true }))

const CREATE = 'model.create({"name": "Tried"})\n'
const chatOn = (server, environment) =>
  directChat({
    addon,
    project: makeProject({ '.sdd/.env': server.envFile({ secret: 'apiKey', environment }) }),
  })
const attempt = (agent, code, more, options) =>
  agent.call('odoo_execute', { model: 'res.partner', method: 'try', code, ...more }, options)

async function ready(server, environment) {
  const agent = chatOn(server, environment)
  await readyToChange(agent)
  return agent
}

for (const [version, { server, skip }] of Object.entries(labs)) {
  describe(`Odoo ${version}`, { skip }, () => {
    test('code that works, raises, commits or is killed leaves every table as it was', async () => {
      const agent = await ready(server)
      const readTables = await tableReader(server)
      const tables = await readTables()
      const renamed =
        'records.write({"name": "Ñ \\"1\\""})\r\nresult = {"name": records.name, "of": records}'
      const persistent = `try:\n    ${CREATE}    env.cr.commit()\nexcept Exception:\n    env.cr.rollback()\n`
      for (const [code, expected] of [
        [renamed, /OK[^]*\{"name":"Ñ \\"1\\"","of":\[1\]\}/],
        [`${CREATE}result = 1 / 0`, /ZeroDivisionError.*\nAt line 2 of the code: result = 1 \/ 0/],
        [`${CREATE}env.cr.commit()`, /tried to commit/],
        [`${persistent}${CREATE}env.cr.commit()`, /tried to commit/],
        ['import os', /allows no import/],
        ['result = (1,', /SyntaxError.*line 1 of the code/],
        [
          `${CREATE}env.cr.execute("SELECT pg_terminate_backend(pg_backend_pid())")`,
          /ERROR|NO ANSWER/,
        ],
      ]) {
        assert.match((await attempt(agent, code, { ids: [1] })).text, expected)
        assert.deepEqual(await readTables(), tables, code)
      }
      // The connection that the trials have used can write again.
      await server.execute('res.partner', 'create', [{ name: 'Afterwards' }])
    })

    test("as_user has that user's rights, in try and in a read", async () => {
      const agent = await ready(server)
      await server.execute('res.users', 'create', [{ name: 'Luis', login: 'luis' }])
      const as_user = 'luis'
      assert.equal(
        (await attempt(agent, 'result = env.user.name', { as_user })).value.result,
        '"Luis"',
      )

      const read = (model, more) =>
        agent.call('odoo_execute', { model, method: 'search_read', as_user, ...more })
      assert.match((await read('ir.config_parameter')).text, /AccessError/)
      const own = await read('res.users', { domain: [['login', '=', 'luis']], fields: ['name'] })
      assert.equal(JSON.parse(own.value.result)[0].name, 'Luis', own.text)
      const write = { method: 'unlink', ids: [1], confirm_destructive: true }
      assert.match((await read('res.partner', write)).text, /DENIED.*as_user is for reads/)
    })
  })
}

test(
  'try needs a spec; staging asks once, and production each time',
  { skip: labs[NEWEST].skip },
  async () => {
    const { server } = labs[NEWEST]
    const withoutSpec = chatOn(server)
    await grant(withoutSpec)
    await denied(attempt(withoutSpec, 'result = 1'), NEEDS_SPEC)

    for (const [environment, expected] of Object.entries({
      dev: [0, 0],
      staging: [1, 0],
      production: [1, 1],
    })) {
      const agent = await ready(server, environment)
      const first = await attempt(agent, 'result = 6 * 7')
      const second = await attempt(agent, 'result = 2')
      assert.deepEqual([first.prompts.length, second.prompts.length], expected, environment)
      assert.equal(first.value.result, '42')
      for (const { text } of first.prompts) assert.match(text, /rolled back.*result = 6 \* 7/s)
    }
    const refused = await attempt(await ready(server, 'staging'), 'result = 1', {}, REJECT)
    assert.equal(refused.value.denied, true)
  },
)
