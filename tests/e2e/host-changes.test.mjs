// A host that differs from DSH 0.2.1: the plugin works on it, or says what does not.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { changedHost } from '../support/index.mjs'
import { assertCancelEndsReviewer } from './reviews.mjs'
import {
  APPROVE,
  BOOKS,
  advance,
  draftSpec,
  hostForFile,
  ok,
  phaseOnDisk,
  startWriting,
} from './steps.mjs'

const hostWith = (...changes) =>
  hostForFile({ config: { autonomy: 'autonomous' }, patch: changedHost(...changes) })

const [later, broken] = await Promise.all([
  hostWith('flatActivation'),
  hostWith('noJobs', 'noLog', 'deadRoute'),
])

describe('on the releases after 0.2.1-rc.2', () => {
  test('the proxy passes the gates, and cancelling a review ends the reviewer', async () => {
    const agent = await later.open(BOOKS)
    assert.deepEqual(await startWriting(agent), [])
    await ok(advance(agent, 'VERIFY'))
    await assertCancelEndsReviewer(agent)
  })
})

describe('on a host whose services are there, and do not work', () => {
  test('the doctor names each one, with what it costs', async () => {
    const agent = await broken.open(BOOKS)
    const fromTool = (await agent.call('odoo_setup', { mode: 'doctor' })).text
    const fromCommand = (await broken.api.command(agent.id, '/odoo-sdd-doctor')).result.text
    for (const text of [fromTool, fromCommand]) {
      assert.match(text, /A part of the plugin does not work on this host\./)
      assert.match(
        text,
        /connection service failed \(.*HTTP 40\d\), so the run panel and the settings page do not work/,
      )
      assert.match(text, /jobs service failed \(this release has dropped that\)/)
      assert.match(text, /your request could not be read \(this release has dropped that\)/)
      assert.doesNotMatch(text, /OK Host/)
    }
  })

  test("no proxy decides without the person's request", async () => {
    const agent = await broken.open(BOOKS)
    await draftSpec(agent)
    const { prompts } = await ok(
      advance(agent, 'ARCHITECTURE', {
        ...APPROVE,
        judge: () => assert.fail('a proxy was started'),
      }),
    )
    assert.match(
      prompts[0].text,
      /^⚠ No proxy could answer for you: your request could not be read/,
    )
    assert.equal(phaseOnDisk(agent), 'ARCHITECTURE')
  })
})
