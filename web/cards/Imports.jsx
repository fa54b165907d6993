import { useTranslate } from '../services.js'
import { IMPORTS } from '../texts/cards.js'
import { CardTable } from './CardTable.jsx'
import { Warnings } from './Warnings.jsx'

/** @import { Row } from '../review/types.js' */
/** @import { Column, Result, Translate } from '../types.js' */

/**
 * Some rows of a file, and the fields that its headers suggest.
 * @param {{ result: Result }} props
 */
export function FilePreview({ result }) {
  const t = useTranslate()
  const { headers = [], sample = [], sheets = [], columns = [], doubts = [], rowCount = 0 } = result
  /** @type {Row[]} */
  const rows = sample.map(({ number, cells }) => ({
    tone: 'plain',
    cells: [String(number), ...cells],
  }))
  /** @type {Row[]} */
  const suggestions = columns.map(({ column, field }) => ({
    tone: field ? 'plain' : 'doubtful',
    cells: [column, field ?? t(IMPORTS.noSuggestion)],
  }))
  return (
    <>
      <Warnings items={doubts} />
      {sheets.length > 1 && (
        <p>{t(IMPORTS.sheets, { names: sheets.map(({ name }) => name).join(', ') })}</p>
      )}
      <CardTable
        title={t(IMPORTS.rows, { shown: rows.length, count: rowCount })}
        columns={[t(IMPORTS.row), ...headers]}
        rows={rows}
      />
      {columns.some(({ field }) => field) && (
        <CardTable
          title={t(IMPORTS.suggestions)}
          columns={[t(IMPORTS.column), t(IMPORTS.field)]}
          rows={suggestions}
        />
      )}
    </>
  )
}

/**
 * What the mapping does to a column's cells besides giving them a field.
 * @param {Translate} t
 * @param {Column} column
 */
function rulesOf(t, column) {
  const rules = []
  if (column.default !== undefined) {
    rules.push(t(IMPORTS.default, { value: String(column.default) }))
  }
  for (const [from, to] of Object.entries(column.replace ?? {})) {
    rules.push(t(IMPORTS.replaces, { from, to: String(to) }))
  }
  if (column.skip_if) rules.push(t(IMPORTS.skipsRows, { values: column.skip_if.join(', ') }))
  if (column.create_missing) rules.push(t(IMPORTS.createsMissing))
  if (column.fill_down) rules.push(t(IMPORTS.fillsDown))
  if (column.clear) rules.push(t(IMPORTS.clears))
  return rules.join(' ')
}

/**
 * The field that each column goes to.
 * @param {{ result: Result }} props
 */
export function Mapping({ result: { columns = [], rowCount = 0 } }) {
  const t = useTranslate()
  /** @type {Row[]} */
  const rows = columns.map((column) => ({
    tone: column.field ? 'plain' : 'doubtful',
    cells: [
      column.column || t(IMPORTS.notInFile),
      column.field ?? t(IMPORTS.notImported),
      rulesOf(t, column),
    ],
  }))
  return (
    <CardTable
      title={t(IMPORTS.mapping, { count: rowCount })}
      columns={[t(IMPORTS.column), t(IMPORTS.field), t(IMPORTS.rules)]}
      rows={rows}
    />
  )
}
