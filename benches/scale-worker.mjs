// One process of the scale benchmark. Prints the milliseconds of each call, and how far the peak
// memory rose.
import { SPEC, advance, ok, phase } from '../tests/e2e/steps.mjs'
import { directChat } from '../tests/support/index.mjs'
import { timed } from './measure.mjs'

const agent = directChat(JSON.parse(process.argv[2]))
const peakAtStart = process.resourceUsage().maxRSS
const changes = [{ document: 'spec.md', old_text: 'on paper', new_text: 'on cards' }]
const CALLS = {
  status: () => phase(agent, 'status'),
  'list of specs': () => agent.call('sdd_phase', { operation: 'status' }),
  note: () => phase(agent, 'note', { detail: 'One more.' }),
  amend: () => phase(agent, 'amend', { changes, detail: 'A correction' }),
  succeed: () => phase(agent, 'succeed'),
  DONE: () => advance(agent, 'DONE'),
  handoff: () => agent.call('sdd_handoff', { spec_id: SPEC }),
  'new spec': () => phase(agent, 'init', { spec_id: '002-books' }),
}

// The first call also compiles patterns and starts threads, which would flatter the ratios.
await ok(CALLS.status())
const figures = {}
for (const [name, call] of Object.entries(CALLS)) {
  figures[`${name}, ms`] = await timed(() => ok(call()))
}
figures['rise of peak memory, MB'] = (process.resourceUsage().maxRSS - peakAtStart) / 1024
console.log(JSON.stringify(figures))
