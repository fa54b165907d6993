// `npm test` and `npm run demo` in a fresh clone, on a machine that lacks something. Small scripts
// stand in for its programs.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { chmodSync, cpSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { REPOSITORY } from '../../scripts/lib/run.mjs'
import { isDebian } from '../../scripts/lib/setup.mjs'
import { scratchFolder, writeFiles } from '../support/index.mjs'

const clone = scratchFolder('clone')
for (const path of [
  'Cargo.toml',
  'package.json',
  'demo',
  'scripts',
  'tests/support',
  'tests/e2e',
]) {
  cpSync(join(REPOSITORY, path), join(clone, path), { recursive: true })
}

const RUST = { cargo: 'echo "cargo 99.0.0 (0a1b2c3 2099-01-01)"' }
const NO_POSTGRESQL = { 'dpkg-query': 'case $3 in postgresql) exit 1;; *) printf installed;; esac' }

/** Runs a script as a user who is not root, with only these programs on PATH. */
function runWith(script, programs) {
  const machine = scratchFolder('machine')
  const calls = join(machine, 'calls')
  writeFiles(machine, { 'user.cjs': 'process.getuid = () => 1000\n' })
  for (const [name, body] of Object.entries(programs)) {
    writeFiles(machine, { [name]: `#!/bin/sh\necho ${name} "$@" >> '${calls}'\n${body}\n` })
    chmodSync(join(machine, name), 0o755)
  }
  const env = { PATH: machine, HOME: machine }
  const { status, stderr } = spawnSync(
    process.execPath,
    ['--require', join(machine, 'user.cjs'), script],
    { cwd: clone, env, encoding: 'utf8' },
  )
  assert.equal(status, 1, stderr)
  return { stderr, calls: existsSync(calls) ? readFileSync(calls, 'utf8') : '' }
}

for (const script of ['scripts/test.mjs', 'demo/run.mjs']) {
  describe(script, { skip: !isDebian() && 'needs Debian' }, () => {
    test('says how to get Rust, or a newer one', () => {
      assert.match(runWith(script, {}).stderr, /^error: cargo is not on PATH\..*rustup/)
      assert.match(
        runWith(script, { cargo: 'echo "cargo 1.9.0 (0a1b2c3 2016-05-26)"' }).stderr,
        /this is 1\.9\.0\. Run this line[^]*rustup update stable/,
      )
    })

    test('names the line that installs a system package, before it builds anything', () => {
      const { stderr, calls } = runWith(script, { ...RUST, ...NO_POSTGRESQL, sudo: 'exit 1' })
      assert.match(stderr, /^ {2}sudo apt-get update && sudo apt-get install postgresql$/m)
      assert.deepEqual(calls.match(/^cargo .*/gm), ['cargo --version'])
    })

    test('installs the package itself where sudo asks for no password', () => {
      const { calls } = runWith(script, { ...RUST, ...NO_POSTGRESQL, sudo: '' })
      assert.match(calls, /^sudo .*apt-get .*install .* postgresql$/m)
    })
  })
}
