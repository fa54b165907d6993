import { useState } from 'react'
import { named } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { Diff } from '../parts/Diff.jsx'
import { WaitingNotice } from '../parts/WaitingNotice.jsx'
import { useLanguage, useReading, useTranslate } from '../services.js'
import { CARDS, COUNTS, TOOL_TITLES } from '../texts/cards.js'
import { PHASES } from '../texts/panel.js'
import { readCall } from './call.js'
import { Findings } from './Findings.jsx'
import { InstallFailure } from './InstallFailure.jsx'
import { Tests } from './Tests.jsx'

/** @import { Block } from '../types.js' */
/** @import { Call } from './call.js' */

export const CARD_TOOLS = Object.keys(TOOL_TITLES)

/** @param {{ call: Call }} props */
function Outcome({ call: { isRunning, hasFailed, result } }) {
  const t = useTranslate()
  if (isRunning || result.running) return <Badge>{t(CARDS.running)}</Badge>
  /** @param {string} severity */
  const found = (severity) =>
    result.findings?.filter((finding) => finding.severity === severity).length
  const counts = {
    ERROR: found('ERROR'),
    WARN: found('WARN'),
    failed: result.failed,
    passed: result.passed,
    skipped: result.skipped,
  }
  const isExplained = Boolean(counts.ERROR || counts.failed)
  return (
    <>
      {Object.entries(counts).map(([word, count]) =>
        count ? (
          <Badge key={word} word={word}>
            {t(COUNTS[word], { count })}
          </Badge>
        ) : null,
      )}
      {hasFailed && !isExplained && <Badge tone="bad">{result.status ?? t(CARDS.notDone)}</Badge>}
      {!hasFailed && result.status && <Badge>{result.status}</Badge>}
      {!hasFailed && result.phase && result.phase in PHASES && (
        <Badge word={result.phase}>{named(t, PHASES, result.phase)}</Badge>
      )}
      {(result.valid || result.clean || result.success) && <Badge tone="good">{t(CARDS.ok)}</Badge>}
    </>
  )
}

/**
 * What shows a finished call better than its text does, if anything.
 * @param {Call} call
 */
function pictureOf({ result: { findings, tests, traceback, status, detail }, text, amendment }) {
  if (traceback) return <InstallFailure report={text} traceback={traceback} />
  if (tests?.length) return <Tests tests={tests} />
  if (amendment)
    return (
      <>
        <Diff text={amendment} />
        <p className="osdd-prose">{detail ?? text}</p>
      </>
    )
  if (status === 'planned') return <Diff text={text} />
  return findings?.length ? <Findings findings={findings} /> : undefined
}

/** @param {{ sessionId: string, callId: string }} props */
function Pending({ sessionId, callId }) {
  const waiting = useReading(sessionId).panel?.waiting
  // Without a diff, the host's prompt says it all.
  const isShown = waiting?.callId === callId && (waiting.diff || waiting.who !== 'person')
  return isShown ? <WaitingNotice waiting={waiting} /> : null
}

/** @param {{ toolName: string, sessionId: string, block: Block, inspect?: () => void }} props */
export function ToolCard({ toolName, sessionId, block, inspect }) {
  const [t, language] = [useTranslate(), useLanguage()]
  const [choice, setChoice] = useState(/** @type {boolean | undefined} */ (undefined))
  const call = readCall(block)
  const picture = call.isRunning ? undefined : pictureOf(call)
  const isOpen = choice ?? (call.isRunning || call.hasFailed || picture !== undefined)
  return (
    <div className="osdd osdd-card" lang={language} data-tool={toolName}>
      <button
        type="button"
        className="osdd-card-row"
        aria-expanded={isOpen}
        onClick={() => setChoice(!isOpen)}
      >
        <svg viewBox="0 0 16 16" aria-hidden>
          <path d="m6 4 4 4-4 4" />
        </svg>
        <span>{named(t, TOOL_TITLES, toolName)}</span>{' '}
        <span className="osdd-subject">{call.subject}</span> <Outcome call={call} />
      </button>
      {isOpen && call.isRunning && <Pending sessionId={sessionId} callId={block.callId} />}
      {isOpen && !call.isRunning && (
        <div className="osdd-card-body">
          {picture ?? <pre>{call.text}</pre>}
          <footer>
            {picture && (
              <details className="osdd-grow">
                <summary>{t(CARDS.text)}</summary>
                <pre>{call.text}</pre>
              </details>
            )}
            {inspect && (
              <button type="button" className="osdd-link osdd-end" onClick={inspect}>
                {t(CARDS.inspect)}
              </button>
            )}
          </footer>
        </div>
      )}
    </div>
  )
}
