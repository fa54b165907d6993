import { Capped } from './Capped.jsx'

const LINES_SHOWN = 30

/** The kinds of line in a unified diff. The first pattern that matches decides. */
const UNIFIED_LINES = [
  { kind: 'heading', pattern: /^(@@|--- (approved|rejected|a)\/)/ },
  { kind: 'file', pattern: /^\+\+\+ (proposed|b)\// },
  { kind: 'added', pattern: /^\+/ },
  { kind: 'removed', pattern: /^-/ },
  { kind: 'same', pattern: /^/ },
]

/** The kinds of line in a batch's plan, which start with the operation's index and a verb. */
const BATCH_LINES = [
  { kind: 'added', pattern: /^\[\d+\] (Create|Install)\b/ },
  { kind: 'removed', pattern: /^\[\d+\] Delete\b/ },
  { kind: 'same', pattern: /^\[\d+\] Already so\b/ },
  { kind: 'changed', pattern: /^\[\d+\] / },
]

/**
 * A unified diff or a batch's plan, with each line coloured by its kind. A batch's deletions are
 * shown however long the plan is.
 * @param {{ text: string, limit?: number }} props
 */
export function Diff({ text, limit = LINES_SHOWN }) {
  const isUnified = /^@@ /m.test(text)
  const kinds = isUnified ? UNIFIED_LINES : BATCH_LINES
  /** @param {string} line */
  const kindOf = (line) => kinds.find(({ pattern }) => pattern.test(line))?.kind
  /** @param {string} line */
  const isBatchDeletion = (line) => !isUnified && kindOf(line) === 'removed'
  return (
    <Capped items={text.trimEnd().split('\n')} limit={limit} isAlwaysShown={isBatchDeletion}>
      {(lines) => (
        <div className="osdd-diff">
          {lines.map((line, index) => (
            <div key={index} data-line={kindOf(line)}>
              {line || ' '}
            </div>
          ))}
        </div>
      )}
    </Capped>
  )
}
