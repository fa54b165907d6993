// Smoke beside the install of the same module, and a test run with and without noting its lines.
import assert from 'node:assert/strict'
import { COMPANION, suiteOf, withFine } from '../tests/e2e/companion.mjs'
import { press, smoke as runSmoke } from '../tests/e2e/smoke.mjs'
import { grant, moduleFiles, serve, uniqueName } from '../tests/e2e/steps.mjs'
import { directChat, makeProject, odoo } from '../tests/support/index.mjs'
import { against, median, rounded, timed } from './measure.mjs'

const ROUNDS = 3
const ACTIONS = 5

/** A module with five menus, and a test that calls its method 200,000 times. */
function filesOf(name) {
  const menu = (_, number) => `
    <record id="books_${number}" model="ir.actions.act_window">
      <field name="name">Books ${number}</field>
      <field name="res_model">x.${name}</field>
    </record>
    <menuitem id="menu_${number}" name="Books ${number}" action="books_${number}"/>`
  const data = ['ir.model.access.csv', 'data.xml']
  return moduleFiles(name, {
    '__manifest__.py': JSON.stringify({ name: 'Books', license: 'LGPL-3', depends: ['web'], data }),
    'models.py': withFine(name, 'len(self.name)'),
    'data.xml': `<odoo>${Array.from({ length: ACTIONS }, menu).join('')}</odoo>`,
    ...suiteOf(name, { test_fine: 'self.assertTrue(all(book.fine() for _ in range(200_000)))' }),
  })
}

/** The companion's own job, which is all that differs between the two runs. */
async function runTests(server, name, measure) {
  const job = await server.execute('sdd.companion', 'start', [[name]], {
    tags: `/${name}`,
    measure,
  })
  const { end } = await server.execute('sdd.companion', 'poll', [job], { wait: 20 })
  assert.equal(end.code, 0)
}

export async function smoke(addon) {
  const server = await odoo(19, { template: COMPANION })
  const times = { install: [], smoke: [], plain: [], measured: [] }
  for (let round = 0; round <= ROUNDS; round++) {
    const name = uniqueName()
    const project = makeProject({
      '.sdd/.env': server.envFile({ secret: 'apiKey' }),
      ...filesOf(name),
    })
    const agent = directChat({ addon, project })
    await grant(agent)
    serve(server, agent, name)
    times.install.push(await timed(() => press(server, 'install', [name])))
    times.smoke.push(
      await timed(async () => assert.match((await runSmoke(agent, name)).text, /^PASSED/)),
    )
    times.plain.push(await timed(() => runTests(server, name, false)))
    times.measured.push(await timed(() => runTests(server, name, true)))
  }
  // The first round builds the bundles of assets.
  const ms = (name) => median(times[name].slice(1))
  const row = (own, peer, target) => ({
    ...against(ms(own) / ms(peer), target),
    ms: rounded(ms(own)),
    'peer ms': rounded(ms(peer)),
  })
  return {
    'smoke, against the install': row('smoke', 'install', 2),
    'tests with their lines noted, against without': row('measured', 'plain', 1.25),
  }
}
