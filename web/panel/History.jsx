import { translateWord } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { Capped } from '../parts/Capped.jsx'
import { Time } from '../parts/Time.jsx'
import { useTranslate } from '../services.js'
import { DECIDERS, ENTRY_KINDS, PANEL, PHASES } from '../texts/panel.js'
import { Item, Report } from './Item.jsx'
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
          <Item
            key={id}
            heading={<code>{id}</code>}
            badge={isBase && <Badge>{t(PANEL.base)}</Badge>}
          >
            <p className="osdd-hint">
              {t(PANEL.files, { count: files })} · <Time at={createdAt} />
            </p>
          </Item>
        ))}
      </ul>
    </Section>
  )
}

/** @param {{ entry: Spec['logbook'][number] }} props */
function LogbookEntry({ entry: { kind, phase, summary, createdAt, decidedBy } }) {
  const t = useTranslate()
  return (
    <Item
      heading={<Report text={summary} />}
      badge={<Badge word={kind}>{translateWord(t, ENTRY_KINDS, kind)}</Badge>}
    >
      <p className="osdd-hint">
        {translateWord(t, PHASES, phase)} · <Time at={createdAt} />
        {decidedBy && ` · ${translateWord(t, DECIDERS, decidedBy)}`}
      </p>
    </Item>
  )
}

/**
 * The spec's logbook, newest first. `logbookEntries` counts all entries, and `logbook` holds those
 * that the core sent.
 * @param {Pick<Spec, 'logbook' | 'logbookEntries'>} props
 */
export function Logbook({ logbook, logbookEntries: count }) {
  const t = useTranslate()
  const newestFirst = logbook.toSorted((one, other) => other.id - one.id)

  function note() {
    if (count === 0) return t(PANEL.none)
    if (logbook.length < count) return t(PANEL.someEntries, { shown: logbook.length, count })
    return t(PANEL.newestFirst)
  }

  return (
    <Section title={t(PANEL.logbook)} note={note()}>
      <Capped items={newestFirst} limit={ENTRIES_SHOWN}>
        {(entries) => (
          <ul className="osdd-items">
            {entries.map((entry) => (
              <LogbookEntry key={entry.id} entry={entry} />
            ))}
          </ul>
        )}
      </Capped>
    </Section>
  )
}
