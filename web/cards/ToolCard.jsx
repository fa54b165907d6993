import { useState } from 'react'
import { translateWord } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { Diff } from '../parts/Diff.jsx'
import { WaitingNotice, addsToPrompt } from '../parts/WaitingNotice.jsx'
import { useLanguage, useReading, useTranslate } from '../services.js'
import { CARDS, COUNTS, TOOL_TITLES } from '../texts/cards.js'
import { PHASES } from '../texts/panel.js'
import { readCall } from './call.js'
import { Findings } from './Findings.jsx'
import { InstallFailure } from './InstallFailure.jsx'
import { Tests } from './Tests.jsx'

/** @import { ReactNode } from 'react' */
/** @import { Block } from '../types.js' */
/** @import { Call } from './call.js' */

export const CARD_TOOLS = Object.keys(TOOL_TITLES)

/**
 * The badges that sum a call up in the card's heading.
 * @param {{ call: Call }} props
 */
function Outcome({ call: { isRunning, hasFailed, result } }) {
  const t = useTranslate()
  if (isRunning || result.running) return <Badge>{t(CARDS.running)}</Badge>

  /** @param {string} severity */
  const countFindings = (severity) =>
    result.findings?.filter((finding) => finding.severity === severity).length
  const counts = {
    ERROR: countFindings('ERROR'),
    WARN: countFindings('WARN'),
    failed: result.failed,
    passed: result.passed,
    skipped: result.skipped,
  }
  const countsShowFailure = Boolean(counts.ERROR || counts.failed)
  const notTried = result.notTried?.length
  // Smoke is `ok` also when it could try only a part.
  const hasPassedSmoke = result.ok && notTried === 0
  const isOk = result.valid || result.clean || result.success || hasPassedSmoke
  return (
    <>
      {Object.entries(counts).map(([word, count]) =>
        count ? (
          <Badge key={word} word={word}>
            {t(COUNTS[word], { count })}
          </Badge>
        ) : null,
      )}
      {notTried ? <Badge tone="warn">{t(CARDS.notTried, { count: notTried })}</Badge> : null}
      {hasFailed && !countsShowFailure && (
        <Badge tone="bad">{result.status ?? t(CARDS.notDone)}</Badge>
      )}
      {!hasFailed && result.status && <Badge>{result.status}</Badge>}
      {!hasFailed && result.phase && result.phase in PHASES && (
        <Badge word={result.phase}>{translateWord(t, PHASES, result.phase)}</Badge>
      )}
      {isOk && <Badge tone="good">{t(CARDS.ok)}</Badge>}
    </>
  )
}

/**
 * A view that shows a finished call better than its text does, if there is one.
 * @param {Call} call
 */
function richViewOf({ result, text, amendment }) {
  const { findings, tests, traceback, status, detail } = result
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
  if (status === 'planned') return <Diff text={text} />
  if (findings?.length) return <Findings findings={findings} />
  return undefined
}

/**
 * The body of a running call's card: whom the call waits for, if anyone.
 * @param {{ sessionId: string, callId: string }} props
 */
function RunningBody({ sessionId, callId }) {
  const { panel } = useReading(sessionId)
  const waiting = panel?.waiting
  if (waiting?.callId !== callId) return null
  if (!addsToPrompt(waiting)) return null
  return <WaitingNotice waiting={waiting} />
}

/**
 * The body of a finished call's card. The text that the model got is always within reach.
 * @param {{ text: string, richView: ReactNode, inspect?: () => void }} props
 */
function FinishedBody({ text, richView, inspect }) {
  const t = useTranslate()
  return (
    <div className="osdd-card-body">
      {richView ?? <pre>{text}</pre>}
      <footer>
        {richView && (
          <details className="osdd-grow">
            <summary>{t(CARDS.text)}</summary>
            <pre>{text}</pre>
          </details>
        )}
        {inspect && (
          <button type="button" className="osdd-link osdd-end" onClick={inspect}>
            {t(CARDS.inspect)}
          </button>
        )}
      </footer>
    </div>
  )
}

/**
 * One tool call in the chat. The card is open if it has something worth seeing, until the person
 * opens or closes it.
 * @param {{ toolName: string, sessionId: string, block: Block, inspect?: () => void }} props
 */
export function ToolCard({ toolName, sessionId, block, inspect }) {
  const t = useTranslate()
  const language = useLanguage()
  const [isOpenByChoice, setOpenByChoice] = useState(/** @type {boolean | undefined} */ (undefined))
  const call = readCall(block)
  const richView = call.isRunning ? undefined : richViewOf(call)
  const isOpenByDefault = call.isRunning || call.hasFailed || richView !== undefined
  const isOpen = isOpenByChoice ?? isOpenByDefault
  return (
    <div className="osdd osdd-card" lang={language} data-tool={toolName}>
      <button
        type="button"
        className="osdd-card-row"
        aria-expanded={isOpen}
        onClick={() => setOpenByChoice(!isOpen)}
      >
        <svg viewBox="0 0 16 16" aria-hidden>
          <path d="m6 4 4 4-4 4" />
        </svg>
        <span>{translateWord(t, TOOL_TITLES, toolName)}</span>{' '}
        <span className="osdd-subject">{call.subject}</span> <Outcome call={call} />
      </button>
      {isOpen && call.isRunning && <RunningBody sessionId={sessionId} callId={block.callId} />}
      {isOpen && !call.isRunning && (
        <FinishedBody text={call.text} richView={richView} inspect={inspect} />
      )}
    </div>
  )
}
