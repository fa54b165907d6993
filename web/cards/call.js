// Reads the host's record of a tool call. The arguments are whatever the model sent.

/** @import { Block, Result } from '../types.js' */

/**
 * Anything but the JSON of an object gives an empty one.
 * @param {string} json
 * @returns {Record<string, unknown>}
 */
export function objectFrom(json) {
  try {
    return Object(JSON.parse(json))
  } catch {
    return {}
  }
}

/**
 * The lines of `text`, each behind `prefix`. Anything but a text has no lines.
 * @param {string} prefix
 * @param {unknown} text
 * @returns {string[]}
 */
function prefixLines(prefix, text) {
  if (typeof text !== 'string' || text === '') return []
  const lines = text.trimEnd().split('\n')
  return lines.map((line) => prefix + line)
}

/**
 * An amendment's changes as a diff. The core gives its own diff only while the question is open.
 * @param {unknown} changes
 */
function amendmentDiff(changes) {
  if (!Array.isArray(changes)) return ''
  const lines = []
  for (const change of changes) {
    const { document, old_text: oldText, new_text: newText } = Object(change)
    lines.push(prefixLines('@@ ', document), prefixLines('-', oldText), prefixLines('+', newText))
  }
  return lines.flat().join('\n')
}

/**
 * The few words that say what a call is about, such as "install books".
 * @param {Record<string, unknown>} args
 */
function subjectOf(args) {
  const id = Object(args.batch).id ?? args.batch_id ?? args.spec_id
  const action = [args.operation, args.use, args.method, args.next_phase]
  const object = [args.module_dir, args.modules, args.file_path, args.model, id]
  const words = [...action, ...object].flat().filter((part) => typeof part === 'string')
  return words.join(' ')
}

/**
 * What a card shows of a running or a finished call.
 * @param {Block} block
 */
export function readCall(block) {
  const args = objectFrom(block.argsRaw ?? block.call?.argsRaw ?? '')
  // A large result, and on DSH 0.1 one from code mode, comes as text alone. `result` is then empty.
  const result = /** @type {Result} */ (Object(block.meta))
  const texts = (block.content ?? []).map((part) => part.text ?? '')
  return {
    args,
    result,
    isRunning: block.kind !== 'tool-result',
    isError: Boolean(block.isError),
    // `status` only reports that another call is running a batch.
    isJob: result.running || (result.status === 'running' && args.operation !== 'status'),
    subject: subjectOf(args),
    text: texts.join('\n'),
    amendment: args.operation === 'amend' ? amendmentDiff(args.changes) : '',
  }
}

/** @typedef {ReturnType<typeof readCall>} Call */
