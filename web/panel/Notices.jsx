// What holds a run up, or sets its rules aside.
import { translateWord } from '../language.js'
import { Notice } from '../parts/Notice.jsx'
import { Time } from '../parts/Time.jsx'
import { useTranslate } from '../services.js'
import { PANEL, PHASES } from '../texts/panel.js'
import { NOTICES } from '../texts/progress.js'
import { More, Report } from './Item.jsx'

/** @import { Panel, Spec, UnreadableSpec } from '../types.js' */

/**
 * Says so if the spec that is shown is not the conversation's own.
 * @param {{ panel: Panel, goBack: () => void }} props
 */
export function RelationNotice({ panel: { relation, spec }, goBack }) {
  const t = useTranslate()
  const isDone = spec?.phase === 'DONE'
  if (relation === 'adopted') {
    return (
      <Notice tone="info" title={t(NOTICES.adopted)}>
        <p>{t(isDone ? NOTICES.adoptedDone : NOTICES.adoptedOpen)}</p>
      </Notice>
    )
  }
  if (relation !== 'other') return null
  return (
    <Notice tone="info" title={t(NOTICES.other)}>
      {spec && !isDone && <p>{t(NOTICES.otherOpen, { id: spec.id })}</p>}
      <button type="button" className="osdd-link" onClick={goBack}>
        {t(NOTICES.back)}
      </button>
    </Notice>
  )
}

/** @param {{ panel: Panel }} props */
export function ConversationNotices({ panel: { stopped, waiver } }) {
  const t = useTranslate()
  return (
    <>
      {stopped !== null && (
        <Notice tone="bad" title={t(PANEL.stopped)}>
          <p className="osdd-prose">{stopped}</p>
          <p>{t(PANEL.release)}</p>
        </Notice>
      )}
      {waiver !== null && (
        <Notice tone="warn" title={t(PANEL.waiver)}>
          <p className="osdd-prose">{waiver}</p>
        </Notice>
      )}
    </>
  )
}

/** @param {{ block: NonNullable<Spec['block']>, max: number }} props */
function BlockNotice({ block, max }) {
  const t = useTranslate()

  function why() {
    if (block.kind === 'parked') return block.question
    if (block.kind === 'byAgent') return block.reason ?? t(NOTICES.noReason)
    return t(NOTICES.attemptsUsed, { max })
  }

  return (
    <Notice tone="bad" title={t(NOTICES[block.kind])}>
      <p className="osdd-prose">{why()}</p>
    </Notice>
  )
}

/** @param {{ spec: Spec }} props */
export function SpecNotices({ spec: { phase, block, drifted, verdict, failure, attempts } }) {
  const t = useTranslate()
  return (
    <>
      {block && <BlockNotice block={block} max={attempts.max} />}
      {drifted.length > 0 && (
        <Notice tone="warn" title={t(NOTICES.drifted, { documents: drifted.join(', ') })}>
          <p>{t(phase === 'DONE' ? NOTICES.driftedDone : NOTICES.driftedOpen)}</p>
        </Notice>
      )}
      {verdict === 'STALE' && drifted.length === 0 && (
        <Notice tone="warn" title={t(NOTICES.stale)}>
          <p>{t(NOTICES.staleWhy)}</p>
        </Notice>
      )}
      {failure && (
        <Notice tone="bad" title={t(NOTICES.failure)}>
          <Report text={failure.detail || t(NOTICES.noReason)} />
          <p className="osdd-hint">
            <Time at={failure.at} />
          </p>
        </Notice>
      )}
    </>
  )
}

/** @param {{ spec: UnreadableSpec }} props */
export function UnreadableNotice({ spec: { id, claimedPhase, problem } }) {
  const t = useTranslate()
  return (
    <Notice tone="warn" title={t(NOTICES.unreadable, { id })}>
      {claimedPhase && (
        <p>{t(NOTICES.claimedPhase, { phase: translateWord(t, PHASES, claimedPhase) })}</p>
      )}
      <p>{t(NOTICES.recover, { id })}</p>
      <More title={t(PANEL.details)} lines={[problem]} />
    </Notice>
  )
}
