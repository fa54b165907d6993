// The plugin as users get it, and damaged variants of it.
import { copyFile, readdir, rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { ADDON_PATH, PROFILE_VARIABLE, compileAddon } from '../../scripts/lib/addon.mjs'
import { progress, run } from '../../scripts/lib/run.mjs'
import { scratchFolder } from './folders.mjs'

/** Names a tarball that is packed already, so that one build serves every test process. */
export const TARBALL_VARIABLE = 'ODOO_SDD_TEST_TARBALL'
/** Names an addon that is built with faults already. */
export const FAULTS_VARIABLE = 'ODOO_SDD_TEST_FAULTS_ADDON'

let packed

async function pack() {
  const folder = scratchFolder('pack')
  progress('Packing the plugin')
  const env = { ...process.env, [PROFILE_VARIABLE]: process.env[PROFILE_VARIABLE] || 'quick' }
  await run('npm', ['pack', '--loglevel=warn', '--pack-destination', folder], {
    env,
    capture: 'stdout',
  })
  const [name] = await readdir(folder)
  return join(folder, name)
}

/** The path of the tarball from `npm pack`. Its addon has the profile `quick`, unless the environment names another. */
export async function packedPlugin() {
  const given = process.env[TARBALL_VARIABLE]
  if (given) return resolve(given)
  packed ??= pack()
  return packed
}

/** Installs the command `odoo-sdd` as a user does, outside the checkout. Gives its path. */
export async function installCommand(tarball) {
  const prefix = scratchFolder('command')
  const flags = ['--global', '--offline', '--no-audit', '--loglevel=error', '--prefix', prefix]
  await run('npm', ['install', ...flags, tarball ?? (await packedPlugin())], {
    cwd: prefix,
    capture: 'both',
  })
  return join(prefix, 'bin', 'odoo-sdd')
}

async function repack(changeAddon) {
  const cwd = scratchFolder('variant')
  await run('tar', ['-xzf', await packedPlugin()], { cwd })
  await changeAddon(join(cwd, 'package', ADDON_PATH))
  await run('tar', ['--use-compress-program=gzip -1', '-cf', 'variant.tgz', 'package'], { cwd })
  return join(cwd, 'variant.tgz')
}

export const pluginWithoutAddon = () => repack(rm)

export const pluginWithAddon = (file) => repack((addon) => copyFile(file, addon))

/** A build in which any tool panics when it is called with `__panic: true`, and the guard with `__panic_guard`. */
export async function addonWithFaults() {
  const built = process.env[FAULTS_VARIABLE]
  if (built) return resolve(built)
  progress('Building the addon with faults')
  // These flags are those of the Rust tests, so that one build serves both.
  const library = await compileAddon(['--all-features', '--tests'])
  // Node loads an addon only by this extension.
  const addon = join(scratchFolder('faults'), 'odoo_sdd.node')
  await copyFile(library, addon)
  return addon
}

export const pluginWithFaults = async () => pluginWithAddon(await addonWithFaults())
