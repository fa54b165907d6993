import { useEffect, useRef } from 'react'
import { translateWord } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { Notice } from '../parts/Notice.jsx'
import { WaitingNotice } from '../parts/WaitingNotice.jsx'
import { useLanguage, useReading, useTranslate } from '../services.js'
import { COMMON } from '../texts/common.js'
import { CHOICES } from '../texts/keys.js'
import { MODES, PANEL, PHASES, VERDICTS } from '../texts/panel.js'
import { Criteria } from './Criteria.jsx'
import { Checkpoints, Logbook } from './History.jsx'
import { InstanceBar } from './InstanceBar.jsx'
import { Reviews } from './Reviews.jsx'
import { Stepper } from './Stepper.jsx'

/** @import { Panel, Spec } from '../types.js' */

/** @param {{ spec: Spec, autonomy: string }} props */
function Heading({ spec, autonomy }) {
  const t = useTranslate()
  const facts = [
    spec.id,
    translateWord(t, MODES, spec.mode),
    translateWord(t, CHOICES, autonomy),
    t(PANEL.iterations, spec.iterations),
    t(PANEL.failures, spec.failures),
  ]
  return (
    <header>
      <div className="osdd-row">
        <h2 className="osdd-grow">{spec.title}</h2>
        {spec.verdict && (
          <Badge word={spec.verdict}>{translateWord(t, VERDICTS, spec.verdict)}</Badge>
        )}
        <output>
          <Badge word={spec.phase}>{translateWord(t, PHASES, spec.phase)}</Badge>
        </output>
      </div>
      <p className="osdd-hint">{facts.join(' · ')}</p>
    </header>
  )
}

/**
 * Whatever holds the run up or sets its rules aside.
 * @param {{ panel: Panel }} props
 */
function Notices({ panel: { stopped, waiver, waiting, spec } }) {
  const t = useTranslate()
  return (
    <>
      {stopped !== null && (
        <Notice tone="bad" title={t(PANEL.stopped)}>
          <p className="osdd-prose">{stopped}</p>
          <p className="osdd-hint">{t(PANEL.release)}</p>
        </Notice>
      )}
      {spec?.phase === 'BLOCKED' && (
        <Notice tone="bad" title={t(PANEL.blocked)}>
          <p className="osdd-prose">{spec.parkedQuestion}</p>
        </Notice>
      )}
      {waiver !== null && (
        <Notice tone="warn" title={t(PANEL.waiver)}>
          <p className="osdd-prose">{waiver}</p>
        </Notice>
      )}
      {waiting && <WaitingNotice waiting={waiting} />}
    </>
  )
}

/** @param {{ spec: Spec, canGoOn: boolean }} props */
function SpecSections({ spec, canGoOn }) {
  const t = useTranslate()
  return (
    <>
      {canGoOn && (
        <p className="osdd-hint">
          <strong>{t(PANEL.next)}</strong> {spec.next}
        </p>
      )}
      <Criteria criteria={spec.criteria} />
      <Reviews reviews={spec.reviews} />
      <Checkpoints checkpoints={spec.checkpoints} />
      <Logbook logbook={spec.logbook} logbookEntries={spec.logbookEntries} />
    </>
  )
}

/**
 * Says why there is no spec to show.
 * @param {{ panel: Panel }} props
 */
function NoSpec({ panel: { isOdoo, unreadableSpec } }) {
  const t = useTranslate()

  function reason() {
    if (unreadableSpec) return t(PANEL.unreadable, { id: unreadableSpec })
    return t(isOdoo ? PANEL.noSpec : PANEL.notOdoo)
  }

  return <p className="osdd-empty">{reason()}</p>
}

/** @param {{ panel: Panel }} props */
function Run({ panel }) {
  const { isOdoo, autonomy, instance, instanceProblem, spec } = panel
  const canGoOn = !panel.waiting && panel.stopped === null
  return (
    <>
      {spec && <Heading spec={spec} autonomy={autonomy} />}
      {(isOdoo || instance) && <InstanceBar instance={instance} problem={instanceProblem} />}
      {spec && <Stepper spec={spec} />}
      <Notices panel={panel} />
      {spec ? <SpecSections spec={spec} canGoOn={canGoOn} /> : <NoSpec panel={panel} />}
    </>
  )
}

/**
 * Where a conversation's spec stands. The panel only shows the run, and changes nothing in it.
 * @param {{ sessionId: string }} props
 */
export function RunPanel({ sessionId }) {
  const t = useTranslate()
  const language = useLanguage()
  const { panel, error } = useReading(sessionId)
  const section = useRef(/** @type {HTMLElement | null} */ (null))
  const isLoaded = Boolean(panel)
  // The tabs share one scroll position, which the chat leaves at its end.
  useEffect(() => {
    section.current?.scrollIntoView({ block: 'start' })
  }, [isLoaded])
  return (
    <section ref={section} className="osdd osdd-panel" lang={language} aria-label="Odoo SDD">
      {error && (
        <Notice tone="bad" title={t(PANEL.unreachable)}>
          <p className="osdd-prose">{error}</p>
        </Notice>
      )}
      {panel && <Run panel={panel} />}
      {!panel && !error && (
        <p className="osdd-empty">{t(panel === null ? PANEL.inactive : COMMON.loading)}</p>
      )}
    </section>
  )
}
