// A private user for DSH: its own home, settings and state, and no way to a public API.
import { delimiter, join } from 'node:path'
import { run } from '../../../scripts/lib/run.mjs'
import { CACHE, scratchFolder, writeFiles } from '../folders.mjs'
import { packedPlugin } from '../tarball.mjs'
import { DSH_0_2, installHost } from './releases.mjs'

const NOT_INHERITED = /^(ODOO_|DSH_|DEEPSEEK_|XDG_|NODE_TEST_|npm_)|_proxy$/i

// YAML, because `!!js` has no spelling in JSON.
const READABLE_SESSION_LOGS = `
- id: session-persistence-jsonl
  config:
    root: !!js dshHomePath('sessions')
    compression: none
`

/** Makes a home. Give it to several hosts in turn to play a restart. */
export async function createHome(release = DSH_0_2) {
  const { dsh, bin } = await installHost(release)
  // Not in the temporary folder: the host's sandbox lets a shell write there, and so to the trust
  // record.
  const root = scratchFolder('home', join(CACHE, 'homes'))
  const disabled = release.rowsToDisable.map((id) => `- { id: ${id}, disabled: true }`)
  // This patch applies to every profile.
  writeFiles(root, { '.dsh/cordis.patch.yml': disabled.join('\n') + READABLE_SESSION_LOGS })

  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name))
  const env = {
    ...Object.fromEntries(inherited),
    ...release.env,
    PATH: bin + delimiter + process.env.PATH,
    HOME: root,
    XDG_CONFIG_HOME: join(root, '.config'),
    XDG_STATE_HOME: join(root, '.local', 'state'),
    DSH_HOME: join(root, '.dsh'),
    DSH_AGENTS_HOME: join(root, '.agents'),
    DSH_TELEMETRY_DISABLED: '1',
    DEEPSEEK_API_KEY: 'test-only',
    // Left unset, this is the public API. `fetch` never connects to port 0.
    DEEPSEEK_BASE_URL: 'http://127.0.0.1:0',
  }

  /** Runs `dsh plugin` on a profile, and gives what it prints. */
  const plugin = (profile, ...args) =>
    run(dsh, ['plugin', '--profile', profile, ...args], { cwd: root, env, capture: 'both' })

  /** Installs the plugin as a user does. It must need nothing but its tarball, hence offline. */
  async function addPlugin(profile, tarball) {
    await plugin(profile, 'add', tarball ?? (await packedPlugin()), '--offline')
  }

  return { release, dsh, root, env, plugin, addPlugin }
}
