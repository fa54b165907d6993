// Modules with one fault each, for the checker to judge. The cases are model-written, and real Odoo
// confirmed each.
import access from './cases/access.mjs'
import actions from './cases/actions.mjs'
import corpus from './cases/corpus.mjs'
import csv from './cases/csv.mjs'
import fields from './cases/fields.mjs'
import inheritance from './cases/inheritance.mjs'
import manifest from './cases/manifest.mjs'
import models from './cases/models.mjs'
import odoo14 from './cases/odoo14.mjs'
import python from './cases/python.mjs'
import records from './cases/records.mjs'
import views from './cases/views.mjs'

export { canBeWritten, writeCase } from './probe.mjs'

/**
 * Each is `{ name, version, fault, nearMiss, names }`, where `version` is 14, or absent for 19.
 * Odoo refuses `probe` with the edits of `fault`, and installs it with those of `nearMiss`. A
 * message about the fault must contain `names`. A case with `installs: true` is a mistake that Odoo
 * installs, and has no near miss.
 */
export const CASES = [
  corpus,
  manifest,
  python,
  models,
  fields,
  records,
  csv,
  access,
  views,
  inheritance,
  actions,
  odoo14,
].flat()
