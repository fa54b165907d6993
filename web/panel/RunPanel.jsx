import { useEffect, useRef } from 'react'
import { named } from '../language.js'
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
    named(t, MODES, spec.mode),
    named(t, CHOICES, autonomy),
    t(PANEL.iterations, spec.iterations),
    t(PANEL.failures, spec.failures),
  ]
  return (
    <header>
      <div className="osdd-row">
        <h2 className="osdd-grow">{spec.title}</h2>
        {spec.verdict && <Badge word={spec.verdict}>{named(t, VERDICTS, spec.verdict)}</Badge>}
        <output>
          <Badge word={spec.phase}>{named(t, PHASES, spec.phase)}</Badge>
        </output>
      </div>
      <p className="osdd-hint">{facts.join(' · ')}</p>
    </header>
  )
}

/** @param {{ panel: Panel }} props */
function Run({
  panel: {
    isOdoo,
    stopped,
    autonomy,
    instance,
    instanceProblem,
    waiver,
    unreadableSpec,
    waiting,
    spec,
  },
}) {
  const t = useTranslate()
  return (
    <>
      {spec && <Heading spec={spec} autonomy={autonomy} />}
      {(isOdoo || instance) && <InstanceBar instance={instance} problem={instanceProblem} />}
      {spec && <Stepper spec={spec} />}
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
      {spec ? (
        <>
          {!waiting && stopped === null && (
            <p className="osdd-hint">
              <strong>{t(PANEL.next)}</strong> {spec.next}
            </p>
          )}
          <Criteria criteria={spec.criteria} />
          <Reviews reviews={spec.reviews} />
          <Checkpoints checkpoints={spec.checkpoints} />
          <Logbook logbook={spec.logbook} logbookEntries={spec.logbookEntries} />
        </>
      ) : (
        <p className="osdd-empty">
          {unreadableSpec
            ? t(PANEL.unreadable, { id: unreadableSpec })
            : t(isOdoo ? PANEL.noSpec : PANEL.notOdoo)}
        </p>
      )}
    </>
  )
}

/** @param {{ sessionId: string }} props */
export function RunPanel({ sessionId }) {
  const [t, language] = [useTranslate(), useLanguage()]
  const { panel, error } = useReading(sessionId)
  const section = useRef(/** @type {HTMLElement | null} */ (null))
  const isLoaded = Boolean(panel)
  // The tabs share one scroller, which the chat leaves at its end.
  useEffect(() => void section.current?.scrollIntoView({ block: 'start' }), [isLoaded])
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
