// Writes the smallest XLSX, ODS and XLS files. Each has the header Name and a row for Ann, followed
// by what the caller adds.
import { u16, u32, zip } from './zip.mjs'

// XLSX.

const OPEN_XML = 'http://schemas.openxmlformats.org'
const SPREADSHEET = `xmlns="${OPEN_XML}/spreadsheetml/2006/main"`
const RELATIONS = `${OPEN_XML}/officeDocument/2006/relationships`

function relationships(targetsByType) {
  const links = Object.entries(targetsByType).map(
    ([type, target]) =>
      `<Relationship Id="${type}" Type="${RELATIONS}/${type}" Target="${target}"/>`,
  )
  const namespace = `xmlns="${OPEN_XML}/package/2006/relationships"`
  return `<Relationships ${namespace}>${links.join('')}</Relationships>`
}

function contentTypes(typesByPart) {
  const prefix = 'application/vnd.openxmlformats-officedocument.spreadsheetml'
  const overrides = Object.entries(typesByPart).map(
    ([part, type]) => `<Override PartName="${part}" ContentType="${prefix}.${type}+xml"/>`,
  )
  return `<Types xmlns="${OPEN_XML}/package/2006/content-types">${overrides.join('')}</Types>`
}

/** `rows` and `strings` are lists of parts, as for `zip`. The first of `strings` has the index 2. */
export function xlsx(options = {}) {
  const { rows = [], strings = [], dimension = 'A1:A2', stringCount = 2, largestDeclared } = options
  const files = {
    '[Content_Types].xml': contentTypes({
      '/xl/workbook.xml': 'sheet.main',
      '/xl/worksheets/sheet1.xml': 'worksheet',
      '/xl/sharedStrings.xml': 'sharedStrings',
    }),
    '_rels/.rels': relationships({ officeDocument: 'xl/workbook.xml' }),
    'xl/_rels/workbook.xml.rels': relationships({
      worksheet: 'worksheets/sheet1.xml',
      sharedStrings: 'sharedStrings.xml',
    }),
    'xl/workbook.xml': [
      `<workbook ${SPREADSHEET} xmlns:r="${RELATIONS}">`,
      '<sheets><sheet name="Contacts" sheetId="1" r:id="worksheet"/></sheets></workbook>',
    ],
    'xl/sharedStrings.xml': [
      `<sst ${SPREADSHEET} count="${stringCount}" uniqueCount="${stringCount}">`,
      '<si><t>Name</t></si><si><t>Ann</t></si>',
      ...strings,
      '</sst>',
    ],
    'xl/worksheets/sheet1.xml': [
      `<worksheet ${SPREADSHEET}><dimension ref="${dimension}"/><sheetData>`,
      '<row r="1"><c r="A1" t="s"><v>0</v></c></row>',
      '<row r="2"><c r="A2" t="s"><v>1</v></c></row>',
      ...rows,
      '</sheetData></worksheet>',
    ],
  }
  return zip(files, { largestDeclared })
}

// ODS.

const ODS_TYPE = 'application/vnd.oasis.opendocument.spreadsheet'
const odsNamespace = (name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`

/** A row that stands for `rows` rows, each of `columns` cells with this content. */
export function odsRow(content, { rows = 1, columns = 1 } = {}) {
  return [
    `<table:table-row table:number-rows-repeated="${rows}">`,
    `<table:table-cell table:number-columns-repeated="${columns}" office:value-type="string">`,
    '<text:p>',
    content,
    '</text:p></table:table-cell></table:table-row>',
  ]
}

/** `rows` is a list of parts, as for `zip`. */
export function ods(rows = [], { largestDeclared } = {}) {
  const files = {
    mimetype: ODS_TYPE,
    'META-INF/manifest.xml': [
      `<manifest:manifest ${odsNamespace('manifest')}>`,
      `<manifest:file-entry manifest:full-path="/" manifest:media-type="${ODS_TYPE}"/>`,
      '<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/>',
      '</manifest:manifest>',
    ],
    'content.xml': [
      `<office:document-content ${['office', 'table', 'text'].map(odsNamespace).join(' ')}>`,
      '<office:body><office:spreadsheet><table:table table:name="Contacts">',
      ...odsRow('Name'),
      ...odsRow('Ann'),
      ...rows,
      '</table:table></office:spreadsheet></office:body></office:document-content>',
    ],
  }
  return zip(files, { largestDeclared })
}

// XLS: a stream of BIFF8 records in a compound file.

const RECORD = { start: 0x809, end: 0xa, sheet: 0x85, strings: 0xfc, dimensions: 0x200, cell: 0xfd }
const BIFF8 = 0x600
const SUBSTREAM = { workbook: 0x5, sheet: 0x10 }

const SECTOR_BYTES = 512
const IDS_IN_SECTOR = SECTOR_BYTES / 4
/** A shorter stream would have to be kept in another way. */
const SHORTEST_STREAM = 4096
const ID = { none: 0xffffffff, endOfChain: 0xfffffffe, table: 0xfffffffd }
const ENTRY = { stream: 2, root: 5 }

const padded = (buffers, length, byte = 0) =>
  Buffer.concat([...buffers, Buffer.alloc(length, byte)], length)

function directoryEntry({ name, type, child = ID.none, firstSector, size }) {
  const nameBytes = Buffer.from(`${name}\0`, 'utf16le')
  return Buffer.concat([
    padded([nameBytes], 64),
    u16(nameBytes.length, type),
    u32(ID.none, ID.none, child),
    Buffer.alloc(36),
    u32(firstSector, size, 0),
  ])
}

/** Its sectors hold the stream, then the directory, then the table that chains the sectors. */
function compoundFile(stream, declaredBytes) {
  const streamSectors = Math.ceil(Math.max(stream.length, SHORTEST_STREAM) / SECTOR_BYTES)
  const streamBytes = streamSectors * SECTOR_BYTES
  const directorySector = streamSectors
  const tableSectors = Math.ceil((streamSectors + 1) / (IDS_IN_SECTOR - 1))
  const tableIds = Array.from({ length: tableSectors }, (_, at) => directorySector + 1 + at)
  const streamChain = Array.from({ length: streamSectors - 1 }, (_, at) => at + 1)
  const table = u32(...streamChain, ID.endOfChain, ID.endOfChain, ...tableIds.map(() => ID.table))

  const header = [
    Buffer.from('d0cf11e0a1b11ae1', 'hex'),
    Buffer.alloc(16),
    // The version, the byte order and the sizes of sectors.
    u16(0x3e, 3, 0xfffe, 9, 6, 0, 0, 0),
    u32(0, tableSectors, directorySector, 0, SHORTEST_STREAM, ID.endOfChain, 0, ID.endOfChain, 0),
    u32(...tableIds),
  ]
  const size = declaredBytes ?? streamBytes
  const directory = [
    { name: 'Root Entry', type: ENTRY.root, child: 1, firstSector: ID.endOfChain, size: 0 },
    { name: 'Workbook', type: ENTRY.stream, firstSector: 0, size },
  ]
  return Buffer.concat([
    padded(header, SECTOR_BYTES, 0xff),
    padded([stream], streamBytes),
    padded(directory.map(directoryEntry), SECTOR_BYTES),
    padded([table], tableSectors * SECTOR_BYTES, 0xff),
  ])
}

function record(type, ...fields) {
  const data = Buffer.concat(fields)
  return Buffer.concat([u16(type, data.length), data])
}

const startOf = (substream) => record(RECORD.start, u16(BIFF8, substream), Buffer.alloc(12))
const sharedString = (text) => Buffer.concat([u16(text.length), Buffer.from(`\0${text}`, 'latin1')])

/**
 * Each of `cells` is a `[row, column]`, counted from 0, that holds `text`. `declared` has the counts
 * that the file gives in place of the true ones: `strings`, `rows`, `columns` and `bytes`.
 */
export function xls({ cells = [], text = 'x', declared = {} } = {}) {
  const { strings = 3, rows = 2, columns = 1, bytes } = declared
  const cell = (row, column, string) => record(RECORD.cell, u16(row, column, 0), u32(string))
  const sheet = Buffer.concat([
    startOf(SUBSTREAM.sheet),
    record(RECORD.dimensions, u32(0, rows), u16(0, columns, 0)),
    cell(0, 0, 0),
    cell(1, 0, 1),
    ...cells.map(([row, column]) => cell(row, column, 2)),
    record(RECORD.end),
  ])
  const sheetName = Buffer.from('\x08\0Contacts')
  const workbook = (sheetOffset) =>
    Buffer.concat([
      startOf(SUBSTREAM.workbook),
      record(RECORD.sheet, u32(sheetOffset), u16(0), sheetName),
      record(RECORD.strings, u32(strings, strings), ...['Name', 'Ann', text].map(sharedString)),
      record(RECORD.end),
    ])
  const sheetOffset = workbook(0).length
  return compoundFile(Buffer.concat([workbook(sheetOffset), sheet]), bytes)
}
