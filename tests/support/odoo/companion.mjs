// What a person does to give a server the companion addon.
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { REPOSITORY } from '../../../scripts/lib/run.mjs'

export async function installByHand(server, name) {
  await server.execute('ir.module.module', 'update_list')
  await server.execute('ir.module.module', 'button_immediate_install', [await server.execute('ir.module.module', 'search', [[['name', '=', name]]])])
}

export async function addCompanion(server) {
  cpSync(join(REPOSITORY, 'resources/odoo/sdd_companion'), join(server.addons, 'sdd_companion'), { recursive: true })
  await installByHand(server, 'sdd_companion')
}
