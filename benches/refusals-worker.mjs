// One process of the refusals benchmark. Reads one file, and prints what that took and gave.
import { readFileSync } from 'node:fs'
import { OVERSIZED, isClearRefusal } from '../tests/e2e/files/oversized.mjs'
import { directChat } from '../tests/support/index.mjs'

/** `maxRSS` would not do, since it starts at the size of the parent process. */
function peakMegabytes() {
  const [, kilobytes] = /VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))
  return kilobytes / 1024
}

const agent = directChat(JSON.parse(process.argv[2]))
const { reader, path, accepted } = OVERSIZED.find(({ name }) => name === process.argv[3])

const start = performance.now()
const result = await reader
  .read(agent, path)
  .catch((error) => ({ isError: true, text: error.message }))
const ms = performance.now() - start

function outcome() {
  if (result.isError) return 'error'
  if (isClearRefusal(result)) return 'refused'
  if (accepted?.test(result.text)) return 'other right answer'
  return 'wrong answer'
}
console.log(JSON.stringify({ ms, megabytes: peakMegabytes(), outcome: outcome() }))
