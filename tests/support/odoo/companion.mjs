// What a person does to give a server the companion addon.
import { join } from 'node:path'
import { REPOSITORY } from '../../../scripts/lib/run.mjs'

export async function installByHand(server, name) {
  await server.execute('ir.module.module', 'update_list')
  const ids = await server.execute('ir.module.module', 'search', [[['name', '=', name]]])
  await server.execute('ir.module.module', 'button_immediate_install', [ids])
}

/** The template of a database that has the companion installed. */
export const COMPANION = {
  name: 'companion',
  modules: [join(REPOSITORY, 'resources/odoo/sdd_companion')],
  setUp: (execute) => installByHand({ execute }, 'sdd_companion'),
}
