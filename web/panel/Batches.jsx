import { translateWord } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { Notice } from '../parts/Notice.jsx'
import { Time } from '../parts/Time.jsx'
import { useTranslate } from '../services.js'
import { BATCHES, BATCH_STATES } from '../texts/batches.js'
import { ENVIRONMENTS, PANEL, STANDINGS } from '../texts/panel.js'
import { Item, More } from './Item.jsx'
import { Section } from './Section.jsx'
import { StateBadge } from './StateBadge.jsx'

/** @import { Batch, Configuration, Place } from '../types.js' */

const ALARMING = new Set(['failed', 'unknown', 'drifted'])

/** @param {{ place: Place | null }} props */
function PlaceName({ place }) {
  if (!place) return 'Odoo'
  return (
    <>
      <StateBadge words={ENVIRONMENTS} state={place.environment} />{' '}
      <code>
        {place.url} · {place.db}
      </code>
    </>
  )
}

/** @param {{ batch: Batch, target: Batch['targets'][number] }} props */
function OnTarget({ batch, target }) {
  const t = useTranslate()
  const { place, state, applied, created, updated, at, error, differences, differenceCount } =
    target
  const unlisted = differenceCount - differences.length
  const isPartWay = !batch.isImport && ['running', 'failed', 'partial', 'unknown'].includes(state)
  return (
    <Item
      state={state}
      heading={<PlaceName place={place} />}
      badge={<StateBadge words={BATCH_STATES} state={state} />}
    >
      <p className="osdd-hint">
        {isPartWay && `${t(BATCHES.applied, { applied, count: batch.operations })}. `}
        {created + updated > 0 && `${t(BATCHES.rows, { created, updated })} `}
        {at && <Time at={at} />}
      </p>
      {state === 'unknown' && <p>{t(BATCHES.unknown)}</p>}
      <More title={t(BATCHES.error)} lines={[error]} />
      <More
        title={t(BATCHES.differences, { count: differenceCount })}
        lines={[...differences, unlisted > 0 ? t(BATCHES.more, { count: unlisted }) : null]}
      />
    </Item>
  )
}

/** @param {{ batch: Batch }} props */
function BatchItem({ batch }) {
  const t = useTranslate()
  const { id, title, scope, isImport, operations, isRejected, targets } = batch
  const facts = [id, isImport ? t(BATCHES.import) : t(BATCHES.operations, { count: operations })]
  if (scope === 'compensate') facts.push(t(BATCHES.undo))

  function badge() {
    if (isRejected) return <Badge tone="warn">{t(PANEL.rejected)}</Badge>
    return targets.length === 0 && <StateBadge words={BATCH_STATES} state="pending" />
  }

  return (
    <Item heading={<strong>{title}</strong>} badge={badge()}>
      <p className="osdd-hint">{facts.join(' · ')}</p>
      <ul className="osdd-items osdd-targets">
        {targets.map((target, index) => (
          <OnTarget key={index} batch={batch} target={target} />
        ))}
      </ul>
    </Item>
  )
}

/** @param {{ verification: Configuration['verifications'][number] }} props */
function Verification({ verification: { isPromotion, place, at, holds, isCurrent, warnings } }) {
  const t = useTranslate()
  const badge = isCurrent ? (
    <StateBadge words={BATCH_STATES} state={holds ? 'verified' : 'failed'} />
  ) : (
    <StateBadge words={STANDINGS} state="stale" />
  )
  return (
    <Item heading={t(isPromotion ? BATCHES.promotion : BATCHES.verification)} badge={badge}>
      <p className="osdd-hint">
        <PlaceName place={place} /> · <Time at={at} />
      </p>
      {warnings.map((warning) => (
        <p key={warning} className="osdd-hint">
          {t(BATCHES.beforeGoLive, { warning })}
        </p>
      ))}
    </Item>
  )
}

/**
 * The batches of one plan, each with its state on each target.
 * @param {{ title: string, configuration: Configuration }} props
 */
export function Batches({ title, configuration: { batches, verifications, problems } }) {
  const t = useTranslate()
  if (batches.length + problems.length === 0) return null
  return (
    <Section title={title} note={t(BATCHES.note)}>
      {problems.length > 0 && (
        <Notice tone="bad" title={t(BATCHES.unreadable)}>
          <More title={t(PANEL.details)} lines={problems} />
        </Notice>
      )}
      <ul className="osdd-items">
        {batches.map((batch) => (
          <BatchItem key={batch.id} batch={batch} />
        ))}
        {verifications.map((verification, index) => (
          <Verification key={index} verification={verification} />
        ))}
      </ul>
    </Section>
  )
}

/**
 * Names each batch that has failed, has an unknown outcome or differs from Odoo.
 * @param {{ configurations: Configuration[] }} props
 */
export function BatchNotice({ configurations }) {
  const t = useTranslate()
  const lines = []
  for (const { title, targets } of configurations.flatMap(({ batches }) => batches)) {
    for (const { state, place } of targets.filter((target) => ALARMING.has(target.state))) {
      lines.push(`${title} (${place?.db ?? 'Odoo'}): ${translateWord(t, BATCH_STATES, state)}`)
    }
  }
  if (lines.length === 0) return null
  return (
    <Notice tone="bad" title={t(BATCHES.needAttention)}>
      <p className="osdd-prose">{lines.join('\n')}</p>
    </Notice>
  )
}
