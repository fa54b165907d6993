// @ts-check
// What the scripted model gives to `sdd_phase operation=start`.
import { readFileSync } from 'node:fs'

/**
 * The criteria of a folder's `spec.md`, each with its layer in `test-plan.md`, and the rest of that
 * spec as the detail. The plugin adds the version of Odoo itself.
 * @param {URL} folder
 */
export function requestFrom(folder) {
  /** @param {string} name */
  const read = (name) => readFileSync(new URL(name, folder), 'utf8')
  const spec = read('spec.md')
  const rows = read('test-plan.md').matchAll(/^\| (AC\d+) \|.*\| (\w+) \| pending \|$/gm)
  const layers = new Map(Array.from(rows, ([, id, layer]) => [id, layer]))
  const criteria = spec.matchAll(/^- \[ \] (AC\d+): (.*)$/gm)
  const acceptance = Array.from(criteria, ([, id, text]) => ({ text, layer: layers.get(id) }))

  const [, afterTitle] = spec.split('## Context\n')
  const sections = afterTitle.split(/^(?=## )/m)
  const own = sections.filter((text) => !/^## (Acceptance Criteria|Target Odoo Version)/.test(text))
  return { detail: own.join('').trim(), acceptance }
}
