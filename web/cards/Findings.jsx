import { named } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { Capped } from '../parts/Capped.jsx'
import { useTranslate } from '../services.js'
import { CARDS, SEVERITIES } from '../texts/cards.js'

/** @import { Finding } from '../types.js' */

const FINDINGS_SHOWN = 12

/** @param {Finding[]} findings */
function byFile(findings) {
  /** @type {Map<string, Finding[]>} */
  const files = new Map()
  for (const finding of findings) {
    const file = finding.file ?? finding.where ?? ''
    files.set(file, [...(files.get(file) ?? []), finding])
  }
  return [...files]
}

/** @param {{ findings: Finding[] }} props */
export function Findings({ findings }) {
  const t = useTranslate()
  return (
    <Capped items={findings} limit={FINDINGS_SHOWN}>
      {(shown) =>
        byFile(shown).map(([file, own]) => (
          <section key={file} aria-label={file}>
            <h4>
              <code>{file}</code>
            </h4>
            <ul className="osdd-items">
              {own.map(({ severity, line, rule, message, hint }, index) => (
                <li key={index}>
                  <Badge word={severity}>{named(t, SEVERITIES, severity)}</Badge>
                  <div className="osdd-grow">
                    <p>{message}</p>
                    <p className="osdd-hint">
                      {hint} <code>{rule}</code>
                    </p>
                  </div>
                  {line ? (
                    <span className="osdd-hint osdd-end">{t(CARDS.line, { line })}</span>
                  ) : null}
                </li>
              ))}
            </ul>
          </section>
        ))
      }
    </Capped>
  )
}
