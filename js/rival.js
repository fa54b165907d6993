// The TypeScript plugin has the same tool names, so a profile can run only one of the two.

/** @import { Context } from './types.js' */
/** @typedef {{ entries?(): Iterable<{ options: { name: string }, disabled: boolean }> }} Loader */

const RIVAL = 'dsh-odoo-sdd'

/**
 * Says which package to remove, where the host would only name a tool that is registered twice. Two rows that
 * also share their id never both load; docs/troubleshooting.md says what DSH does then.
 * @param {Context} ctx
 */
export function refuseRival(ctx) {
  const loader = /** @type {{ get(name: string): Loader | undefined }} */ (ctx).get('loader')
  const rows = [...(loader?.entries?.() ?? [])]
  if (!rows.some((row) => row.options.name === RIVAL && !row.disabled)) return
  throw new Error(
    `${RIVAL} and dsh-odoo-sdd-rs are both in this profile, and their tools have the same names. Remove one: ` +
      `"dsh plugin --profile <profile> remove ${RIVAL}" keeps the Rust plugin, and "remove dsh-odoo-sdd-rs" keeps the TypeScript one.`,
  )
}
