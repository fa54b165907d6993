// Builds the browser half and the addon, and puts them where the host loads them. `npm pack` runs this too.
import { copyFile, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { ADDON_PATH, PROFILE_VARIABLE, compileAddon } from './lib/addon.mjs'
import { CLIENT_PATH, bundleClient } from './lib/client.mjs'
import { REPOSITORY, main, progress } from './lib/run.mjs'
import { installNodePackages, requireRust } from './lib/setup.mjs'

await main(async () => {
  await requireRust()
  await installNodePackages()
  await bundleClient()
  progress(`Built ${CLIENT_PATH}`)

  progress('Building the addon (the first build takes a few minutes)')
  const library = await compileAddon([
    '--profile',
    process.env[PROFILE_VARIABLE] || 'release',
    '--features',
    'node',
  ])

  // A running host may have the old file mapped, and writing into it would crash that host.
  const addon = join(REPOSITORY, ADDON_PATH)
  const staged = `${addon}.${process.pid}`
  try {
    await copyFile(library, staged)
    await rename(staged, addon)
  } finally {
    await rm(staged, { force: true })
  }
  progress(`Built ${ADDON_PATH}`)
})
