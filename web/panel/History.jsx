import { named } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { Capped } from '../parts/Capped.jsx'
import { Time } from '../parts/Time.jsx'
import { useTranslate } from '../services.js'
import { DECIDERS, ENTRY_KINDS, PANEL, PHASES } from '../texts/panel.js'
import { Section } from './Section.jsx'

/** @import { Spec } from '../types.js' */

const ENTRIES_SHOWN = 8

/** @param {Pick<Spec, 'checkpoints'>} props */
export function Checkpoints({ checkpoints }) {
  const t = useTranslate()
  return (
    <Section title={t(PANEL.checkpoints)} note={checkpoints.length > 0 ? undefined : t(PANEL.none)}>
      <ul className="osdd-items">
        {checkpoints.map(({ id, files, createdAt, isBase }) => (
          <li key={id}>
            <p className="osdd-grow">
              <code>{id}</code> {isBase && <Badge>{t(PANEL.base)}</Badge>}
            </p>
            <span className="osdd-hint">
              {t(PANEL.files, { count: files })} · <Time at={createdAt} />
            </span>
          </li>
        ))}
      </ul>
    </Section>
  )
}

/** @param {Pick<Spec, 'logbook' | 'logbookEntries'>} props */
export function Logbook({ logbook, logbookEntries: count }) {
  const t = useTranslate()
  const order =
    logbook.length < count
      ? t(PANEL.someEntries, { shown: logbook.length, count })
      : t(PANEL.newestFirst)
  return (
    <Section title={t(PANEL.logbook)} note={count > 0 ? order : t(PANEL.none)}>
      <Capped items={logbook.toSorted((one, other) => other.id - one.id)} limit={ENTRIES_SHOWN}>
        {(entries) => (
          <ul className="osdd-items">
            {entries.map(({ id, kind, phase, summary, createdAt, decidedBy }) => (
              <li key={id}>
                <div className="osdd-grow">
                  <p className="osdd-prose">{summary}</p>
                  <p className="osdd-hint">
                    {named(t, PHASES, phase)} · <Time at={createdAt} />
                    {decidedBy && ` · ${named(t, DECIDERS, decidedBy)}`}
                  </p>
                </div>
                <Badge word={kind}>{named(t, ENTRY_KINDS, kind)}</Badge>
              </li>
            ))}
          </ul>
        )}
      </Capped>
    </Section>
  )
}
