// What a fresh clone needs before it can be built, tested or shown. It imports no package, since it
// installs them.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { REPOSITORY, progress, run } from './run.mjs'

/** Debian's packages for DSH's sandbox, for the build and for the Odoo lab. */
export const PACKAGES_FOR_DEMO = [
  'bubblewrap',
  'build-essential',
  'curl',
  'postgresql',
  'python3-venv',
  'chromium',
]
export const PACKAGES_FOR_TESTS = [...PACKAGES_FOR_DEMO, 'gettext', 'git', 'nginx', 'openssl']

export const isDebian = () => existsSync('/etc/debian_version')

/** @param {string} path From the repository's root. */
const readJson = (path) => JSON.parse(readFileSync(join(REPOSITORY, path), 'utf8'))

/** @type {(program: string, args: string[]) => Promise<boolean>} */
const succeeds = (program, args) =>
  run(program, args, { capture: 'both' }).then(
    () => true,
    () => false,
  )

/** @param {string} name */
async function isInstalled(name) {
  const args = ['--show', '--showformat=${db:Status-Status}', name]
  const status = await run('dpkg-query', args, { capture: 'both' }).catch(() => 'unknown')
  return status === 'installed'
}

/**
 * Installs the missing ones as root, or through a sudo that asks for no password. Otherwise it
 * names the line to run.
 * @param {string[]} wanted
 */
export async function installSystemPackages(wanted) {
  const missing = []
  for (const name of wanted) {
    if (!(await isInstalled(name))) missing.push(name)
  }
  if (missing.length === 0) return

  const isRoot = process.getuid?.() === 0
  const mayInstall = isRoot || (await succeeds('sudo', ['--non-interactive', 'true']))
  if (!mayInstall) {
    const line = `sudo apt-get update && sudo apt-get install ${missing.join(' ')}`
    throw new Error(
      `some system packages are missing. Run this line, then try again:\n\n  ${line}\n`,
    )
  }
  progress(`Installing the system packages ${missing.join(', ')}`)
  const aptGet = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq']
  const [program, ...firstArgs] = isRoot ? aptGet : ['sudo', ...aptGet]
  await run(program, [...firstArgs, 'update'], { capture: 'both' })
  await run(program, [...firstArgs, 'install', '--no-install-recommends', ...missing], {
    capture: 'both',
  })
}

/** Fails with the way forward unless Rust is there, and new enough. */
export async function requireRust() {
  const manifest = readFileSync(join(REPOSITORY, 'Cargo.toml'), 'utf8')
  const [, needed] = /^rust-version = "(.*)"/m.exec(manifest) ?? []
  const printed = await run('cargo', ['--version'], { capture: 'stdout' })
  const [, found] = printed.split(' ')
  const isTooOld = found.localeCompare(needed, 'en', { numeric: true }) < 0
  if (isTooOld) {
    throw new Error(
      `the addon needs Rust ${needed}, and this is ${found}. Run this line, then try again:\n\n  rustup update stable\n`,
    )
  }
}

/**
 * Runs `npm ci` unless each package that the project develops with is there, in the version of the
 * lock file.
 */
export async function installNodePackages() {
  const { packages } = readJson('package-lock.json')

  /** @param {string} name */
  function isCurrent(name) {
    const folder = `node_modules/${name}`
    if (!existsSync(join(REPOSITORY, folder, 'package.json'))) return false
    return readJson(`${folder}/package.json`).version === packages[folder].version
  }

  // The lock file keeps the project itself under the empty name.
  const wanted = Object.keys(packages[''].devDependencies)
  if (wanted.every(isCurrent)) return
  progress("Installing the project's npm packages")
  await run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], {
    capture: 'both',
  })
}
