import { startWriting } from '../tests/e2e/steps.mjs'
import { directChat, makeProject } from '../tests/support/index.mjs'

const settings = { executeAllowlist: ['res.partner', 'res.partner.category'] }

/** A conversation in a new project, whose spec is in WRITE_CODE. */
export async function writing(addon, files, spec) {
  const agent = directChat({ addon, settings, project: makeProject(files) })
  await startWriting(agent, spec)
  return agent
}
