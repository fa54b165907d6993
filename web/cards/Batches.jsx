import { translateWord } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { Capped } from '../parts/Capped.jsx'
import { Notice } from '../parts/Notice.jsx'
import { useTranslate } from '../services.js'
import { CARDS, STANDINGS } from '../texts/cards.js'
import { CardTable } from './CardTable.jsx'
import { Warnings } from './Warnings.jsx'

/** @import { BatchVerdict, Changes, Result, Tone } from '../types.js' */

const PROBLEMS_SHOWN = 5

/** @type {Record<string, Tone>} */
const STANDING_TONES = { holds: 'good', differs: 'bad', 'not-applied': 'warn' }

/** @param {{ why: string }} props */
export function Obstacle({ why }) {
  const t = useTranslate()
  return (
    <Notice tone="bad" title={t(CARDS.obstacle)}>
      <p className="osdd-prose">{why}</p>
    </Notice>
  )
}

/**
 * What a planned batch or import would do.
 * @param {{ changes: Changes }} props
 */
export function PlannedChanges({ changes: { tally, risks, tables } }) {
  const t = useTranslate()
  return (
    <>
      <p>{t(CARDS.planned, { tally })}</p>
      <Warnings items={risks} />
      {tables.map((table, index) => (
        <CardTable key={index} {...table} />
      ))}
    </>
  )
}

/** @param {{ verdict: BatchVerdict }} props */
function VerdictItem({ verdict: { id, title, standing, problems, omitted } }) {
  const t = useTranslate()
  return (
    <li>
      <Badge tone={STANDING_TONES[standing]}>{translateWord(t, STANDINGS, standing)}</Badge>
      <div className="osdd-grow">
        <p>
          {title} <code className="osdd-hint">{id}</code>
        </p>
        <Capped items={problems} limit={PROBLEMS_SHOWN}>
          {(shown) => shown.map((problem, index) => <pre key={index}>{problem}</pre>)}
        </Capped>
        {omitted > 0 && <p className="osdd-hint">{t(CARDS.more, { count: omitted })}</p>}
      </div>
    </li>
  )
}

/**
 * How each batch stands in Odoo after `verify`, `promote` or `compare`. Those that differ come first.
 * @param {{ result: Result }} props
 */
export function Verdicts({ result }) {
  const { verdicts = [], warnings = [], results = [], detail = '' } = result
  const differing = verdicts.filter(({ standing }) => standing === 'differs')
  const others = verdicts.filter(({ standing }) => standing !== 'differs')
  // It names the database.
  const [headline] = detail.split('\n')
  return (
    <>
      <Warnings items={warnings} />
      <ul className="osdd-items">
        {[...differing, ...others].map((verdict) => (
          <VerdictItem key={verdict.id} verdict={verdict} />
        ))}
      </ul>
      <p className="osdd-hint">{headline}</p>
      {results.map((step, index) => (
        <p key={index} className="osdd-hint">
          {step.detail}
        </p>
      ))}
    </>
  )
}
