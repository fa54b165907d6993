import { useEffect, useRef, useState } from 'react'
import { translateWord } from '../language.js'
import { Notice } from '../parts/Notice.jsx'
import { WaitingNotice } from '../parts/WaitingNotice.jsx'
import { useLanguage, useServices, useStore, useTranslate } from '../services.js'
import { BATCHES } from '../texts/batches.js'
import { COMMON } from '../texts/common.js'
import { CHOICES } from '../texts/keys.js'
import { MODES, PANEL, PHASES, VERDICTS } from '../texts/panel.js'
import { BatchNotice, Batches } from './Batches.jsx'
import { Criteria } from './Criteria.jsx'
import { FinalChecks } from './FinalChecks.jsx'
import { Checkpoints, Logbook } from './History.jsx'
import { InstanceBar } from './InstanceBar.jsx'
import { More } from './Item.jsx'
import { Jobs } from './Jobs.jsx'
import { ConversationNotices, RelationNotice, SpecNotices, UnreadableNotice } from './Notices.jsx'
import { Now } from './Now.jsx'
import { Rejections } from './Rejections.jsx'
import { Reviews } from './Reviews.jsx'
import { SpecList } from './SpecList.jsx'
import { StateBadge } from './StateBadge.jsx'
import { Stepper } from './Stepper.jsx'

/** @import { Panel, Spec } from '../types.js' */
/** @import { Show } from './SpecList.jsx' */

/** @param {{ spec: Spec, autonomy: string }} props */
function Heading({ spec, autonomy }) {
  const t = useTranslate()
  const facts = spec.title === spec.id ? [] : [spec.id]
  if (spec.mode) facts.push(translateWord(t, MODES, spec.mode))
  facts.push(translateWord(t, CHOICES, autonomy))
  if (spec.attempts.used > 0) facts.push(t(PANEL.attempt, spec.attempts))
  if (spec.failures > 0) facts.push(t(PANEL.failures, { count: spec.failures }))
  return (
    <header>
      <div className="osdd-item-head">
        <h2 className="osdd-item-name">{spec.title}</h2>
        <output className="osdd-row">
          {spec.verdict && <StateBadge words={VERDICTS} state={spec.verdict} />}
          <StateBadge words={PHASES} state={spec.phase} />
        </output>
      </div>
      <p className="osdd-hint">{facts.join(' · ')}</p>
    </header>
  )
}

/**
 * Where the work stands, and what is to be done about it.
 * @param {{ panel: Panel }} props
 */
function Standing({ panel }) {
  const t = useTranslate()
  const { isOdoo, autonomy, instance, instanceProblem, relation, spec, unreadableSpec, waiting } =
    panel
  // The instance is the conversation's, and another spec may be for another one.
  const showsInstance = isOdoo && relation !== 'other'
  return (
    <>
      {spec && <Heading spec={spec} autonomy={autonomy} />}
      {unreadableSpec && <h2>{unreadableSpec.title}</h2>}
      {showsInstance && <InstanceBar instance={instance} problem={instanceProblem} />}
      {spec && <Stepper steps={spec.steps} />}
      <ConversationNotices panel={panel} />
      {spec && <SpecNotices spec={spec} />}
      {unreadableSpec && <UnreadableNotice spec={unreadableSpec} />}
      <BatchNotice configurations={[spec?.configuration ?? [], panel.batchesWithoutSpec].flat()} />
      <Now panel={panel} />
      {waiting && <WaitingNotice waiting={waiting} />}
      {!relation && <p className="osdd-empty">{t(isOdoo ? PANEL.noSpec : PANEL.notOdoo)}</p>}
    </>
  )
}

/**
 * What the work has left on record.
 * @param {{ panel: Panel }} props
 */
function Records({
  panel: { relation, spec, unreadableSpec, batchesWithoutSpec, jobs, rejections },
}) {
  const t = useTranslate()
  const criteria = (spec ?? unreadableSpec)?.criteria
  return (
    <>
      {criteria && <Criteria criteria={criteria} />}
      {spec?.configuration && (
        <Batches title={t(BATCHES.title)} configuration={spec.configuration} />
      )}
      {batchesWithoutSpec.map((configuration) => (
        <Batches
          key={configuration.specId}
          title={t(BATCHES.withoutSpec, { id: configuration.specId })}
          configuration={configuration}
        />
      ))}
      {relation !== 'other' && <Jobs jobs={jobs} />}
      <Rejections rejections={rejections} />
      {spec && (
        <>
          <Reviews reviews={spec.reviews} />
          <FinalChecks finalChecks={spec.finalChecks} />
          <Checkpoints checkpoints={spec.checkpoints} />
          <Logbook logbook={spec.logbook} logbookEntries={spec.logbookEntries} />
        </>
      )}
    </>
  )
}

/** @param {{ panel: Panel, show: Show }} props */
function Run({ panel, show }) {
  const shownId = (panel.spec ?? panel.unreadableSpec)?.id
  return (
    <>
      <SpecList specs={panel.specs} shownId={shownId} show={show} />
      <RelationNotice panel={panel} goBack={() => show(undefined)} />
      <Standing panel={panel} />
      <Records key={shownId} panel={panel} />
    </>
  )
}

/** @param {{ sessionId: string }} props */
function SessionPanel({ sessionId }) {
  const t = useTranslate()
  const language = useLanguage()
  const { feedOf } = useServices()
  // Until the chosen spec has been read, the one before it stays, so that the list keeps the focus.
  const [choice, setChoice] = useState(
    /** @type {{ specId?: string, before?: Panel | null }} */ ({}),
  )
  const { panel = choice.before, error } = useStore(
    feedOf(sessionId, { specId: choice.specId, language }),
  )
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
          <More title={t(PANEL.details)} lines={[error]} />
        </Notice>
      )}
      {panel && <Run panel={panel} show={(specId) => setChoice({ specId, before: panel })} />}
      {!panel && !error && (
        <p className="osdd-empty">{t(panel === null ? PANEL.inactive : COMMON.loading)}</p>
      )}
    </section>
  )
}

/**
 * Where a conversation's spec stands. The panel only shows the run, and changes nothing in it.
 * @param {{ sessionId: string }} props
 */
export function RunPanel({ sessionId }) {
  return <SessionPanel key={sessionId} sessionId={sessionId} />
}
