// Lays out a release by napi-rs's conventions: a package for each platform's addon, and the main package, which holds
// no addon and names those as optional dependencies. A checkout names none, so it installs without a registry.
//
//   node scripts/prebuilds.mjs <tarball from npm pack> <folder of odoo_sdd.<platform>.node> <new folder>
import { existsSync } from 'node:fs'
import { copyFile, mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { ADDON_PATH } from './lib/addon.mjs'
import { REPOSITORY, main, progress, run } from './lib/run.mjs'

const PLATFORMS = [
  'darwin-arm64',
  'darwin-x64',
  'linux-arm64-gnu',
  'linux-arm64-musl',
  'linux-x64-gnu',
  'linux-x64-musl',
  'win32-x64-msvc',
]

/** @type {Record<string, string[]>} */
const LIBC = { gnu: ['glibc'], musl: ['musl'] }

/** @param {string} platform */
const addonName = (platform) => `odoo_sdd.${platform}.node`

/**
 * @param {string} folder
 * @param {object} manifest
 */
const writeManifest = (folder, manifest) =>
  writeFile(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`)

/** Provenance is refused unless a package names the repository whose workflow built it. */
function origin() {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository } = process.env
  return server && repository
    ? { repository: { type: 'git', url: `git+${server}/${repository}.git` } }
    : {}
}

await main(async () => {
  const paths = process.argv.slice(2).map((path) => resolve(path))
  if (paths.length !== 3) {
    throw new Error('usage: prebuilds.mjs <tarball> <folder of addons> <new folder>')
  }
  const [tarball, addons, out] = paths
  const missing = PLATFORMS.map(addonName).filter((file) => !existsSync(join(addons, file)))
  if (missing.length > 0) {
    throw new Error(`${addons} lacks ${missing.join(', ')}. A release has every platform.`)
  }
  if (existsSync(out)) {
    throw new Error(`${out} exists. Name a new folder, so that nothing old is published.`)
  }

  const root = join(out, 'main')
  await mkdir(root, { recursive: true })
  await run('tar', ['-xzf', tarball, '--strip-components=1'], { cwd: root })
  await rm(join(root, ADDON_PATH), { force: true })
  const manifest = {
    ...JSON.parse(await readFile(join(root, 'package.json'), 'utf8')),
    ...origin(),
  }
  const { name, version, license, repository } = manifest

  for (const platform of PLATFORMS) {
    const [os, cpu, abi] = platform.split('-')
    const folder = join(out, 'platforms', platform)
    const addon = addonName(platform)
    const description = `The native addon of ${name} for ${platform}.`
    await mkdir(folder, { recursive: true })
    await copyFile(join(addons, addon), join(folder, addon))
    await copyFile(join(REPOSITORY, 'LICENSE'), join(folder, 'LICENSE'))
    await writeFile(
      join(folder, 'README.md'),
      `${description} Install \`${name}\`, which brings it.\n`,
    )
    await writeManifest(folder, {
      name: `${name}-${platform}`,
      version,
      description,
      license,
      repository,
      os: [os],
      cpu: [cpu],
      libc: LIBC[abi],
      main: addon,
      files: [addon],
    })
  }

  const optionalDependencies = Object.fromEntries(
    PLATFORMS.map((platform) => [`${name}-${platform}`, version]),
  )
  // The scripts need the checkout, and `npm publish` would run `prepare`.
  await writeManifest(root, {
    ...manifest,
    scripts: undefined,
    devDependencies: undefined,
    optionalDependencies,
  })
  progress(`Laid out ${name} ${version} and ${PLATFORMS.length} platforms in ${out}`)
})
