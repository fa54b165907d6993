// Promise 4 under abuse: many processes on one project, kills at any moment, and a disk that takes
// no more.
import assert from 'node:assert/strict'
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { addonOf, directChat, makeProject, scratchFolder, seeded } from '../support/index.mjs'
import {
  BOOKS,
  SPEC,
  auditLog,
  draftSpec,
  exists,
  jsonOnDisk,
  ok,
  phase,
  phaseOnDisk,
} from './steps.mjs'

const PROCESSES = 8
const KILLS = Number(process.env.SURVIVAL_KILLS ?? 24)
const PHASES = ['CLARIFY', 'READ_SPEC', 'ARCHITECTURE', 'WRITE_CODE', 'VERIFY', 'DONE']
const addon = await addonOf()
const script = (name) => fileURLToPath(new URL(name, import.meta.url))

test(`${PROCESSES} processes on one project, killed ${KILLS} times, lose no update and leave all of it readable`, async () => {
  const settings = { securityReviewRequired: false, documentationPolicy: 'off' }
  const options = { addon, project: makeProject(BOOKS), home: scratchFolder('home'), settings }
  const agent = directChat(options)
  await draftSpec(agent)

  const steps = []
  async function liveAndDie(seed) {
    // The kill comes a moment after some step, so a slow machine gets as far as a fast one.
    const { below } = seeded(seed + 1)
    let stepsLeft = below(12)
    const child = spawn(
      process.execPath,
      [script('survivor.mjs'), JSON.stringify({ ...options, name: `life${seed}` })],
      { stdio: ['ignore', 'pipe', 'inherit'] },
    )
    createInterface(child.stdout).on('line', (line) => {
      steps.push(JSON.parse(line))
      if (stepsLeft === 0) setTimeout(() => child.kill('SIGKILL'), below(150))
      stepsLeft -= 1
    })
    assert.deepEqual(await once(child, 'close'), [null, 'SIGKILL'], `life ${seed} failed by itself`)
  }
  // All the loops take from this one iterator, so each seed is used once.
  const lives = Array.from({ length: KILLS }).keys()
  await Promise.all(
    Array.from({ length: PROCESSES }, async () => {
      for (const seed of lives) await liveAndDie(seed)
    }),
  )

  assert.ok(steps.some((step) => step.phase === 'DONE'))
  const noted = new Set(jsonOnDisk(agent, `specs/${SPEC}/kb.json`).map(({ summary }) => summary))
  assert.deepEqual(
    steps.filter(({ note }) => note && !noted.has(note)),
    [],
  )
  assert.deepEqual(
    steps.filter(
      (step) => step.id && PHASES.indexOf(phaseOnDisk(agent, step.id)) < PHASES.indexOf(step.phase),
    ),
    [],
  )
  const specs = readdirSync(join(agent.project, 'specs')).filter((name) => !name.startsWith('.'))
  for (const id of specs) {
    const { text, prompts } = await ok(phase(agent, 'status', { spec_id: id }))
    assert.deepEqual([prompts, /RECOVERED|DRIFT/.test(text)], [[], false], text)
  }
  const ids = readdirSync(join(agent.project, '.sdd/checkpoints')).filter((id) =>
    exists(agent, `.sdd/checkpoints/${id}/manifest.json`),
  )
  assert.ok(ids.length > 0)
  for (const id of ids) {
    await ok(agent.call('sdd_checkpoint', { operation: 'restore', checkpoint_id: id }))
    if (ids.indexOf(id) >= 20) break
  }
  assert.ok(auditLog(agent).length > steps.length)
})

// Root may write to any folder, so only a mount can make one read-only for every user.
const canMount =
  spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', scratchFolder('mount')]).status === 0

test(
  'a full disk and a read-only folder give a clear error and change nothing',
  { skip: !canMount && process.env.CI !== 'true' && 'it needs unshare -rm' },
  () => {
    const args = ['-rm', process.execPath, script('small-disk.mjs'), addon, scratchFolder('disk')]
    const { status, stderr } = spawnSync('unshare', args, { encoding: 'utf8' })
    assert.equal(status, 0, stderr)
  },
)
