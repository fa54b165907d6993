import { Capped } from '../parts/Capped.jsx'
import { useTranslate } from '../services.js'
import { CARDS } from '../texts/cards.js'

/** @import { CardTableData } from '../types.js' */

const ROWS_SHOWN = 10

/**
 * A table that scrolls sideways where the card is too narrow for it.
 * @param {CardTableData} props
 */
export function CardTable({ title, columns, rows, omitted = 0 }) {
  const t = useTranslate()
  return (
    <section aria-label={title} className="osdd-card-table">
      <h4>{title}</h4>
      <Capped items={rows} limit={ROWS_SHOWN}>
        {(shown) => (
          <div>
            <table>
              <thead>
                <tr>
                  {columns.map((column, index) => (
                    <th key={index} scope="col">
                      {column}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {shown.map(({ tone, cells }, index) => (
                  <tr key={index} data-row={tone}>
                    {cells.map((cell, place) => (
                      <td key={place}>{cell}</td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        )}
      </Capped>
      {omitted > 0 && <p className="osdd-hint">{t(CARDS.moreRows, { count: omitted })}</p>}
    </section>
  )
}
