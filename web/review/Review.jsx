import { Capped } from '../parts/Capped.jsx'
import { Diff } from '../parts/Diff.jsx'
import { useTranslate } from '../services.js'
import { REVIEW } from '../texts/review.js'
import { Picture } from './Picture.jsx'
import { RichText } from './RichText.jsx'
import { Table } from './Table.jsx'

/** @import { Review as Whole, Section } from './types.js' */

const ITEMS_SHOWN = 50
const DIFF_LINES_SHOWN = 300

/**
 * What the prompt says, with nothing cut.
 * @param {{ review: Whole }} props
 */
function Wording({ review: { risks, ask, notes, lists } }) {
  return (
    <div className="osdd-wording">
      {risks.length > 0 && (
        <ul className="osdd-risks">
          {risks.map((risk, index) => (
            <li key={index}>{risk}</li>
          ))}
        </ul>
      )}
      <p>{[ask, ...notes].join(' ')}</p>
      {lists.map(({ title, items }, place) => (
        <div key={place}>
          <strong>{title}</strong>
          <Capped items={items} limit={ITEMS_SHOWN}>
            {(shown) => (
              <ul>
                {shown.map((item, index) => (
                  <li key={index}>{item}</li>
                ))}
              </ul>
            )}
          </Capped>
        </div>
      ))}
    </div>
  )
}

/** @param {{ section: Section, index: number, sessionId: string }} props */
function Body({ section, index, sessionId }) {
  switch (section.kind) {
    case 'document':
      return <RichText nodes={section.nodes} />
    case 'table':
      return <Table title={section.title} columns={section.columns} rows={section.rows} />
    case 'diff':
      return <Diff text={section.text} limit={DIFF_LINES_SHOWN} />
    case 'code':
      return <pre>{section.text}</pre>
    case 'picture':
      return <Picture title={section.title} sessionId={sessionId} section={index} />
  }
}

/**
 * The whole of a question that waits for the person. The host's prompt stands beside it, so what
 * only the plugin can show gets the room, and the question's own words are folded.
 * @param {{ review: Whole, sessionId: string }} props
 */
export function Review({ review, sessionId }) {
  const t = useTranslate()
  const { sections, file } = review
  return (
    // Without a tab stop, a keyboard could not scroll it.
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex
    <section className="osdd-review" aria-label={t(REVIEW.label)} tabIndex={0}>
      {sections.length === 0 ? (
        <Wording review={review} />
      ) : (
        <details>
          <summary>{t(REVIEW.wording)}</summary>
          <Wording review={review} />
        </details>
      )}
      {sections.map((section, index) => (
        <details key={index} open data-kind={section.kind}>
          <summary>{section.title}</summary>
          <Body section={section} index={index} sessionId={sessionId} />
          {section.omitted > 0 && <p>{t(REVIEW.omitted, { count: section.omitted })}</p>}
        </details>
      ))}
      {file && <p className="osdd-hint">{t(REVIEW.file, { file })}</p>}
    </section>
  )
}
