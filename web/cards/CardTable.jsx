import { Table } from '../review/Table.jsx'
import { useTranslate } from '../services.js'
import { CARDS } from '../texts/cards.js'

/** @import { CardTableData } from '../types.js' */

/**
 * A table under its title, with a count of the rows that the result leaves out.
 * @param {CardTableData} props
 */
export function CardTable({ title, columns, rows, omitted = 0 }) {
  const t = useTranslate()
  return (
    <section className="osdd-card-table">
      <h4>{title}</h4>
      <Table title={title} columns={columns} rows={rows} />
      {omitted > 0 && <p className="osdd-hint">{t(CARDS.moreRows, { count: omitted })}</p>}
    </section>
  )
}
