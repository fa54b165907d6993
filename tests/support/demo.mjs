// Runs the demo as the reader of a tutorial does: in a terminal, and with `--ask` in a browser too.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { REPOSITORY } from '../../scripts/lib/run.mjs'
import { TARBALL_VARIABLE, packedPlugin } from './tarball.mjs'

export async function spawnDemo(project, flags) {
  const env = { ...process.env, [TARBALL_VARIABLE]: await packedPlugin() }
  // In a process group of its own, as in a terminal, where Ctrl-C reaches the whole group.
  const child = spawn(process.execPath, ['demo/run.mjs', '--out', project, ...flags], {
    cwd: REPOSITORY,
    env,
    detached: true,
  })
  const demo = { child, output: '', ended: once(child, 'close').then(([code]) => code) }
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      demo.output += text
    })
  }
  return demo
}

/** Waits until the demo has printed something, and gives the match. Fails if it ends before. */
export async function printed(demo, pattern) {
  const hasEnded = demo.ended.then(() => true)
  while (!pattern.test(demo.output)) {
    const more = once(demo.child.stdout, 'data').then(() => false)
    if (await Promise.race([more, hasEnded])) {
      throw new Error(`the demo ended without ${pattern}:\n${demo.output}`)
    }
  }
  return pattern.exec(demo.output)
}

/** Does what the demo tells its reader: opens its address, and clicks its conversation. */
export async function openAsReader(demo, browser) {
  const [, url, title] = await printed(demo, /DSH +(http\S+)[^]*click "(.*)" in the side bar/)
  const page = await browser.open({ url })
  await page.getByText(title, { exact: true }).first().click()
  return page
}
