import { translateWord } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { Capped } from '../parts/Capped.jsx'
import { useTranslate } from '../services.js'
import { CARDS, SEVERITIES } from '../texts/cards.js'

/** @import { Finding } from '../types.js' */

const FINDINGS_SHOWN = 12

/** @param {Finding[]} findings */
function groupByFile(findings) {
  /** @type {Map<string, Finding[]>} */
  const groups = new Map()
  for (const finding of findings) {
    const file = finding.file ?? finding.where ?? ''
    const group = groups.get(file) ?? []
    group.push(finding)
    groups.set(file, group)
  }
  return [...groups]
}

/** @param {{ finding: Finding }} props */
function FindingItem({ finding: { severity, line, rule, message, hint } }) {
  const t = useTranslate()
  return (
    <li>
      <Badge word={severity}>{translateWord(t, SEVERITIES, severity)}</Badge>
      <div className="osdd-grow">
        <p>{message}</p>
        <p className="osdd-hint">
          {hint} <code>{rule}</code>
        </p>
      </div>
      {line ? <span className="osdd-hint osdd-end">{t(CARDS.line, { line })}</span> : null}
    </li>
  )
}

/** @param {{ file: string, findings: Finding[] }} props */
function FileFindings({ file, findings }) {
  return (
    <section aria-label={file}>
      <h4>
        <code>{file}</code>
      </h4>
      <ul className="osdd-items">
        {findings.map((finding, index) => (
          <FindingItem key={index} finding={finding} />
        ))}
      </ul>
    </section>
  )
}

/**
 * A check's findings, under the file that each belongs to.
 * @param {{ findings: Finding[] }} props
 */
export function Findings({ findings }) {
  return (
    <Capped items={findings} limit={FINDINGS_SHOWN}>
      {(shown) =>
        groupByFile(shown).map(([file, group]) => (
          <FileFindings key={file} file={file} findings={group} />
        ))
      }
    </Capped>
  )
}
