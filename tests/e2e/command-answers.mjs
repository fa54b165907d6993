// The slash commands in the browser, on each release of DSH.
import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { makeProject } from '../support/index.mjs'

/** Types commands into a conversation that has no message yet, and reads each answer to its end. */
export async function assertCommandsAnswer(t, browser, host) {
  const project = makeProject()
  const { workspace } = await host.api.addWorkspace(project)
  const { sessionId } = await host.api.createSession({ workspaceId: workspace.workspaceId })
  const page = await browser.open(host, { conversation: { id: sessionId } })
  t.after(() => page.close())

  async function type(line, ending) {
    await page.locator('textarea:enabled:not([readonly]), [contenteditable=true]').fill(line)
    await page.keyboard.press('Enter')
    const answer = page.locator('.osdd-command output').filter({ hasText: ending })
    await answer.waitFor()
    // A box that cuts its content, such as the host's own row, is smaller than that content.
    const isWhole = (element) => {
      const boxes = [element, element.closest('.osdd-command').parentElement]
      return boxes.every(
        (box) => box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight,
      )
    }
    assert.ok(await answer.evaluate(isWhole), line)
  }
  const isStopped = () => existsSync(join(project, '.sdd', 'stop.md'))

  await type('/odoo-sdd-stop wrong database', /^Stopped\..*lets the work go on\.$/)
  assert.ok(isStopped())
  await type('/odoo-sdd-doctor ', /^NOT READY: Stop[^]*Project: /)
  await type('/odoo-sdd-stop resume', /^Released\./)
  assert.ok(!isStopped())
}
