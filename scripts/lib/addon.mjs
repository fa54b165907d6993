import { run } from './run.mjs'

const LIBRARY = 'odoo_sdd'

/** Where the shim loads the addon from, relative to the package. */
export const ADDON_PATH = `js/${LIBRARY}.node`

/** Names the profile of Cargo.toml with which the package's addon is built. Unset, it is `release`. */
export const PROFILE_VARIABLE = 'ODOO_SDD_BUILD_PROFILE'

/**
 * Compiles the addon. Cargo names the file itself, so any platform and any CARGO_TARGET_DIR will do.
 * @param {string[]} flags Cargo's flags for the profile and the features.
 * @returns {Promise<string>} The path of the shared library.
 */
export async function compileAddon(flags) {
  const args = ['build', '--locked', '--lib', ...flags, '--message-format=json-render-diagnostics']
  const library = (await run('cargo', args, { capture: 'stdout' }))
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line))
    .filter(({ reason, target }) => reason === 'compiler-artifact' && target.name === LIBRARY)
    .flatMap(({ filenames }) => filenames)
    .find((file) => /\.(so|dylib|dll)$/.test(file))
  if (!library) throw new Error(`cargo built no shared library named ${LIBRARY}`)
  return library
}
