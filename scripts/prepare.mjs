// Installs the system and npm packages alone, for checks that run before `npm test`.
import { main } from './lib/run.mjs'
import { PACKAGES_FOR_TESTS, installNodePackages, installSystemPackages } from './lib/setup.mjs'

await main(async () => {
  await installSystemPackages(PACKAGES_FOR_TESTS)
  await installNodePackages()
})
