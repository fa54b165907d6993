// A process for survival.test.mjs to kill. It takes spec after spec to DONE, and prints each step
// once the plugin has confirmed it.
import { writeSync } from 'node:fs'
import { directChat, writeFiles } from '../support/index.mjs'
import { SPEC, advance, checkpoint, draftSpec, ok, phase } from './steps.mjs'

const { name, ...options } = JSON.parse(process.argv[2])
const agent = directChat({ ...options, conversation: name })
const confirmed = (step) => writeSync(1, `${JSON.stringify(step)}\n`)

confirmed({})
for (let round = 0; ; round++) {
  const id = `${name}-${round}`
  const reach = async (to) => {
    await ok(advance(agent, to, {}, id))
    confirmed({ id, phase: to })
    await ok(phase(agent, 'note', { spec_id: SPEC, detail: `${id} ${to}` }))
    confirmed({ note: `${id} ${to}` })
  }
  await draftSpec(agent, { id })
  await reach('ARCHITECTURE')
  await reach('WRITE_CODE')
  writeFiles(agent.project, { [`notes/${name}.txt`]: id })
  await checkpoint(agent)
  await reach('VERIFY')
  await ok(phase(agent, 'succeed', { spec_id: id }))
  await reach('DONE')
  await ok(agent.call('sdd_handoff', { spec_id: id }))
}
