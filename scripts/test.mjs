// `npm test` sets up what it needs, and runs every test. `npm test -- tests/e2e/a.test.mjs` runs only those end-to-end
// files, and `--any-server` only the suite for any server. Other flags go to Node's test runner, as in `--test-name-pattern=grant`.
import { readdir } from 'node:fs/promises'
import { availableParallelism } from 'node:os'
import { basename, join } from 'node:path'
import { DSH_0_1, DSH_0_2, installHost, installInspector } from '../tests/support/host/releases.mjs'
import { runInLanes } from '../tests/support/lanes.mjs'
import { checkLab, labCanRun, prepareLab, stopLab } from '../tests/support/odoo/lab.mjs'
import { GIVEN_VERSIONS } from '../tests/support/odoo/given.mjs'
import {
  FAULTS_VARIABLE,
  TARBALL_VARIABLE,
  addonWithFaults,
  packedPlugin,
} from '../tests/support/tarball.mjs'
import { REPOSITORY, main, progress, run } from './lib/run.mjs'
import {
  PACKAGES_FOR_TESTS,
  installNodePackages,
  installSystemPackages,
  isDebian,
  requireRust,
} from './lib/setup.mjs'

const END_TO_END = join('tests', 'e2e')
const MAX_LANES = 4
/** These start first, so that no lane is left alone with a long file at the end. */
const SLOWEST = [
  'validate',
  'batches',
  'smoke',
  'networks',
  'workbooks',
  'databases',
  'previews',
  'database-crashes',
  'final-checks',
  'freshness',
  'tests',
  'demo',
  'mcp-odoo',
  'gates-property',
  'undo-crashes',
  'settings',
  'module',
  'undo-property',
  'web',
  'data',
  'imports',
  'truth',
  'short-path',
  'translations',
]

const ANY_SERVER_FLAG = '--any-server'
/** These run on each server that an ODOO_TEST_<version>_URL names, or else on the lab's two. */
const FOR_ANY_SERVER = [
  'any-odoo',
  'reads',
  'data',
  'undo-property',
  'batches',
  'truth',
  'imports',
  'translations',
  'module',
  'freshness',
  'tests',
  'trial',
  'smoke',
  'final-checks',
  'short-path',
  'verdicts',
]
const isForAnyServer = process.argv.includes(ANY_SERVER_FLAG)

function labVersions() {
  if (!labCanRun() || (isForAnyServer && GIVEN_VERSIONS.length > 0)) return []
  return [19, 14].filter((version) => !GIVEN_VERSIONS.includes(version))
}

function laneCount() {
  // The lanes could not share a server of yours.
  if (GIVEN_VERSIONS.length > 0) return 1
  const lanes = Number(process.env.TEST_LANES || Math.min(availableParallelism(), MAX_LANES))
  if (!Number.isInteger(lanes) || lanes < 1) {
    throw new Error('TEST_LANES must be a whole number from 1')
  }
  return lanes
}

async function everyEndToEndFile() {
  const names = (await readdir(join(REPOSITORY, END_TO_END))).filter((name) =>
    name.endsWith('.test.mjs'),
  )
  if (names.length === 0) throw new Error(`${END_TO_END} holds no test`)
  const rank = (name) =>
    [...SLOWEST, basename(name, '.test.mjs')].indexOf(basename(name, '.test.mjs'))
  return names
    .toSorted()
    .toSorted((one, other) => rank(one) - rank(other))
    .map((name) => join(END_TO_END, name))
}

/** Whatever only the developer can mend is found here, before anything is built. */
async function prepareMachine() {
  if (!process.env[TARBALL_VARIABLE]) await requireRust()
  if (isDebian()) await installSystemPackages(PACKAGES_FOR_TESTS)
  for (const version of labVersions()) await checkLab(version)
  await installNodePackages()
}

async function download() {
  for (const release of [DSH_0_2, DSH_0_1]) await installHost(release)
  await installInspector()
  for (const version of labVersions()) await prepareLab(version)
}

/** Gives the variables that hand the builds to the test files. */
async function build({ withRustTests }) {
  const faulty = await addonWithFaults()
  const cargoTest = (...args) => run('cargo', ['test', '--locked', '--all-features', ...args])
  if (withRustTests) {
    progress('Running the Rust tests')
    await cargoTest()
  }
  // These only wait for a time limit to pass, so the build runs beside them.
  const slowTests = withRustTests && cargoTest('--', '--ignored', '_seconds')
  const [tarball] = await Promise.all([packedPlugin(), slowTests])
  return { [TARBALL_VARIABLE]: tarball, [FAULTS_VARIABLE]: faulty }
}

function report(outcomes) {
  const total = (key) => outcomes.reduce((sum, outcome) => sum + outcome[key], 0)
  console.log(`\n${total('passed')} passed, ${total('failed')} failed, ${total('skipped')} skipped`)
  const bad = outcomes.filter(({ isGood }) => !isGood).map(({ file }) => file)
  if (bad.length > 0) {
    throw new Error(`some tests failed. To run their files again: npm test -- ${bad.join(' ')}`)
  }
}

await main(async () => {
  const args = process.argv.slice(2)
  const flags = args.filter((arg) => arg.startsWith('-') && arg !== ANY_SERVER_FLAG)
  const chosen = args.filter((arg) => !arg.startsWith('-'))
  if (isForAnyServer) {
    chosen.push(...FOR_ANY_SERVER.map((name) => join(END_TO_END, `${name}.test.mjs`)))
  }
  const files = chosen.length > 0 ? chosen : await everyEndToEndFile()
  const lanes = laneCount()
  await prepareMachine()

  // Ctrl-C reaches the other programs by itself. Outlive it, to stop the labs, which are detached.
  const interruption = new AbortController()
  process.on('SIGINT', () => interruption.abort())
  try {
    // The downloads mostly wait for the network, so the build runs beside them.
    const steps = [build({ withRustTests: chosen.length === 0 }), download()]
    await Promise.allSettled(steps)
    const [builds] = await Promise.all(steps)

    progress('Running the end-to-end tests')
    report(
      await runInLanes(files, {
        lanes,
        flags,
        env: { ...process.env, ...builds },
        signal: interruption.signal,
      }),
    )
    if (interruption.signal.aborted) throw new Error('the run was interrupted')
  } finally {
    await stopLab()
  }
})
