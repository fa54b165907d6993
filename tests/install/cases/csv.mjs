// CSV data files, as editors and spreadsheets save them.
import {
  ACCESS,
  BOM,
  probeFor,
  crlf,
  dataFile,
  latin1,
  pair,
  swap,
  tolerated,
  whole,
} from '../probe.mjs'

const text = probeFor(19)[ACCESS]
const access = whole(ACCESS)
const books = dataFile('data/probe.book.csv')

export default [
  pair('csv_bom', 'ir.model.access.csv', access, BOM + text, crlf(text)),
  pair(
    'csv_semicolons',
    'ir.model.access.csv',
    access,
    text.replaceAll(',', ';'),
    text.replaceAll(/[^,\n]+/g, '"$&"'),
  ),
  pair(
    'csv_latin1',
    'probe.book.csv',
    books,
    latin1('id,name\ntwo,Bibliothèque\n'),
    'id,name\ntwo,Bibliothèque\n',
  ),
  pair('csv_empty_file', 'probe.book.csv', books, '', 'id,name\n'),
  pair('csv_comment_row', 'ir.model.access.csv', access, `${text}# Managers\n`, text.trimEnd()),
  pair(
    'csv_short_row',
    'ir.model.access.csv',
    access,
    `${text}access_more,more\n`,
    `${text.replace('\n', '\n\n')},,,,,,,\n\n`,
  ),
  pair(
    'csv_spaces_after_commas',
    'model_probe_book',
    swap(ACCESS, ',book,model_probe_book'),
    ', book, model_probe_book',
    ', book,model_probe_book',
  ),
  pair(
    'csv_file_name',
    'books',
    (path) => dataFile(path)('id,name\ntwo,Two\n'),
    'data/books.csv',
    'data/probe.book-more.csv',
  ),
  pair('csv_column_unknown', 'perm_delete', swap(ACCESS, 'perm_unlink'), 'perm_delete', 'active'),
  pair(
    'csv_reference_without_id',
    'model_id',
    swap(ACCESS, 'model_id:id'),
    'model_id',
    'model_id/id',
  ),
  pair('csv_boolean', 'perm_unlink', swap(ACCESS, '1,1,1,0'), '1,1,1,x', 'True,yes,1,FALSE'),
  pair(
    'csv_selection',
    'open',
    (state) => books(`id,name,state\ntwo,Two,${state}\n`),
    'open',
    'Done',
  ),
  pair('csv_required_column', 'name', books, 'id,state\ntwo,done\n', 'id,state\nbook_one,done\n'),
  tolerated('csv_blank_first_row', 'ir.model.access.csv', access(`\n${text}`)),
  tolerated('csv_last_cell_missing', 'ir.model.access.csv', [[ACCESS, '1,1,1,0', '1,1,1']]),
  pair('csv_cr_line_ends', 'CR alone', access, text.replaceAll('\n', '\r'), crlf(text)),
]
