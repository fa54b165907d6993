import { Capped } from './Capped.jsx'

const LINES_SHOWN = 30

const UNIFIED = Object.entries({
  heading: /^(@@|--- approved\/|\+\+\+ proposed\/)/,
  added: /^\+/,
  removed: /^-/,
  same: /^/,
})
/** A batch's lines start with the operation's index and a verb. */
const SENTENCES = Object.entries({
  added: /^\[\d+\] (Create|Install)\b/,
  removed: /^\[\d+\] Delete\b/,
  same: /^\[\d+\] Already so\b/,
  changed: /^\[\d+\] /,
})

/** @param {{ text: string }} props */
export function Diff({ text }) {
  const kinds = /^@@ /m.test(text) ? UNIFIED : SENTENCES
  const kindOf = (/** @type {string} */ line) =>
    kinds.find(([, pattern]) => pattern.test(line))?.[0]
  return (
    <Capped
      items={text.trimEnd().split('\n')}
      limit={LINES_SHOWN}
      keeps={(line) => kinds === SENTENCES && kindOf(line) === 'removed'}
    >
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
