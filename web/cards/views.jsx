// Chooses the view that shows a finished call better than its text does.
import { Diff } from '../parts/Diff.jsx'
import { Obstacle, PlannedChanges, Verdicts } from './Batches.jsx'
import { AskedChange, ExportedFile } from './Calls.jsx'
import { Findings } from './Findings.jsx'
import { FilePreview, Mapping } from './Imports.jsx'
import { InstallFailure } from './InstallFailure.jsx'
import { Tests } from './Tests.jsx'

/** @import { ReactNode } from 'react' */
/** @import { Call } from './call.js' */

/** @param {Call} call */
function viewOfBatch({ result, text }) {
  const { obstacle, changes, verdicts, findings = [], status } = result
  if (obstacle) return <Obstacle why={obstacle} />
  if (status === 'planned') {
    return (
      <>
        {changes?.tables.length ? <PlannedChanges changes={changes} /> : <Diff text={text} />}
        {changes?.tables.length ? <Findings findings={findings} /> : null}
      </>
    )
  }
  // A check can also fail for a reason that belongs to no batch, which only the text has.
  const isExplained = status !== 'blocked' || verdicts?.some((one) => one.standing === 'differs')
  if (verdicts?.length && isExplained) return <Verdicts result={result} />
  if (status === 'previewed' && result.rowCount !== undefined) {
    return <FilePreview result={result} />
  }
  if (status === 'mapped' && result.columns) return <Mapping result={result} />
  return findings.length > 0 ? <Findings findings={findings} /> : undefined
}

/** @param {Call} call */
function viewOfExecute({ result, args }) {
  if (result.status !== 'ok') return undefined
  if (args.export_to) return <ExportedFile result={result} />
  // A read with a reason asks nobody, and it alone has a total.
  if (typeof args.ask === 'string' && args.ask.trim() && result.total === undefined) {
    return <AskedChange why={args.ask} report={result.reason ?? ''} />
  }
  return undefined
}

/**
 * Undefined if there is no such view.
 * @param {string} tool
 * @param {Call} call
 * @returns {ReactNode}
 */
export function richViewOf(tool, call) {
  if (tool === 'odoo_functional' || tool === 'odoo_import') return viewOfBatch(call)
  if (tool === 'odoo_execute') return viewOfExecute(call)

  const { result, text, amendment } = call
  const { findings, tests, traceback, detail } = result
  if (traceback) return <InstallFailure report={text} traceback={traceback} />
  if (tests?.length) return <Tests tests={tests} />
  if (amendment) {
    return (
      <>
        <Diff text={amendment} />
        <p className="osdd-prose">{detail ?? text}</p>
      </>
    )
  }
  return findings?.length ? <Findings findings={findings} /> : undefined
}
