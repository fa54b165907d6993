// Registers each folder of resources/skills.
import { readFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { warn, withServices } from './failures.js'

/** @import { Context } from './types.js' */

const RESOURCES = fileURLToPath(new URL('../resources', import.meta.url))
const GRACE_MS = 5000

/**
 * @param {string} name
 * @returns {object}
 */
function skill(name) {
  const path = join(RESOURCES, 'skills', name, 'SKILL.md')
  const [, description, content] =
    /^description: (.*?)\r?\n---\s+(.*)$/ms.exec(readFileSync(path, 'utf8')) ?? []
  const invocation = { modelInvocable: true, userInvocable: true }
  return {
    name,
    description,
    content,
    path,
    source: 'runtime',
    invocation,
    resourceBase: { kind: 'directory', path: RESOURCES },
  }
}

/** @param {Context} ctx */
export function registerSkills(ctx) {
  // The service may start after this plugin, so its absence is reported only after a while.
  const missing = () =>
    warn(
      ctx,
      `the host has no skills service. The tools work; the workflow is described in ${RESOURCES}.`,
    )
  const timer = setTimeout(missing, GRACE_MS).unref()
  ctx.effect(() => () => clearTimeout(timer))
  withServices(ctx, ['skills'], ({ skills }) => {
    clearTimeout(timer)
    for (const name of readdirSync(join(RESOURCES, 'skills'))) skills.register(skill(name))
  })
}
