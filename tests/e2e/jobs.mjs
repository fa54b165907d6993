// What the tests of host jobs share across hosts.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { scratchFolder, writeFiles } from '../support/index.mjs'
import { suiteOf } from './companion.mjs'
import { moduleFiles, ok } from './steps.mjs'

const MAX_POLLS = 240

/** The id of the job that a result names. */
export function jobIn({ text }) {
  const match = /Read job (\S+) /.exec(text)
  assert.ok(match, `no job was started: ${text}`)
  return match[1]
}

/** Reads a job until its output matches. */
export async function awaitOutput(agent, job_id, pattern) {
  let output = ''
  for (let polls = 0; polls < MAX_POLLS && !pattern.test(output); polls++) {
    await sleep(500)
    const { text } = await ok(agent.call('job_output', { job_id }))
    output += text
  }
  assert.match(output, pattern)
}

/**
 * Proves AC1 by a test that cannot end before the call has returned and its progress has been read.
 */
export async function assertTestsRunAsJob(agent, name) {
  const signal = scratchFolder('signal')
  const waits = `while not __import__("os").path.exists("${join(signal, 'go')}"):
            time.sleep(0.1)
        self.assertEqual(book.name, "Emma")`
  writeFiles(agent.project, moduleFiles(name, suiteOf(name, { test_ac1_waits: waits })))

  const job_id = jobIn(
    await agent.call('odoo_tests', {
      operation: 'run',
      module_dir: `addons/${name}`,
      background: true,
    }),
  )
  await awaitOutput(agent, job_id, /Running TestBooks\.test_ac1_waits/)
  writeFiles(signal, { go: '' })
  await awaitOutput(agent, job_id, /PASSED: 1 passed[^]*AC1 recorded as passed/)
}
