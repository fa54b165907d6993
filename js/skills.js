// Registers each folder of resources/skills.
import { readFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { warn, withServices } from './failures.js'

/** @import { Context } from './types.js' */

const RESOURCES = fileURLToPath(new URL('../resources', import.meta.url))
const SKILLS = join(RESOURCES, 'skills')

/** The skills service may start after this plugin, so its absence is reported only after this. */
const WAIT_FOR_SERVICE_MS = 5000

/** Matches the description, which is the last line of the front matter, and the text after it. */
const DESCRIPTION_AND_CONTENT = /^description: (.*?)\r?\n---\s+(.*)$/ms

/**
 * Reads a skill's SKILL.md into the form that the host registers.
 * @param {string} name
 * @returns {object}
 */
function readSkill(name) {
  const path = join(SKILLS, name, 'SKILL.md')
  const markdown = readFileSync(path, 'utf8')
  const [, description, content] = DESCRIPTION_AND_CONTENT.exec(markdown) ?? []
  return {
    name,
    description,
    content,
    path,
    source: 'runtime',
    invocation: { modelInvocable: true, userInvocable: true },
    resourceBase: { kind: 'directory', path: RESOURCES },
  }
}

/** @param {Context} ctx */
export function registerSkills(ctx) {
  function warnOfMissingService() {
    warn(
      ctx,
      `the host has no skills service. The tools work; the workflow is described in ${RESOURCES}.`,
    )
  }
  const timer = setTimeout(warnOfMissingService, WAIT_FOR_SERVICE_MS).unref()
  const cancelWarning = () => clearTimeout(timer)
  ctx.effect(() => cancelWarning)

  withServices(ctx, ['skills'], ({ skills }) => {
    cancelWarning()
    for (const name of readdirSync(SKILLS)) skills.register(readSkill(name))
  })
}
