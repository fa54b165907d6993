// Reads the host's record of a tool call. The arguments are whatever the model sent.

/** @import { Block, Result } from '../types.js' */

/**
 * @param {string} json
 * @returns {Record<string, unknown>}
 */
function argumentsFrom(json) {
  try {
    return Object(JSON.parse(json))
  } catch {
    return {}
  }
}

/** @type {(sign: string, text: unknown) => string[]} */
const signed = (sign, text) =>
  typeof text === 'string' && text
    ? text
        .trimEnd()
        .split('\n')
        .map((line) => sign + line)
    : []

/**
 * An amendment's changes as a diff. The core's own is there only while the question is open.
 * @param {unknown} changes
 */
function amendment(changes) {
  const lines = (Array.isArray(changes) ? changes : [])
    .map(Object)
    .flatMap((change) => [
      ...signed('@@ ', change.document),
      ...signed('-', change.old_text),
      ...signed('+', change.new_text),
    ])
  return lines.join('\n')
}

/** @param {Block} block */
export function readCall(block) {
  const args = argumentsFrom(block.argsRaw ?? block.call?.argsRaw ?? '')
  // A large result, and on DSH 0.1 one from code mode, comes as text alone.
  const result = /** @type {Result} */ (Object(block.meta))
  const subjects = [
    args.operation,
    args.next_phase,
    args.module_dir,
    args.modules,
    Object(args.batch).id ?? args.batch_id ?? args.spec_id,
  ]
  return {
    result,
    isRunning: block.kind !== 'tool-result',
    hasFailed:
      Boolean(block.isError) ||
      [result.ok, result.valid, result.clean, result.success].includes(false),
    subject: subjects
      .flat()
      .filter((part) => typeof part === 'string')
      .join(' '),
    text: (block.content ?? []).map((part) => part.text ?? '').join('\n'),
    amendment: args.operation === 'amend' ? amendment(args.changes) : '',
  }
}

/** @typedef {ReturnType<typeof readCall>} Call */
