// Bundles web/ into the one plain script that the host serves to the browser.
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { REPOSITORY } from './run.mjs'

export const CLIENT_PATH = 'js/client.js'

export async function bundleClient() {
  // On a fresh clone the package is installed only after this file was loaded.
  const { build } = await import('esbuild')
  const { name } = JSON.parse(await readFile(join(REPOSITORY, 'package.json'), 'utf8'))
  await build({
    absWorkingDir: REPOSITORY,
    entryPoints: ['web/index.jsx'],
    outfile: CLIENT_PATH,
    bundle: true,
    target: 'es2022',
    jsx: 'automatic',
    loader: { '.css': 'text' },
    // CommonJS inside the factory, so that React comes from the host's `require`. A second copy
    // would break hooks.
    format: 'cjs',
    external: ['react', 'react/jsx-runtime'],
    banner: {
      js: `window.__ModuleLoader__.load({ id: ${JSON.stringify(name)}, factory(require) {\nconst module = { exports: {} };`,
    },
    footer: { js: 'return module.exports;\n} });' },
    logLevel: 'warning',
  })
}
