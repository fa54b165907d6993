// `npm run bench` runs every benchmark, and `npm run bench -- guard` only those named. docs/benchmarks.md has the methods.
import { availableParallelism, cpus } from 'node:os'
import { PROFILE_VARIABLE } from '../scripts/lib/addon.mjs'
import { main, progress } from '../scripts/lib/run.mjs'
import { addonOf, stopLab } from '../tests/support/index.mjs'
import { atomic, imports, updates } from './batches.mjs'
import { journal, read } from './calls.mjs'
import { command } from './command.mjs'
import { growth } from './growth.mjs'
import { hook } from './hook.mjs'
import { guard, thread } from './host.mjs'
import { refusals } from './refusals.mjs'
import { scale } from './scale.mjs'
import { smoke } from './smoke.mjs'
import { snapshot } from './snapshot.mjs'
import { tests } from './tests.mjs'
import { undo } from './undo.mjs'
import { upgrades } from './upgrades.mjs'
import { validate } from './validate.mjs'

const BENCHMARKS = {
  guard,
  thread,
  hook,
  read,
  journal,
  undo,
  atomic,
  imports,
  updates,
  snapshot,
  scale,
  growth,
  refusals,
  validate,
  command,
  tests,
  smoke,
  upgrades,
}

await main(async () => {
  const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS)
  const unknown = chosen.find((name) => !(name in BENCHMARKS))
  if (unknown) {
    throw new Error(
      `there is no benchmark ${unknown}; choose from ${Object.keys(BENCHMARKS).join(', ')}`,
    )
  }
  process.env[PROFILE_VARIABLE] = 'release'
  const addon = await addonOf()
  console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}`)
  try {
    for (const name of chosen) {
      progress(`Benchmark: ${name}`)
      console.table(await BENCHMARKS[name](addon))
    }
  } finally {
    await stopLab()
  }
})
