// The TypeScript plugin has the same tool names, so a profile can run only one of the two.

/** @import { Context } from './types.js' */
/** @typedef {{ entries?(): Iterable<{ options: { name: string }, disabled: boolean }> }} Loader */

const TYPESCRIPT_PLUGIN = 'dsh-odoo-sdd'

/**
 * Throws if the profile also has the TypeScript plugin. The error says which package to remove,
 * where the host would only name a tool that is registered twice. If the two rows of the profile
 * share their id, they never both load; docs/troubleshooting.md says what DSH does then.
 * @param {Context} ctx
 */
export function refuseBesideTypeScriptPlugin(ctx) {
  const loader = /** @type {{ get(name: string): Loader | undefined }} */ (ctx).get('loader')
  const rows = [...(loader?.entries?.() ?? [])]
  const isEnabled = rows.some((row) => row.options.name === TYPESCRIPT_PLUGIN && !row.disabled)
  if (!isEnabled) return
  throw new Error(
    `${TYPESCRIPT_PLUGIN} and dsh-odoo-sdd-rs are both in this profile, and their tools have the same names. Remove one: ` +
      `"dsh plugin --profile <profile> remove ${TYPESCRIPT_PLUGIN}" keeps the Rust plugin, and "remove dsh-odoo-sdd-rs" keeps the TypeScript one.`,
  )
}
