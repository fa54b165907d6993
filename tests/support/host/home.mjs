// A private user for DSH: its own home, settings and state, and no way to a public API.
import { delimiter, join } from 'node:path'
import { run } from '../../../scripts/lib/run.mjs'
import { CACHE, scratchFolder, writeFiles } from '../folders.mjs'
import { packedPlugin } from '../tarball.mjs'
import { HOST_BIN, installHost } from './install.mjs'

export const DSH = join(HOST_BIN, 'dsh')

const NOT_INHERITED = /^(ODOO_|DSH_|DEEPSEEK_|XDG_|NODE_TEST_|npm_)|_proxy$/i

// Applies to every profile. YAML, because `!!js` has no spelling in JSON.
const HOME_PATCH = `
- { id: session-telemetry-otel, disabled: true }
- { id: web-search-deepseek, disabled: true }
- { id: llm-pi-ai, disabled: true }
# It would send the scripted model a request that no test expects.
- { id: session-title-llm, disabled: true }
# Session logs that a test can read.
- id: session-persistence-jsonl
  config:
    root: !!js dshHomePath('sessions')
    compression: none
`

/** Makes a home. Give it to several hosts in turn to play a restart. */
export async function createHome() {
  await installHost()
  // Not in the temporary folder: the host's sandbox lets a shell write there, and so to the trust record.
  const root = scratchFolder('home', join(CACHE, 'homes'))
  writeFiles(root, { '.dsh/cordis.patch.yml': HOME_PATCH })

  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name))),
    PATH: HOST_BIN + delimiter + process.env.PATH,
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

  /** Installs the plugin as a user does. It must need nothing but its tarball, hence offline. */
  async function addPlugin(profile, tarball) {
    const args = ['plugin', '--profile', profile, 'add', tarball ?? (await packedPlugin()), '--offline']
    await run(DSH, args, { cwd: root, env, capture: 'both' })
  }

  return { root, env, addPlugin }
}
