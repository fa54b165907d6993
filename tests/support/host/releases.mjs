// The two releases of DSH that the tests run, the MCP Inspector, and how each is installed into the
// user's cache folder.
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { REPOSITORY, progress, run } from '../../../scripts/lib/run.mjs'
import { CACHE, digestOf } from '../folders.mjs'

const WHEEL_FIX = join(REPOSITORY, 'scripts', 'dsh-wheel-fix.cjs')

const npmInstall = (cwd) =>
  run('npm', ['install', '--include=dev', '--no-audit', '--no-fund', '--prefix', cwd], {
    cwd,
    capture: 'both',
  })

/** The release that users have. It comes as a Python wheel with its own Node. */
export const DSH_0_2 = {
  name: '0.2',
  program: 'venv/bin/dsh',
  env: { NODE_OPTIONS: `--require=${JSON.stringify(WHEEL_FIX)}` },
  /**
   * The rows that would reach a public service, or send the scripted model a request that no test
   * expects.
   */
  rowsToDisable: [
    'session-telemetry-otel',
    'web-search-deepseek',
    'web-deepseek-api',
    'llm-pi-ai',
    'llm-deepseek-account',
    'session-title-llm',
  ],
  /** The value of DSH_TOOLS_MODE that puts every tool behind `run_code`. */
  codeMode: 'ptc',
  async install(cwd) {
    await run('python3', ['-m', 'venv', 'venv'], { cwd })
    await run(join(cwd, 'venv/bin/pip'), ['install', '--requirement', 'requirements.txt'], {
      cwd,
      capture: 'both',
    })
    await npmInstall(cwd)
  },
}

/** The oldest release that the plugin supports. */
export const DSH_0_1 = {
  name: '0.1',
  program: 'node_modules/.bin/dsh',
  env: {},
  rowsToDisable: [
    'session-telemetry-otel',
    'web-search-deepseek',
    'llm-pi-ai',
    'session-title-llm',
  ],
  codeMode: 'code',
  async install(cwd) {
    // With npm, resolving this release's dependencies takes minutes and over a gigabyte of memory.
    const { pnpm } = JSON.parse(readFileSync(join(cwd, 'package.json'), 'utf8')).devDependencies
    await run('npx', ['--yes', `pnpm@${pnpm}`, 'install', '--no-frozen-lockfile'], {
      cwd,
      capture: 'both',
    })
  },
}

/** Installs `tests/host/<recipe>` into this folder of the cache, unless it is there. */
async function installOnce(recipe, name, install) {
  const source = join(REPOSITORY, 'tests', 'host', recipe)
  const folder = join(CACHE, name)
  const stamp = join(folder, 'installed-from')
  const digest = digestOf([source])

  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== digest) {
    progress(`Installing ${name} into ${folder}`)
    rmSync(folder, { recursive: true, force: true })
    cpSync(source, folder, { recursive: true })
    await install(folder)
    writeFileSync(stamp, digest)
  }
  return folder
}

/** Gives the release's `dsh`, and the folder that must lead PATH. */
export async function installHost(release) {
  const folder = await installOnce(release.name, `dsh-${release.name}`, release.install)
  return { dsh: join(folder, release.program), bin: join(folder, 'node_modules', '.bin') }
}

/** Gives the Inspector's program. */
export async function installInspector() {
  const folder = await installOnce('inspector', 'mcp-inspector', npmInstall)
  return join(folder, 'node_modules', '.bin', 'mcp-inspector')
}
