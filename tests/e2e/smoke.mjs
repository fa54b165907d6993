// The modules in tests/smoke, and a look at Odoo's tables that shares nothing with the plugin.
import { cpSync, readFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { REPOSITORY } from '../../scripts/lib/run.mjs'
import { directChat, makeProject } from '../support/index.mjs'
import { grant, serve } from './steps.mjs'

const FOLDER = join(REPOSITORY, 'tests', 'smoke')

export const MODULES = readdirSync(FOLDER).filter((name) => !name.includes('.'))
export const works = (name) => name.startsWith('odd_')

/** Whether its fault breaks the screens of other modules too. */
export const breaksAll = (name) =>
  name.startsWith('fr_js_') ||
  readFileSync(join(FOLDER, name, '__manifest__.py'), 'utf8').includes('"Global"')

/** A conversation whose project has these modules, which are on the server's addons path. */
export async function withModules(addon, server, names, { settings, ...target } = {}) {
  const project = makeProject({ '.sdd/.env': server.envFile({ secret: 'apiKey', ...target }) })
  const agent = directChat({ addon, project, settings })
  for (const name of names) {
    cpSync(join(FOLDER, name), join(project, 'addons', name), { recursive: true })
    serve(server, agent, name)
  }
  await grant(agent)
  return agent
}

/** As a person does in Apps. `button` is `install` or `uninstall`. */
export async function press(server, button, names) {
  await server.execute('ir.module.module', 'update_list')
  const ids = await server.execute('ir.module.module', 'search', [[['name', 'in', names]]])
  const send = () => server.execute('ir.module.module', `button_immediate_${button}`, [ids])
  // Odoo 19 does not wait for its lock on the modules, which PostgreSQL's own vacuum may hold.
  await send().catch((error) =>
    /transaction is aborted/.test(error.message) ? sleep(2000).then(send) : Promise.reject(error),
  )
}

export const smoke = (agent, name, more) =>
  agent.call('odoo_tests', { operation: 'smoke', module_dir: `addons/${name}`, ...more })

const DIGESTS = `
env.cr.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
digests = {}
for (table,) in env.cr.fetchall():
    rows = "WHERE url IS NULL" if table == "ir_attachment" else ""
    env.cr.execute('SELECT md5(string_agg(t::text, \\'\\' ORDER BY t::text)) FROM "%s" t %s' % (table, rows))
    digests[table] = env.cr.fetchone()[0]
env.cr.execute("SELECT sequencename, last_value FROM pg_sequences WHERE sequencename ~ '^ir_sequence_[0-9]'")
digests.update(dict(env.cr.fetchall()))
action = {"type": "ir.actions.act_window_close", "infos": digests}
`
/** Any login or visit writes to these. */
const BOOKKEEPING = /^(res_users_log|res_device_log|orm_signaling_\w+|bus_\w+|mail_presence)$/

/**
 * Gives a function that gives a digest of each table and the state of each sequence. The bundles of
 * assets are left out.
 */
export async function tableReader(server) {
  const [model] = await server.execute('ir.model', 'search', [[['model', '=', 'ir.model']]])
  const values = { name: 'Digests', model_id: model, state: 'code', code: DIGESTS }
  const action = await server.execute('ir.actions.server', 'create', [values])
  return async () => {
    const { infos } = await server.execute('ir.actions.server', 'run', [[action]])
    return Object.fromEntries(Object.entries(infos).filter(([name]) => !BOOKKEEPING.test(name)))
  }
}
