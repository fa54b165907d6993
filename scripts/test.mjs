// `npm test` runs every test. `npm test -- tests/e2e/a.test.mjs` runs only those end-to-end files.
// Flags go to Node's test runner, as in `--test-name-pattern=grant`.
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { installHost } from '../tests/support/host/install.mjs'
import { stopLab } from '../tests/support/odoo/lab.mjs'
import { TARBALL_VARIABLE, packedPlugin } from '../tests/support/tarball.mjs'
import { REPOSITORY, main, progress, run } from './lib/run.mjs'

const END_TO_END = join('tests', 'e2e')

/** @returns {Promise<string[]>} */
async function everyEndToEndFile() {
  const names = (await readdir(join(REPOSITORY, END_TO_END))).filter((name) => name.endsWith('.test.mjs'))
  // Given no file, Node would search the whole repository.
  if (names.length === 0) throw new Error(`${END_TO_END} holds no test`)
  return names.toSorted().map((name) => join(END_TO_END, name))
}

await main(async () => {
  const args = process.argv.slice(2)
  const flags = args.filter((arg) => arg.startsWith('-'))
  const chosen = args.filter((arg) => !arg.startsWith('-'))

  if (chosen.length === 0) {
    progress('Running the Rust tests')
    await run('cargo', ['test', '--locked'])
  }
  const files = chosen.length > 0 ? chosen : await everyEndToEndFile()
  const env = { ...process.env, [TARBALL_VARIABLE]: await packedPlugin() }
  await installHost()

  progress('Running the end-to-end tests')
  // Ctrl-C reaches the test runner by itself. Outlive it, to stop the Odoo servers, which are detached.
  process.on('SIGINT', () => {})
  try {
    // One file at a time: they share one Odoo of each version, and reset it.
    await run(process.execPath, ['--test', '--test-concurrency=1', '--test-reporter=spec', ...flags, ...files], { env })
  } finally {
    await stopLab()
  }
})
