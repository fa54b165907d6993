// An Odoo with Sales and Spanish, for the tests of a consultant's work.
import { ALL } from './probe.mjs'
import { odooForFile } from './steps.mjs'
import { installByHand } from './companion.mjs'

const SALES = {
  name: 'sales',
  async setUp(execute) {
    await installByHand({ execute }, 'sale_management')
    for (const name of ['Luis Ortega', 'Marta Ruiz']) {
      const login = `${name.split(' ')[0].toLowerCase()}@ebro.example`
      await execute('res.users', 'create', [{ name, login, email: login }], {
        context: { no_reset_password: true },
      })
    }
    await execute('res.partner', 'write', [[3], { email: 'admin@ebro.example' }])
  },
}

export const salesForFile = (version) => odooForFile(version, { template: SALES, needsReset: true })

/** The values of the records that match, in the order of their ids. A link is given by its name. */
export async function stored(server, model, domain, fields) {
  const rows = await server.execute(model, 'search_read', [domain], { fields, order: 'id', ...ALL })
  const plain = (value) => (Array.isArray(value) && typeof value[1] === 'string' ? value[1] : value)
  return rows.map((row) => fields.map((name) => plain(row[name])))
}
