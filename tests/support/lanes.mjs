// Runs test files side by side. Each lane has an Odoo lab of its own, since a file resets the one
// that it uses.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { REPOSITORY } from '../../scripts/lib/run.mjs'
import { labOfLane, stopLab } from './odoo/lab.mjs'

/** Runs one file. Its report is shown as it comes if `isLive`, and otherwise whole at its end. */
async function runFile(file, { flags, env, isLive }) {
  const start = performance.now()
  const args = ['--test', '--test-reporter=spec', ...flags, file]
  const child = spawn(process.execPath, args, {
    cwd: REPOSITORY,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  let report = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      report += text
    })
    if (isLive) stream.pipe(process.stdout, { end: false })
  }
  const [code] = await once(child, 'close')

  const seconds = Math.round((performance.now() - start) / 1000)
  if (!isLive) process.stdout.write(`\n== ${file} (${seconds} s)\n${report}`)
  const count = (word) => Number(new RegExp(`ℹ ${word} (\\d+)`).exec(report)?.[1] ?? 0)
  return {
    file,
    isGood: code === 0,
    passed: count('pass'),
    failed: count('fail') + count('cancelled'),
    skipped: count('skipped'),
  }
}

/**
 * Takes the files in their order, and gives the outcome of each. After `signal` aborts, no further
 * file starts.
 */
export async function runInLanes(files, { lanes, flags, env, signal }) {
  const waiting = [...files]
  const outcomes = []

  async function runLane(lane) {
    const options = { flags, env: { ...env, ...labOfLane(lane) }, isLive: files.length === 1 }
    try {
      while (waiting.length > 0 && !signal.aborted) {
        const file = waiting.shift()
        outcomes.push(await runFile(file, options))
      }
    } finally {
      await stopLab(lane)
    }
  }

  const laneCount = Math.min(lanes, files.length)
  const running = Array.from({ length: laneCount }, (_, lane) => runLane(lane))
  await Promise.all(running)
  return outcomes
}
