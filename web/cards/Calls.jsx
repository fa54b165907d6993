import { useTranslate } from '../services.js'
import { CARDS } from '../texts/cards.js'
import { objectFrom } from './call.js'
import { Warnings } from './Warnings.jsx'

/** @import { Result } from '../types.js' */

/**
 * The notes of a result's text, each of which is a line that starts with a dash.
 * @param {string} report
 */
function notesIn(report) {
  const lines = report.split('\n').filter((line) => line.startsWith('- '))
  return lines.map((line) => line.slice('- '.length))
}

/**
 * The file that `export_to` has written.
 * @param {{ result: Result }} props
 */
export function ExportedFile({ result }) {
  const t = useTranslate()
  const { file, rows, columns } = objectFrom(result.result ?? '')
  return (
    <>
      <p>
        <code>{String(file)}</code>
      </p>
      <p className="osdd-hint">
        {t(CARDS.exportSize, { rows: Number(rows), columns: Number(columns) })}
      </p>
      <Warnings items={notesIn(result.reason ?? '')} />
    </>
  )
}

/**
 * A single change that the person has approved: why the agent wanted it, and what it did.
 * @param {{ why: string, report: string }} props
 */
export function AskedChange({ why, report }) {
  const t = useTranslate()
  // How to undo it is a call for the agent to make.
  const notes = notesIn(report).filter((note) => !note.includes('sdd_checkpoint'))
  return (
    <>
      <p>{t(CARDS.agentsReason, { why })}</p>
      <ul className="osdd-items">
        {notes.map((note, index) => (
          <li key={index}>{note}</li>
        ))}
      </ul>
    </>
  )
}
