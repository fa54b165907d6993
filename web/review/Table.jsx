import { Capped } from '../parts/Capped.jsx'

/** @import { Row } from './types.js' */

const ROWS_SHOWN = 30

/** @param {Row} row */
const isAtRisk = ({ tone }) => ['removed', 'bad', 'doubtful'].includes(tone)

/**
 * A row that deletes, has failed or is in doubt is shown however long the table is.
 * @param {{ title: string, columns: string[], rows: Row[] }} props
 */
export function Table({ title, columns, rows }) {
  return (
    <Capped items={rows} limit={ROWS_SHOWN} isAlwaysShown={isAtRisk}>
      {(shown) => (
        <div className="osdd-grid osdd-stacks">
          <table aria-label={title}>
            <thead>
              <tr>
                {columns.map((column, index) => (
                  <th key={index}>{column}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map(({ tone, cells }, place) => (
                <tr key={place} data-line={tone}>
                  {cells.map((cell, index) => (
                    <td key={index} data-column={columns[index]}>
                      {cell}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </Capped>
  )
}
